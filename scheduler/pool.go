package scheduler

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/weft-ecs/weft/internal/executor"
)

// A Pool is a bounded set of goroutines for many worlds. Schedulers made with [Share] borrow
// from it, and [Pool.Run] steps many worlds on it. Nobody ever waits for a pool:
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
	step func(int) error
	errs []error
}

// NewPool returns a pool for so many workers, or GOMAXPROCS if that is 0. As in [Workers], the
// caller counts as one, so the pool starts at most workers-1 goroutines to run systems,
// as they are needed, and one for its own upkeep.
func NewPool(workers int) *Pool {
	workers = workerCount(workers)
	helpers := executor.NewPool(workers - 1)
	return &Pool{helpers: helpers, exec: executor.New(executor.Config{Workers: workers, Pool: helpers})}
}

// Close stops the pool's goroutines and waits for them. [Pool.Run] and the schedulers that share
// the pool carry on with one worker.
//
// Close may be called more than once, and from any goroutine, a step or a system included. While the
// pool's goroutines have work it returns at once, and they stop before the last Run that uses them returns.
func (p *Pool) Close() {
	if p.helpers != nil {
		p.helpers.Close()
	}
}

// A RunError is the error of one of the steps of a [Pool.Run].
type RunError struct {
	Index int // Index is the one that step was called with.
	Err   error
}

func (e *RunError) Error() string { return fmt.Sprintf("weft: world %d: %v", e.Index, e.Err) }

// Unwrap returns e.Err.
func (e *RunError) Unwrap() error { return e.Err }

// Run calls step once for each of n worlds, numbered from 0, in parallel, and returns when all have ended.
// Step runs that world's scheduler, and does what belongs between its frames, such as snapshots and deltas.
// One that fails or panics disturbs no other: the result joins a [*RunError] for each, in order.
// A pool takes one such call at a time.
//
// Any of the pool's goroutines may be the one that calls step, and so runs that world's pinned systems.
// For small worlds, make the schedulers with Workers(1). A closure passed as step is allocated, so make it once.
func (p *Pool) Run(n int, step func(i int) error) error {
	switch {
	case p.exec == nil:
		return fmt.Errorf("%w pool: make it with scheduler.NewPool", ErrInvalid)
	case n < 0:
		return fmt.Errorf("%w count: Pool.Run was given %d worlds; pass 0 or more", ErrInvalid, n)
	case step == nil:
		return fmt.Errorf("%w step: Pool.Run was given a nil function; pass one that steps world i", ErrInvalid)
	}
	if !p.running.TryLock() {
		return fmt.Errorf("%w: call Pool.Run once at a time, not from a system or from a second goroutine", ErrBusy)
	}
	defer p.running.Unlock()
	r := &p.round
	r.step, r.errs = step, append(r.errs, make([]error, n)...)
	defer r.reset()
	p.exec.Loop(0, n, r, &p.cost)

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

// Run steps one world, for the executor.
func (r *round) Run(_, i int) {
	contain(
		func() { r.errs[i] = r.step(i) },
		func(err error) { r.errs[i] = err })
}

func (r *round) reset() {
	clear(r.errs)
	r.step, r.errs = nil, r.errs[:0]
}
