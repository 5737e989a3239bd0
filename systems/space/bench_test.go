package space_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

// compare runs two functions by turns, which must agree, and reports their median times for each of n things, and the ratio.
func compare(b *testing.B, n int, weft, byHand func() float64) {
	var times [2][]time.Duration
	for b.Loop() {
		var results [2]float64
		for i, fn := range []func() float64{weft, byHand} {
			start := time.Now()
			results[i] = fn()
			times[i] = append(times[i], time.Since(start))
		}
		if math.Abs(results[0]-results[1]) > 1e-6*math.Abs(results[1]) {
			b.Fatalf("Weft gives %v, and the hand-written code %v", results[0], results[1])
		}
	}
	median := func(i int) float64 { slices.Sort(times[i]); return float64(times[i][len(times[i])/2]) / float64(n) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(0), "weft-ns")
	b.ReportMetric(median(1), "hand-ns")
	b.ReportMetric(median(0)/median(1), "ratio")
}

// A handGrid is what one writes for one model: entries sorted by cell, in cells as wide as the radius, read a row at a time.
type handGrid[P any] struct {
	starts  []int32
	entries []handEntry[P]
}

type handEntry[P any] struct {
	value  label
	entity ecs.Entity
	at     P
}

type handCell struct {
	value  label
	entity ecs.Entity
}

func newHandGrid[P any](positions []P, cells int, cellOf func(P) int) handGrid[P] {
	g := handGrid[P]{make([]int32, cells+1), make([]handEntry[P], len(positions))}
	for _, p := range positions {
		g.starts[cellOf(p)+1]++
	}
	for c := range cells {
		g.starts[c+1] += g.starts[c]
	}
	next := slices.Clone(g.starts)
	for i, p := range positions {
		g.entries[next[cellOf(p)]] = handEntry[P]{label(i), ecs.EntityFromBits(uint64(i + 1)), p}
		next[cellOf(p)]++
	}
	return g
}

// A handRun is adjacent cells, and the shift that brings their entries next to the center.
type handRun struct {
	first, last int
	shift       float64
}

// handRuns returns the cells within reach of one along an axis: those on its own side, and those across the edge.
func handRuns(cell, reach, side int, wraps bool) [2]handRun {
	near := handRun{max(cell-reach, 0), min(cell+reach, side-1), 0}
	switch {
	case wraps && cell < reach:
		return [2]handRun{near, {side + cell - reach, side - 1, -float64(side)}}
	case wraps && cell+reach >= side:
		return [2]handRun{near, {0, cell + reach - side, float64(side)}}
	}
	return [2]handRun{near, {0, -1, 0}}
}

// handStep wraps a row or a layer.
func handStep(i, side int, wraps bool) (wrapped int, shift float64, ok bool) {
	switch {
	case i < 0:
		return i + side, -float64(side), wraps
	case i >= side:
		return i - side, float64(side), wraps
	}
	return i, 0, true
}

// eachCase runs a benchmark in a small and a large space, with few and many entities in a cell, with edges and without.
// In the last variant, a share of the entities has moved since the build, while the hand-written grid is freshly built.
func eachCase(b *testing.B, dimensions float64, densities []float64, run func(b *testing.B, n, side, moved int, wrap space.Axes)) {
	variants := []struct {
		name  string
		wrap  space.Axes
		moved float64
	}{{"edges", 0, 0}, {"torus", space.WrapAll, 0}, {"moved", 0, 0.1}}
	for _, n := range []int{5000, 200_000} {
		for _, density := range densities {
			for _, v := range variants {
				b.Run(fmt.Sprintf("n=%d/perCell=%v/%s", n, density, v.name), func(b *testing.B) {
					run(b, n, int(math.Ceil(math.Pow(float64(n)/density, 1/dimensions))), int(v.moved*float64(n)), v.wrap)
				})
			}
		}
	}
}

func scatter[P space.Position](n, moved int, box space.Box[P]) ([]P, *space.Points[label, P]) {
	w, random, positions, entities := ecs.NewWorld(), seeded(1), make([]P, n), make([]ecs.Entity, n)
	for i := range positions {
		positions[i] = box.Random(random)
		entities[i] = ecs.Spawn2(w, positions[i], label(i))
	}
	points := built[space.Points[label, P]](w, space.BuildPoints[label](w, box, 1))
	for _, i := range random.Perm(n)[:moved] {
		points.Move(entities[i], &positions[i], box.Random(random))
	}
	return positions, points
}

