package executor

import (
	"runtime"
	"time"
)

const (
	// linger is how long a worker without work stays awake. Waking it again takes about
	// as long, which would lose the whole gain on short stages.
	linger = 120 * time.Microsecond
	// longLinger is for a helper that keeps being called back within that time, as when frames
	// follow each other with only the applying of commands in between.
	longLinger = 600 * time.Microsecond
	// patience is the same for a worker that waits for others' jobs, whose waking would delay the frame.
	patience = 250 * time.Microsecond
	// pollsPerYield keeps idle workers off the Go scheduler's lock most of the time.
	pollsPerYield = 1024
	// With more workers than threads, one that polls keeps another from working.
	crowdedPollsPerYield = 4
	// maxYields ends the wait where the clock is coarse or, under synctest, stands still.
	maxYields = 256
)

// lead works until the shared plan has ended.
func (w *worker) lead(p *Plan) {
	e := w.exec
	for w.work(); p.left.Load() > 0; w.work() {
		called := func() bool { return p.left.Load() == 0 || p.readyPinned.any() || e.hasWork() }
		e.seeking.Inc()
		found := e.spin(patience, called)
		e.seeking.Dec()
		if !found {
			w.park(called)
		}
	}
}

// visit is a helper's stay, from its summons until it has lingered in vain.
func (w *worker) visit() {
	e := w.exec
	defer func() {
		e.vacant.set(w.index)
		e.relay() // work may have come while this helper still counted as seeking
		e.helping.Done()
	}()
	e.seeking.Dec()
	w.stay.arrive(Now())
	Persist(w.assist)
}

func (w *worker) assist() {
	e := w.exec
	dismissed := func() bool { return e.closed.Load() || e.pool.closed.Load() }
	for found := true; found && (w.busy() || !dismissed()); {
		w.work()
		e.seeking.Inc()
		w.stay.idleSince = Now()
		found = e.spin(w.stay.limit(), func() bool { return e.hasWork() || dismissed() })
		e.seeking.Dec()
	}
}

// A stay decides how long a helper lingers, from how soon it was missed the last times.
type stay struct {
	idleSince time.Duration
	recalls   int // in a row that came within longLinger
}

func (s *stay) arrive(now time.Duration) {
	if s.recalls++; now-s.idleSince >= longLinger {
		s.recalls = 0
	}
}

func (s *stay) limit() time.Duration {
	if s.recalls >= 2 {
		return longLinger
	}
	return linger
}

// busy reports whether a Goexit has left the worker with something in hand.
func (w *worker) busy() bool { return w.node != nil || w.hand.batch != nil }

func (e *Executor) hasWork() bool {
	p := e.plan.Load()
	return p != nil && p.ready.any() || e.findOffer() != nil
}

// summon finds workers for so many jobs that have just been published.
func (e *Executor) summon(jobs int) {
	if jobs == 0 {
		return
	}
	e.caller.unpark()
	for jobs -= int(e.seeking.Load()); jobs > 0 && !e.refused.Load(); jobs-- {
		slot := e.vacant.take(0)
		if slot < 0 {
			return
		}
		e.seeking.Inc()
		e.helping.Add(1)
		if !e.pool.lend(e.worker(slot).help) {
			e.refused.Store(true)
			e.seeking.Dec()
			e.vacant.set(slot)
			e.helping.Done()
		}
	}
}

// relay is for a worker that stops seeking: several publishers may have counted on it.
func (e *Executor) relay() {
	if e.vacant.any() && !e.refused.Load() && e.hasWork() {
		e.summon(1)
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
