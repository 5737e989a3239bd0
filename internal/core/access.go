package core

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// component returns T's storage, or nil if it has none. It panics unless the scope has a right to T.
func component[T any](s *Scope, need rights) *storage.Component {
	t := known[T](s, need)
	if t == nil {
		if structure.MarksHierarchy(reflect.TypeFor[T]()) {
			panic(structure.ChildOfMistake())
		}
		return nil
	}
	t.CheckPlain()
	return t.Component
}

// Allowed returns T's storage, or nil if it has none. It panics unless the scope may read T or, if write is set, write it.
func Allowed[T any](s *Scope, write bool) *storage.Component {
	return func() *storage.Component { // A closure that is called once is inlined at ten times a function's budget.
		need := mayRead
		if write {
			need = mayWrite
		}
		if t := s.world.Types.ByKey(mem.TypeKey[T]()); t != nil && t.Component != nil && s.may(t, need) {
			return t.Component
		}
		return component[T](s, need)
	}()
}

// Mut returns an entity's T, marked as changed, or nil.
func Mut[T any](s *Scope, id ID) *T {
	c, store := Allowed[T](s, true), &s.world.Store
	if c == nil || !store.Current(id) {
		return nil
	}
	at := store.Locate(c, id)
	p, ok := storage.Value[T](c, at)
	if ok && c.Tracked() {
		c.MarkChanged(at, s.now())
	}
	return p
}

// Has reports whether an entity has a T, or is the source of a relation T.
func Has[T any](scoped Scoped, id ID) bool {
	s := ScopeOf(scoped)
	t := known[T](s, mayAsk)
	if t == nil && structure.MarksHierarchy(reflect.TypeFor[T]()) {
		return s.Parent(id) != 0
	}
	return t != nil && t.Presence != nil && s.world.Store.PlaceOf(t.Presence, id) != 0
}

// Readable returns T's storage, which the scope may read for as long as it is open.
func Readable[T any](s *Scope) *storage.Component {
	switch c := component[T](s, mayRead); {
	case c != nil:
		return c
	case s.forked():
		return new(storage.Component) // Nothing can gain a T while the loop runs.
	}
	return s.world.ComponentOf(structure.TypeFor[T](&s.world.World))
}
