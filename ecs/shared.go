package ecs

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/value"
)

// Shared is a component that refers to a value which is stored once, however many entities hold it.
// It has the size of a pointer, and two are == if their values are; NaNs count by their bits, and times
// by their instant and zone. The value cannot change: give an entity another one instead.
// The zero Shared holds T's zero value.
// A pointer in a value counts by its address, which a load does not keep.
type Shared[T comparable] struct{ held value.Interned[T] }

// Share returns the Shared that holds v. The value is freed when nothing refers to it any more.
// Any goroutine may call it.
func Share[T comparable](v T) Shared[T] { return Shared[T]{value.Intern(v)} }

// Value returns a copy of the value.
func (s Shared[T]) Value() T { return s.held.Value() }

// String formats the value. If a T holds a Shared[T], the zero Shared that ends the chain is "{}".
func (s Shared[T]) String() string {
	if s == (Shared[T]{}) && value.Of(reflect.TypeFor[value.Interned[T]]()).Chained() {
		return "{}"
	}
	return fmt.Sprintf("%+v", s.Value())
}

// Holders yields the entities whose Shared[T] holds v, enabled or not. Pass it to a query's EachOf to query by value.
// It compares one word for each entity with a Shared[T]. A system declares [Read] or [Write] of Shared[T] for it.
func Holders[T comparable](scope Scope, v T) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { core.Holders(scope, Share(v), yield) }
}

// Groups yields each value of Shared[T] once, with the entities that hold it, enabled or not, in the order
// in which a query would first meet it. The slice is good until the loop goes on. It scans all holders.
// A system declares [Read] or [Write] of Shared[T] for it.
func Groups[T comparable](scope Scope) iter.Seq2[T, []Entity] {
	return func(yield func(T, []Entity) bool) {
		core.Groups(scope, func(s Shared[T], holders []Entity) bool { return yield(s.Value(), holders) })
	}
}
