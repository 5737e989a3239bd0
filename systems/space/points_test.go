package space_test

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

func position[P space.Position](coordinate func(axis int) float64) (p P) {
	v := reflect.ValueOf(&p).Elem()
	for axis := range v.NumField() {
		v.Field(axis).SetFloat(coordinate(axis))
	}
	return p
}

func coordinates(p any) []float64 {
	if p, ok := p.(systems.Position3); ok {
		return []float64{p.X, p.Y, p.Z}
	}
	flat := p.(systems.Position2)
	return []float64{flat.X, flat.Y}
}

func square(p any) (sum float64) {
	for _, x := range coordinates(p) {
		sum += float64(x * x)
	}
	return sum
}

func TestOffsetsAreTheShortestOfAllWays(t *testing.T) {
	random := seeded(0)
	quarters := func(int) float64 { return float64(random.IntN(200)-100) / 4 } // Sums of these are exact.
	for range 2000 {
		box := space.Box[systems.Position3]{Size: systems.Position3{X: 10, Y: 3.5, Z: 7}, Wrap: space.Axes(random.IntN(8))}
		from, to := position[systems.Position3](quarters), position[systems.Position3](quarters)
		for axis, size := range coordinates(box.Size) {
			x, offset, confined := coordinates(to)[axis], coordinates(box.Offset(from, to))[axis], coordinates(box.Confine(to))[axis]
			direct := x - coordinates(from)[axis]
			ok := offset == direct && confined == min(max(x, 0), size)
			if box.Wrap>>axis&1 != 0 {
				ok = math.Abs(offset) <= size/2 && math.Mod(offset-direct, size) == 0 && confined >= 0 && confined < size && math.Mod(confined-x, size) == 0
			}
			if !ok {
				t.Fatalf("%+v, axis %d: from %v to %v is %v, and the latter is confined to %v", box, axis, from, to, offset, confined)
			}
		}
	}
	torus := space.Box[systems.Position2]{Size: systems.Position2{X: 10, Y: 10}, Wrap: space.WrapAll}
	if got := torus.Confine(systems.Position2{X: -1e-300, Y: 10}); got != (systems.Position2{}) {
		t.Errorf("a point on the seam is confined to %v", got)
	}
}

// plainPoints is Points as a list.
type plainPoints[P space.Position] struct {
	box    space.Box[P]
	random *rand.Rand
	all    []space.Neighbor[label, P]
}

// somewhere favors edges, ties and the outside.
func (p *plainPoints[P]) somewhere() P {
	return position[P](func(axis int) float64 {
		size, x := coordinates(p.box.Size)[axis], p.random.Float64()
		if p.random.IntN(3) > 0 {
			return x * min(size, 40)
		}
		return pick(p.random, 0, size, math.Nextafter(size, 0), -1e-300, size/2, math.Floor(x*9), -3*x, size-x, 5*size*x, 1e18*x, -1e200)
	})
}

func (p *plainPoints[P]) wrapped(at P) P {
	return position[P](func(axis int) float64 {
		if p.box.Wrap>>axis&1 != 0 {
			return coordinates(p.box.Confine(at))[axis]
		}
		return coordinates(at)[axis]
	})
}

func (p *plainPoints[P]) add(e ecs.Entity, at P, v label) {
	p.all = append(p.all, space.Neighbor[label, P]{Value: v, Entity: e, Position: p.wrapped(at)})
}

func (p *plainPoints[P]) within(center P, radius float64) (found []space.Neighbor[label, P]) {
	for _, n := range p.all {
		if radius >= 0 && square(p.box.Offset(center, n.Position)) <= radius*radius {
			found = append(found, n)
		}
	}
	return found
}

// change makes one random change to both, and reports whether they answer alike.
func (p *plainPoints[P]) change(w *ecs.World, points *space.Points[label, P]) bool {
	to := p.somewhere()
	if len(p.all) == 0 || p.random.IntN(5) == 0 {
		e := w.Spawn()
		p.add(e, to, 8)
		points.Add(e, to, 8)
		return true
	}
	i := p.random.IntN(len(p.all))
	n, at := &p.all[i], p.all[i].Position
	switch p.random.IntN(5) {
	case 0:
		e := n.Entity
		p.all = slices.Delete(p.all, i, i+1)
		return points.Remove(e, at) && !points.Remove(e, at)
	case 1:
		n.Value++
		points.Set(n.Entity, at, n.Value)
		return true
	case 2:
		to = position[P](func(axis int) float64 { return coordinates(at)[axis] + 0.01 })
	}
	n.Position = p.wrapped(to)
	points.Move(n.Entity, &at, to)
	return at == n.Position
}

func TestPointsMatchBruteForce(t *testing.T) {
	t.Run("2D", testPoints[systems.Position2])
	t.Run("3D", testPoints[systems.Position3])
}

