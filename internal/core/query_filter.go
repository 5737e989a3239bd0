package core

import (
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// FilterKind says what a Filter asks.
type FilterKind uint8

// Package ecs documents the kinds of filter.
const (
	With FilterKind = iota + 1
	Without
	Added
	Changed
	WithDisabled
	AnyOf
	IncludeDisabled
)

// Filter narrows a query down, or widens it to disabled entities.
type Filter struct {
	kind  FilterKind
	ref   structure.TypeRef
	parts []Filter
}

// NewFilter returns a filter on a type, on other filters or, for IncludeDisabled, on neither.
func NewFilter(kind FilterKind, ref structure.TypeRef, parts ...Filter) Filter {
	return Filter{kind, ref, parts}
}

func (f Filter) declaration() Declaration {
	if f.kind == 0 {
		return Declaration{}
	}
	return Declare(func(g *Grant) error {
		if f.kind != IncludeDisabled {
			var m mentions
			f.conditions(g.world, &m)
			g.mention(m, nil)
		}
		return nil
	})
}

// mention is a type that a query names, and what it does with its rows.
type mention struct {
	t                   *structure.Type
	read, write, ticked bool
}

type mentions []mention

// conditions returns the conditions that together mean f, and notes the types that it names.
func (f Filter) conditions(w *World, named *mentions) (all []storage.Condition) {
	switch f.kind {
	case AnyOf:
		return []storage.Condition{f.anyOf(w, named)}
	case IncludeDisabled:
		panic(misuse.Mistake("IncludeDisabled cannot be part of AnyOf: pass it to the query itself"))
	case 0:
		panic(misuse.Mistake("a filter is a zero value: make it with ecs.With, ecs.Without or their kin"))
	}
	t := f.ref(&w.World)
	c := w.PresenceOf(t)
	ticked := f.kind == Added || f.kind == Changed
	*named = append(*named, mention{t: t, read: t.Options.Toggled || ticked, ticked: ticked})
	for _, test := range f.tests(t) {
		all = append(all, storage.Condition{Test: test, Component: c})
	}
	return all
}

// tests returns what a filter on one type asks of that type's storage.
func (f Filter) tests(t *structure.Type) []storage.Test {
	present, absent := []storage.Test{storage.Has}, []storage.Test{storage.Lacks}
	if t.Options.Toggled {
		present, absent = []storage.Test{storage.Has, storage.On}, []storage.Test{storage.NotOn}
	}
	switch f.kind {
	case Without:
		return absent
	case WithDisabled:
		t.CheckToggled("WithDisabled")
		return []storage.Test{storage.Has, storage.NotOn}
	case Added:
		t.CheckTracked("Added")
		return append(present, storage.Added)
	case Changed:
		t.CheckTracked("Changed")
		return append(present, storage.Changed)
	}
	return present
}

func (f Filter) anyOf(w *World, named *mentions) storage.Condition {
	if len(f.parts) == 0 {
		panic(misuse.Mistake("AnyOf without filters would match nothing: give it at least one"))
	}
	either := storage.Condition{Test: storage.AnyOf}
	for _, part := range f.parts {
		either.Parts = append(either.Parts, storage.Condition{Test: storage.AllOf, Parts: part.conditions(w, named)})
	}
	return either
}
