package executor

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync"

	"github.com/panjf2000/ants/v2"
	uatomic "go.uber.org/atomic"
)

// A Pool lends goroutines to any number of executors. It never makes one wait:
// when it is full or closed, the caller does the work.
type Pool struct {
	size        int
	closed      uatomic.Bool
	start, stop sync.Once
	ants        *ants.Pool

	_    cacheLinePad
	runs uatomic.Int32 // runs counts the runs and loops whose jobs the pool's goroutines may be running.
	_    cacheLinePad
}

// NewPool returns a pool of at most size goroutines, which it starts as they are needed.
func NewPool(size int) *Pool { return &Pool{size: size} }

// enter counts a run that is about to share its jobs, until leave. If the pool is closed,
// it counts nothing and returns false, and the run must not share them.
func (p *Pool) enter() bool {
	p.runs.Inc()
	if p.closed.Load() {
		p.leave()
		return false
	}
	return true
}

// leave ends a run, and finishes a Close that came during it. The last run to leave is inside
// no other, so it is not on one of the pool's goroutines, and can wait for them.
func (p *Pool) leave() {
	last := p.runs.Dec() == 0
	if last && p.closed.Load() {
		p.Close()
	}
}

// Close stops the pool's goroutines and waits for them. While any run shares its jobs, the
// caller may be one of those jobs, so Close returns at once and leaves the waiting to the last run.
func (p *Pool) Close() {
	p.closed.Store(true)
	if p.runs.Load() > 0 {
		return
	}
	p.stop.Do(func() {
		if p.ants != nil {
			_ = p.ants.ReleaseContext(yielding{context.Background()}) // It fails only if the pool is closed or the context cancelled.
		}
	})
}

// submit runs help on one of the pool's goroutines, if there is one to spare. It is for
// a run that has entered and for those goroutines, since Close waits for no other caller.
func (p *Pool) submit(help func()) bool {
	if p.size == 0 || p.closed.Load() { // To ants, a size of 0 means no limit.
		return false
	}
	p.start.Do(p.startAnts)
	return p.ants.Submit(help) == nil
}

// startAnts makes the pool of ants on a goroutine without pprof labels, which its upkeep would inherit.
func (p *Pool) startAnts() {
	var started sync.WaitGroup
	started.Go(func() {
		clearLabels()
		// NewPool fails only for options that are not used here. Left to itself, ants would
		// log a panic and leave the caller waiting for the helper's jobs.
		p.ants, _ = ants.NewPool(p.size, ants.WithNonblocking(true), ants.WithDisablePurge(true), ants.WithPanicHandler(rethrow))
	})
	started.Wait()
}

// clearLabels drops the pprof labels that the goroutine has inherited from the one that started it.
func clearLabels() { pprof.SetGoroutineLabels(context.Background()) }

// yielding is a context that yields when it is polled. While ants waits for its
// goroutines it polls in a tight loop, which on one thread would keep them from running.
type yielding struct{ context.Context }

func (y yielding) Done() <-chan struct{} {
	runtime.Gosched()
	return y.Context.Done()
}
