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
	// filled holds every range that has jobs, so that nobody has to look at the others.
	// A range joins just before it gets jobs, and leaves just after its last is claimed.
	filled bitset
	body   Body
	node   *node   // node is the one whose jobs these are, and nil for a loop.
	plan   *Plan   // plan holds the node.
	owner  *worker // owner waits for the loop.

	_    cacheLinePad
	left atomic.Int32 // left counts the jobs that are not known to have ended.
	_    cacheLinePad
}

func newBatch(workers int) *batch {
	return &batch{ranges: make([]jobRange, workers), filled: newBitset(workers)}
}

type jobRange struct {
	span atomic.Uint64 // span has the first job in its high half, and one past the last in its low half.
	_    [len(cacheLinePad{}) - 8]byte
}

func isEmpty(span uint64) bool { return uint32(span>>32) >= uint32(span) }

// distribute fills the ranges. It counts one job more than there are, which the publisher
// holds so that the batch cannot end, and be filled again, while it is still published.
func (b *batch) distribute(jobs int) {
	b.left.Store(int32(jobs) + 1)
	ranges := min(jobs, len(b.ranges))
	b.filled.setBelow(ranges)
	n, parts := uint64(jobs), uint64(ranges)
	for i := range parts {
		first, end := (i*n+parts-1)/parts, ((i+1)*n+parts-1)/parts
		b.ranges[i].span.Store(first<<32 | end)
	}
}

// take claims a job of range i for the worker, or returns -1.
func (b *batch) take(i, worker int) int {
	span := &b.ranges[i].span
	for s := span.Load(); !isEmpty(s); s = span.Load() {
		job, rest := uint32(s)-1, s-1
		if i == worker {
			job, rest = uint32(s>>32), s+1<<32
		}
		if span.CompareAndSwap(s, rest) {
			if isEmpty(rest) {
				b.filled.unset(i)
			}
			return int(job)
		}
	}
	return -1
}

// steal claims a job of any range, or returns -1. Different workers try different ranges first.
func (b *batch) steal(worker int) (job, from int) {
	for n := range b.filled {
		i := (worker/wordBits + n) % len(b.filled)
		for word := b.filled[i].Load(); word != 0; {
			bit := bits.TrailingZeros64(dropLowest(word, worker))
			from = i*wordBits + bit
			job = b.take(from, worker)
			if job >= 0 {
				return job, from
			}
			word &^= 1 << bit
		}
	}
	return -1, worker
}

// A claimer takes jobs from a batch for one worker.
type claimer struct {
	batch   *batch
	from    int // from is the range that it takes from next.
	claimed int32
}

// claim returns an unclaimed job, or -1.
func (c *claimer) claim(worker int) int {
	job := c.batch.take(c.from, worker)
	if job < 0 {
		job, c.from = c.batch.steal(worker)
	}
	if job >= 0 {
		c.claimed++
	}
	return job
}

// finish reports the claimed jobs as ended, and whether they were the last.
func (c *claimer) finish() (last bool) {
	last = c.claimed > 0 && c.batch.left.Add(-c.claimed) == 0
	*c = claimer{}
	return last
}

func (b *batch) hasJobs() bool {
	for i := range b.filled {
		for word := b.filled[i].Load(); word != 0; word &= word - 1 {
			if !isEmpty(b.ranges[i*wordBits+bits.TrailingZeros64(word)].span.Load()) {
				return true
			}
		}
	}
	return false
}

// publishBatch distributes the jobs and shows them to all workers, until unpublishBatch.
func (e *Executor) publishBatch(slot int, b *batch, jobs int) claimer {
	b.distribute(jobs)
	if e.batches[slot].Load() != b { // Other workers' slots share the cache line, so a needless store is costly.
		e.batches[slot].Store(b)
	}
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
