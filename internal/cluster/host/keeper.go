package host

import (
	"errors"
	"log/slog"
	"math"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/placement"
	"github.com/weft-ecs/weft/internal/cluster/shard"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// A host that could not run a shard leaves it alone for a time, which doubles from the first of these up to the second.
const (
	firstRest = 10 * time.Second
	maxRest   = 5 * time.Minute
)

const never = time.Duration(math.MaxInt64)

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
	exposed     *shard.State // This is nil between claims.
	announced   uint64       // This is the highest sequence that another host has announced.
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

// A sighting is what a keeper knows of a journal that another host writes.
type sighting struct {
	head journal.Stored // This is the last that was read.
	// sequence is the highest that was read or announced, and since says from when. That is zero after a failed read
	// or a pause of this process, lest an election of the broker's, or this host's own trouble, look like the owner's death.
	sequence uint64
	since    time.Time
}

// watch returns a head after which this host should claim, or false once it is draining.
func (k *keeper) watch() (head journal.Stored, adopt, ok bool) {
	var seen sighting
	seen.sequence, _, _ = k.news()
	for told := true; k.serving.Err() == nil; {
		announced, at, adoptAfter := k.news()
		if announced > seen.sequence {
			seen.sequence, seen.since = announced, at
		}
		// While the owner announces new records, reading them would tell nothing.
		wait := k.Lease/4 - time.Since(seen.since)
		if told || wait <= 0 || seen.head.Sequence == seen.sequence {
			wait = k.Lease / 6
			if k.read(&seen) {
				adopt = adoptAfter != 0 && adoptAfter == seen.head.Epoch
				if wait = min(wait, k.timeToClaim(&seen, adopt)); wait <= 0 {
					return seen.head, adopt, k.serving.Err() == nil
				}
			}
		}
		start := time.Now()
		if told = k.sleep(wait); time.Since(start) > wait+k.Lease/3 {
			seen.since = time.Time{}
		}
	}
	return head, false, false
}

// news returns what the host has heard of the shard.
func (k *keeper) news() (announced uint64, at time.Time, adoptAfter uint64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.announced, k.announcedAt, k.adoptAfter
}

// read reports whether it has read the head, and in good time.
func (k *keeper) read(seen *sighting) bool {
	start := time.Now()
	head, err := k.journal.Head(k.serving)
	if err != nil && k.serving.Err() == nil {
		k.noteTrouble(err)
	}
	if err != nil || time.Since(start) > k.cluster.ReadTimeout() {
		seen.since = time.Time{}
		return false
	}
	if seen.head = head; head.Sequence > seen.sequence || seen.since.IsZero() {
		seen.sequence, seen.since = max(seen.sequence, head.Sequence), time.Now()
	}
	return true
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

// timeToClaim returns how much longer a head must stay the last before this host claims.
func (k *keeper) timeToClaim(seen *sighting, adopt bool) time.Duration {
	head := &seen.head
	left := -time.Since(seen.since)
	if head.Phase != wire.Released {
		left += max(k.Lease, head.Lease)
	}
	switch {
	case adopt:
		return left
	case head.Build != "" && head.Build != k.Build:
		if left < -2*k.Lease {
			k.noteStranded(head)
		}
		return never
	case head.Next == k.id && head.Pinned:
		return left
	}
	return max(left+k.deference(head), time.Until(k.restUntil))
}

// deference returns how long this host leaves a shard that is free to those with a better claim.
func (k *keeper) deference(head *journal.Stored) time.Duration {
	if head.Next == k.id {
		return 0
	}
	hosts, free := k.view()
	switch {
	case head.Build == "" && head.Sequence != 0 && placement.NewestBuild(hosts) != k.Build:
		return k.Lease
	case expects(hosts, head.Next):
		return k.Lease / 3
	case placement.Plan(hosts, k.Build, free)[k.key] != k.id:
		return k.Lease / 6
	}
	return 0
}

func (k *keeper) noteStranded(head *journal.Stored) {
	if k.stranded != head.Sequence {
		k.stranded = head.Sequence
		k.logger.Error("the shard has no owner, and its journal is of another build: start a host of that build, or have one adopt the shard", "build", head.Build)
	}
}
