// Package executor runs a graph of tasks on the calling goroutine and on helpers
// borrowed from a pool. It decides who runs a job and when, never what the jobs are.
//
// Workers find work in atomic bit sets and claim it by compare-and-swap, so no job
// takes a lock. A worker reads nothing else about a piece of work until its claim has
// succeeded. A late helper therefore finds nothing, and nobody waits for one.
package executor

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	uatomic "go.uber.org/atomic"
)

// A Task is a node of a plan. In each run it gets Begin, then Run once for each job,
// perhaps on several workers at once, then End. Worker 0 is the caller of Executor.Run.
//
// The methods must not panic. They may call runtime.Goexit, which counts as returning
// (no jobs, from Begin); the goroutine then exits once it has done its share of the run.
type Task interface {
	Begin(worker int) (jobs int)
	Run(worker, job int)
	End(worker int)
}

// Config describes an executor.
type Config struct {
	Workers int    // Workers counts the caller, and is at least 1.
	Pool    *Pool  // Pool lends the helpers. If it is nil, the executor has its own.
	Eager   bool   // Eager shares all work, however cheap.
	Shuffle bool   // Shuffle runs all on the caller, in a random legal order.
	Seed    uint64 // Seed picks that order. Seeds 2n and 2n+1 mirror each other.
}

// An Executor runs one plan at a time.
type Executor struct {
	caller   *worker
	workers  []*worker // Each is made by the goroutine that first claims its slot.
	pool     *Pool
	ownsPool bool
	eager    bool
	polls    int // An idle worker polls so many times between yields.
	shuffler *shuffler

	batches   []atomic.Pointer[batch] // Each worker has two slots: for its split task and for its loop.
	published bitset                  // published has the slots of batches that are in use.
	freeSlots bitset                  // freeSlots has the workers without a goroutine.

	// Idle workers poll these fields, which change at most twice in a run.
	_        cacheLinePad
	plan     atomic.Pointer[Plan] // plan is the one being shared, if any.
	poolFull uatomic.Bool         // Once the pool was full, it is not asked again in this run.
	closed   uatomic.Bool

	_         cacheLinePad
	searching uatomic.Int32 // searching counts the workers that are awake or waking, and have no work.
	_         cacheLinePad
	// helping counts the helpers. Only a run or a helper that is counted adds to it,
	// so it never rises from 0 while Close waits.
	helping sync.WaitGroup
	_       cacheLinePad
}

// New returns an executor. It starts no goroutine until there is work to share.
func New(c Config) *Executor {
	e := &Executor{pool: c.Pool, eager: c.Eager}
	if c.Shuffle {
		c.Workers, e.shuffler = 1, &shuffler{seed: c.Seed}
	}
	e.workers = make([]*worker, c.Workers)
	e.caller = e.worker(0)
	if c.Workers == 1 {
		return e
	}
	if e.pool == nil {
		// A helper that has given up its slot holds its goroutine a moment longer.
		e.pool, e.ownsPool = NewPool(2*(c.Workers-1)), true
	}
	e.polls = pollsPerYield
	if c.Workers > runtime.GOMAXPROCS(0) {
		e.polls = crowdedPollsPerYield
	}
	e.batches = make([]atomic.Pointer[batch], 2*c.Workers)
	e.published = newBitset(len(e.batches))
	e.freeSlots = newBitset(c.Workers)
	for slot := 1; slot < c.Workers; slot++ {
		e.freeSlots.set(slot)
	}
	return e
}

// Workers returns the number of workers, the caller included.
func (e *Executor) Workers() int { return len(e.workers) }

// Close waits for the helpers to leave. No run may be under way.
func (e *Executor) Close() {
	e.closed.Store(true)
	e.helping.Wait()
	if e.ownsPool {
		e.pool.Close()
	}
}

// Run runs every task of p and returns when all have ended.
func (e *Executor) Run(p *Plan) {
	if len(p.nodes) == 0 {
		return
	}
	p.at, p.shared = 0, false
	if p.stale {
		p.estimate()
	}
	switch {
	case e.shuffler != nil:
		e.shuffler.run(p)
	case len(e.workers) == 1 || !e.eager && p.gain < leastGain:
		e.runCallerPart(p)
	case e.eager || p.gain > sureGain:
		e.share(p)
		e.runCallerPart(p)
	default:
		share, timed := p.trial.next()
		if timed {
			defer p.trial.record(Now())
		}
		if share {
			e.share(p)
		}
		e.runCallerPart(p)
	}
}

// runCallerPart does the caller's part of a run. Like SurviveGoexit, it carries on after a Goexit.
func (e *Executor) runCallerPart(p *Plan) {
	returned := false
	defer func() {
		if !returned {
			rethrow(recover())
			e.runCallerPart(p)
		}
	}()
	if !p.shared {
		e.runInOrder(p)
	}
	if p.shared {
		e.caller.workUntilEnded(p)
		e.plan.Store(nil)
		p.stale = true
		e.pool.leave()
	}
	returned = true
}

// runInOrder runs tasks without any synchronisation, until one turns out to have
// much more to do than in the last run; then it shares the rest.
func (e *Executor) runInOrder(p *Plan) {
	sampling := p.sampler.due()
	for p.at < len(p.nodes) {
		n := &p.nodes[p.at]
		if n.phase == waiting {
			if sampling {
				n.cost.untimed = 0
			} else if p.at < n.serialRunEnd {
				p.serialRunner.RunSerial(&p.at, n.serialRunEnd)
				if p.at > n.index {
					continue
				}
			}
			before := n.jobs
			n.begin(0)
			if n.jobs != before {
				p.stale = true
				if len(e.workers) > 1 && time.Duration(n.jobs-before)*n.cost.perJob > sureGain {
					e.share(p)
				}
				if p.shared {
					return
				}
			}
		}
		changed := n.finish(0)
		if changed {
			p.stale = true
		}
		p.at++
	}
}

// share publishes the tasks from p.at on, the first of which the caller keeps.
// If the pool is closed it does nothing.
func (e *Executor) share(p *Plan) {
	entered := e.pool.enter()
	if !entered {
		return
	}
	p.shared = true
	e.caller.node, e.caller.plan, e.caller.hint = &p.nodes[p.at], p, 0
	e.poolFull.Store(false)
	ready := p.publish()
	e.plan.Store(p)
	e.wakeHelpers(ready)
}

// SurviveGoexit calls step, and again each time that a Goexit cuts it short, so step
// must keep its place outside its stack. The goroutine exits afterwards all the same.
func SurviveGoexit(step func()) {
	returned := false
	defer func() {
		if !returned {
			rethrow(recover())
			SurviveGoexit(step)
		}
	}()
	step()
	returned = true
}

// rethrow keeps a panic, which no task may raise, from being taken for a Goexit.
func rethrow(recovered any) {
	if recovered != nil {
		panic(recovered)
	}
}
