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
	End()
}

// Config describes an executor.
type Config struct {
	Workers int    // counts the caller; at least 1
	Pool    *Pool  // lends the helpers; nil for a pool of the executor's own
	Eager   bool   // share all work, however cheap
	Shuffle bool   // run on the caller alone, in a random legal order
	Seed    uint64 // picks that order; seeds 2n and 2n+1 mirror each other
}

// An Executor runs one plan at a time.
type Executor struct {
	caller   *worker
	workers  []*worker // made by whoever first claims the slot
	pool     *Pool
	ownsPool bool
	eager    bool
	polls    int // between the yields of an idle worker
	shuffler *shuffler
	helping  sync.WaitGroup

	plan    atomic.Pointer[Plan]    // the plan being shared, if any
	offers  []atomic.Pointer[batch] // two a worker: its split task and its loop
	offered bitset
	vacant  bitset        // helper slots
	seeking uatomic.Int32 // workers that are awake, or on their way, and have no work
	refused uatomic.Bool  // the pool was full, so do not ask again in this run
	closed  uatomic.Bool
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
	if e.polls = pollsPerYield; c.Workers > runtime.GOMAXPROCS(0) {
		e.polls = crowdedPollsPerYield
	}
	e.offers = make([]atomic.Pointer[batch], 2*c.Workers)
	e.offered = newBitset(len(e.offers))
	e.vacant = newBitset(c.Workers)
	for slot := 1; slot < c.Workers; slot++ {
		e.vacant.set(slot)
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
	if p.at, p.shared = 0, false; p.stale {
		p.survey()
	}
	switch {
	case e.shuffler != nil:
		e.shuffler.run(p)
	case len(e.workers) == 1 || !e.eager && p.gain < leastGain:
		e.drive(p)
	case e.eager || p.gain > sureGain:
		e.share(p)
		e.drive(p)
	default:
		share, timed := p.trial.next()
		if timed {
			defer p.trial.record(Now())
		}
		if share {
			e.share(p)
		}
		e.drive(p)
	}
}

// drive does the caller's part of a run. Like Persist, it carries on after a Goexit.
func (e *Executor) drive(p *Plan) {
	returned := false
	defer func() {
		if !returned {
			rethrow(recover())
			e.drive(p)
		}
	}()
	if !p.shared {
		e.runInOrder(p)
	}
	if p.shared {
		e.caller.lead(p)
		e.plan.Store(nil)
		p.stale = true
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
			} else if p.at < n.sprintEnd {
				if p.sprinter.Sprint(&p.at, n.sprintEnd); p.at > n.index {
					continue
				}
			}
			before := n.jobs
			if n.begin(0); n.jobs != before {
				p.stale = true
				if len(e.workers) > 1 && time.Duration(n.jobs-before)*n.cost.perJob > sureGain {
					e.share(p)
					return
				}
			}
		}
		if n.finish(0) {
			p.stale = true
		}
		p.at++
	}
}

// share publishes the tasks from p.at on, the first of which the caller keeps.
func (e *Executor) share(p *Plan) {
	p.shared = true
	e.caller.node, e.caller.plan, e.caller.hint = &p.nodes[p.at], p, 0
	e.refused.Store(false)
	ready := p.publish()
	e.plan.Store(p)
	e.summon(ready)
}

// Persist calls step, and again each time that a Goexit cuts it short, so step
// must keep its place outside its stack. The goroutine exits afterwards all the same.
func Persist(step func()) {
	returned := false
	defer func() {
		if !returned {
			rethrow(recover())
			Persist(step)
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
