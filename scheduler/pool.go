package scheduler

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/weft-ecs/weft/internal/executor"
)

// A Pool is a bounded set of goroutines for many worlds. Schedulers made with [Share] borrow
// from it, and [Pool.Run] steps many schedulers on it. Nobody ever waits for a pool:
// when it is full or closed, the goroutine that has the work does more of it.
type Pool struct {
	helpers *executor.Pool

	running sync.Mutex
	exec    *executor.Executor
	round   round
	cost    executor.Cost
}

// A round is one call of Pool.Run.
type round struct {
	frame      Frame
	schedulers []*Scheduler
	errs       []error
}

// NewPool returns a pool for so many workers, or GOMAXPROCS if that is 0. As in [Workers], the
// caller counts as one, so the pool starts at most workers-1 goroutines to run systems,
// as they are needed, and one for its own upkeep.
func NewPool(workers int) *Pool {
	workers = workerCount(workers)
	helpers := executor.NewPool(workers - 1)
	return &Pool{helpers: helpers, exec: executor.New(executor.Config{Workers: workers, Pool: helpers})}
}

// Close stops the pool's goroutines and waits for them; it must not be called from a system.
// Schedulers that share the pool carry on with one worker. Close may be called more than once.
func (p *Pool) Close() {
	if p.helpers != nil {
		p.helpers.Close()
	}
}

// A RunError is the error of one of the schedulers given to [Pool.Run].
type RunError struct {
	Index int // in the list of schedulers
	Err   error
}

func (e *RunError) Error() string { return fmt.Sprintf("weft: scheduler %d: %v", e.Index, e.Err) }

// Unwrap returns e.Err.
func (e *RunError) Unwrap() error { return e.Err }

// Run runs one frame of each scheduler, in parallel, and returns when all have ended.
// Their worlds must differ. One that fails disturbs no other: the result joins a
// [*RunError] for each, in order. A pool takes one such call at a time.
//
// Any of the pool's goroutines may be the one that calls a scheduler's Run, and so runs its
// pinned systems. For small worlds, make the schedulers with Workers(1).
func (p *Pool) Run(frame Frame, schedulers ...*Scheduler) error {
	if p.exec == nil {
		return fmt.Errorf("%w pool: make it with scheduler.NewPool", ErrInvalid)
	}
	for i, s := range schedulers {
		if s == nil {
			return fmt.Errorf("%w scheduler: number %d is nil; leave it out", ErrInvalid, i)
		}
	}
	if !p.running.TryLock() {
		return fmt.Errorf("%w: call Pool.Run once at a time, not from a system or from a second goroutine", ErrBusy)
	}
	defer p.running.Unlock()
	r := &p.round
	r.frame, r.schedulers = frame, append(r.schedulers, schedulers...)
	r.errs = append(r.errs, make([]error, len(schedulers))...)
	defer r.reset()
	p.exec.Loop(0, len(schedulers), r, &p.cost)

	var errs []error
	for i, err := range r.errs {
		if errors.Is(err, errGoexit) {
			runtime.Goexit()
		} else if err != nil {
			errs = append(errs, &RunError{Index: i, Err: err})
		}
	}
	return errors.Join(errs...)
}

// Run runs one scheduler, for the executor.
func (r *round) Run(_, i int) {
	contain(
		func() { r.errs[i] = r.schedulers[i].Run(r.frame) },
		func(err error) { r.errs[i] = err })
}

func (r *round) reset() {
	clear(r.schedulers)
	clear(r.errs)
	r.schedulers, r.errs = r.schedulers[:0], r.errs[:0]
}
