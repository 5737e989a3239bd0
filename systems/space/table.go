package space

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A Neighbor is an entity in [Points] or [Cells], with copies of its components.
type Neighbor[T, P any] struct {
	Value  T
	Entity ecs.Entity
	// Position is wrapped into the space, along the axes that wrap.
	Position P
}

// A table has entries by cell. A build sorts them, so that a search reads one stretch of memory for each row of cells.
// Entries that arrive later follow the sorted ones, in a chain for each cell. One that has left has the zero Entity.
type table[P comparable, T any] struct {
	directory
	entries []Neighbor[T, P]
}

// A directory says which entries each cell has. A link is the index of an arrival in entries plus 1, or 0 for none.
type directory struct {
	starts  []uint32 // The sorted entries of cell c are those from starts[c] up to starts[c+1].
	latest  []uint32 // This has a link to each cell's latest arrival. It is empty until there is one.
	earlier []uint32 // This has a link from each arrival to the one before it.
	unused  uint32   // This links to a chain of the arrivals that have left.
	changes uint32   // This counts arrivals and departures, which a search must not see.
}

// forgetArrivals follows a build.
func (d *directory) forgetArrivals() {
	mem.SetLen(&d.latest, 0)
	mem.SetLen(&d.earlier, 0)
	d.unused, d.changes = 0, 0
}

func (d *directory) sorted() uint32 { return d.starts[len(d.starts)-1] }

// linkFrom returns the link in the arrival that another link leads to.
func (d *directory) linkFrom(link uint32) *uint32 { return &d.earlier[link-1-d.sorted()] }

// find returns the index of an entity's entry at a position in a cell.
func (t *table[P, T]) find(cell uint32, e ecs.Entity, at P) (index uint32, ok bool) {
	if e.IsZero() {
		return 0, false
	}
	for i := t.starts[cell]; i < t.starts[cell+1]; i++ {
		if t.entries[i].Entity == e && t.entries[i].Position == at {
			return i, true
		}
	}
	if len(t.latest) > 0 {
		for link := t.latest[cell]; link != 0; link = *t.linkFrom(link) {
			if t.entries[link-1].Entity == e && t.entries[link-1].Position == at {
				return link - 1, true
			}
		}
	}
	return 0, false
}

func (t *table[P, T]) add(cell uint32, arrival Neighbor[T, P]) {
	if len(t.latest) == 0 {
		mem.SetLen(&t.latest, len(t.starts)-1)
		clear(t.latest)
	}
	link := t.unused
	if link != 0 {
		t.unused, t.entries[link-1] = *t.linkFrom(link), arrival
	} else {
		t.entries, t.earlier = append(t.entries, arrival), append(t.earlier, 0)
		link = uint32(len(t.entries))
	}
	*t.linkFrom(link), t.latest[cell] = t.latest[cell], link
	t.changes++
}

// remove takes an entry out of its cell, and leaves a position in its place.
func (t *table[P, T]) remove(cell, index uint32, vacant P) {
	t.entries[index] = Neighbor[T, P]{Position: vacant}
	t.changes++
	if index < t.sorted() {
		return
	}
	to := &t.latest[cell]
	for *to != index+1 {
		to = t.linkFrom(*to)
	}
	from := t.linkFrom(index + 1)
	*to, *from, t.unused = *from, t.unused, index+1
}

// checkAdd panics unless an entity can be added to the table of a resource, which a function builds.
func (d *directory) checkAdd(e ecs.Entity, builder string) {
	if len(d.starts) == 0 {
		panic(misuse.Mistake("Add on a space that has not been built: add the system of space.%s before the one that calls Add", builder))
	}
	if e.IsZero() {
		panic(misuse.Mistake("the zero Entity cannot be added to a space: pass a living one"))
	}
}

func missing(method string, e ecs.Entity, at any) error {
	return misuse.Mistake("%s does not find entity %v at %+v: pass the position that it had when the space was built or that Move gave it, "+
		"and check that the building system runs earlier and that its query matches the entity", method, e, at)
}
