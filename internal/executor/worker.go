package executor

import (
	"time"

	uatomic "go.uber.org/atomic"
)

// A worker keeps its place in fields and not on the stack, so that it can carry on after a Goexit.
type worker struct {
	exec  *Executor
	index int
	help  func() // help is what the pool runs. It is made once.

	plan      *Plan
	node      *node         // node is the task that it is running.
	claimer   claimer       // claimer is its part in the batch that it is running.
	publisher bool          // publisher says that it published that batch itself.
	since     time.Duration // since is when it published the batch.
	hint      int           // hint is where it last found a ready task.
	ended     int32         // ended counts the tasks that are not yet taken off plan.left.
	loop      *batch
	spinning  spinPolicy
	toWake    int // It is to wake so many more helpers when it starts.

	_      cacheLinePad
	parked uatomic.Bool
	wake   chan struct{}
	_      cacheLinePad
}

func (e *Executor) worker(index int) *worker {
	if e.workers[index] == nil {
		w := &worker{exec: e, index: index, wake: make(chan struct{}, 1)}
		w.help = w.runHelper
		e.workers[index] = w
	}
	return e.workers[index]
}

// work runs jobs until it finds none.
func (w *worker) work() {
	for {
		switch {
		case w.claimer.batch != nil:
			w.runBatch()
		case w.node != nil:
			w.runTask()
		default:
			found := w.findWork()
			if !found {
				w.reportEnded()
				return
			}
		}
	}
}

// reportEnded takes the tasks that the worker has ended off the plan's count, and wakes the caller after the last.
func (w *worker) reportEnded() {
	if w.ended > 0 && w.plan.left.Add(-w.ended) == 0 {
		w.exec.caller.unpark()
	}
	w.ended, w.plan = 0, nil
}

// findWork takes a ready task or joins a batch. Tasks come first: one may be a long single
// job, which should start early, whereas a batch's jobs fill any gap.
func (w *worker) findWork() bool {
	e := w.exec
	if p := e.plan.Load(); p != nil {
		found := -1
		if w == e.caller {
			found = p.readyPinned.take(0, 0)
		} else if w.plan != p {
			w.hint = len(p.nodes) * w.index / len(e.workers)
		}
		if found < 0 {
			// The caller starts a run with a task, so it and the first helper both take the earliest.
			found = p.ready.take(w.hint, max(w.index-1, 0))
		}
		if found >= 0 {
			w.plan, w.node, w.hint = p, &p.nodes[found], found
			e.wakeReplacement()
			return true
		}
	}
	b := e.findBatch()
	if b == nil {
		return false
	}
	w.claimer = claimer{batch: b, from: w.index}
	return true
}

// runTask runs the worker's task, or publishes its jobs to all if it has several.
func (w *worker) runTask() {
	n := w.node
	if w.index == 0 && !n.pinned && n.next == 0 && n.phase != ending && w.plan.readyPinned.any() {
		// Anyone can run this task, but only the caller that one.
		w.node = nil
		w.plan.ready.set(n.index)
		w.exec.wakeHelpers(1)
		return
	}
	if n.phase == waiting {
		n.begin(w.index)
	}
	if n.jobs-n.next > 1 && !n.pinned {
		if n.batch == nil {
			n.batch = newBatch(len(w.exec.workers))
			n.batch.body, n.batch.node, n.batch.plan = n.task, n, w.plan
		}
		n.next = n.jobs
		w.node, w.claimer, w.publisher = nil, w.exec.publishBatch(2*w.index, n.batch, n.jobs), true
		w.since = Now()
		return
	}
	n.finish(w.index)
	w.ended++
	w.release(n)
}

// runBatch runs jobs of the worker's batch. The worker that finishes last ends the task.
func (w *worker) runBatch() {
	b := w.claimer.batch
	for job := w.claimer.claim(w.index); job >= 0; job = w.claimer.claim(w.index) {
		if !w.publisher && w.claimer.claimed == 1 {
			// Before the claim, the worker would wake a helper for the very job that it is about to take.
			w.exec.wakeReplacement()
		}
		b.body.Run(w.index, job)
	}
	if w.publisher {
		w.publisher = false
		w.exec.unpublishBatch(2*w.index, &w.claimer, &b.node.cost, w.since)
	}
	last := w.claimer.finish()
	switch {
	case last && b.node != nil:
		w.plan, w.node = b.plan, b.node
	case last:
		b.owner.unpark()
	}
}

// release makes ready the tasks that waited only for n. The worker keeps the first,
// which is likely to want what n left in its cache.
func (w *worker) release(n *node) {
	p, e := w.plan, w.exec
	w.node = nil
	published := 0
	for _, i := range n.succs {
		next := &p.nodes[i]
		if next.waits.Add(-1) > 0 {
			continue
		}
		switch {
		case w.node == nil && (!next.pinned || w == e.caller):
			w.node = next
		case next.pinned:
			p.readyPinned.set(i)
			e.caller.unpark()
		default:
			p.ready.set(i)
			published++
		}
	}
	e.wakeHelpers(published)
}
