package space

import (
	"math"
	"sync/atomic"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/buckets"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/scheduler"
)

// Points is a resource that finds the entities with a T by their position P, as both were when [BuildPoints] last ran.
// Its memory follows the number of entities. Those beyond an edge that does not wrap are found like any other,
// and those with a NaN or infinite coordinate are not in it. The zero value is empty.
//
// It holds copies, so a split system can read its neighbors' T there while it writes its own. Take it anew in each run.
// The methods that change it need ecs.MutResource. After any but Set, a loop over an earlier search must not go on.
// What they do lasts until the next build, so change the components likewise.
type Points[T any, P Position] struct {
	table[P, T]
	tiling tiling
	count  int
}

// BuildPoints returns the system "space.BuildPoints[T]", which sorts the entities with a P and a T into the resource
// [Points] of those, in parallel and in linear time. T may be a tag. Add the system after those that move things
// and before those that search.
//
// Searches are fastest if cellSize is about their usual radius. It panics unless cellSize is above 0 and finite.
func BuildPoints[T any, P Position](w *ecs.World, box Box[P], cellSize float64, filters ...ecs.Filter) scheduler.System {
	const function = "space.BuildPoints"
	box.check()
	readymade.CheckCellSize(function, cellSize)
	members := readymade.Members[P, T](function, w, filters)
	var points *Points[T, P]
	var wrapped atomic.Bool
	sorter := buckets.NewSorter[Neighbor[T, P]](members, func(positions []P, out []uint32) {
		if locate(&points.tiling, positions, out) {
			wrapped.Store(true)
		}
	})
	wrapEntries := func(_ *scheduler.Job, lo, hi int) {
		for i := lo; i < hi; i++ {
			place(&points.tiling, &points.entries[i].Position)
		}
	}
	return scheduler.System{
		Name: readymade.Name[T](function), Uses: []ecs.Access{members, ecs.WriteResource[Points[T, P]]()},
		Run: func(job *scheduler.Job) error {
			points = readymade.Resource[Points[T, P]](job)
			points.tiling = newTiling(box, cellSize, sorter.Gather(job))
			sorter.Sort(job, points.tiling.cells(), &points.starts, &points.entries)
			points.forgetArrivals()
			points.count = len(points.entries)
			if wrapped.Swap(false) {
				job.Parallel(points.count, scheduler.DefaultGrain, wrapEntries)
			}
			return nil
		},
	}
}

// locate finds the cell of each position, and reports whether any may have been wrapped.
func locate[P Position](t *tiling, positions []P, out []uint32) (wrapped bool) {
	for i, p := range positions {
		out[i] = cellOf(t, &p)
		wrapped = wrapped || p != positions[i]
	}
	return wrapped
}

// Len returns the number of entities.
func (p *Points[T, P]) Len() int { return p.count }

// Move moves e from *at to another position, and sets *at, which is usually its component, to that.
// The position wraps where the box does. It panics if e is not at *at, or if to is not finite.
func (p *Points[T, P]) Move(e ecs.Entity, at *P, to P) {
	from, index := p.mustFind("Points.Move", e, *at)
	if cell := p.mustPlace("Points.Move", e, &to); cell == from {
		p.entries[index].Position = to
		p.changes++
	} else {
		value := p.entries[index].Value
		p.remove(from, index, vacant[P]())
		p.add(cell, Neighbor[T, P]{value, e, to})
	}
	*at = to
}

// Set replaces the copy of an entity's T. It panics if e is not at the position.
func (p *Points[T, P]) Set(e ecs.Entity, at P, v T) {
	_, index := p.mustFind("Points.Set", e, at)
	p.entries[index].Value = v
}

// Add puts e at a position. It panics if that is not finite.
func (p *Points[T, P]) Add(e ecs.Entity, at P, v T) {
	p.checkAdd(e, "BuildPoints")
	cell := p.mustPlace("Points.Add", e, &at)
	p.add(cell, Neighbor[T, P]{v, e, at})
	p.count++
}

// Remove takes e away from a position, and reports whether it was there.
func (p *Points[T, P]) Remove(e ecs.Entity, at P) bool {
	cell, index, ok := p.lookUp(e, at)
	if ok {
		p.remove(cell, index, vacant[P]())
		p.count--
	}
	return ok
}

// vacant is the position of an entry that has left. It is within no radius.
func vacant[P Position]() (p P) {
	*coordinate(&p, 0) = math.NaN()
	return p
}

func (p *Points[T, P]) lookUp(e ecs.Entity, at P) (cell, index uint32, ok bool) {
	if p.count == 0 {
		return 0, 0, false
	}
	if cell = cellOf(&p.tiling, &at); cell != buckets.Nowhere {
		index, ok = p.find(cell, e, at)
	}
	return cell, index, ok
}

func (p *Points[T, P]) mustFind(method string, e ecs.Entity, at P) (cell, index uint32) {
	cell, index, ok := p.lookUp(e, at)
	if !ok {
		panic(missing(method, e, at))
	}
	return cell, index
}

func (p *Points[T, P]) mustPlace(method string, e ecs.Entity, at *P) uint32 {
	cell := cellOf(&p.tiling, at)
	if cell == buckets.Nowhere {
		panic(misuse.Mistake("%s was given the position %+v for entity %v: pass finite coordinates, or take it out with Remove", method, *at, e))
	}
	return cell
}
