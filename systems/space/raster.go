package space

import (
	"fmt"
	"iter"
	"reflect"
	"sync/atomic"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/scheduler"
)

// A Raster has a value for each cell of a lattice: grass, heat, the states of an automaton.
// Make it a resource, and take it anew in each run. A copy shares the values, so only a system that declares
// ecs.WriteResource may change them, and each world needs a raster of its own. The zero value has no cells.
type Raster[T any] struct {
	lattice Lattice
	values  []T
}

// NewRaster returns a raster of zero values.
func NewRaster[T any](lattice Lattice) Raster[T] { return Raster[T]{lattice, make([]T, lattice.Len())} }

// Lattice returns the raster's lattice.
func (r *Raster[T]) Lattice() Lattice { return r.lattice }

// At returns the value of a cell. It panics if that is beyond an edge.
func (r *Raster[T]) At(c Cell) T {
	if !r.lattice.contains(c) {
		c = r.wrap(c)
	}
	return r.values[r.lattice.number(c)]
}

// Set changes the value of a cell. It panics if that is beyond an edge.
func (r *Raster[T]) Set(c Cell, v T) { r.values[r.lattice.number(r.wrap(c))] = v }

// Values returns the values themselves, indexed by [Lattice.Key]. The slice is good until the raster is updated, restored or loaded.
func (r *Raster[T]) Values() []T { return r.values }

func (r *Raster[T]) wrap(c Cell) Cell {
	if len(r.values) == 0 {
		panic(misuse.Mistake("%s", noRaster[T]()))
	}
	return r.lattice.mustWrap(c)
}

func noRaster[T any]() string {
	return fmt.Sprintf("the raster of %v is missing or a zero value: make it with space.NewRaster, and give it to the world with ecs.SetResource", reflect.TypeFor[T]())
}

// A Part is the cells of a raster that one piece of [UpdateRaster] computes.
type Part[T any] struct {
	_ struct{} // Fields may be added.
	// Before is the whole raster as it was when the system began. It is read-only.
	Before *Raster[T]

	first  int
	values []T
}

// All yields each cell of the part, and its value to change, which starts as a shallow copy of the one before.
func (p Part[T]) All() iter.Seq2[Cell, *T] {
	return func(yield func(Cell, *T) bool) {
		c := p.Before.lattice.cell(p.first)
		for i := range p.values {
			if !yield(c, &p.values[i]) {
				return
			}
			c = p.Before.lattice.after(c)
		}
	}
}

// UpdateRaster returns the system "space.UpdateRaster[T]", which splits the resource [Raster] of T into parts and calls update
// for each, in parallel. All cells change at once, when the last part is done, and none does if update panics.
// The parts depend only on the number of cells. The system fails if there is no raster.
//
// update runs as a piece of [scheduler.Job.Parallel]: it may read mail and whatever else uses declares, and writes only its part.
func UpdateRaster[T any](update func(piece *scheduler.Job, part Part[T]), uses ...ecs.Access) scheduler.System {
	if update == nil {
		panic(misuse.Mistake("space.UpdateRaster was given a nil function: pass one that updates a part"))
	}
	// The system is tied to no world, so several may run it at once. Each run takes the updater, or makes one.
	var idle atomic.Pointer[updater[T]]
	return scheduler.System{
		Name: readymade.Name[T]("space.UpdateRaster"), Uses: append([]ecs.Access{ecs.WriteResource[Raster[T]]()}, uses...),
		Run: func(job *scheduler.Job) error {
			u := idle.Swap(nil)
			if u == nil {
				u = newUpdater(update)
			}
			defer idle.Store(u)
			return u.run(job)
		},
	}
}

// An updater is the state of one run of UpdateRaster. All that it carries to the next is spare memory.
type updater[T any] struct {
	raster     *Raster[T]
	next       []T
	updatePart func(piece *scheduler.Job, lo, hi int)
}

func newUpdater[T any](update func(*scheduler.Job, Part[T])) *updater[T] {
	u := new(updater[T])
	u.updatePart = func(piece *scheduler.Job, lo, hi int) {
		copy(u.next[lo:hi], u.raster.values[lo:hi])
		update(piece, Part[T]{Before: u.raster, first: lo, values: u.next[lo:hi]})
	}
	return u
}

func (u *updater[T]) run(job *scheduler.Job) error {
	r := ecs.MutResource[Raster[T]](job)
	if r == nil || len(r.values) == 0 {
		return fmt.Errorf("weft: %s", noRaster[T]())
	}
	cells := r.lattice.Len()
	if len(r.values) != cells {
		return fmt.Errorf("weft: the raster of %v has %d values for %d cells: give it one for each cell in the file that it came from",
			reflect.TypeFor[T](), len(r.values), cells)
	}
	if len(u.next) > 0 && &u.next[0] == &r.values[0] {
		u.next = nil // The program has put back a copy of the raster from before the last run.
	}
	u.raster = r
	mem.SetLen(&u.next, cells)
	job.Parallel(cells, core.AutoGrain(cells), u.updatePart)
	r.values, u.next = u.next, r.values
	return nil
}
