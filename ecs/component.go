package ecs

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// Add gives e the component v, or replaces the value that it has. It returns [ErrDead] if e is dead.
func Add[T any](w *World, e Entity, v T) error { return structure.Add(&w.core.World, e.id, v) }

// Remove takes e's T, if it has one. It returns [ErrDead] if e is dead.
func Remove[T any](w *World, e Entity) error { return structure.Remove[T](&w.core.World, e.id) }

// AddBatch is [Add] for each of es, only faster. If one is dead, it returns [ErrDead] and changes nothing.
// All are assigned v, and so share any slice or map in it.
func AddBatch[T any](w *World, es []Entity, v T) error {
	return structure.AddBatch(&w.core.World, "AddBatch", mem.IDs(es), v)
}

// RemoveBatch is [Remove] for each of es, only faster. If one is dead, it returns [ErrDead] and changes nothing.
func RemoveBatch[T any](w *World, es []Entity) error {
	return w.core.RemoveBatch("RemoveBatch", mem.GoTypeOf[T](), mem.IDs(es))
}

// Get returns a copy of e's T, enabled or not, or false if e is dead or has none.
// A system declares [Read] or [Write] of T for it.
func Get[T any](scope Scope, e Entity) (v T, ok bool) {
	func() { // This is inlined as the loops of queries are.
		s := scopeOf(scope)
		c, store := s.Allowed(s.Types().ByKey(mem.TypeKey[T]()), false), &s.World().Store
		if c == nil {
			c = s.Component(mem.GoTypeOf[T](), false)
			if c == nil {
				return
			}
		}
		if store.Current(e.id) {
			if p, found := storage.Value[T](c, store.Locate(c, e.id)); found {
				v, ok = *p, true
			}
		}
	}()
	return
}

// Mut returns e's T and marks it as changed, or returns nil if e is dead or has none.
// The pointer is good until the next structural change. A system declares [Write] of T for it.
func Mut[T any](scope Scope, e Entity) (value *T) {
	func() { // This is inlined as the loops of queries are.
		s := scopeOf(scope)
		c, store := s.Allowed(s.Types().ByKey(mem.TypeKey[T]()), true), &s.World().Store
		if c == nil {
			c = s.Component(mem.GoTypeOf[T](), true)
			if c == nil {
				return
			}
		}
		if store.Current(e.id) {
			at := store.Locate(c, e.id)
			value, _ = storage.Value[T](c, at)
			if c.Tracked() && value != nil {
				s.MarkChanged(c, at)
			}
		}
	}()
	return
}

// Has reports whether e is alive and has a T, enabled or not.
// A system may ask for any type that one of its queries, terms or filters names.
func Has[T any](scope Scope, e Entity) (has bool) {
	func() { // This is inlined as the loops of queries are.
		s := scopeOf(scope)
		if c := s.Presence(s.Types().ByKey(mem.TypeKey[T]())); c == nil {
			has = s.HasUnknown(mem.GoTypeOf[T](), e.id)
		} else if store := &s.World().Store; store.Current(e.id) {
			_, has = storage.Value[struct{}](c, store.Locate(c, e.id))
		}
	}()
	return
}

// Lookup is [Get] for loops: the type and the right to read it are checked once.
type Lookup[T any] struct {
	gate      core.Gate
	store     *storage.Store
	component *storage.Component
}

// NewLookup returns a lookup that works for as long as its scope does. It allocates nothing.
func NewLookup[T any](scope Scope) Lookup[T] {
	s := scopeOf(scope)
	return Lookup[T]{s.Gate(), &s.World().Store, s.Readable(mem.GoTypeOf[T]())}
}

// Get returns a copy of e's T, or false if e is dead or has none.
func (l Lookup[T]) Get(e Entity) (v T, ok bool) {
	func() { // This is inlined as the loops of queries are.
		l.gate.CheckOpen()
		if l.store.Current(e.id) {
			if p, found := storage.Value[T](l.component, l.store.Locate(l.component, e.id)); found {
				v, ok = *p, true
			}
		}
	}()
	return
}

// SetEnabled switches e's [Toggled] T on or off, without moving it. Queries treat a disabled component as absent.
// It returns [ErrDead] or [ErrMissing] if there is nothing to switch.
//
// A system declares [Write] of T for it. A query with that term is enough for the entities that
// the job's walk of it can reach, so a split system can switch its own rows.
func SetEnabled[T any](scope Scope, e Entity, on bool) error {
	return core.SetEnabled[T](scopeOf(scope), e.id, on)
}

// Enabled reports whether e has a T that is not disabled. A system declares [Read] or [Write] of T for it.
func Enabled[T any](scope Scope, e Entity) bool {
	return scopeOf(scope).Enabled(mem.GoTypeOf[T](), e.id)
}

// SetEntityEnabled switches e on or off, without moving it. Only queries with [IncludeDisabled] visit a disabled entity;
// all else works on it as before, and its children keep their own state. It returns [ErrDead] if e is dead.
// This is a structural change.
func (w *World) SetEntityEnabled(e Entity, on bool) error { return w.core.SetEntityEnabled(e.id, on) }

// EntityEnabled reports whether e is alive and not disabled. A system declares nothing for it.
func EntityEnabled(scope Scope, e Entity) bool { return core.ScopeOf(scope).EntityEnabled(e.id) }
