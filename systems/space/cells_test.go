package space_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/space"
)

type occupant = space.Neighbor[label, space.Cell]

// plainCells is Cells as a list.
type plainCells struct {
	lattice  space.Lattice
	capacity int
	all      []occupant
}

func (p *plainCells) between(center space.Cell, least, most int) (found []occupant) {
	for _, o := range p.all {
		if gap := slices.Max(gaps(p.lattice, center, o.Position)); gap >= least && gap <= most {
			found = append(found, o)
		}
	}
	return found
}

func (p *plainCells) hasRoom(at space.Cell) (space.Cell, bool) {
	at, ok := p.lattice.Shift(at, space.Cell{})
	return at, ok && len(p.between(at, 0, 0)) < p.capacity
}

// change makes one random change to both, and reports whether they answer alike.
func (p *plainCells) change(random *rand.Rand, w *ecs.World, cells *space.Cells[label]) bool {
	to := nearLattice(random, p.lattice)
	wrapped, room := p.hasRoom(to)
	if len(p.all) == 0 || random.IntN(5) == 0 {
		e := w.Spawn()
		if room {
			p.all = append(p.all, occupant{7, e, wrapped})
		}
		return cells.Add(e, to, 7) == room
	}
	i := random.IntN(len(p.all))
	o, at := &p.all[i], p.all[i].Position
	switch random.IntN(5) {
	case 0:
		e := o.Entity
		p.all = slices.Delete(p.all, i, i+1)
		return cells.Remove(e, at) && !cells.Remove(e, at)
	case 1:
		o.Value++
		cells.Set(o.Entity, at, o.Value)
		return true
	case 2:
		moved := cells.MoveToEmpty(o.Entity, &at, random)
		wasEmpty := p.between(at, 0, 0) == nil
		o.Position = at
		return moved == wasEmpty
	}
	if room = room || wrapped == at; room {
		o.Position = wrapped
	}
	return cells.Move(o.Entity, &at, to) == room && at == o.Position
}

func TestCellsMatchBruteForce(t *testing.T) {
	byEntity := func(a, b occupant) int { return cmp.Compare(a.Entity.Bits(), b.Entity.Bits()) }
	for seed := range 70 {
		random, w := seeded(seed), ecs.NewWorld()
		plain := plainCells{lattice: randomLattice(random), capacity: pick(random, 1, 1, 2, space.Unlimited)}
		for i := range pick(random, 0, 5, 80, 200) {
			at := nearLattice(random, plain.lattice)
			if wrapped, room := plain.hasRoom(at); room {
				plain.all = append(plain.all, occupant{label(i), ecs.Spawn2(w, at, label(i)), wrapped})
			}
		}
		cells := built[space.Cells[label]](w, space.BuildCells[label](w, plain.lattice, plain.capacity))
		for step := range 30 {
			center, radius := nearLattice(random, plain.lattice), pick(random, -1, 0, 1, 1, 2, 4, math.MaxInt)
			if got, want := slices.SortedFunc(cells.Around(center, radius), byEntity), plain.between(center, 1, radius); !slices.Equal(got, want) {
				t.Fatalf("seed %d, step %d: within %d of %v are %v, want %v", seed, step, radius, center, got, want)
			}
			got, want := slices.SortedFunc(cells.In(center), byEntity), plain.between(center, 0, 0)
			if !slices.Equal(got, want) || cells.Count(center) != len(want) || cells.Len() != len(plain.all) {
				t.Fatalf("seed %d, step %d: in %v are %v, counted as %d, want %v", seed, step, center, got, cells.Count(center), want)
			}
			taken := map[space.Cell]bool{}
			for _, o := range plain.all {
				taken[o.Position] = true
			}
			if empty, ok := cells.RandomEmpty(random); ok != (len(taken) < plain.lattice.Len()) || ok && taken[empty] {
				t.Fatalf("seed %d, step %d: RandomEmpty returns %v, %v", seed, step, empty, ok)
			}
			for range step / 3 {
				if !plain.change(random, w, cells) {
					t.Fatalf("seed %d, step %d: a change has another result", seed, step)
				}
			}
		}
	}
}

func TestEmptyCellsAreDrawnUniformly(t *testing.T) {
	l, w, random := space.Lattice{Width: 120, Height: 90}, ecs.NewWorld(), seeded(1)
	for _, at := range l.Sample(l.Len()-7, random) {
		ecs.Spawn2(w, at, label(0))
	}
	cells := built[space.Cells[label]](w, space.BuildCells[label](w, l, 1))
	for range 2 {
		empty := slices.DeleteFunc(slices.Collect(l.All()), func(c space.Cell) bool { return cells.Count(c) > 0 })
		wantUniform(t, empty, func() space.Cell { c, _ := cells.RandomEmpty(random); return c })
		ecs.NewQuery1(w, ecs.Write[space.Cell]()).Each(w, func(e ecs.Entity, at *space.Cell) { cells.MoveToEmpty(e, at, random) })
	}
}

func TestMisplacedEntitiesAreNamed(t *testing.T) {
	l := space.Lattice{Width: 4, Height: 4, Wrap: space.WrapY}
	for at, text := range map[space.Cell]string{
		{X: 1, Y: 6}: "the cell {X:1 Y:2 Z:0} takes 1 and has 2, among them 0v1 and %v",
		{X: 4, Y: 2}: "%v is in the cell {X:4 Y:2 Z:0}, beyond the edge",
	} {
		w := ecs.NewWorld()
		ecs.Spawn2(w, space.Cell{X: 1, Y: 2}, label(0))
		want := fmt.Sprintf(text, ecs.Spawn2(w, at, label(1)))
		err := scheduler.RunOnce(w, space.BuildCells[label](w, l, 1), scheduler.Frame{})
		if !errors.Is(err, space.ErrMisplaced) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMistakesWithCells(t *testing.T) {
	l, w := space.Lattice{Width: 4, Height: 4}, ecs.NewWorld()
	e, at := ecs.Spawn2(w, space.Cell{}, label(0)), space.Cell{X: 1}
	var zero space.Cells[label]
	if _, ok := zero.RandomEmpty(seeded(0)); ok || zero.Count(at) != 0 || zero.Remove(e, at) || slices.Collect(zero.Around(at, 1)) != nil {
		t.Error("the zero value is not empty")
	}
	wantPanic(t, "add the system of space.BuildCells before", func() { zero.Add(e, at, 0) })
	wantPanic(t, "or space.Unlimited", func() { space.BuildCells[label](w, l, 0) })
	wantPanic(t, "or a tag", func() { space.BuildCells[space.Cell](w, l, 1) })

	cells := built[space.Cells[label]](w, space.BuildCells[label](w, l, 1))
	wantPanic(t, "Cells.Move does not find entity 0v1 at {X:1", func() { cells.Move(e, &at, space.Cell{}) })
	wantPanic(t, "pass a living one", func() { cells.Add(ecs.Entity{}, at, 0) })
	wantPanic(t, "break out of the loop first", func() {
		for o := range cells.Around(at, 1) {
			cells.Remove(o.Entity, o.Position)
		}
	})
}
