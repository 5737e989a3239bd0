package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestEmptyAndSkippedSchedulesEnd(t *testing.T) {
	s := parallel(t, ecs.NewWorld(), 8)
	run(t, s, 1)
	for i := range 5 {
		must(t, s.Add(system{Name: fmt.Sprint(i), If: scheduler.Condition{Test: func(*job) bool { return false }}, Run: func(*job) error { return errBoom }}))
	}
	run(t, s, 1)
	equal(t, "frames", s.FrameNumber(), 2)
}

// stepping returns a step for Pool.Run that runs one frame.
func stepping(schedulers ...*scheduler.Scheduler) func(int) error {
	return func(i int) error { return schedulers[i].Run(frame) }
}

func TestASystemCanLoopAndRunAnotherWorldOnTheSamePool(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		pool := scheduler.NewPool(workers)
		defer pool.Close()
		var visited, innerRuns atomic.Int32
		options := []scheduler.Option{scheduler.Workers(workers), scheduler.Share(pool)}
		inner, outer := open(t, ecs.NewWorld(), options...), open(t, ecs.NewWorld(), options...)
		must(t, inner.Add(system{Name: "a", Run: do(func(*job) { innerRuns.Add(1) })}, system{Name: "b", Run: nothing}))
		must(t, outer.Add(system{Name: "nest", Run: func(j *job) error {
			j.Parallel(1000, 10, func(_ *job, lo, hi int) { visited.Add(int32(hi - lo)) })
			wantError(t, pool.Run(0, stepping()), scheduler.ErrBusy)
			return inner.Run(j.Frame)
		}}))
		must(t, pool.Run(1, stepping(outer)))
		equal(t, "visits and inner runs", [2]int32{visited.Load(), innerRuns.Load()}, [2]int32{1000, 1})
	})
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, newGoroutines()...)
	w := ecs.NewWorld()
	populate(w, 16)
	split := system{Name: "split", Split: ecs.NewQuery1(w, ecs.Read[A]()), Grain: 1, Run: nothing}
	for range 1000 {
		s := scheduler.New(w, scheduler.Workers(8))
		must(t, s.Add(split))
		run(t, s, 2)
		s.Close()
	}
}

func TestOneWorkerStartsNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, newGoroutines()...) // with the scheduler still open
	w := ecs.NewWorld()
	populate(w, 16)
	run(t, parallel(t, w, 1, system{Name: "split", Split: ecs.NewQuery1(w, ecs.Read[A]()), Grain: 1, Run: do(func(j *job) {
		j.Parallel(4, 1, func(*job, int, int) {})
	})}), 3)
}

func TestManyWorldsShareAFewGoroutinesAndFailAlone(t *testing.T) {
	const worlds, workers = 300, 4
	before := runtime.NumGoroutine()
	pool := scheduler.NewPool(workers)
	defer pool.Close()
	var jobs atomic.Int32
	all := make([]*scheduler.Scheduler, worlds)
	for i := range all {
		w := ecs.NewWorld()
		populate(w, 4)
		all[i] = open(t, w, scheduler.Workers(workers), scheduler.Share(pool))
		must(t, all[i].Add(system{Name: "step", Split: ecs.NewQuery1(w, ecs.Write[A]()), Grain: 1, Run: do(func(j *job) {
			jobs.Add(1)
			switch {
			case i == 7 && j.FrameNumber() == 1:
				explode()
			case i == 9 && j.FrameNumber() == 2:
				runtime.Goexit()
			}
		})}))
	}
	must(t, pool.Run(worlds, stepping(all...)))
	equal(t, "goroutines are bounded", runtime.NumGoroutine() <= before+workers, true)
	err := pool.Run(worlds, stepping(all...))
	wantError(t, err, nil, "world 7", "boom")
	failure, _ := errors.AsType[*scheduler.RunError](err)
	equal(t, "the failed world", failure.Index, 7)
	equal(t, "Goexit reaches the caller", exits(func() { _ = pool.Run(worlds, stepping(all...)) }), true)
	wantError(t, pool.Run(1, nil), scheduler.ErrInvalid, "nil")
	wantError(t, pool.Run(-1, stepping()), scheduler.ErrInvalid, "-1")
	wantError(t, pool.Run(1, func(int) error { panic("between frames") }), nil, "world 0", "between frames")
	pool.Close()
	must(t, pool.Run(worlds, stepping(all...)))
	equal(t, "jobs", jobs.Load(), 4*4*worlds)
}

func TestATickerHoldsItsRateAndReportsOverruns(t *testing.T) {
	const ms = time.Millisecond
	for catchUp, want := range map[int][]time.Duration{
		0: {0, 10 * ms, 45 * ms, 50 * ms, 60 * ms, 70 * ms},
		5: {0, 10 * ms, 45 * ms, 47 * ms, 49 * ms, 51 * ms},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			var starts []time.Duration
			var overruns []scheduler.Overrun
			ticker := scheduler.Ticker{Interval: 10 * ms, CatchUp: catchUp, OnOverrun: func(o scheduler.Overrun) { overruns = append(overruns, o) }}
			begin := time.Now()
			err := ticker.Run(ctx, func(f scheduler.Frame) error {
				equal(t, "delta", f.Delta, 10*ms)
				starts = append(starts, time.Since(begin))
				switch time.Sleep(2 * ms); len(starts) {
				case 2:
					time.Sleep(33 * ms)
				case 6:
					cancel()
				}
				return nil
			})
			equal(t, "result", err, context.Canceled)
			equalSlices(t, "starts", starts, want...)
			equal(t, "the first overrun", overruns[0], scheduler.Overrun{Took: 35 * ms, Late: 25 * ms, Dropped: max(2-catchUp, 0)})
		})
	}
}

func TestATickerStopsAtAnError(t *testing.T) {
	s := parallel(t, ecs.NewWorld(), 1, system{Name: "fail", Run: func(*job) error { return errBoom }})
	wantError(t, scheduler.Ticker{Interval: time.Hour}.Run(t.Context(), s.Run), errBoom)
}
