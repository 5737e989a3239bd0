package ecs

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/structure"
)

// Access is something that a system declares: a query, a [Term], a [Filter], a resource, or an event reader or writer.
type Access interface{ access }

type (
	access      = core.Access
	declaration = core.Declaration
	term        = core.Term
	filter      = core.Filter
)

// Term is a component that a query hands out. On its own, as an [Access], it lets a system reach any entity's T.
type Term[T any] struct{ term }

// Read is the term for reading T. Go cannot stop a write through its pointer, and such a write may race;
// the scheduler's checked mode finds it.
func Read[T any]() Term[T] { return Term[T]{core.NewTerm(structure.TypeFor[T], false)} }

// Write is the term for reading and writing T.
func Write[T any]() Term[T] { return Term[T]{core.NewTerm(structure.TypeFor[T], true)} }

// Optional makes a term match entities without T too, or with T disabled. Their pointer is nil.
func Optional[T any](t Term[T]) Term[T] { return Term[T]{core.OptionalTerm(t.term)} }

// Filter chooses which entities a query visits, and hands out no data.
// Its type may be a component, a [Relation] (the entity is a source) or [ChildOf].
type Filter struct{ filter }

// With matches the entities that have a T.
func With[T any]() Filter { return Filter{core.NewFilter(core.With, structure.TypeFor[T])} }

// Without matches the entities that have no T, or a disabled one.
func Without[T any]() Filter { return Filter{core.NewFilter(core.Without, structure.TypeFor[T])} }

// Added matches the entities that have gained their [Tracked] T since the query last ran.
// [Query] says whose last run that is.
//
// An entity that is disabled at that run is passed over for good, as one that is spawned into a pool is.
// To see those too, add [IncludeDisabled]; to see them when they are enabled, use [Changed].
func Added[T any]() Filter { return Filter{core.NewFilter(core.Added, structure.TypeFor[T])} }

// Changed matches the entities whose [Tracked] T has been added or changed since the query last ran.
//
// [Add], [Mut] and a flip of an enable flag always count as a change. A [Write] term counts if it leaves another
// value, or, if T holds slices, maps or pointers, whenever it visits. A query does not see what it wrote itself.
func Changed[T any]() Filter { return Filter{core.NewFilter(core.Changed, structure.TypeFor[T])} }

// WithDisabled matches the entities whose [Toggled] T is switched off. A term of T in the same query hands it out.
func WithDisabled[T any]() Filter {
	return Filter{core.NewFilter(core.WithDisabled, structure.TypeFor[T])}
}

// IncludeDisabled makes a query visit the entities that [World.SetEntityEnabled] has switched off, too.
func IncludeDisabled() Filter { return Filter{core.NewFilter(core.IncludeDisabled, nil)} }

// AnyOf matches the entities that pass at least one of some filters.
func AnyOf(filters ...Filter) Filter {
	return Filter{core.NewFilter(core.AnyOf, nil, coreFilters(filters)...)}
}

func coreFilters(filters []Filter) []core.Filter {
	all := make([]core.Filter, len(filters))
	for i, f := range filters {
		all[i] = f.filter
	}
	return all
}
