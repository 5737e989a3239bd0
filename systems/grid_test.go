package systems_test

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

type neighbor = systems.Neighbor[int]

var oddNumbers = []float64{
	0, math.Copysign(0, -1), 1e-300, -1e-300, 1 << 31, -1 << 31, 1 << 63, -1 << 63, 1.1e19, 1.3e200, -1.7e200,
	math.MaxFloat64, -math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN(),
}

// scatterings are ways to choose a point.
var scatterings = map[string]func(*rand.Rand) systems.Position2{
	"even": func(r *rand.Rand) systems.Position2 {
		return systems.Position2{X: r.Float64()*60 - 30, Y: r.Float64()*60 - 30}
	},
	"on the cells' edges": func(r *rand.Rand) systems.Position2 {
		return systems.Position2{X: float64(r.IntN(21) - 10), Y: float64(r.IntN(21) - 10)}
	},
	"in a line": func(r *rand.Rand) systems.Position2 { return systems.Position2{X: -3, Y: r.Float64() * 2000} },
	"far out": func(r *rand.Rand) systems.Position2 {
		return systems.Position2{X: 1e15 + r.Float64()*40, Y: -1e17 + r.Float64()*99}
	},
	"odd": func(r *rand.Rand) systems.Position2 {
		xy := [2]float64{r.NormFloat64() * 5, r.NormFloat64() * 5}
		xy[r.IntN(2)] = oddNumbers[r.IntN(len(oddNumbers))]
		return systems.Position2{X: xy[0], Y: xy[1]}
	},
}

func isFinite(p systems.Position2) bool { return !math.IsNaN(p.X*0 + p.Y*0) }

// squared returns x² + y² for the differences, rounded as a float64 would be but without overflow.
func squared(a, b systems.Position2) *big.Float {
	x, y := big.NewFloat(a.X), big.NewFloat(a.Y)
	x.Sub(x, big.NewFloat(b.X))
	y.Sub(y, big.NewFloat(b.Y))
	sum := x.Add(x.Mul(x, x), y.Mul(y, y))
	if small, _ := sum.Float64(); small == 0 {
		sum.SetInt64(0)
	}
	return sum
}

// bruteForce returns those of all within a radius, nearest first.
func bruteForce(all []neighbor, center systems.Position2, radius float64) (near []neighbor) {
	if !isFinite(center) || !(radius >= 0) {
		return nil
	}
	limit, distances := squared(systems.Position2{X: radius}, systems.Position2{}), map[ecs.Entity]*big.Float{}
	for _, n := range all {
		if isFinite(n.Position) && math.Abs(n.Position.X/4-center.X/4) <= radius+1e-9 {
			if d := squared(n.Position, center); d.Cmp(limit) <= 0 {
				near, distances[n.Entity] = append(near, n), d
			}
		}
	}
	slices.SortFunc(near, func(a, b neighbor) int {
		return cmp.Or(distances[a.Entity].Cmp(distances[b.Entity]), a.Entity.Compare(b.Entity))
	})
	return near
}

func compareWithBruteForce(t *testing.T, grid systems.Grid[int], all []neighbor, center systems.Position2, radius float64) {
	t.Helper()
	byEntity := func(a, b neighbor) int { return a.Entity.Compare(b.Entity) }
	want := bruteForce(all, center, radius)
	if got := slices.SortedFunc(grid.Within(center, radius), byEntity); !slices.Equal(got, slices.SortedFunc(slices.Values(want), byEntity)) {
		t.Fatalf("%d of %d within %v of %v, want %d", len(got), len(all), radius, center, len(want))
	}
	if got := grid.Nearest(make([]neighbor, 5, 9), center, radius, nil); !slices.Equal(got, want[:min(5, len(want))]) {
		t.Fatalf("nearest within %v of %v:\ngot  %v\nwant %v", radius, center, got, want[:min(5, len(want))])
	}
	rare := func(n neighbor) bool { return n.Value%50 == 7 }
	want = slices.DeleteFunc(want, func(n neighbor) bool { return !rare(n) })
	if got := grid.Nearest(make([]neighbor, 1), center, radius, rare); !slices.Equal(got, want[:min(1, len(want))]) {
		t.Fatalf("nearest rare one within %v of %v: got %v, want the first of %v", radius, center, got, want)
	}
}

