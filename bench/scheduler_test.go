package bench

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	framePosition struct{ X, Y float64 }
	frameVelocity struct{ X, Y float64 }
	frameHeat     struct{ Degrees float64 }
	frameEnergy   float64
)

var oneFrame = scheduler.Frame{Delta: time.Second / 60}

// A frameScene fills a world and returns its systems.
type frameScene func(w *ecs.World, entities int) []scheduler.System

func frameScheduler(b *testing.B, scene frameScene, entities int, options ...scheduler.Option) *scheduler.Scheduler {
	w := ecs.NewWorld()
	s := scheduler.New(w, options...)
	b.Cleanup(s.Close)
	if err := s.Add(scene(w, entities)...); err != nil {
		b.Fatal(err)
	}
	return s
}

func warmUp(run func(scheduler.Frame) error, frames int) { framesOf("", run).repeat(frames) }

// framesOf returns the side that runs one frame.
func framesOf(name string, run func(scheduler.Frame) error) side {
	return side{name, nil, func() { must(run(oneFrame)) }}
}

// compareFrames is compare in turns of equally many frames, long enough for helpers to wake and settle.
func compareFrames(b *testing.B, first, second side) {
	b.Helper()
	frames := 1
	turn := func(s side) side { return side{s.name, nil, func() { s.repeat(frames) }} }
	for first.repeat(frames)+second.repeat(frames) < 20*time.Millisecond {
		frames *= 2
	}
	compare(b, frames, turn(first), turn(second))
}

//go:noinline
func moveScene(w *ecs.World, entities int) []scheduler.System {
	ecs.SpawnBatch3(w, make([]ecs.Entity, entities), framePosition{}, frameVelocity{1, 2}, frameHeat{})
	movers := ecs.NewQuery2(w, ecs.Write[framePosition](), ecs.Read[frameVelocity]())
	return []scheduler.System{{Name: "move", Split: movers, Run: func(job *scheduler.Job) error {
		movers.Each(job, func(_ ecs.Entity, p *framePosition, v *frameVelocity) {
			p.X += v.X
			p.Y += v.Y
		})
		return nil
	}}}
}

// gameScene has five systems in two stages, of which some conflict. It respawns 1% of its entities a frame.
//
//go:noinline
func gameScene(w *ecs.World, entities int) []scheduler.System {
	steered := ecs.NewQuery2(w, ecs.Write[frameVelocity](), ecs.Read[framePosition]())
	warm := ecs.NewQuery1(w, ecs.Write[frameHeat]())
	moving := ecs.NewQuery1(w, ecs.Read[frameVelocity]())
	energy := scheduler.NewSum[frameEnergy](w)
	return append(moveScene(w, entities),
		scheduler.System{Name: "steer", Split: steered, Run: func(job *scheduler.Job) error {
			steered.Each(job, func(_ ecs.Entity, v *frameVelocity, p *framePosition) {
				distance := math.Sqrt(p.X*p.X+p.Y*p.Y) + 1
				v.X, v.Y = v.X-p.X/distance, v.Y-p.Y/distance
			})
			return nil
		}},
		scheduler.System{Name: "warm", Uses: []ecs.Access{warm}, Run: func(job *scheduler.Job) error {
			warm.Each(job, func(_ ecs.Entity, h *frameHeat) { h.Degrees += (20 - h.Degrees) / 64 })
			return nil
		}},
		scheduler.System{Name: "measure", Stage: scheduler.PostUpdate, Split: moving, Uses: []ecs.Access{energy}, Run: func(job *scheduler.Job) error {
			sum := 0.0
			moving.Each(job, func(_ ecs.Entity, v *frameVelocity) { sum += v.X*v.X + v.Y*v.Y })
			energy.Add(job, frameEnergy(sum))
			return nil
		}},
		scheduler.System{Name: "respawn", Stage: scheduler.PostUpdate, Split: moving, Run: func(job *scheduler.Job) error {
			moving.Each(job, func(e ecs.Entity, _ *frameVelocity) {
				if job.Rand(e).IntN(100) == 0 {
					job.Commands().Despawn(e)
					commands.Spawn3(job.Commands(), framePosition{}, frameVelocity{1, 2}, frameHeat{})
				}
			})
			return nil
		}})
}

// emptyScene returns a scene of systems that do nothing, and declare what uses gives for each.
func emptyScene(uses func(i int) []ecs.Access) frameScene {
	return func(_ *ecs.World, n int) []scheduler.System {
		systems := make([]scheduler.System, n)
		for i := range systems {
			systems[i] = scheduler.System{Name: fmt.Sprint(i), Uses: uses(i), Run: func(*scheduler.Job) error { return nil }}
		}
		return systems
	}
}

var (
	independentScene = emptyScene(func(int) []ecs.Access { return nil })
	conflictingScene = emptyScene(func(i int) []ecs.Access {
		if i%4 == 0 {
			return []ecs.Access{ecs.Write[frameHeat]()}
		}
		return []ecs.Access{ecs.Read[frameHeat]()}
	})
)

