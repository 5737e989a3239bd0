package executor

import "time"

// A Body is the inside of a loop. Run obeys the rules for a Task's methods, and
// starts no loop on the same executor.
type Body = interface {
	Run(worker, piece int)
}

// Loop runs body for each of so many pieces and returns when all have ended. It is for
// a job that is running on that worker or, as worker 0, for the caller between runs.
// The worker can do every piece itself, so a loop never waits for a pool.
// Loop keeps what it learns of the body in cost.
func (e *Executor) Loop(worker, pieces int, body Body, cost *Cost) {
	if pieces == 0 {
		return
	}
	// A loop has no trial to tell whether helpers come in time, so it asks them only for more.
	least := linger / 2
	if e.seeking.Load() > 0 {
		least = leastGain
	}
	if len(e.workers) > 1 && pieces > 1 && (e.eager || !cost.known || cost.gain(pieces-1) > least) {
		e.workers[worker].shareLoop(pieces, body, cost)
		return
	}

	var order []int
	if e.shuffler != nil {
		order = e.shuffler.order(pieces, uint64(pieces))
	}
	var start time.Duration
	timed, next := cost.due(), 0
	if timed {
		start = Now()
	}
	Persist(func() {
		for next < pieces {
			piece := next
			if next++; order != nil {
				piece = order[piece]
			}
			body.Run(worker, piece)
		}
	})
	if timed {
		cost.record(Now()-start, pieces)
	}
}

func (w *worker) shareLoop(pieces int, body Body, cost *Cost) {
	e, slot := w.exec, 2*w.index+1
	if w.loop == nil {
		w.loop = &batch{lanes: make([]lane, len(e.workers)), owner: w}
	}
	b := w.loop
	b.body = body
	if e.plan.Load() == nil {
		e.refused.Store(false)
	}
	h, start := e.offer(slot, b, pieces), Now()
	Persist(func() {
		for piece := h.claim(w.index); piece >= 0; piece = h.claim(w.index) {
			body.Run(w.index, piece)
		}
		e.withdraw(slot, &h, cost, start)
		h.settle()
		ended := func() bool { return b.left.Load() == 0 }
		for !ended() && !e.spin(patience, ended) {
			w.park(ended)
		}
		b.body = nil
	})
}
