package core

import (
	"fmt"
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// SetEnabled flips an entity's toggled T.
func SetEnabled[T any](s *Scope, id ID, on bool) error {
	return func() error { // This is inlined as a closure that is called once.
		if _, same := s.flipped.witness.(*T); same && !s.closed() && s.world.Store.SetEnabled(s.flipped.component, id, on, s.now()) {
			return nil
		}
		return flipAnother[T](s, id, on)
	}()
}

func flipAnother[T any](s *Scope, id ID, on bool) error {
	t := s.world.Types.ByKey(mem.TypeKey[T]())
	switch {
	case t != nil && t.Component != nil && s.may(t, mayWrite):
		s.flipped = recentType{(*T)(nil), t.Component}
	case t == nil || !s.writesRow(t, id):
		s.check(t, reflect.TypeFor[T](), mayWrite)
	}
	if t == nil {
		t = &Type{Kind: mem.KindOf[T]()} // It is unknown, and so not toggled.
	}
	if t.Component != nil && s.world.Store.SetEnabled(t.Component, id, on, s.now()) {
		return nil
	}
	return cannotFlip(s.world, t, id)
}

// writesRow reports whether a declared query lets the scope write an entity's t.
func (s *Scope) writesRow(t *Type, id ID) bool {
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

// cannotFlip says why the store could not flip an entity's t.
func cannotFlip(w *World, t *Type, id ID) error {
	t.checkToggled("SetEnabled")
	call := callOf("SetEnabled", t.Kind.Type)
	if !w.Store.Alive(id) {
		return notAlive(call, id)
	}
	return fmt.Errorf("weft: %s: %v: %w", call, id, ErrMissing)
}

// Enabled reports whether an entity has a T that is not disabled.
func Enabled[T any](scoped Scoped, id ID) bool {
	s := ScopeOf(scoped)
	c := component[T](s, mayRead)
	if c == nil {
		return false
	}
	at := s.world.Store.PlaceOf(c, id)
	return at != 0 && c.Enabled(at)
}

// SetEntityEnabled flips a whole entity. Every query reads that flag, so it counts as structure.
func (w *World) SetEntityEnabled(id ID, on bool) error {
	if w.mutable() && w.Store.SetDisabled(id, !on) {
		return nil
	}
	queue, err := w.checkStructural("SetEntityEnabled", nil, id)
	if err == nil {
		queue.SetEntityEnabled(id, on)
	}
	return err
}

// EntityEnabled reports whether an entity is alive and not disabled.
func (s *Scope) EntityEnabled(id ID) bool {
	s.checkOpen()
	return s.world.Store.Alive(id) && !s.world.Store.Disabled(id)
}
