package scheduler

import (
	"context"
	"fmt"
	"time"
)

// A Ticker runs a function in real time, at a steady rate. Tick n is due at n times
// Interval after the start, so the rate does not drift, however long each takes.
type Ticker struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Interval is the time from one tick to the next, and the Delta of each.
	Interval time.Duration
	// CatchUp is how many overdue ticks may be run back to back after an overrun,
	// besides the latest. Older ones are dropped, and the simulation falls behind the clock.
	CatchUp int
	// OnOverrun, if set, is called after each tick that ends when the next is already overdue.
	OnOverrun func(Overrun)
}

// An Overrun describes a tick that ended too late.
type Overrun struct {
	Took    time.Duration // Took is the tick's own time.
	Late    time.Duration // Late is how long the next tick was overdue when this one ended.
	Dropped int           // Dropped counts the ticks that will not be run.
}

// Run calls tick at once and then at every interval, on the calling goroutine, until ctx is
// done or tick returns an error. It returns that error, or the context's.
// Pass a scheduler's Run, or a function that also does what belongs between frames.
func (t Ticker) Run(ctx context.Context, tick func(Frame) error) error {
	switch {
	case t.Interval <= 0:
		return fmt.Errorf("%w ticker: Interval is %v; set a positive one, such as time.Second/60", ErrInvalid, t.Interval)
	case t.CatchUp < 0:
		return fmt.Errorf("%w ticker: CatchUp is %d; set 0 or more", ErrInvalid, t.CatchUp)
	case ctx == nil || tick == nil:
		return fmt.Errorf("%w ticker: Run needs a context and a function; pass context.Background() and a scheduler's Run", ErrInvalid)
	}
	timer := time.NewTimer(t.Interval)
	defer timer.Stop()
	for due := time.Now(); ctx.Err() == nil; {
		start := time.Now()
		if err := tick(Frame{Delta: t.Interval}); err != nil {
			return err
		}
		due = due.Add(t.Interval)
		end := time.Now()
		if late := end.Sub(due); late > 0 {
			dropped := max(late/t.Interval-time.Duration(t.CatchUp), 0)
			due = due.Add(dropped * t.Interval)
			if t.OnOverrun != nil {
				t.OnOverrun(Overrun{Took: end.Sub(start), Late: late, Dropped: int(dropped)})
			}
		}
		// Even an overdue tick goes through the timer: on one thread, others get their turn here.
		timer.Reset(time.Until(due))
		select {
		case <-ctx.Done():
		case <-timer.C:
		}
	}
	return ctx.Err()
}
