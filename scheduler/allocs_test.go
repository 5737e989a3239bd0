package scheduler_test

import (
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		populate(w, 600)
		q := ecs.NewQuery1(w, ecs.Write[A]())
		sum, list, inbox := scheduler.NewSum[total](w), scheduler.NewAppend[listing](w), scheduler.NewInbox[int](4)
		out, in := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w)
		piece := func(j *job, lo, hi int) { scheduler.Scratch[int](j, hi-lo) }
		pool := scheduler.NewPool(workers)
		defer pool.Close()
		s := open(t, w, scheduler.Workers(workers))
		must(t, s.Add(
			system{Name: "start", Stage: scheduler.Startup, Run: nothing},
			system{Name: "respawn", Stage: scheduler.Fixed, Split: q, Grain: 64, Uses: uses(sum, list, out), Run: do(func(j *job) {
				q.Each(j, func(e ecs.Entity, _ *A) {
					j.Commands().Despawn(e)
					j.Commands().Despawn(e)
					commands.Spawn1(j.Commands(), A{j.Rand(e).IntN(9)})
					sum.Add(j, 1)
				})
				list.Add(j, 1)
				out.Send(j, 1)
			})},
			system{Name: "read", Uses: uses(in, inbox), If: scheduler.Condition{Test: func(*job) bool { return true }}, Run: do(func(j *job) {
				for range in.Read(j) {
					inbox.Drain(j)
				}
				j.Parallel(100, 10, piece)
			})},
			system{Name: "alone", Exclusive: true, Run: func(*job) error { return inbox.Post(1) }},
		))
		stepWorld := stepping(s)
		step := func() {
			if err := pool.Run(1, stepWorld); err != nil {
				t.Fatal(err)
			}
		}
		for _, profiling := range []scheduler.Profiling{{}, {Times: true, Timeline: 3}} {
			must(t, s.SetProfiling(profiling))
			for range 20 {
				step()
			}
			equal(t, "allocations", testing.AllocsPerRun(100, step), 0)
		}
	})
}
