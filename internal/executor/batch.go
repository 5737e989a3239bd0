package executor

import (
	"math/bits"
	"sync/atomic"
	"time"
)

// A batch distributes numbered jobs among workers. Each worker has a range of neighbouring
// jobs, the same in every run, so that its rows stay in its own cache. It takes its
// own from the front, and then other workers' from the back.
type batch struct {
	ranges []jobRange
	node   *node   // the node whose jobs these are, or nil for a loop
	plan   *Plan   // the plan that holds the node
	owner  *worker // the worker that waits for the loop
	body   Body

	_    cacheLinePad
	left atomic.Int32 // jobs that are not known to have ended
	_    cacheLinePad
}

type jobRange struct {
	span atomic.Uint64 // the first job in the high half, one past the last in the low
	_    [len(cacheLinePad{}) - 8]byte
}

// distribute fills the ranges. It counts one job more than there are, which the publisher
// holds so that the batch cannot end, and be filled again, while it is still published.
func (b *batch) distribute(jobs int) {
	b.left.Store(int32(jobs) + 1)
	n, ranges := uint64(jobs), uint64(min(jobs, len(b.ranges)))
	for i := range ranges {
		first, end := (i*n+ranges-1)/ranges, ((i+1)*n+ranges-1)/ranges
		b.ranges[i].span.Store(first<<32 | end)
	}
}

// A claimer takes jobs from a batch for one worker.
type claimer struct {
	batch   *batch
	from    int // the range that it takes from next
	claimed int32
}

// claim returns an unclaimed job, or -1.
func (c *claimer) claim(worker int) int {
	ranges := c.batch.ranges
	for range ranges {
		span := &ranges[c.from].span
		for s := span.Load(); uint32(s>>32) < uint32(s); s = span.Load() {
			job, rest := uint32(s)-1, s-1
			if c.from == worker {
				job, rest = uint32(s>>32), s+1<<32
			}
			if span.CompareAndSwap(s, rest) {
				c.claimed++
				return int(job)
			}
		}
		c.from++
		if c.from == len(ranges) {
			c.from = 0
		}
	}
	return -1
}

// finish reports the claimed jobs as ended, and whether they were the last.
func (c *claimer) finish() (last bool) {
	last = c.claimed > 0 && c.batch.left.Add(-c.claimed) == 0
	*c = claimer{}
	return last
}

func (b *batch) hasJobs() bool {
	for i := range b.ranges {
		if s := b.ranges[i].span.Load(); uint32(s>>32) < uint32(s) {
			return true
		}
	}
	return false
}

// publishBatch distributes the jobs and shows them to all workers, until unpublishBatch.
func (e *Executor) publishBatch(slot int, b *batch, jobs int) claimer {
	b.distribute(jobs)
	e.batches[slot].Store(b)
	e.published.set(slot)
	e.wakeHelpers(jobs - 1)
	return claimer{batch: b, from: slot / 2, claimed: 1}
}

// unpublishBatch hides a batch whose jobs are all claimed, and samples their cost from those that the publisher ran.
func (e *Executor) unpublishBatch(slot int, c *claimer, cost *Cost, since time.Duration) {
	e.published.unset(slot)
	if ran := int(c.claimed) - 1; ran > 0 {
		cost.record(Now()-since, ran)
	}
}

// findBatch returns a batch that had jobs left a moment ago, or nil.
func (e *Executor) findBatch() *batch {
	for i := range e.published {
		for word := e.published[i].Load(); word != 0; word &= word - 1 {
			if b := e.batches[i*wordBits+bits.TrailingZeros64(word)].Load(); b.hasJobs() {
				return b
			}
		}
	}
	return nil
}