// tinyScene has systems that each read ten entities.
//
//go:noinline
func tinyScene(w *ecs.World, n int) []scheduler.System {
	ecs.SpawnBatch2(w, make([]ecs.Entity, 10), framePosition{}, frameVelocity{1, 2})
	q := ecs.NewQuery2(w, ecs.Read[framePosition](), ecs.Read[frameVelocity]())
	systems, sums := independentScene(w, n), make([]float64, n)
	for i := range systems {
		systems[i].Uses, systems[i].Run = []ecs.Access{q}, func(job *scheduler.Job) error {
			sum := 0.0
			q.Each(job, func(_ ecs.Entity, p *framePosition, v *frameVelocity) { sum += p.X + v.X })
			sums[i] += sum
			return nil
		}
	}
	return systems
}

// busyScene has systems of under a microsecond each, near where sharing them starts to pay.
func busyScene(w *ecs.World, n int) []scheduler.System {
	systems := independentScene(w, n)
	for i := range systems {
		x := 1.0
		systems[i].Run = func(*scheduler.Job) error {
			y := x
			for range 100 {
				y = math.Sqrt(y + 2)
			}
			x = y
			return nil
		}
	}
	return systems
}

func eachFrameScene(b *testing.B, bench func(b *testing.B, scene frameScene, size int)) {
	for _, c := range []struct {
		name  string
		scene frameScene
		sizes []int
	}{
		{"move", moveScene, []int{100, 10_000, 30_000, 100_000, 2_000_000}},
		{"game", gameScene, []int{200, 2000, 10_000, 100_000}},
		{"empty-systems", independentScene, []int{20, 6000}},
		{"tiny-systems", tinyScene, []int{100, 1000}},
		{"busy-systems", busyScene, []int{20, 200}},
	} {
		for _, size := range c.sizes {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) { bench(b, c.scene, size) })
		}
	}
}

// BenchmarkFrame times whole frames on GOMAXPROCS workers: run it with -cpu 1,2,4.
func BenchmarkFrame(b *testing.B) {
	eachFrameScene(b, func(b *testing.B, scene frameScene, size int) {
		s := frameScheduler(b, scene, size)
		warmUp(s.Run, 20)
		b.ReportAllocs()
		for b.Loop() {
			if err := s.Run(oneFrame); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkFrameAgainstOneWorker shows that workers cost next to nothing where they cannot help.
func BenchmarkFrameAgainstOneWorker(b *testing.B) {
	eachFrameScene(b, func(b *testing.B, scene frameScene, size int) {
		one, all := frameScheduler(b, scene, size, scheduler.Workers(1)), frameScheduler(b, scene, size)
		compareFrames(b, framesOf("all-workers", all.Run), framesOf("one-worker", one.Run))
	})
}

// BenchmarkTenTimesTheSystems shows that a frame's cost is linear in the number of systems.
func BenchmarkTenTimesTheSystems(b *testing.B) {
	for i, scene := range []frameScene{independentScene, conflictingScene} {
		for _, n := range []int{10, 100, 600} {
			b.Run(fmt.Sprint([]string{"independent/", "conflicting/"}[i], n), func(b *testing.B) {
				few, many := frameScheduler(b, scene, n), frameScheduler(b, scene, 10*n)
				warmUp(many.Run, 1)
				compareFrames(b, framesOf("many", many.Run), framesOf("few", few.Run))
			})
		}
	}
}

// BenchmarkThousandWorlds steps 1,000 worlds of 200 entities on one worker, and on a pool of GOMAXPROCS.
func BenchmarkThousandWorlds(b *testing.B) {
	var sides [2]func(scheduler.Frame) error
	goroutines := runtime.NumGoroutine()
	for i, workers := range []int{0, 1} {
		pool := scheduler.NewPool(workers)
		b.Cleanup(pool.Close)
		worlds := make([]*scheduler.Scheduler, 1000)
		for j := range worlds {
			worlds[j] = frameScheduler(b, gameScene, 200, scheduler.Share(pool))
		}
		var current scheduler.Frame
		step := func(j int) error { return worlds[j].Run(current) }
		sides[i] = func(frame scheduler.Frame) error {
			current = frame
			return pool.Run(len(worlds), step)
		}
		warmUp(sides[i], 30)
	}
	compareFrames(b, framesOf("one-worker", sides[1]), framesOf("all-workers", sides[0]))
	b.ReportMetric(float64(runtime.NumGoroutine()-goroutines), "goroutines")
}

// BenchmarkJobTools times what a system may do once per entity.
func BenchmarkJobTools(b *testing.B) {
	w := ecs.NewWorld()
	e, sum := ecs.Spawn1(w, frameHeat{}), scheduler.NewSum[frameEnergy](w)
	for name, use := range map[string]func(*scheduler.Job){
		"random-number": func(job *scheduler.Job) { job.Rand(e).Float64() },
		"reducer-add":   func(job *scheduler.Job) { sum.Add(job, 1) },
	} {
		b.Run(name, func(b *testing.B) {
			if err := scheduler.RunOnce(w, scheduler.System{Name: name, Uses: []ecs.Access{sum}, Run: func(job *scheduler.Job) error {
				for b.Loop() {
					use(job)
				}
				return nil
			}}, oneFrame); err != nil {
				b.Fatal(err)
			}
		})
	}
}
