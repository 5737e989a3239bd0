package core

import (
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Access is something that a system can declare. Only types that embed a Declaration, a Term or a Filter are one.
type Access interface{ declaration() Declaration }

// Declaration makes the type that embeds it an Access, and exports nothing.
type Declaration struct {
	declare func(*Grant) error
	query   *Query
}

// Declare returns a declaration that adds to a grant by calling declare.
func Declare(declare func(*Grant) error) Declaration { return Declaration{declare: declare} }

func (d Declaration) declaration() Declaration { return d }

// DeclareResource returns the declaration of reading or writing a resource.
func DeclareResource(ref TypeRef, write bool) Declaration {
	return Declare(func(g *Grant) error {
		if t := ref(g.world); write {
			g.WriteResource(t)
		} else {
			g.allow(t, mayReadResource)
			g.claim(claim{t: t, role: asResource})
		}
		return nil
	})
}

// Term is a component that a query hands out, or that a system reaches by entity.
type Term struct {
	ref             TypeRef
	write, optional bool
}

// NewTerm returns a required term.
func NewTerm(ref TypeRef, write bool) Term { return Term{ref: ref, write: write} }

// OptionalTerm returns t as an optional term.
func OptionalTerm(t Term) Term {
	t.optional = true
	return t
}

func (term Term) declaration() Declaration {
	if term.ref == nil {
		return Declaration{}
	}
	return Declare(func(g *Grant) error {
		t := term.ref(g.world)
		g.world.presenceOf(t)
		g.allow(t, mayAsk|mayRead)
		if term.write {
			g.allow(t, mayWrite)
		}
		g.claim(claim{t: t, write: term.write})
		return nil
	})
}

// FilterKind says what a Filter asks.
type FilterKind uint8

// The kinds of filter. Package ecs documents them.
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
	ref   TypeRef
	parts []Filter
}

// NewFilter returns a filter on a type, on other filters or, for IncludeDisabled, on neither.
func NewFilter(kind FilterKind, ref TypeRef, parts ...Filter) Filter { return Filter{kind, ref, parts} }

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
	t                   *Type
	read, write, ticked bool
}

type mentions []mention

// conditions returns the conditions that together mean f, and notes the types that it names.
func (f Filter) conditions(w *World, named *mentions) []storage.Condition {
	switch f.kind {
	case AnyOf:
		return []storage.Condition{f.anyOf(w, named)}
	case IncludeDisabled:
		panic(misuse.Mistake("IncludeDisabled cannot be part of AnyOf: pass it to the query itself"))
	case 0:
		panic(misuse.Mistake("a filter is a zero value: make it with ecs.With, ecs.Without or their kin"))
	}
	t := f.ref(w)
	c, toggled := w.presenceOf(t), t.Options.Toggled
	ticked := f.kind == Added || f.kind == Changed
	*named = append(*named, mention{t: t, read: toggled || ticked, ticked: ticked})

	tests := []storage.Test{storage.Has}
	if toggled {
		tests = append(tests, storage.On)
	}
	switch f.kind {
	case Without:
		tests = []storage.Test{storage.Lacks}
		if toggled {
			tests[0] = storage.NotOn
		}
	case WithDisabled:
		t.checkToggled("WithDisabled")
		tests[1] = storage.NotOn
	case Added:
		t.checkTracked("Added")
		tests = append(tests, storage.Added)
	case Changed:
		t.checkTracked("Changed")
		tests = append(tests, storage.Changed)
	}
	conditions := make([]storage.Condition, len(tests))
	for i, test := range tests {
		conditions[i] = storage.Condition{Test: test, Component: c}
	}
	return conditions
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