// searches is the most that a benchmark makes in one turn.
const searches = 20_000

func BenchmarkWithin2D(b *testing.B) {
	eachCase(b, 2, []float64{1, 8}, func(b *testing.B, n, side, moved int, wrap space.Axes) {
		positions, points := scatter(n, moved, space.Box[systems.Position2]{Size: systems.Position2{X: float64(side), Y: float64(side)}, Wrap: wrap})
		g := newHandGrid(positions, side*side, func(p systems.Position2) int { return int(p.Y)*side + int(p.X) })
		positions = positions[:min(n, searches)]
		compare(b, len(positions), func() (sum float64) {
			for _, p := range positions {
				for n, offset := range points.Within(p, 1) {
					sum += offset.X*offset.Y + float64(n.Value)
				}
			}
			return sum
		}, func() (sum float64) {
			for _, p := range positions {
				runs := handRuns(int(p.X), 1, side, wrap != 0)
				for row := int(p.Y) - 1; row <= int(p.Y)+1; row++ {
					y, shiftY, ok := handStep(row, side, wrap != 0)
					for r := 0; ok && r < 2 && runs[r].last >= 0; r++ {
						cx, cy := p.X-runs[r].shift, p.Y-shiftY
						entries := g.entries[g.starts[y*side+runs[r].first]:g.starts[y*side+runs[r].last+1]]
						for i := range entries {
							if dx, dy := entries[i].at.X-cx, entries[i].at.Y-cy; dx*dx+dy*dy <= 1 {
								sum += dx*dy + float64(entries[i].value)
							}
						}
					}
				}
			}
			return sum
		})
	})
}

func BenchmarkWithin3D(b *testing.B) {
	eachCase(b, 3, []float64{1, 8}, func(b *testing.B, n, side, moved int, wrap space.Axes) {
		size := systems.Position3{X: float64(side), Y: float64(side), Z: float64(side)}
		positions, points := scatter(n, moved, space.Box[systems.Position3]{Size: size, Wrap: wrap})
		g := newHandGrid(positions, side*side*side, func(p systems.Position3) int { return (int(p.Z)*side+int(p.Y))*side + int(p.X) })
		positions = positions[:min(n, searches)]
		compare(b, len(positions), func() (sum float64) {
			for _, p := range positions {
				for n, offset := range points.Within(p, 1) {
					sum += offset.X*offset.Y + offset.Z + float64(n.Value)
				}
			}
			return sum
		}, func() (sum float64) {
			for _, p := range positions {
				runs := handRuns(int(p.X), 1, side, wrap != 0)
				for layer := int(p.Z) - 1; layer <= int(p.Z)+1; layer++ {
					z, shiftZ, ok := handStep(layer, side, wrap != 0)
					for row := int(p.Y) - 1; ok && row <= int(p.Y)+1; row++ {
						y, shiftY, ok := handStep(row, side, wrap != 0)
						for r := 0; ok && r < 2 && runs[r].last >= 0; r++ {
							cx, cy, cz, first := p.X-runs[r].shift, p.Y-shiftY, p.Z-shiftZ, (z*side+y)*side
							entries := g.entries[g.starts[first+runs[r].first]:g.starts[first+runs[r].last+1]]
							for i := range entries {
								if dx, dy, dz := entries[i].at.X-cx, entries[i].at.Y-cy, entries[i].at.Z-cz; dx*dx+dy*dy+dz*dz <= 1 {
									sum += dx*dy + dz + float64(entries[i].value)
								}
							}
						}
					}
				}
			}
			return sum
		})
	})
}

