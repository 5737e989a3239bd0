package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

//go:noinline
func movePlainly(positions []systems.Position2, velocities []systems.Velocity2, dt float64) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		positions[i].X += velocities[i].X * dt
		positions[i].Y += velocities[i].Y * dt
	}
}

// BenchmarkMove2 times whole frames of the movement system on one worker, against a loop over two slices.
func BenchmarkMove2(b *testing.B) {
	for _, n := range []int{10_000, 100_000, 2_000_000} {
		b.Run(fmt.Sprint("entities=", n), func(b *testing.B) {
			positions, velocities := make([]systems.Position2, n), make([]systems.Velocity2, n)
			for i := range velocities {
				velocities[i] = systems.Velocity2{X: 1, Y: 2}
			}
			s := frameScheduler(b, func(w *ecs.World, n int) []scheduler.System {
				ecs.SpawnBatch2(w, make([]ecs.Entity, n), systems.Position2{}, velocities[0])
				return []scheduler.System{systems.Move2(w)}
			}, n, scheduler.Workers(1))
			plain := func(f scheduler.Frame) error {
				movePlainly(positions, velocities, f.Delta.Seconds())
				return nil
			}
			compareFrames(b, framesOf("weft", s.Run), framesOf("plain", plain))
		})
	}
}

// gridScene scatters two entities per cell, in random order, and builds their grid.
func gridScene(w *ecs.World, n int) []scheduler.System {
	random, side := rand.New(rand.NewPCG(1, 2)), math.Sqrt(float64(n)/2)
	for range n {
		ecs.Spawn2(w, systems.Position2{X: side * random.Float64(), Y: side * random.Float64()}, systems.Collider{Radius: 0.25})
	}
	return []scheduler.System{systems.BuildGrid[systems.Collider](w, 1)}
}

// searchScene also has each entity count those within a cell's width.
func searchScene(w *ecs.World, n int) []scheduler.System {
	type neighbors int
	members, total := ecs.NewQuery1(w, ecs.Read[systems.Position2]()), scheduler.NewSum[neighbors](w)
	return append(gridScene(w, n), scheduler.System{
		Name: "search", Split: members, Uses: []ecs.Access{total, ecs.ReadResource[systems.Grid[systems.Collider]]()},
		Run: func(job *scheduler.Job) error {
			grid, _ := ecs.GetResource[systems.Grid[systems.Collider]](job)
			var found neighbors
			members.Each(job, func(_ ecs.Entity, p *systems.Position2) {
				for range grid.Within(*p, 1) {
					found++
				}
			})
			total.Add(job, found)
			return nil
		},
	})
}

// overlapScene searches in the grid's own order, which is kinder to the cache.
func overlapScene(w *ecs.World, n int) []scheduler.System {
	return append(gridScene(w, n), systems.DetectOverlaps(w))
}

// BenchmarkGridGrowth times ten times the entities at equal density. A ratio of 10 is linear.
func BenchmarkGridGrowth(b *testing.B) {
	for i, scene := range []frameScene{gridScene, overlapScene, searchScene} {
		b.Run([]string{"build", "build+overlaps", "build+search"}[i], func(b *testing.B) {
			small, large := frameScheduler(b, scene, 100_000), frameScheduler(b, scene, 1_000_000)
			warmUp(small.Run, 2)
			warmUp(large.Run, 2)
			compareFrames(b, framesOf("1M", large.Run), framesOf("100k", small.Run))
		})
	}
}

// BenchmarkPropagate times a forest of 100,000 transforms in which some of the 10,000 roots move.
func BenchmarkPropagate(b *testing.B) {
	for _, moving := range []int{0, 100, 10_000} {
		b.Run(fmt.Sprint("moving=", moving), func(b *testing.B) {
			s := frameScheduler(b, func(w *ecs.World, n int) []scheduler.System {
				propagate, err := systems.Propagate[systems.Transform2](w)
				must(err)
				es := make([]ecs.Entity, n)
				ecs.SpawnBatch1(w, es, systems.NewTransform2(systems.Vec2{X: 1}, 0.1, 1))
				for i, e := range es {
					if root, place := i/10*10, i%10; place > 0 {
						must(ecs.SetParent(w, e, es[root+(place-1)/3]))
					} else if i/10 < moving {
						must(ecs.Add(w, e, systems.Position2{}))
						must(ecs.Add(w, e, systems.Velocity2{X: 1}))
					}
				}
				return []scheduler.System{systems.Move2(w), systems.Place2(w), propagate}
			}, 100_000)
			warmUp(s.Run, 3)
			b.ReportAllocs()
			for b.Loop() {
				must(s.Run(oneFrame))
			}
		})
	}
}

// BenchmarkSceneOnTwoWorkers runs the same frames of a scene on one worker and on two.
// The speed-up is the inverse of the ratio. Frames run ten in a row, since one that
// follows the other side's turn starts with cold caches and a sleeping worker.
func BenchmarkSceneOnTwoWorkers(b *testing.B) {
	for _, scene := range scenes.All() {
		for _, n := range []int{5, 100, 1000, 4000, 20_000, 100_000, 1_000_000} {
			if n < scene.MinEntities || n > scene.MaxEntities {
				continue
			}
			b.Run(fmt.Sprintf("%s/entities=%d", scene.Name, n), func(b *testing.B) {
				var sides [2]func(scheduler.Frame) error
				for i := range sides {
					sim, err := scene.New(scenes.Config{Entities: n, Options: []scheduler.Option{scheduler.Workers(i + 1)}})
					must(err)
					b.Cleanup(sim.Close)
					sides[i] = func(scheduler.Frame) (err error) {
						for frame := 0; frame < 10 && err == nil; frame++ {
							err = sim.Step()
						}
						return err
					}
					must(sim.Step())
				}
				compareFrames(b, framesOf("10-frames-on-two", sides[1]), framesOf("10-frames-on-one", sides[0]))
			})
		}
	}
}