func TestGridAgreesWithBruteForce(t *testing.T) {
	radii := []float64{0, 0.3, 1, 1, 2, 2.5, 5, 17, 1e10, 1.5e200, math.MaxFloat64, math.Inf(1), -1, math.NaN()}
	for name, point := range scatterings {
		t.Run(name, func(t *testing.T) {
			w, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 2))
			step := schedule(t, w, systems.BuildGrid[int](w, 1))
			var all []neighbor
			// One grid grows and shrinks, through sizes with one piece and band, and with several.
			for _, size := range []int{0, 1, 15, 300, 9000, 40, 0} {
				for _, n := range all {
					w.Despawn(n.Entity)
				}
				all = all[:0]
				for i := range size {
					p := point(random)
					all = append(all, neighbor{Value: i, Entity: ecs.Spawn2(w, p, i), Position: p})
					if i%7 == 0 {
						check(ecs.Add(w, all[i].Entity, "a second archetype"))
					}
				}
				step(0)
				grid, _ := ecs.GetResource[systems.Grid[int]](w)
				for _, radius := range radii {
					for range 1 + 1000/(size+50) {
						compareWithBruteForce(t, grid, all, point(random), radius)
					}
				}
			}
		})
	}
}

func TestGridFindsEveryEntityOfALargeWorld(t *testing.T) {
	type member struct{}
	w, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 2))
	check(ecs.Register[member](w, ecs.Sparse()))
	for range 600_000 { // enough for the most pieces and bands
		ecs.Spawn2(w, systems.Position2{X: random.Float64() * 900, Y: random.Float64() * -900}, member{})
	}
	ecs.Spawn1(w, systems.Position2{})
	check(scheduler.RunOnce(w, systems.BuildGrid[member](w, 0.7), scheduler.Frame{}))
	grid, _ := ecs.GetResource[systems.Grid[member]](w)
	if grid.Len() != 600_000 {
		t.Errorf("the grid holds %d", grid.Len())
	}
	var nearest [1]systems.Neighbor[member]
	ecs.NewQuery1(w, ecs.Read[systems.Position2](), ecs.With[member]()).Each(w, func(e ecs.Entity, p *systems.Position2) {
		if random.IntN(50) == 0 && (len(grid.Nearest(nearest[:], *p, 0, nil)) == 0 || nearest[0].Entity != e) {
			t.Fatalf("%v is not found at %v", e, *p)
		}
	})
}

func TestSearchesCanStopEarlyOrFindNothing(t *testing.T) {
	w := ecs.NewWorld()
	ecs.SpawnBatch2(w, make([]ecs.Entity, 200), systems.Position2{}, 0)
	schedule(t, w, systems.BuildGrid[int](w, 1))(0)
	built, _ := ecs.GetResource[systems.Grid[int]](w)
	for want, grid := range []systems.Grid[int]{{}, built} {
		seen := 0
		for range grid.Within(systems.Position2{}, 1) {
			seen++
			break
		}
		if seen != want || len(grid.Nearest(nil, systems.Position2{}, 1, nil)) != 0 {
			t.Errorf("saw %d of %d", seen, grid.Len())
		}
	}
}

func TestBadCellSizePanicsWithTheCure(t *testing.T) {
	for _, size := range []float64{0, -1, 5e-324, math.Inf(1), math.NaN()} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "pass about the radius") {
					t.Errorf("got %q", got)
				}
			}()
			systems.BuildGrid[int](ecs.NewWorld(), size)
		})
	}
}
