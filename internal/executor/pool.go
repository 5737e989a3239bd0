package executor

import (
	"context"
	"runtime"
	"sync"

	"github.com/panjf2000/ants/v2"
	uatomic "go.uber.org/atomic"
)

// A Pool lends goroutines to any number of executors. It never makes one wait:
// when it is full or closed, the caller does the work.
type Pool struct {
	size   int
	closed uatomic.Bool
	mu     sync.RWMutex // keeps work from being submitted while the pool closes
	start  sync.Once
	ants   *ants.Pool
}

// NewPool returns a pool of at most size goroutines, which it starts as they are needed.
func NewPool(size int) *Pool { return &Pool{size: size} }

func (p *Pool) submit(help func()) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if p.size == 0 || p.closed.Load() { // to ants, a size of 0 means no limit
		return false
	}
	p.start.Do(func() {
		// NewPool fails only for options that are not used here. Left to itself, ants would
		// log a panic and leave the caller waiting for the helper's jobs.
		p.ants, _ = ants.NewPool(p.size, ants.WithNonblocking(true), ants.WithDisablePurge(true), ants.WithPanicHandler(rethrow))
	})
	return p.ants.Submit(help) == nil
}

// Close waits for the pool's goroutines to finish their jobs and exit.
func (p *Pool) Close() {
	p.mu.Lock()
	already := p.closed.Swap(true)
	p.mu.Unlock()
	if !already && p.ants != nil {
		_ = p.ants.ReleaseContext(yielding{context.Background()}) // fails only if closed or cancelled
	}
}

// yielding is a context that yields when it is polled. While ants waits for its
// goroutines it polls in a tight loop, which on one thread would keep them from running.
type yielding struct{ context.Context }

func (y yielding) Done() <-chan struct{} {
	runtime.Gosched()
	return y.Context.Done()
}
