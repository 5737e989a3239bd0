package core

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// Get, Mut and Has are inlined into their callers, and so must be Types, Allowed and Presence.
// Where those find nothing, Component and HasUnknown decide.

// Types returns the registry of the scope's world.
func (s *Scope) Types() *registry.Registry {
	if s.world == nil {
		panic(noScopeMistake())
	}
	return &s.world.Types
}

// Allowed returns a type's storage, if it has one and the scope may read it or, if write is set, write it. The type may be nil.
func (s *Scope) Allowed(t *structure.Type, write bool) *storage.Component {
	if t != nil && s.may(t, valueRight(write)) {
		return t.Component
	}
	return nil
}

func valueRight(write bool) rights {
	if write {
		return mayWrite
	}
	return mayRead
}

// Component returns a type's storage, or nil if it has none. It panics unless the scope may read it or, if write is set, write it.
func (s *Scope) Component(g mem.GoType, write bool) *storage.Component {
	t := s.known(g, valueRight(write))
	if t == nil {
		if structure.MarksHierarchy(g.Reflect()) {
			panic(registry.ChildOfMistake())
		}
		return nil
	}
	t.CheckPlain()
	return t.Component
}

// MarkChanged records that the scope writes the value of a tracked component at a place.
func (s *Scope) MarkChanged(c *storage.Component, at storage.Place) { c.MarkChanged(at, s.now()) }

// Presence returns what shows that an entity has a type, if that exists and the scope may ask. The type may be nil.
func (s *Scope) Presence(t *structure.Type) *storage.Component {
	if t != nil && s.may(t, mayAsk) {
		return t.Presence
	}
	return nil
}

// HasUnknown reports whether an entity has a type that Presence has not found. It panics unless the scope may ask.
func (s *Scope) HasUnknown(g mem.GoType, id ID) bool {
	return s.known(g, mayAsk) == nil && structure.MarksHierarchy(g.Reflect()) && s.Parent(id) != 0
}

// Readable returns a type's storage, which the scope may read for as long as it is open.
func (s *Scope) Readable(g mem.GoType) *storage.Component {
	if c := s.Component(g, false); c != nil {
		return c
	}
	if s.forked() {
		return new(storage.Component) // Nothing can gain the type while the loop runs.
	}
	return s.world.ComponentOf(s.world.TypeOf(g))
}
