package bench

import (
	"flag"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

var latencyFrames = flag.Int("frames", 100_000, "the number of frames for BenchmarkLatency")

// age counts the frames that an entity has lived.
type age struct{ Frames int }

// churn returns a scheduler whose split systems move 100,000 entities, and in each frame despawn one in every
// period, spawn as many, and add a component to as many others. The victims are scattered over all chunks.
func churn(b *testing.B, period int) *scheduler.Scheduler {
	const n = 100_000
	w := ecs.NewWorld()
	for i := range n {
		e := ecs.Spawn3(w, position{}, velocity{1, 2}, age{i * 7919 % period})
		if i*7919%period >= period/2 {
			must(ecs.Add(w, e, health{}))
		}
	}
	moving := ecs.NewQuery2(w, ecs.Write[position](), ecs.Read[velocity]())
	aging := ecs.NewQuery1(w, ecs.Write[age]())
	young := ecs.NewQuery1(w, ecs.Read[age](), ecs.Without[health]())

	s := scheduler.New(w)
	b.Cleanup(s.Close)
	must(s.Add(
		scheduler.System{Name: "move", Split: moving, Run: func(job *scheduler.Job) error {
			moving.Each(job, func(_ ecs.Entity, p *position, v *velocity) {
				p.X += v.X
				p.Y += v.Y
			})
			return nil
		}},
		scheduler.System{Name: "replace", Split: aging, Run: func(job *scheduler.Job) error {
			list := job.Commands()
			aging.Each(job, func(e ecs.Entity, a *age) {
				if a.Frames++; a.Frames == period {
					list.Despawn(e)
					commands.Spawn3(list, position{}, velocity{1, 2}, age{})
				}
			})
			return nil
		}},
		scheduler.System{Name: "mature", Split: young, Run: func(job *scheduler.Job) error {
			list := job.Commands()
			young.Each(job, func(e ecs.Entity, a *age) {
				if a.Frames == period/2 {
					commands.Add(list, e, health{})
				}
			})
			return nil
		}},
	))
	for range 4 * period {
		must(s.Run(oneFrame))
	}
	return s
}

// Each frame spawns, despawns and changes a tenth of the entities.
func BenchmarkShareOfApplying(b *testing.B) {
	s := churn(b, 10)
	must(s.SetProfiling(scheduler.Profiling{Times: true}))
	for b.Loop() {
		must(s.Run(oneFrame))
	}
	graph, err := s.Graph()
	must(err)
	stage := graph.Stages[0]
	b.ReportMetric(100*stage.Apply.Seconds()/stage.Time.Seconds(), "%applying")
	b.ReportMetric(float64(stage.Apply)/float64(stage.Runs)/30_000, "ns/command")
}

// Each frame spawns, despawns and changes a hundredth of the entities.
func BenchmarkLatency(b *testing.B) {
	s := churn(b, 100)
	times := make([]time.Duration, *latencyFrames)
	var before, after runtime.MemStats
	for b.Loop() {
		runtime.GC()
		runtime.ReadMemStats(&before)
		for i := range times {
			start := time.Now()
			must(s.Run(oneFrame))
			times[i] = time.Since(start)
		}
		runtime.ReadMemStats(&after)
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	for name, thousandths := range map[string]int{"median": 500, "p99": 990, "p99.9": 999} {
		b.ReportMetric(float64(times[len(times)*thousandths/1000])/1000, "µs/"+name)
	}
	b.ReportMetric(float64(after.NumGC-before.NumGC), "collections")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs), "allocations")
	b.ReportMetric(float64(after.HeapAlloc)-float64(before.HeapAlloc), "B-heap-growth")
}
