package executor

import (
	"math/bits"
	"sync/atomic"
	"time"
)

// A batch deals numbered jobs to workers. Each worker has a lane of neighbouring
// jobs, the same in every run, so that its rows stay in its own cache. It takes its
// own from the front, and then other workers' from the back.
type batch struct {
	lanes []lane
	node  *node   // whose jobs these are, or nil for a loop
	plan  *Plan   // the node's
	owner *worker // who waits for the loop
	body  Body

	_    cacheLinePad
	left atomic.Int32 // jobs that are not known to have ended
	_    cacheLinePad
}

type lane struct {
	span atomic.Uint64 // the first job in the high half, one past the last in the low
	_    [len(cacheLinePad{}) - 8]byte
}

// deal counts one job more than there are. The dealer holds that one, so that the
// batch cannot end, and be dealt again, behind its back.
func (b *batch) deal(jobs int) {
	b.left.Store(int32(jobs) + 1)
	n, lanes := uint64(jobs), uint64(min(jobs, len(b.lanes)))
	for i := range lanes {
		first, end := (i*n+lanes-1)/lanes, ((i+1)*n+lanes-1)/lanes
		b.lanes[i].span.Store(first<<32 | end)
	}
}

// A hand is one worker's part in a batch.
type hand struct {
	batch   *batch
	lane    int
	claimed int32
}

// claim returns an unclaimed job, or -1.
func (h *hand) claim(worker int) int {
	lanes := h.batch.lanes
	for range lanes {
		span := &lanes[h.lane].span
		for s := span.Load(); uint32(s>>32) < uint32(s); s = span.Load() {
			job, rest := uint32(s)-1, s-1
			if h.lane == worker {
				job, rest = uint32(s>>32), s+1<<32
			}
			if span.CompareAndSwap(s, rest) {
				h.claimed++
				return int(job)
			}
		}
		if h.lane++; h.lane == len(lanes) {
			h.lane = 0
		}
	}
	return -1
}

// settle reports the claimed jobs as ended, and whether they were the last.
func (h *hand) settle() (last bool) {
	last = h.claimed > 0 && h.batch.left.Add(-h.claimed) == 0
	*h = hand{}
	return last
}

func (b *batch) hasJobs() bool {
	for i := range b.lanes {
		if s := b.lanes[i].span.Load(); uint32(s>>32) < uint32(s) {
			return true
		}
	}
	return false
}

// offer deals the jobs and shows them to all workers, until the slot's owner withdraws them.
func (e *Executor) offer(slot int, b *batch, jobs int) hand {
	b.deal(jobs)
	e.offers[slot].Store(b)
	e.offered.set(slot)
	e.summon(jobs - 1)
	return hand{batch: b, lane: slot / 2, claimed: 1}
}

// withdraw ends an offer whose jobs are all claimed, and samples their cost from the dealer's share.
func (e *Executor) withdraw(slot int, h *hand, cost *Cost, since time.Duration) {
	e.offered.unset(slot)
	if ran := int(h.claimed) - 1; ran > 0 {
		cost.record(Now()-since, ran)
	}
}

// findOffer returns a batch that had jobs left a moment ago, or nil.
func (e *Executor) findOffer() *batch {
	for i := range e.offered {
		for word := e.offered[i].Load(); word != 0; word &= word - 1 {
			if b := e.offers[i*wordBits+bits.TrailingZeros64(word)].Load(); b.hasJobs() {
				return b
			}
		}
	}
	return nil
}
