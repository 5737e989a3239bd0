package host

import (
	"errors"
	"log/slog"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/placement"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// A host that could not run a shard leaves it alone for a time, which doubles from the first of these up to the second.
const (
	firstRest = 10 * time.Second
	maxRest   = 5 * time.Minute
)

// A keeper is a host's goroutine for one shard. It watches while another host owns that, and otherwise runs it.
type keeper struct {
	*host
	key, region string
	journal     journal.Journal
	logger      *slog.Logger
	look        chan struct{}
	handOver    chan handover

	rest      time.Duration
	restUntil time.Time
	stranded  uint64 // This is the sequence of the last head of which it has complained.

	// The host's mutex guards these.
	held        wire.Holding // This is zero unless the shard is this host's.
	epoch       uint64
	announced   uint64 // This is the highest sequence that another host has announced.
	announcedAt time.Time
	adoptAfter  uint64 // This is the epoch after which the host has been told to claim, or 0.
}

// A handover says where a shard should go.
type handover struct {
	next   string
	epoch  uint64 // It counts only for this claim.
	pinned bool
}

func (k *keeper) run() {
	for {
		head, adopt, ok := k.watch()
		if !ok {
			return
		}
		writer, err := k.journal.Claim(k.alive, head, k.id, k.Address, k.Lease)
		if err == nil {
			k.own(writer, &head, adopt)
		} else if !errors.Is(err, journal.ErrLost) && k.alive.Err() == nil {
			k.noteTrouble(err)
		}
	}
}

// watch returns a head after which this host should claim, or false once it is draining.
func (k *keeper) watch() (head journal.Stored, adopt, ok bool) {
	var seen uint64
	// since is when the journal was first seen to end at that sequence. It is zero after a failed read or a pause of
	// this process, lest an election of the broker's, or this host's own trouble, look like the owner's death.
	var since time.Time
	poll, told := k.Lease/6, false
	for k.serving.Err() == nil {
		k.mu.Lock()
		if k.announced > seen {
			seen, since = k.announced, k.announcedAt
		}
		adoptAfter := k.adoptAfter
		k.mu.Unlock()
		// While the owner announces new records, reading them would tell nothing.
		wait := k.Lease/4 - time.Since(since)
		if told || wait <= 0 || head.Sequence >= seen {
			wait = poll
			var err error
			start := time.Now()
			head, err = k.journal.Head(k.serving)
			if err != nil || time.Since(start) > k.cluster.ReadTimeout() {
				since = time.Time{}
				k.noteFailedRead(err)
			} else {
				if head.Sequence > seen || since.IsZero() {
					seen, since = max(seen, head.Sequence), time.Now()
				}
				adopt = adoptAfter != 0 && adoptAfter == head.Epoch
				patience, eligible := k.patience(&head, adopt)
				left := patience - time.Since(since)
				if eligible && left <= 0 {
					return head, adopt, k.serving.Err() == nil
				} else if eligible {
					wait = min(wait, left)
				} else if left <= 0 {
					k.noteStranded(&head)
				}
			}
		}
		start := time.Now()
		told = k.sleep(wait)
		if time.Since(start) > wait+k.Lease/3 {
			since = time.Time{}
		}
	}
	return head, false, false
}

// sleep reports whether it was cut short by news of the shard.
func (k *keeper) sleep(d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-k.look:
		return true
	case <-k.serving.Done():
	case <-timer.C:
	}
	return false
}

// patience returns how long a head must stay the last before this host claims, and whether it may at all.
func (k *keeper) patience(head *journal.Stored, adopt bool) (wait time.Duration, eligible bool) {
	released := head.Phase == wire.Released
	if !released {
		wait = max(k.Lease, head.Lease)
	}
	chosen := released && head.Next == k.id
	switch {
	case adopt:
		return wait, true
	case head.Build != "" && head.Build != k.Build:
		return wait + 2*k.Lease, false
	case chosen && head.Pinned:
		return 0, true
	case time.Now().Before(k.restUntil):
		return time.Until(k.restUntil) + maxRest, true
	case chosen:
		return 0, true
	}
	hosts, free := k.view()
	build := head.Build
	if build == "" && head.Sequence != 0 {
		build = placement.NewestBuild(hosts)
	}
	switch {
	case build != "" && build != k.Build:
		return wait + k.Lease, true
	case released && expects(hosts, head.Next):
		return k.Lease / 3, true
	case placement.Plan(hosts, k.Build, free)[k.key] != k.id:
		return wait + k.Lease/6, true
	}
	return wait, true
}

func (k *keeper) noteFailedRead(err error) {
	if err != nil && k.serving.Err() == nil {
		k.noteTrouble(err)
	}
}

func (k *keeper) noteStranded(head *journal.Stored) {
	if k.stranded != head.Sequence {
		k.stranded = head.Sequence
		k.logger.Error("the shard has no owner, and its journal is of another build: start a host of that build, or have one adopt the shard", "build", head.Build)
	}
}
