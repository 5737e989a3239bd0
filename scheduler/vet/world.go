package vet

import (
	"go/ast"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

func isWorld(t types.Type) bool { return typeName(t) == "ecs.World" }

func (c *checker) findScheduledWorlds() {
	for call := range inspector.All[*ast.CallExpr](c.root.Inspector()) {
		if name := c.callName(call); name == "scheduler.New" || name == "scheduler.RunOnce" {
			for _, f := range c.contexts(call) {
				c.scheduled = append(c.scheduled, c.origin(value{expr: call.Args[0], frame: f}))
			}
		}
	}
}

// runsOn reports whether a value is the world that a system runs on. A system is free to use any other world.
func (c *checker) runsOn(sys *system, world value) bool {
	world = c.origin(world)
	if !isWorld(c.typeOf(world)) {
		return false
	}
	same := func(other value) bool { return c.sameOrigin(world, other) }

	// What a system declares belongs to its world.
	var known []value
	for _, t := range sys.grant.tools {
		if t.made != nil && isWorld(c.typeOf(t.world)) {
			known = append(known, c.origin(t.world))
		}
	}
	if sys.added != nil && sys.added.world.expr != nil {
		known = append(known, sys.added.world)
	}
	if slices.ContainsFunc(known, same) {
		return true
	}

	// Otherwise it has to be the only world at hand.
	if c.callName(world.expr) == "ecs.NewWorld" {
		decl := c.enclosingDecl(world.expr).Node()
		rival := func(other value) bool { return !same(other) && within(other.expr.Pos(), decl) }
		made := func(other value) bool { return c.callName(other.expr) == "ecs.NewWorld" }
		return slices.ContainsFunc(c.scheduled, same) && !slices.ContainsFunc(c.scheduled, rival) && !slices.ContainsFunc(known, made)
	}
	return c.isOnlyWorld(world) && !slices.ContainsFunc(sys.grant.tools, func(t *tool) bool { return t.made != nil && isWorld(c.typeOf(t.world)) })
}

// sameOrigin reports whether two origins are the same call, or the same variable or field that leads no further.
func (c *checker) sameOrigin(a, b value) bool {
	if v := c.variable(a.expr); v != nil {
		return v == c.variable(b.expr)
	}
	return a.expr == b.expr && (a.frame == nil || b.frame == nil || a.frame.call == b.frame.call)
}

// isOnlyWorld reports whether a value is the only world among the parameters of a function that makes systems,
// or among the fields of such a parameter.
func (c *checker) isOnlyWorld(world value) bool {
	holder := world
	if selector, ok := world.expr.(*ast.SelectorExpr); ok {
		holder = c.origin(world.with(selector.X))
		named := namedOf(c.typeOf(world.with(selector.X)))
		if named == nil || !is[*types.Struct](named) || countWorlds(named.Underlying().(*types.Struct).Fields()) != 1 {
			return false
		}
	}
	v := c.variable(holder.expr)
	if !c.params[v] || levelOf(c.owner(v, holder.frame)) != inSetup {
		return false
	}
	return countWorlds(func(yield func(*types.Var) bool) {
		for _, name := range v.Parent().Names() {
			if param, ok := v.Parent().Lookup(name).(*types.Var); ok && c.params[param] && param != v && !yield(param) {
				return
			}
		}
	}) == 0
}

func countWorlds(variables iter.Seq[*types.Var]) (n int) {
	for v := range variables {
		if isWorld(v.Type()) {
			n++
		}
	}
	return n
}
