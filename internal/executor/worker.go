package executor

import (
	"time"

	uatomic "go.uber.org/atomic"
)

// A worker keeps its place in fields and not on the stack, so that it can carry on after a Goexit.
type worker struct {
	exec  *Executor
	index int
	help  func() // what the pool runs, made once

	plan     *Plan
	node     *node // the task in hand
	hand     hand  // or the batch
	offering bool  // the batch is its own offer
	since    time.Duration
	hint     int   // where it last found a ready task
	ended    int32 // tasks not yet taken off plan.left
	loop     *batch
	stay     stay

	_      cacheLinePad
	parked uatomic.Bool
	wake   chan struct{}
	_      cacheLinePad
}

func (e *Executor) worker(index int) *worker {
	if e.workers[index] == nil {
		w := &worker{exec: e, index: index, wake: make(chan struct{}, 1)}
		w.help = w.visit
		e.workers[index] = w
	}
	return e.workers[index]
}

// work runs jobs until it finds none.
func (w *worker) work() {
	for {
		switch {
		case w.hand.batch != nil:
			w.drain()
		case w.node != nil:
			w.advance()
		case !w.seek():
			if w.ended > 0 && w.plan.left.Add(-w.ended) == 0 {
				w.exec.caller.unpark()
			}
			w.ended, w.plan = 0, nil
			return
		}
	}
}

// seek takes a ready task or joins a batch. Tasks come first: one may be a long single
// job, which should start early, whereas a batch's jobs fill any gap.
func (w *worker) seek() bool {
	e := w.exec
	if p := e.plan.Load(); p != nil {
		found := -1
		if w == e.caller {
			found = p.readyPinned.take(0)
		} else if w.plan != p {
			w.hint = len(p.nodes) * w.index / len(e.workers)
		}
		if found < 0 {
			found = p.ready.take(w.hint)
		}
		if found >= 0 {
			w.plan, w.node, w.hint = p, &p.nodes[found], found
			e.relay()
			return true
		}
	}
	b := e.findOffer()
	if b == nil {
		return false
	}
	w.hand = hand{batch: b, lane: w.index}
	e.relay()
	return true
}

// advance runs the task in hand, or offers its jobs to all if it has several.
func (w *worker) advance() {
	n := w.node
	if w.index == 0 && !n.pinned && n.next == 0 && n.phase != ending && w.plan.readyPinned.any() {
		// Anyone can run this task, but only the caller that one.
		w.node = nil
		w.plan.ready.set(n.index)
		w.exec.summon(1)
		return
	}
	if n.phase == waiting {
		n.begin(w.index)
	}
	if n.jobs-n.next > 1 && !n.pinned {
		if n.batch == nil {
			n.batch = &batch{lanes: make([]lane, len(w.exec.workers)), node: n, plan: w.plan}
		}
		n.next = n.jobs
		w.node, w.hand, w.offering = nil, w.exec.offer(2*w.index, n.batch, n.jobs), true
		w.since = Now()
		return
	}
	n.finish(w.index)
	w.ended++
	w.release(n)
}

// drain runs jobs of the batch in hand. Whoever settles last ends the task.
func (w *worker) drain() {
	b := w.hand.batch
	for job := w.hand.claim(w.index); job >= 0; job = w.hand.claim(w.index) {
		if b.node != nil {
			b.node.task.Run(w.index, job)
		} else {
			b.body.Run(w.index, job)
		}
	}
	if w.offering {
		w.offering = false
		w.exec.withdraw(2*w.index, &w.hand, &b.node.cost, w.since)
	}
	switch {
	case !w.hand.settle():
	case b.node != nil:
		w.plan, w.node = b.plan, b.node
	default:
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
		switch {
		case next.waits.Add(-1) > 0:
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
	e.summon(published)
}
