package scheduler_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// sharing returns a scheduler on the pool, whose one system has so many jobs.
func sharing(t *testing.T, pool *scheduler.Pool, jobs int, run func(*job) error) *scheduler.Scheduler {
	w := ecs.NewWorld()
	populate(w, jobs)
	s := open(t, w, scheduler.Workers(4), scheduler.Share(pool), scheduler.Checked())
	must(t, s.Add(system{Name: "split", Split: ecs.NewQuery1(w, ecs.Read[A]()), Grain: 1, Run: run}))
	return s
}

func TestAPoolCanBeClosedFromItsOwnGoroutines(t *testing.T) {
	for name, use := range map[string]func(pool *scheduler.Pool, closeIt func() error) error{
		"in a step": func(pool *scheduler.Pool, closeIt func() error) error {
			return pool.Run(4, func(int) error { return closeIt() })
		},
		"in a system": func(pool *scheduler.Pool, closeIt func() error) error {
			return sharing(t, pool, 4, func(*job) error { return closeIt() }).Run(frame)
		},
		"in a piece": func(pool *scheduler.Pool, closeIt func() error) error {
			return sharing(t, pool, 1, do(func(j *job) {
				j.Parallel(4, 1, func(*job, int, int) { equal(t, "the meeting", closeIt(), nil) })
			})).Run(frame)
		},
		"in a system in a step": func(pool *scheduler.Pool, closeIt func() error) error {
			closer := func(*job) error { return closeIt() }
			return pool.Run(2, stepping(sharing(t, pool, 2, closer), sharing(t, pool, 2, closer)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer goleak.VerifyNone(t, newGoroutines()...)
			pool := scheduler.NewPool(16)
			before, after := meeting(4), meeting(4)
			must(t, use(pool, func() error {
				err := before(nil)
				pool.Close()
				return errors.Join(err, after(nil))
			}))
		})
	}
}

func TestAPoolCanBeClosedAtAnyMoment(t *testing.T) {
	defer goleak.VerifyNone(t, newGoroutines()...)
	for round := range 100 {
		pool := scheduler.NewPool(6)
		var jobs, frames atomic.Int32
		count := do(func(*job) { jobs.Add(1); runtime.Gosched() })
		rooms := make([]*scheduler.Scheduler, 5)
		for i := range rooms {
			rooms[i] = sharing(t, pool, 8, count)
		}
		step := func(i int) error {
			err := rooms[i].Run(frame)
			if err == nil {
				frames.Add(1)
			} else if errors.Is(err, scheduler.ErrClosed) || errors.Is(err, scheduler.ErrBusy) {
				return nil
			}
			return err
		}
		var all sync.WaitGroup
		for _, runFrame := range []func() error{func() error { return pool.Run(4, step) }, func() error { return step(4) }} {
			all.Go(func() {
				for range 3 {
					equal(t, "a frame's error", runFrame(), nil)
				}
			})
		}
		for _, closeIt := range []func(){pool.Close, pool.Close, rooms[0].Close, rooms[4].Close} {
			all.Go(func() {
				for jobs.Load() < int32(round%72) { // the three rooms that stay open run 72 jobs
					runtime.Gosched()
				}
				closeIt()
			})
		}
		all.Wait()
		equal(t, "jobs", jobs.Load(), 8*frames.Load())
	}
}

func TestAPoolsGoroutinesDoNotKeepTheLabelsOfTheFirstCaller(t *testing.T) {
	pool := scheduler.NewPool(3)
	defer pool.Close()
	pprof.Do(context.Background(), pprof.Labels("room", "the-first"), func(context.Context) {
		meet := meeting(3)
		must(t, pool.Run(3, func(int) error { return meet(nil) }))
	})
	var profile bytes.Buffer
	must(t, pprof.Lookup("goroutine").WriteTo(&profile, 1))
	if strings.Contains(profile.String(), "the-first") {
		t.Errorf("a goroutine has kept the label:\n%s", &profile)
	}
}

func TestManyWorkersGiveTheResultOfOne(t *testing.T) {
	checksum := func(workers int) uint64 {
		w := ecs.NewWorld()
		populate(w, 600)
		q, sum := ecs.NewQuery1(w, ecs.Write[A]()), scheduler.NewSum[float64](w)
		s := parallel(t, w, workers, system{Name: "draw", Split: q, Grain: 2, Uses: uses(sum), Run: do(func(j *job) {
			var drawn [3]float64
			j.Parallel(len(drawn), 1, func(piece *job, lo, _ int) { drawn[lo] = piece.Rand(ecs.Entity{}).Float64() })
			sum.Add(j, drawn[0]+drawn[1]+drawn[2])
			q.Each(j, func(e ecs.Entity, a *A) {
				a.N += j.Rand(e).IntN(100)
				if a.N%20 == 0 {
					j.Commands().Despawn(e)
				}
			})
		})})
		for i := range 100 {
			must(t, s.Add(system{Name: fmt.Sprint(i), Uses: uses(ecs.Read[A]()), Run: nothing}))
		}
		run(t, s, 5)
		result, err := w.Checksum()
		must(t, err)
		return result
	}
	want := checksum(1)
	equal(t, "64 workers", checksum(64), want)
	equal(t, "256 workers", checksum(256), want)
}
