package space_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/systems/space"
)

func randomLattice(random *rand.Rand) space.Lattice {
	return space.Lattice{
		Width: 1 + random.IntN(9), Height: 1 + random.IntN(9), Depth: pick(random, 0, 0, 1, 2, 3, 6),
		Wrap: space.Axes(random.IntN(8)),
	}
}

// nearLattice returns a cell that may be beyond the edges.
func nearLattice(random *rand.Rand, l space.Lattice) space.Cell {
	if random.IntN(3) > 0 {
		return l.Random(random)
	}
	return space.Cell{X: random.IntN(30) - 10, Y: random.IntN(20) - 5, Z: pick(random, 0, 0, 0, -1, 2, 7)}
}

// gaps returns how far two cells are apart along each axis, by the shorter way around.
func gaps(l space.Lattice, a, b space.Cell) []int {
	differences, sizes := []int{b.X - a.X, b.Y - a.Y, b.Z - a.Z}, []int{l.Width, l.Height, max(l.Depth, 1)}
	for axis, d := range differences {
		differences[axis] = max(d, -d)
		if l.Wrap>>axis&1 != 0 {
			oneWay := differences[axis] % sizes[axis]
			differences[axis] = min(oneWay, sizes[axis]-oneWay)
		}
	}
	return differences
}

func compareCells(a, b space.Cell) int { return cmp.Or(a.Z-b.Z, a.Y-b.Y, a.X-b.X) }

func TestLatticesMatchBruteForce(t *testing.T) {
	for seed := range 1000 {
		random := seeded(seed)
		l := randomLattice(random)
		center, radius := nearLattice(random, l), pick(random, -1, 0, 1, 1, 2, 3, 4, 12, math.MaxInt)
		var around, beside, same []space.Cell
		all := slices.Collect(l.All())
		for i, c := range all {
			g, offset := gaps(l, center, c), l.Offset(center, c)
			if reached, ok := l.Shift(center, offset); !ok || reached != c || !slices.Equal(gaps(space.Lattice{}, space.Cell{}, offset), g) {
				t.Fatalf("%+v: the offset from %v to %v is %v", l, center, c, offset)
			}
			if l.Key(c) != uint64(i) {
				t.Fatalf("%+v: cell %d, %v, has the key %d", l, i, c, l.Key(c))
			}
			if slices.Max(g) == 0 {
				same = append(same, c)
			} else if slices.Max(g) <= radius {
				around = append(around, c)
			}
			if g[0]+g[1]+g[2] == 1 {
				beside = append(beside, c)
			}
		}
		if len(all) != l.Len() || !slices.IsSortedFunc(all, compareCells) {
			t.Fatalf("%+v has the cells %v", l, all)
		}
		if got, ok := l.Shift(center, space.Cell{}); ok != (same != nil) || ok && (got != same[0] || l.Key(center) != l.Key(got)) {
			t.Fatalf("%+v: %v stands for %v, %v, want %v", l, center, got, ok, same)
		}
		if got := slices.SortedFunc(l.Around(center, radius), compareCells); !slices.Equal(got, around) {
			t.Fatalf("%+v: within %d of %v are %v, want %v", l, radius, center, got, around)
		}
		if got := slices.SortedFunc(l.Beside(center), compareCells); !slices.Equal(got, beside) {
			t.Fatalf("%+v: beside %v are %v, want %v", l, center, got, beside)
		}
	}
}

// wantUniform fails unless draw returns each of some cells about equally often, and no other.
func wantUniform(t *testing.T, cells []space.Cell, draw func() space.Cell) {
	t.Helper()
	const each = 400
	seen := map[space.Cell]int{}
	for range each * len(cells) {
		seen[draw()]++
	}
	if len(seen) != len(cells) || slices.ContainsFunc(cells, func(c space.Cell) bool { return seen[c] < each-100 || seen[c] > each+100 }) {
		t.Fatalf("drew %v from %v", seen, cells)
	}
}

func TestRandomCellsAreUniform(t *testing.T) {
	for seed := range 30 {
		random := seeded(seed)
		l := randomLattice(random)
		center := l.Random(random)
		if around := slices.Collect(l.Around(center, 1)); around != nil {
			wantUniform(t, around, func() space.Cell { return l.RandomAround(center, random) })
		}
		if got := slices.SortedFunc(slices.Values(l.Sample(l.Len(), random)), compareCells); !slices.Equal(got, slices.Collect(l.All())) {
			t.Fatalf("%+v: a sample of all cells is %v", l, got)
		}
	}
	l, random := space.Lattice{Width: 3, Height: 2, Depth: 2}, seeded(0)
	wantUniform(t, slices.Collect(l.All()), func() space.Cell { return l.Random(random) })
	wantUniform(t, slices.Collect(l.All()), func() space.Cell { return l.Sample(5, random)[4] })
	if got := (space.Lattice{Width: 1, Height: 1}).RandomAround(space.Cell{}, random); got != (space.Cell{}) {
		t.Errorf("a walk in one cell leads to %v", got)
	}
}

func TestMistakesWithALattice(t *testing.T) {
	l := space.Lattice{Width: 3, Height: 2}
	for _, bad := range []space.Lattice{{}, {Width: 3}, {Width: 1, Height: 1, Depth: -1}, {Width: math.MaxInt, Height: math.MaxInt, Wrap: space.WrapAll}} {
		wantPanic(t, "make the first two at least 1", func() { bad.Random(seeded(0)) })
		wantPanic(t, "make the first two at least 1", func() { bad.Key(space.Cell{X: -1}) })
	}
	wantPanic(t, "{X:3 Y:0 Z:0} is beyond the edge of a lattice of 3 by 2 by 1", func() { l.Key(space.Cell{X: 3}) })
	wantPanic(t, "beyond the edge", func() { l.RandomAround(space.Cell{Z: 1}, seeded(0)) })
	wantPanic(t, "ask for 0 to 6", func() { l.Sample(7, seeded(0)) })
}
