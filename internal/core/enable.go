package core

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// SetEnabled flips an entity's toggled T.
func SetEnabled[T any](s *Scope, id ID, on bool) error {
	return func() error { // This is inlined as a closure that is called once.
		if _, same := s.flipped.witness.(*T); same && !s.closed() && s.world.Store.SetEnabled(s.flipped.component, id, on, s.now()) {
			return nil
		}
		return s.flipAnother(mem.GoTypeOf[T](), id, on)
	}()
}

func (s *Scope) flipAnother(g mem.GoType, id ID, on bool) error {
	t := s.world.Types.ByKey(g.Key())
	switch {
	case t != nil && t.Component != nil && s.may(t, mayWrite):
		s.flipped = flippedType{g.Witness, t.Component}
	case t == nil || !s.writesRow(t, id):
		s.check(t, g.Reflect(), mayWrite)
	}
	if t == nil {
		t = &structure.Type{Kind: g.NewKind()} // It is unknown, and so not toggled.
	}
	if t.Component != nil && s.world.Store.SetEnabled(t.Component, id, on, s.now()) {
		return nil
	}
	return s.world.CannotFlip(t, id)
}

// writesRow reports whether a declared query lets the scope write an entity's t.
func (s *Scope) writesRow(t *structure.Type, id ID) bool {
	if !s.inJob() {
		return false
	}
	for _, c := range s.grant.claims {
		if c.t == t && c.write && c.query != nil {
			var rows *storage.Range
			if c.query == s.grant.split {
				rows = &s.part
			}
			if c.query.selector.Covers(rows, id) {
				return true
			}
		}
	}
	return false
}

// Enabled reports whether an entity has a component of a type that is not disabled.
func (s *Scope) Enabled(g mem.GoType, id ID) bool {
	c := s.Allowed(s.Types().ByKey(g.Key()), false)
	if c == nil {
		s.Component(g, false) // This panics, unless no entity has ever had the type.
		return false
	}
	at := s.world.Store.PlaceOf(c, id)
	return at != 0 && c.Enabled(at)
}

// EntityEnabled reports whether an entity is alive and not disabled.
func (s *Scope) EntityEnabled(id ID) bool {
	s.checkOpen()
	return s.world.Store.Alive(id) && !s.world.Store.Disabled(id)
}

// flippedType is the last type that SetEnabled found a scope may write everywhere. Flips come in loops,
// and this spares them the look-up.
type flippedType struct {
	witness   any // This is a nil *T, whose type tells T.
	component *storage.Component
}
