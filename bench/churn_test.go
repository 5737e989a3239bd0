package bench

import (
	"flag"
	"math/rand/v2"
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
func churn(b *testing.B, period int, options ...scheduler.Option) *scheduler.Scheduler {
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

	s := scheduler.New(w, options...)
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
	reportApplying(b, churn(b, 10), 30_000)
}

// The frame is that of BenchmarkShareOfApplying.
func BenchmarkChurnOnTwoWorkers(b *testing.B) {
	one, two := churn(b, 10, scheduler.Workers(1)), churn(b, 10, scheduler.Workers(2))
	compareFrames(b, framesOf("two-workers", two.Run), framesOf("one-worker", one.Run))
}

// reportApplying reports the shares of a frame that applying takes and that are serial. The latter needs -cpu 2 or more.
func reportApplying(b *testing.B, s *scheduler.Scheduler, commandsPerFrame float64) {
	stage := profile(b, s)
	b.ReportMetric(100*stage.Apply.Seconds()/stage.Time.Seconds(), "%applying")
	b.ReportMetric(float64(stage.Apply)/float64(stage.Runs)/commandsPerFrame, "ns/command")
	graph, err := s.Graph()
	must(err)
	b.ReportMetric(100*graph.SerialShare(), "%serial")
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

// wide is a component of 64 bytes.
type wide[T any] struct{ Values [8]float64 }

// One system spawns 50,000 wide entities, and the next frame's despawns them. Run it with -cpu 1,2.
func BenchmarkApplyingLargeSpawns(b *testing.B) {
	const n = 50_000
	w := ecs.NewWorld()
	all := ecs.NewQuery0(w)
	timeApplying(b, w, n, scheduler.System{Name: "spawn", Uses: []ecs.Access{all}, Run: func(job *scheduler.Job) error {
		all.Chunks(job, job.Commands().DespawnBatch)
		for range n {
			commands.Spawn4(job.Commands(), wide[int8]{}, wide[int16]{}, wide[int32]{}, wide[int64]{})
		}
		return nil
	}})
}

// Each frame moves a scattered third of 100,000 wide entities to another archetype. Run it with -cpu 1,2.
func BenchmarkApplyingWideMoves(b *testing.B) {
	const n = 100_000
	w, es := ecs.NewWorld(), make([]ecs.Entity, n)
	ecs.SpawnBatch4(w, es, wide[int8]{}, wide[int16]{}, wide[int32]{}, wide[int64]{})
	random := rand.New(rand.NewPCG(1, 2))
	shuffle := func(es []ecs.Entity) { random.Shuffle(len(es), func(i, j int) { es[i], es[j] = es[j], es[i] }) }
	timeApplying(b, w, n/3, scheduler.System{Name: "move", Run: func(job *scheduler.Job) error {
		if job.FrameNumber()%2 == 0 {
			shuffle(es)
			commands.AddBatch(job.Commands(), es[:n/3], health{})
		} else {
			shuffle(es[:n/3])
			commands.RemoveBatch[health](job.Commands(), es[:n/3])
		}
		return nil
	}})
}

// timeApplying reports the time that a system's commands take to apply, for each of n entities.
func timeApplying(b *testing.B, w *ecs.World, n int, system scheduler.System) {
	s := scheduler.New(w)
	defer s.Close()
	must(s.Add(system))
	must(s.Run(oneFrame))
	must(s.Run(oneFrame))
	stage := profile(b, s)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(stage.Apply)/float64(stage.Runs*n), "ns/entity")
}

// profile runs frames and returns the times of their only stage.
func profile(b *testing.B, s *scheduler.Scheduler) scheduler.StageInfo {
	must(s.SetProfiling(scheduler.Profiling{Times: true}))
	for b.Loop() {
		must(s.Run(oneFrame))
	}
	graph, err := s.Graph()
	must(err)
	return graph.Stages[0]
}
