package journal

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

const (
	// recordSize bounds the entries of a record, and leaves room for the rest within engine.MaxData.
	recordSize = 900 << 10
	// eagerSize is the size of a backlog that is committed although nobody waits for it.
	eagerSize = 256 << 10
)

// A Writer commits an owner's records, one at a time. It keeps writing while the owner is busy, since the journal is the lease.
// One goroutine calls Run, and another the rest.
type Writer struct {
	journal Journal
	// Committed has a value after a commit, until it is received.
	Committed chan struct{}
	wake      chan struct{}

	mu       sync.Mutex
	next     wire.Record // This is the next record as far as it is known. Its entries are the whole backlog.
	backlog  int         // This is the size of those entries.
	lockstep bool
	pointer  wire.Pointer // It goes into the first record that reaches the position pointAt.
	pointAt  uint64
	release  func(*wire.Record)
	progress Progress
}

// Progress is how far a writer has committed.
type Progress struct {
	Head Stored
	At   time.Time
	// Entries are those that have been committed since the last call of [Writer.Take].
	Entries []wire.Entry
}

// Claim appends a claim after the head, and so defeats all later records of the former owner.
// It returns [ErrLost] if any other record comes first.
func (j Journal) Claim(ctx context.Context, head Stored, host, address string, lease time.Duration) (*Writer, error) {
	claim := wire.Record{
		Token: wire.NewToken(), Previous: head.Sequence, Epoch: head.Epoch + 1, Phase: wire.Loading,
		Host: host, Address: address, Lease: lease, Build: head.Build, Failure: head.Failure, FailedEpoch: head.FailedEpoch,
		Frame: head.Frame, Position: head.End(), Horizon: head.Horizon, Worlds: head.Worlds, Checkpoint: head.Checkpoint,
	}
	sequence, err := j.records.append(ctx, head.Sequence, wire.RecordFormat.Encode(claim))
	if err != nil {
		return nil, err
	}
	return &Writer{
		journal: j, Committed: make(chan struct{}, 1), wake: make(chan struct{}, 1),
		next: claim, pointer: claim.Checkpoint, progress: Progress{Head: Stored{sequence, claim}, At: time.Now()},
	}, nil
}

// Signal puts a value into a channel that has room for one, unless it is full.
func Signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Start says that frames of a build follow. If adopted is not zero, they follow that checkpoint.
func (w *Writer) Start(build string, adopted wire.Pointer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.next.Phase, w.next.Build = wire.Running, build
	if adopted != (wire.Pointer{}) {
		w.pointer, w.next.Forced = adopted, true
	}
	Signal(w.wake)
}

// An Update is what has happened to a shard since the last.
type Update struct {
	Entries []wire.Entry
	Frame   uint64
	Worlds  int
	// Urgent says that somebody waits for the commit, and Lockstep that the shard needs a horizon.
	Urgent, Lockstep bool
}

// Add adds to the backlog.
func (w *Writer) Add(u Update) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i := range u.Entries {
		w.backlog += u.Entries[i].Size()
	}
	w.next.Entries = append(w.next.Entries, u.Entries...)
	w.next.Frame, w.next.Worlds, w.lockstep = u.Frame, uint32(u.Worlds), u.Lockstep
	head := &w.progress.Head
	halfway := u.Lockstep && w.next.Horizon == head.Horizon && 2*u.Frame > head.Frame+head.Horizon
	if u.Urgent || halfway || w.backlog >= eagerSize {
		Signal(w.wake)
	}
}

// Backlog returns the size of the entries that are in no record yet.
func (w *Writer) Backlog() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.backlog
}

// Point commits the pointer to a checkpoint that holds so many entries, all of which have been added.
func (w *Writer) Point(pointer wire.Pointer, position uint64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pointer, w.pointAt = pointer, position
	Signal(w.wake)
}

// Release has the backlog committed, and then makes Run return. Edit completes the last record.
func (w *Writer) Release(edit func(*wire.Record)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.release = edit
	Signal(w.wake)
}

// Take returns the progress.
func (w *Writer) Take() Progress {
	w.mu.Lock()
	defer w.mu.Unlock()
	progress := w.progress
	w.progress.Entries = nil
	return progress
}

// Hooks are called on the goroutine of [Writer.Run].
type Hooks struct {
	// Before must succeed before a record is written.
	Before func(context.Context, *wire.Record) error
	After  func(stored *Stored, size, retries int, took time.Duration)
}

// Run commits until the release, and at least once in each heartbeat. It returns [ErrLost] if another host has claimed the shard.
func (w *Writer) Run(ctx context.Context, heartbeat time.Duration, hooks Hooks) error {
	timer := time.NewTimer(heartbeat)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-w.wake:
		case <-timer.C:
		}
		timer.Reset(heartbeat)
		record := w.cut()
		if err := hooks.Before(ctx, &record); err != nil {
			return err
		}
		start, data := time.Now(), wire.RecordFormat.Encode(record)
		sequence, attempts := uint64(0), 0
		err := w.journal.records.retry(ctx, func() (err error) {
			attempts++
			sequence, err = w.journal.records.tryAppend(ctx, record.Previous, data)
			return err
		}, ErrLost)
		if err != nil {
			return err
		}
		stored := Stored{sequence, record}
		w.mu.Lock()
		w.progress = Progress{stored, time.Now(), append(w.progress.Entries, record.Entries...)}
		w.mu.Unlock()
		hooks.After(&stored, len(data), attempts-1, time.Since(start))
		Signal(w.Committed)
		if record.Phase == wire.Released {
			return nil
		}
	}
}

// cut takes the next record out of the backlog.
func (w *Writer) cut() wire.Record {
	w.mu.Lock()
	defer w.mu.Unlock()
	select {
	case <-w.wake: // This record answers it.
	default:
	}
	all, n, size := w.next.Entries, 0, 0
	for ; n < len(all) && size+all[n].Size() <= recordSize; n++ {
		size += all[n].Size()
	}
	if w.next.Position+uint64(n) >= w.pointAt {
		w.next.Checkpoint = w.pointer
	}
	head, record := &w.progress.Head, w.next
	record.Previous, record.Entries = head.Sequence, all[:n:n]
	w.next.Position, w.next.Entries, w.backlog = record.End(), slices.Clone(all[n:]), w.backlog-size
	if n < len(all) {
		record.Frame = all[n].Frame
		Signal(w.wake)
	}
	if w.lockstep {
		// The lead follows the region's speed. A longer one would keep inputs waiting after a failover.
		record.Horizon = max(record.Horizon, record.Frame+3*(record.Frame-head.Frame)+2)
		w.next.Horizon = record.Horizon
	}
	if w.release != nil && n == len(all) {
		record.Phase = wire.Released
		w.release(&record)
	}
	return record
}
