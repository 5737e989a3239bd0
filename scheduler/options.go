package scheduler

import (
	"runtime"
	"time"

	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/misuse"
)

const (
	// DefaultGrain is the number of rows in a job of a system whose Grain is 0, without [AutoGrain].
	DefaultGrain = 4096
	// MaxWorkers is the most that [Workers] and [NewPool] accept.
	MaxWorkers = 4096
)

// An Option configures a scheduler in [New]. Of two that set the same thing, the later wins.
// The functions that make options panic on a value that is out of range.
type Option struct{ apply func(*config) }

type config struct {
	executor.Config
	name      string
	step      time.Duration
	maxSteps  int
	seed      uint64
	seeded    bool
	checked   bool
	autoGrain bool
	local     bool

	distinctRand bool
}

func configure(options []Option) config {
	c := config{step: time.Second / 60, maxSteps: 8}
	for _, o := range options {
		if o.apply != nil {
			o.apply(&c)
		}
	}
	c.Workers = workerCount(c.Workers)
	return c
}

func workerCount(n int) int {
	if n < 0 || n > MaxWorkers {
		panic(misuse.Mistake("cannot have %d workers: pass 1 to %d, or 0 for GOMAXPROCS", n, MaxWorkers))
	}
	if n == 0 {
		return min(runtime.GOMAXPROCS(0), MaxWorkers)
	}
	return n
}

// Workers sets how many goroutines may run systems at once, counting the one that calls Run.
// With 1 the scheduler starts no goroutine. The default, and the meaning of 0, is GOMAXPROCS.
// The number never changes a result.
func Workers(n int) Option {
	n = workerCount(n)
	return Option{func(c *config) { c.Workers = n }}
}

// Share makes the scheduler borrow its workers from a pool, instead of starting its own.
func Share(pool *Pool) Option {
	if pool == nil || pool.helpers == nil {
		panic(misuse.Mistake("scheduler.Share needs a pool: make one with scheduler.NewPool"))
	}
	return Option{func(c *config) { c.Pool = pool.helpers }}
}

// Name sets the name under which the world keeps the scheduler's frame number, its
// fixed-step remainder and its systems' cursors. No two open schedulers of a world may
// have the same one. Those without a name are told apart by the order in which they were
// made, so name them if a world has several and that order can differ between runs.
func Name(name string) Option {
	return Option{func(c *config) { c.name = name }}
}

// Seed sets the world's seed, from which [Job.Rand] and streams draw. The seed is part of the world:
// Restore and Load bring back the one that was saved, and [Scheduler.SetSeed] changes it. It is 0 until it is set.
func Seed(seed uint64) Option {
	return Option{func(c *config) { c.seed, c.seeded = seed, true }}
}

// FixedStep sets the time that one step of the [Fixed] stage simulates. The default is 1/60 s.
// That is cut to whole nanoseconds, so a second is over only in step 61. To count down in
// whole steps, round to the step: time.Second.Round(step).
func FixedStep(step time.Duration) Option {
	if step <= 0 {
		panic(misuse.Mistake("cannot have a fixed step of %v: pass a positive duration", step))
	}
	return Option{func(c *config) { c.step = step }}
}

// MaxSteps sets the most fixed steps that one frame runs to catch up. Whole steps beyond
// that are dropped, so that a slow machine slows the simulation down. The default is 8.
func MaxSteps(n int) Option {
	if n < 1 {
		panic(misuse.Mistake("cannot limit a frame to %d fixed steps: pass 1 or more", n))
	}
	return Option{func(c *config) { c.maxSteps = n }}
}

// AutoGrain makes a grain of 0, of a system or of [Job.Parallel], follow from the number of rows: it is the smallest
// power of two that is at least twice their square root, and 4,096 at most. So 1,000 rows are 16 jobs, and 100,000 are 98.
// The formula never changes, and the number of workers has no part in it.
//
// The rows are those of the archetypes that match, or of the smallest sparse set that the query requires if that has fewer.
// They include rows that are disabled or unchanged, but a job in which none matches is left out.
//
// Use it in new programs. It is an option because the grain decides some results, such as a floating-point sum.
func AutoGrain() Option {
	return Option{func(c *config) { c.autoGrain = true }}
}

// Checked is for tests. A system fails if it writes what it has declared as read, through a pointer, a slice or
// a map, or if it stores a placeholder outside its commands. The error names the system and the type.
// Systems are also spread over the workers however cheap they are, which lets the race detector see Go
// variables that they share. Each run takes time in proportion to all that the system has declared.
// A system that reads slices or maps waits for others that have some with the same type of element, so that it is clear who wrote.
//
// It does not see:
//   - what lies behind a pointer or an interface, or a write that is undone before the run ends;
//   - a write to a value that the system has meanwhile asked to write, by Mut of that type or a Write query that matches the entity;
//   - a write to a slice or map that also belongs to something that the system may write;
//   - writes by an exclusive system, which may write everything.
func Checked() Option {
	return Option{func(c *config) { c.checked, c.Eager = true, true }}
}

// Shuffle is for tests. It runs systems and jobs one at a time, in a random order that
// their declarations allow and that depends only on the seed. If that changes a result,
// some of them share state that they do not declare. Package schedtest finds out which.
func Shuffle(seed uint64) Option {
	return Option{func(c *config) { c.Shuffle, c.Seed = true, seed }}
}
