package core

import (
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// Named is a type's entry together with a scope on its world. Its methods are the twins of calls with a type parameter.
type Named struct {
	s *Scope
	t *structure.Type
}

// Named returns a type of a world for use in the scope.
func (s *Scope) Named(w *structure.World, t *structure.Type) Named {
	s.checkOpen()
	if w != &s.world.World {
		panic(misuse.Mistake("the Type %v belongs to another world: get one from this world", t))
	}
	return Named{s, t}
}

func (n Named) check(need rights) {
	if !n.s.may(n.t, need) {
		n.s.check(n.t, n.t.Kind.Type, need)
	}
}

// place returns where an entity's component is, or zero.
func (n Named) place(id ID, need rights) storage.Place {
	n.check(need)
	n.t.CheckPlain()
	if n.t.Component == nil {
		return 0
	}
	return n.s.world.Store.PlaceOf(n.t.Component, id)
}

// Get returns a copy of an entity's component.
func (n Named) Get(id ID) (any, bool) {
	at := n.place(id, mayRead)
	if at == 0 {
		return nil, false
	}
	return n.t.Kind.Box(n.t.Component.Cell(at)), true
}

// Mut returns a pointer to an entity's component, marked as changed, or nil.
func (n Named) Mut(id ID) any {
	at, c := n.place(id, mayWrite), n.t.Component
	if at == 0 {
		return nil
	}
	if c.Tracked() {
		n.s.MarkChanged(c, at)
	}
	return n.t.Kind.Pointer(c.Cell(at))
}

// Has reports whether an entity has the component, or is a source of the relation.
func (n Named) Has(id ID) bool {
	n.check(mayAsk)
	return n.t.Presence != nil && n.s.world.Store.PlaceOf(n.t.Presence, id) != 0
}

// Enabled reports whether an entity has the component, and that is not disabled.
func (n Named) Enabled(id ID) bool {
	at := n.place(id, mayRead)
	return at != 0 && n.t.Component.Enabled(at)
}

// SetEnabled flips an entity's toggled component.
func (n Named) SetEnabled(id ID, on bool) error {
	s, t := n.s, n.t
	if !s.may(t, mayWrite) && !s.writesRow(t, id) {
		n.check(mayWrite)
	}
	if t.Component != nil && s.world.Store.SetEnabled(t.Component, id, on, s.now()) {
		return nil
	}
	return s.world.CannotFlip(t, id)
}

// link returns the value of a link, or the zero Cell.
func (n Named) link(source, target ID, need rights) mem.Cell {
	n.check(need)
	n.t.CheckRelation()
	if number := n.t.Links.Find(source, target); number != 0 {
		return n.t.Links.Value(number)
	}
	return mem.Cell{}
}

// GetRelation returns a copy of the value of a link.
func (n Named) GetRelation(source, target ID) (any, bool) {
	cell := n.link(source, target, mayRead)
	if cell.IsZero() {
		return nil, false
	}
	return n.t.Kind.Box(cell), true
}

// MutRelation returns a pointer to the value of a link, whose source it marks as changed, or nil.
func (n Named) MutRelation(source, target ID) any {
	cell := n.link(source, target, mayWrite)
	if !cell.IsZero() {
		n.t.Links.MarkChanged(source, n.s.now())
	}
	return n.t.Kind.Pointer(cell)
}

// LinkedNamed is Linked for a type's entry.
func LinkedNamed[E any](n Named, id ID, side links.Side, yield func(E) bool) {
	n.check(mayAsk)
	n.t.CheckRelation()
	loop := n.s.scratch.takeLoop()
	loop.BeginLinks(n.t.Links, side, id)
	yieldLoop(n.s.scratch, loop, yield)
}

// EachChangeNamed is EachChange for a type's entry.
func EachChangeNamed[E any, C ~uint8](n Named, version uint64, fn func(E, C)) error {
	n.check(mayRead)
	return eachChange(n.s, n.t, version, fn)
}

// GetResource returns a copy of the resource.
func (n Named) GetResource() (any, bool) {
	n.check(mayReadResource)
	if n.t.Resource.Len() == 0 {
		return nil, false
	}
	return n.t.Kind.Box(n.t.Resource.At(0)), true
}

// DeclaredResource returns the name and the values of the resource that an Access declares, or nil if it is of another sort.
// The values are one or none, and may be read between frames.
func DeclaredResource(s *Scope, access Access) (name string, values *mem.Vector) {
	if access == nil || access.declaration().resource == nil {
		return "", nil
	}
	t := access.declaration().resource(&s.world.World)
	return t.Name, &t.Resource
}

// CheckOutsideStage panics if the scope's world is running systems.
func (s *Scope) CheckOutsideStage(call string) { s.world.CheckOutsideStage(call) }

// SetResource adds or replaces the resource.
func (n Named) SetResource(v any) error {
	n.check(mayWriteResource)
	if err := n.t.CheckValue("SetResource", v); err != nil {
		return err
	}
	n.t.Resource.Truncate(0)
	n.t.Kind.Unbox(n.t.Resource.Extend(), v)
	return nil
}

// RemoveResource removes the resource, and reports whether it was there.
func (n Named) RemoveResource() bool {
	n.check(mayWriteResource)
	had := n.t.Resource.Len() > 0
	n.t.Resource.Truncate(0)
	return had
}

// Columns returns an empty column for each of a query's terms.
func (q *Query) Columns() (columns []mem.Column) {
	for _, term := range q.selector.Terms() {
		columns = append(columns, mem.NewColumn(term.Component.Kind()))
	}
	return columns
}

// SpareOf returns the scope's spare slices of C. All callers must name the same C.
func SpareOf[C any](s *Scope) *mem.Spare[C] {
	spare, ok := s.scratch.columns.(*mem.Spare[C])
	if !ok {
		spare = new(mem.Spare[C])
		s.scratch.columns = spare
	}
	return spare
}