// BenchmarkAround counts the neighbors of one's own kind. By hand, single occupants are in an array of cells, and others are sorted.
func BenchmarkAround(b *testing.B) {
	for _, radius := range []int{1, 2} {
		b.Run(fmt.Sprint("radius=", radius), func(b *testing.B) {
			eachCase(b, 2, []float64{0.7, 3}, func(b *testing.B, n, side, moved int, wrap space.Axes) {
				w, l, random := ecs.NewWorld(), space.Lattice{Width: side, Height: side, Wrap: wrap}, seeded(1)
				single, array := n <= l.Len(), make([]handCell, l.Len())
				homes, capacity := l.Sample(min(n, l.Len()), random), 1
				for len(homes) < n {
					homes, capacity = append(homes, l.Random(random)), space.Unlimited
				}
				entities := make([]ecs.Entity, n)
				for i, at := range homes {
					entities[i] = ecs.Spawn2(w, at, label(i))
				}
				cells := built[space.Cells[label]](w, space.BuildCells[label](w, l, capacity))
				for _, i := range random.Perm(n)[:moved] {
					for !cells.Move(entities[i], &homes[i], l.Random(random)) {
					}
				}
				for i, at := range homes {
					array[l.Key(at)] = handCell{value: label(i), entity: entities[i]}
				}
				g := newHandGrid(homes, l.Len(), func(c space.Cell) int { return c.Y*side + c.X })
				homes = homes[:min(n, searches)]
				byHand := func() float64 { return aroundInSorted(g, homes, radius, side, wrap != 0) }
				if single {
					byHand = func() float64 { return aroundInArray(array, homes, radius, side, wrap != 0) }
				}
				compare(b, len(homes), func() float64 {
					alike := 0
					for i, at := range homes {
						for other := range cells.Around(at, radius) {
							if other.Value&1 == label(i&1) {
								alike++
							}
						}
					}
					return float64(alike)
				}, byHand)
			})
		})
	}
}

func aroundInArray(array []handCell, homes []space.Cell, radius, side int, wraps bool) float64 {
	alike := 0
	for i, at := range homes {
		runs, own := handRuns(at.X, radius, side, wraps), at.Y*side+at.X
		for row := at.Y - radius; row <= at.Y+radius; row++ {
			y, _, ok := handStep(row, side, wraps)
			for r := 0; ok && r < 2 && runs[r].last >= 0; r++ {
				for cell := y*side + runs[r].first; cell <= y*side+runs[r].last; cell++ {
					if other := &array[cell]; cell != own && !other.entity.IsZero() {
						if other.value&1 == label(i&1) {
							alike++
						}
					}
				}
			}
		}
	}
	return float64(alike)
}

func aroundInSorted(g handGrid[space.Cell], homes []space.Cell, radius, side int, wraps bool) float64 {
	alike := 0
	for i, at := range homes {
		runs, own := handRuns(at.X, radius, side, wraps), at.Y*side+at.X
		for row := at.Y - radius; row <= at.Y+radius; row++ {
			y, _, ok := handStep(row, side, wraps)
			for r := 0; ok && r < 2 && runs[r].last >= 0; r++ {
				for _, other := range g.entries[g.starts[y*side+runs[r].first]:g.starts[y*side+runs[r].last+1]] {
					if other.value&1 == label(i&1) {
						alike++
					}
				}
			}
		}
		for _, other := range g.entries[g.starts[own]:g.starts[own+1]] {
			if other.value&1 == label(i&1) {
				alike--
			}
		}
	}
	return float64(alike)
}

// BenchmarkBuild reports the time for each entity, on one worker.
func BenchmarkBuild(b *testing.B) {
	const n, side = 200_000, 500
	w, random := ecs.NewWorld(), seeded(1)
	box, l := space.Box[systems.Position2]{Size: systems.Position2{X: side, Y: side}, Wrap: space.WrapAll}, space.Lattice{Width: side, Height: side}
	for _, at := range l.Sample(n, random) {
		ecs.Spawn3(w, at, box.Random(random), label(0))
	}
	for _, build := range []scheduler.System{systems.BuildGrid[label](w, 1), space.BuildPoints[label](w, box, 1), space.BuildCells[label](w, l, 1)} {
		b.Run(build.Name, func(b *testing.B) {
			s := scheduler.New(w, scheduler.Workers(1))
			defer s.Close()
			check(s.Add(build))
			for b.Loop() {
				check(s.Run(scheduler.Frame{}))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
		})
	}
}
