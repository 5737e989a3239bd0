package executor

import "time"

// A Body is the inside of a loop. Run obeys the rules for a Task's methods, and
// starts no loop on the same executor.
type Body = interface {
	Run(worker, piece int)
}

// Loop runs body for each of so many pieces and returns when all have ended. It is for
// a Task's method that is running on that worker or, as worker 0, for the caller between runs.
// The worker can do every piece itself, so a loop never waits for a pool.
// Loop keeps what it learns of the body in cost.
func (e *Executor) Loop(worker, pieces int, body Body, cost *Cost) {
	if pieces == 0 {
		return
	}
	// A loop has no trial to tell whether helpers come in time, so it asks them only for more.
	least := helperSpin / 2
	if e.searching.Load() > 0 {
		least = leastGain
	}
	if len(e.workers) > 1 && pieces > 1 && (e.eager || !cost.known || cost.gain(pieces-1) > least) {
		shared := e.workers[worker].shareLoop(pieces, body, cost)
		if shared {
			return
		}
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
	SurviveGoexit(func() {
		for next < pieces {
			piece := next
			next++
			if order != nil {
				piece = order[piece]
			}
			body.Run(worker, piece)
		}
	})
	if timed {
		cost.record(Now()-start, pieces)
	}
}

// shareLoop runs a loop with other workers. If the pool is closed, it may do nothing and return false.
func (w *worker) shareLoop(pieces int, body Body, cost *Cost) bool {
	e, slot := w.exec, 2*w.index+1
	if e.plan.Load() == nil { // A shared plan has entered the pool already.
		entered := e.pool.enter()
		if !entered {
			return false
		}
		defer e.pool.leave()
		e.poolFull.Store(false)
	}
	if w.loop == nil {
		w.loop = newBatch(len(e.workers))
		w.loop.owner = w
	}
	b := w.loop
	b.body = body
	c, start := e.publishBatch(slot, b, pieces), Now()
	SurviveGoexit(func() {
		for piece := c.claim(w.index); piece >= 0; piece = c.claim(w.index) {
			body.Run(w.index, piece)
		}
		e.unpublishBatch(slot, &c, cost, start)
		c.finish()
		ended := func() bool { return b.left.Load() == 0 }
		for !ended() && !e.spin(waiterSpin, ended) {
			w.park(ended)
		}
		b.body = nil
	})
	return true
}