func testPoints[P space.Position](t *testing.T) {
	type neighbor = space.Neighbor[label, P]
	byEntity := func(a, b neighbor) int { return a.Entity.Compare(b.Entity) }
	even := func(n neighbor) bool { return n.Value%2 == 0 }
	for seed := range 50 {
		random, w := seeded(seed), ecs.NewWorld()
		size := position[P](func(int) float64 { return pick(random, 0.3, 3, 10, 10, 33.3, 1000, 1e12) })
		plain := plainPoints[P]{box: space.Box[P]{Size: size, Wrap: space.Axes(random.IntN(8))}, random: random}
		n := pick(random, 0, 10, 200)
		if seed == 0 {
			n = 4200 // The build has several pieces and bands.
		}
		for i := range n {
			at := plain.somewhere()
			plain.add(ecs.Spawn2(w, at, label(i)), at, label(i))
		}
		nowhere := position[P](func(axis int) float64 { return []float64{1, pick(random, math.NaN(), math.Inf(-1)), 1}[axis] })
		ecs.Spawn2(w, nowhere, label(0))
		points := built[space.Points[label, P]](w, space.BuildPoints[label](w, plain.box, pick(random, 1e-9, 0.1, 1, 1, 3, 50)))
		for step := range min(24, 20_000/(n+1)) {
			center, radius := plain.somewhere(), pick(random, -1, 0, 1, 1, 2, 3, 5, 17, 1e13, 1e160, math.Inf(1), math.NaN())
			if len(plain.all) > 0 && step%2 == 0 { // Some entity is at the very rim.
				radius = math.Sqrt(square(plain.box.Offset(center, pick(random, plain.all...).Position)))
			}
			want := plain.within(center, radius)
			var got []neighbor
			for n, offset := range points.Within(center, radius) {
				if got = append(got, n); offset != plain.box.Offset(center, n.Position) {
					t.Fatalf("seed %d, step %d: the offset from %v to %v is %v", seed, step, center, n.Position, offset)
				}
			}
			if slices.SortFunc(got, byEntity); !slices.Equal(got, want) || points.Len() != len(plain.all) {
				t.Fatalf("seed %d, step %d: within %v of %v are %d, want %d", seed, step, radius, center, len(got), len(want))
			}
			want = slices.DeleteFunc(want, func(n neighbor) bool { return !even(n) })
			slices.SortStableFunc(want, func(a, b neighbor) int {
				return cmp.Compare(square(plain.box.Offset(center, a.Position)), square(plain.box.Offset(center, b.Position)))
			})
			out := make([]neighbor, random.IntN(5))
			if got := points.Nearest(out, center, radius, even); !slices.Equal(got, want[:min(len(want), len(out))]) {
				t.Fatalf("seed %d, step %d: nearest to %v are %v, want %v", seed, step, center, got, want[:min(len(want), len(out))])
			}
			for range step / 2 {
				if !plain.change(w, points) {
					t.Fatalf("seed %d, step %d: a change has another result", seed, step)
				}
			}
		}
		if len(maps.Collect(points.Within(nowhere, 5))) > 0 || len(points.Nearest(make([]neighbor, 1), nowhere, math.Inf(1), nil)) > 0 {
			t.Fatalf("seed %d: something is near %v", seed, nowhere)
		}
	}
}

func TestAnInfiniteRadiusReachesPastTheLargestFloat(t *testing.T) {
	for _, x := range []float64{math.MaxFloat64, -math.MaxFloat64} {
		w, tube := ecs.NewWorld(), space.Box[systems.Position2]{Size: systems.Position2{X: 9, Y: 9}, Wrap: space.WrapY}
		ecs.Spawn2(w, systems.Position2{X: x}, label(0))
		points := built[space.Points[label, systems.Position2]](w, space.BuildPoints[label](w, tube, 1))
		if found := maps.Collect(points.Within(systems.Position2{X: -x}, math.Inf(1))); len(found) != 1 {
			t.Errorf("from %v, the search finds %v", -x, found)
		}
	}
}

func TestMistakesWithPoints(t *testing.T) {
	type points = space.Points[label, systems.Position2]
	w, box := ecs.NewWorld(), space.Box[systems.Position2]{Size: systems.Position2{X: 9, Y: 9}}
	at := systems.Position2{X: 1}
	e := ecs.Spawn2(w, at, label(0))
	var zero points
	if zero.Remove(e, at) || len(maps.Collect(zero.Within(at, 1))) > 0 {
		t.Error("the zero value is not empty")
	}
	wantPanic(t, "add the system of space.BuildPoints before", func() { zero.Add(e, at, 0) })
	wantPanic(t, "or a tag", func() { space.BuildPoints[systems.Position2](w, box, 1) })
	for _, bad := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		wantPanic(t, "pass about the radius", func() { space.BuildPoints[label](w, box, bad) })
		flat := space.Box[systems.Position3]{Size: systems.Position3{X: 9, Y: 9, Z: bad}}
		wantPanic(t, "make each coordinate above 0", func() { space.BuildPoints[label](w, flat, 1) })
		wantPanic(t, "make each coordinate above 0", func() { flat.Confine(systems.Position3{}) })
	}

	p := built[points](w, space.BuildPoints[label](w, box, 3))
	wantPanic(t, "Points.Set does not find entity 0v1 at {X:2 Y:0}", func() { p.Set(e, systems.Position2{X: 2}, 0) })
	wantPanic(t, "pass finite coordinates", func() { p.Move(e, &at, systems.Position2{X: math.NaN()}) })
	wantPanic(t, "break out of the loop first", func() {
		for n := range p.Within(at, 1) {
			p.Remove(n.Entity, n.Position)
		}
	})
}
