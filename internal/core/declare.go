package core

import "github.com/weft-ecs/weft/internal/structure"

// Access is something that a system can declare. Only types that embed a Declaration, a Term or a Filter are one.
type Access interface{ declaration() Declaration }

// Declaration makes the type that embeds it an Access, and exports nothing.
type Declaration struct {
	declare  func(*Grant) error
	query    *Query
	resource structure.TypeRef
}

// Declare returns a declaration that adds to a grant by calling declare.
func Declare(declare func(*Grant) error) Declaration { return Declaration{declare: declare} }

func (d Declaration) declaration() Declaration { return d }

// DeclareResource returns the declaration of reading or writing a resource.
func DeclareResource(ref structure.TypeRef, write bool) Declaration {
	return Declaration{resource: ref, declare: func(g *Grant) error {
		t := ref(&g.world.World)
		g.allow(t, mayReadResource)
		if write {
			g.allow(t, mayWriteResource)
		}
		g.claim(claim{t: t, use: asResource, write: write})
		return nil
	}}
}

// Term is a component that a query hands out, or that a system reaches by entity.
type Term struct {
	ref             structure.TypeRef
	write, optional bool
}

// NewTerm returns a required term.
func NewTerm(ref structure.TypeRef, write bool) Term { return Term{ref: ref, write: write} }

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
		t := term.ref(&g.world.World)
		g.world.PresenceOf(t)
		g.allow(t, mayAsk|mayRead)
		if term.write {
			g.allow(t, mayWrite)
		}
		g.claim(claim{t: t, write: term.write})
		return nil
	})
}
