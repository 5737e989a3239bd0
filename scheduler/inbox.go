package scheduler

import (
	"fmt"
	"sync"

	"github.com/weft-ecs/weft/internal/misuse"
)

// An Inbox carries messages from any goroutine, such as the network's, into one system.
// It is an [ecs.Access]: put it in that system's Uses.
//
// Which frame gets a message depends on timing, and snapshots do not hold the inbox.
// To repeat a run, [Inbox.Record] the batches and [Inbox.Replay] them.
type Inbox[T any] struct {
	declaration
	limit int

	mu      sync.Mutex
	waiting []T
	reader  *system
	record  func(tick uint64, batch []T)
	replay  func(tick uint64) []T

	// Only the reader uses these fields.
	taken, batch []T
	serial       uint64 // serial is the run that batch is for.
}

// NewInbox returns an inbox that holds at most limit messages.
func NewInbox[T any](limit int) *Inbox[T] {
	if limit < 1 {
		panic(misuse.Mistake("an inbox cannot hold at most %d messages: pass 1 or more", limit))
	}
	return &Inbox[T]{declaration: declareNothing(), limit: limit}
}

// Post adds a message, or returns [ErrInboxFull]. Any goroutine may call it at any time,
// and it never waits for a frame.
func (in *Inbox[T]) Post(message T) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.waiting) >= in.limit {
		return ErrInboxFull
	}
	in.waiting = append(in.waiting, message)
	return nil
}

// Drain takes the messages that have been posted, oldest first. A second call in the same run
// of the system returns the same ones. They are valid until the system's next run, and are
// not delivered again if it fails, so one bad message cannot block the rest for ever.
func (in *Inbox[T]) Drain(job *Job) []T {
	job.mustWork("Inbox.Drain")
	now := &job.sys.sched.now
	in.mu.Lock()
	reader, record, replay := in.reader, in.record, in.replay
	fresh := reader == job.sys && in.serial != now.serial
	if fresh && replay == nil {
		clear(in.taken)
		in.taken, in.waiting = in.waiting, in.taken[:0]
	}
	in.mu.Unlock()
	if reader != job.sys {
		panic(misuse.Mistake("system %q drains an %T that it does not declare: add the inbox to its Uses", job.sys.Name, in))
	}
	if !fresh {
		return in.batch
	}
	in.serial, in.batch = now.serial, in.taken
	if replay != nil {
		in.batch = replay(now.tick())
	} else if record != nil && len(in.batch) > 0 {
		record(now.tick(), in.batch)
	}
	return in.batch
}

// Record has Drain show f each batch that is not empty, before the system sees it, with the
// frame number or, inside the fixed step, the step number. To keep the batch, f must clone it.
// Nil stops the recording. Replayed batches are not recorded.
func (in *Inbox[T]) Record(f func(tick uint64, batch []T)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.record = f
}

// Replay has Drain return what f gives for the frame or step number. Posted messages wait
// meanwhile, so after a rollback none is lost. Nil goes back to them.
func (in *Inbox[T]) Replay(f func(tick uint64) []T) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.replay = f
}

// A mailbox is an Inbox of any type.
type mailbox interface {
	attach(*system) error
	detach()
}

func (in *Inbox[T]) attach(sys *system) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case sys.Split != nil:
		return fmt.Errorf("%w system %q: it is split, and its jobs would compete for its inbox; drain that in a system that is not", ErrInvalid, sys.Name)
	case in.reader != nil && in.reader != sys:
		return fmt.Errorf("%w system %q: its inbox already belongs to system %q; let that one pass messages on as events", ErrInvalid, sys.Name, in.reader.Name)
	}
	in.reader, in.serial = sys, 0
	return nil
}

func (in *Inbox[T]) detach() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.reader = nil
}
