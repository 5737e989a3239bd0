package space

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/buckets"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/scheduler"
)

// Unlimited is the capacity of cells that take any number of entities.
const Unlimited = math.MaxInt32

// ErrMisplaced is wrapped by the error of [BuildCells] for an entity beyond an edge, or one too many in a cell.
var ErrMisplaced = errors.New("misplaced entity")

// BuildCells returns the system "space.BuildCells[T]", which sorts the entities with a [Cell] and a T into the
// resource [Cells] of T, in time that is linear in entities and cells. T may be a tag.
// Add the system after those that move things and before those that search.
//
// A cell takes capacity entities: 1 or more, or [Unlimited]. If one has more, or an entity is beyond an edge,
// the system fails with [ErrMisplaced]. The resource then still has all entities that are on the lattice.
func BuildCells[T any](w *ecs.World, lattice Lattice, capacity int, filters ...ecs.Filter) scheduler.System {
	const function = "space.BuildCells"
	cells := lattice.Len()
	if capacity < 1 {
		panic(misuse.Mistake("%s was given the capacity %d: pass 1 or more, or space.Unlimited", function, capacity))
	}
	members := readymade.Members[Cell, T](function, w, filters)
	var wrapped atomic.Bool
	sorter := buckets.NewSorter[Neighbor[T, Cell]](members, func(positions []Cell, out []uint32) {
		if lattice.locate(positions, out) {
			wrapped.Store(true)
		}
	})
	return scheduler.System{
		Name: readymade.Name[T](function), Uses: []ecs.Access{members, ecs.WriteResource[Cells[T]]()},
		Run: func(job *scheduler.Job) error {
			c, rows := readymade.Resource[Cells[T]](job), sorter.Gather(job)
			sorter.Sort(job, cells, &c.starts, &c.entries)
			c.forgetArrivals()
			c.lattice, c.capacity, c.count, c.layout = lattice, min(capacity, Unlimited), len(c.entries), sorted
			if wrapped.Swap(false) {
				for i := range c.entries {
					c.entries[i].Position = lattice.mustWrap(c.entries[i].Position)
				}
			}
			if fullest := tally(c.starts, &c.tallies, &c.empty); int(fullest) > capacity {
				return c.overfull()
			}
			if capacity == 1 && c.count >= cells/4 {
				c.layout = sortedUntilArrival
			}
			if c.count < rows {
				return firstBeyond(job, members, lattice)
			}
			return nil
		},
	}
}

// locate finds the number of each cell, and reports whether any was outside the lattice.
func (l *Lattice) locate(cells []Cell, out []uint32) (outside bool) {
	for i, c := range cells {
		ok := l.contains(c)
		if !ok {
			c, ok = l.wrap(c)
			outside = true
		}
		if out[i] = uint32(l.number(c)); !ok {
			out[i] = buckets.Nowhere
		}
	}
	return outside
}

// tally fills the fields of those names in Cells, and returns the most entities in a cell.
// It does not branch on whether a cell is empty, which cannot be predicted.
func tally(starts []uint32, tallies *[]int32, empty *[]uint32) (fullest uint32) {
	mem.SetLen(tallies, len(starts)-1)
	mem.SetLen(empty, len(starts)-1)
	counts, list, listed := *tallies, *empty, uint32(0)
	for cell := range counts {
		n := starts[cell+1] - starts[cell]
		isEmpty := oneIf(n == 0)
		counts[cell], list[listed] = int32(n-isEmpty*listed), uint32(cell)
		listed, fullest = listed+isEmpty, max(fullest, n)
	}
	*empty = list[:listed]
	return fullest
}

// overfull returns the error for the first cell that has too many entities.
func (c *Cells[T]) overfull() error {
	cell := slices.IndexFunc(c.tallies, func(n int32) bool { return int(n) > c.capacity })
	first, extra := &c.entries[c.starts[cell]], &c.entries[int(c.starts[cell])+c.capacity]
	return fmt.Errorf("weft: %w: the cell %+v takes %d and has %d, among them %v and %v: "+
		"move with Cells.Move, settle who gets a cell with a systems.Contest, or raise the capacity",
		ErrMisplaced, first.Position, c.capacity, c.tallies[cell], first.Entity, extra.Entity)
}

// firstBeyond returns the error for the first entity that is not on the lattice.
func firstBeyond[T any](job *scheduler.Job, members *ecs.Query2[Cell, T], lattice Lattice) (err error) {
	members.EachWhile(job, func(e ecs.Entity, at *Cell, _ *T) bool {
		if _, ok := lattice.wrap(*at); !ok {
			err = fmt.Errorf("weft: %w: %v is in the cell %+v, %s", ErrMisplaced, e, *at, lattice.beyond())
		}
		return err == nil
	})
	return err
}
