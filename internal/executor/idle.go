package executor

import (
	"runtime"
	"time"
)

const (
	// helperSpin is how long a worker without work stays awake. Waking it again takes about
	// as long, which would lose the whole gain on short stages.
	helperSpin = 120 * time.Microsecond
	// longHelperSpin is for a helper that keeps being called back within that time, as when frames
	// follow each other with only the applying of commands in between.
	longHelperSpin = 600 * time.Microsecond
	// waiterSpin is the limit for a worker that waits for others' jobs, whose waking would delay the frame.
	waiterSpin = 250 * time.Microsecond
	// pollsPerYield keeps idle workers off the Go scheduler's lock most of the time.
	pollsPerYield = 1024
	// With more workers than threads, one that polls keeps another from working.
	crowdedPollsPerYield = 4
	// maxYields ends the wait where the clock is coarse or, under synctest, stands still.
	maxYields = 256
	// wakeFanOut is how many helpers one goroutine wakes before it starts to work.
	wakeFanOut = 2
)

// workUntilEnded works until the shared plan has ended.
func (w *worker) workUntilEnded(p *Plan) {
	e := w.exec
	for {
		w.work()
		if p.left.Load() == 0 {
			return
		}
		needed := func() bool { return p.left.Load() == 0 || p.readyPinned.any() || e.hasWork() }
		e.searching.Inc()
		found := e.spin(waiterSpin, needed)
		e.searching.Dec()
		if !found {
			w.park(needed)
		}
	}
}

// runHelper is what a pool's goroutine runs, from being woken until it has spun and found no work.
func (w *worker) runHelper() {
	e := w.exec
	defer func() {
		e.freeSlots.set(w.index)
		e.wakeReplacement() // Work may have come while this helper still counted as searching.
		e.helping.Done()
	}()
	clearLabels()
	if w.toWake > 0 && e.hasWork() {
		e.wakeTree(w.toWake)
	}
	e.searching.Dec()
	w.spinning.woken(Now())
	SurviveGoexit(w.workAndSpin)
}

func (w *worker) workAndSpin() {
	e := w.exec
	closed := func() bool { return e.closed.Load() || e.pool.closed.Load() }
	for w.busy() || !closed() {
		w.work()
		e.searching.Inc()
		w.spinning.idleSince = Now()
		found := e.spin(w.spinning.limit(), func() bool { return e.hasWork() || closed() })
		e.searching.Dec()
		if !found {
			return
		}
	}
}

// A spinPolicy decides how long an idle helper spins, from how soon it was needed again the last times.
type spinPolicy struct {
	idleSince  time.Duration
	quickWakes int // quickWakes counts the times in a row that it was woken within longHelperSpin.
}

func (s *spinPolicy) woken(now time.Duration) {
	s.quickWakes++
	if now-s.idleSince >= longHelperSpin {
		s.quickWakes = 0
	}
}

func (s *spinPolicy) limit() time.Duration {
	if s.quickWakes >= 2 {
		return longHelperSpin
	}
	return helperSpin
}

// busy reports whether a Goexit has left the worker with a task or a batch to finish.
func (w *worker) busy() bool { return w.node != nil || w.claimer.batch != nil }

func (e *Executor) hasWork() bool {
	p := e.plan.Load()
	return p != nil && p.ready.any() || e.findBatch() != nil
}

// wakeHelpers finds workers for so many jobs that have just been published.
func (e *Executor) wakeHelpers(jobs int) {
	if jobs == 0 {
		return
	}
	e.caller.unpark()
	e.wakeTree(min(jobs, len(e.workers)-1) - int(e.searching.Load()))
}

// wakeTree wakes n helpers, or as many as there are: a few itself, and those wake the rest in the same way.
func (e *Executor) wakeTree(n int) {
	for branches := wakeFanOut; n > 0 && !e.poolFull.Load(); branches-- {
		slot := e.freeSlots.take(0, 0)
		if slot < 0 {
			return
		}
		w, size := e.worker(slot), (n+branches-1)/branches
		w.toWake = size - 1
		n -= size
		e.searching.Inc()
		e.helping.Add(1)
		submitted := e.pool.submit(w.help)
		if !submitted {
			e.poolFull.Store(true)
			e.searching.Dec()
			e.freeSlots.set(slot)
			e.helping.Done()
		}
	}
}

// wakeReplacement wakes a helper in place of a worker that stops searching,
// since several publishers may have counted on that one.
func (e *Executor) wakeReplacement() {
	if e.freeSlots.any() && !e.poolFull.Load() && e.hasWork() {
		e.wakeHelpers(1)
	}
}

// spin polls done for a limited time, and returns its last answer.
func (e *Executor) spin(limit time.Duration, done func() bool) bool {
	start := Now()
	for range maxYields {
		for range e.polls {
			if done() {
				return true
			}
		}
		if Now()-start > limit {
			break
		}
		runtime.Gosched()
	}
	return false
}

// park sleeps unless done holds. It may return early.
func (w *worker) park(done func() bool) {
	w.parked.Store(true)
	if !done() {
		<-w.wake
	}
	w.parked.Store(false)
}

func (w *worker) unpark() {
	if w.parked.Load() {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}
