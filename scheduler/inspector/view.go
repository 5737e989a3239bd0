package inspector

import (
	"iter"
	"reflect"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// A view reads a world: the program's, or a copy of an earlier frame.
type view struct {
	*ecs.World
	core *core.World
	past bool
}

func newView(w *ecs.World, past bool) view { return view{w, core.ScopeOf(w).World(), past} }

func idOf(e ecs.Entity) core.ID { return core.ID(e.Bits()) }

func entityOf(id core.ID) ecs.Entity { return ecs.EntityFromBits(uint64(id)) }

// A part is a component, a link or a resource, where it lies in the world.
type part struct {
	*structure.Type
	cell     mem.Cell
	disabled bool
	target   ecs.Entity
}

func (p part) reflected() reflect.Value { return p.Kind.Reflected(p.cell) }

// parts yields an entity's components and then its links, each sorted by name.
func (v view) parts(e ecs.Entity) iter.Seq[part] {
	return func(yield func(part) bool) {
		for _, t := range v.core.Types.Sorted() {
			if p, ok := v.component(t, e); ok && !yield(p) {
				return
			}
		}
		v.eachLink(e, yield)
	}
}

func (v view) eachLink(e ecs.Entity, yield func(part) bool) {
	for _, t := range v.core.Types.Relations() {
		for n := t.Links.First(links.Outgoing, idOf(e)); n != 0; n = t.Links.Next(links.Outgoing, n) {
			if !yield(part{Type: t, cell: t.Links.Value(n), target: entityOf(t.Links.Link(n).Target())}) {
				return
			}
		}
	}
}

func (v view) component(t *structure.Type, e ecs.Entity) (part, bool) {
	if t.Component == nil {
		return part{}, false
	}
	at := v.core.Store.PlaceOf(t.Component, idOf(e))
	if at == 0 {
		return part{}, false
	}
	return part{Type: t, cell: t.Component.Cell(at), disabled: !t.Component.Enabled(at)}, true
}

// find returns an entity's component of a name, or its link if there is a target.
func (v view) find(e ecs.Entity, name string, target ecs.Entity) (part, bool) {
	t := v.core.Types.ByName(name)
	if t == nil {
		return part{}, false
	}
	if t.Links == nil {
		return v.component(t, e)
	}
	n := t.Links.Find(idOf(e), idOf(target))
	if n == 0 {
		return part{}, false
	}
	return part{Type: t, cell: t.Links.Value(n), target: target}, true
}

// resources yields the resources, sorted by name.
func (v view) resources(yield func(part) bool) {
	for _, t := range v.core.Types.Sorted() {
		if t.Resource.Len() > 0 && !yield(part{Type: t, cell: t.Resource.At(0)}) {
			return
		}
	}
}

// unrecorded reports whether the view lacks the values of a type, though it knows who has one.
func (v view) unrecorded(t *structure.Type) bool { return v.past && t.Transient() }
