package ecs

import (
	"iter"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/structure"
)

// ChildOf stands for having a parent, in filters, [Has], [NewRemovalReader] and [ChangesSince].
// Without[ChildOf] matches the roots, and Changed[ChildOf] the entities that got a new parent.
// It is no component: nothing adds or gets it.
type ChildOf struct {
	hierarchyMarker //nolint:unused // the registry looks for its method
}

type hierarchyMarker = structure.HierarchyMarker //nolint:unused // see ChildOf

// SetParent makes child the last child of parent, or a root if parent is the zero Entity.
// If that is its parent already, it keeps its place. The errors are [ErrDead] and [ErrCycle].
func SetParent(w *World, child, parent Entity) error { return w.core.SetParent(child.id, parent.id) }

// Parent returns e's parent, or the zero Entity. A system declares nothing for it.
func Parent(scope Scope, e Entity) Entity { return Entity{core.ScopeOf(scope).Parent(e.id)} }

// Children yields e's children, in the order in which they became that. A system declares nothing for it.
// It yields those of the moment when the loop starts, so the loop may change the world.
// A loop that stops early takes time only for the children that it has reached, so a family can serve as a queue.
func Children(scope Scope, e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { eachChild(scope, e, yield) }
}

// eachChild stays out of line, so that other packages know that yield does not escape.
// They would not know it of a generic function that an inlined plain one calls.
//
//go:noinline
func eachChild(scope Scope, e Entity, yield func(Entity) bool) { core.Children(scope, e.id, yield) }

// Descendants is [Children] for all that descend from e: depth first, each parent before its children.
func Descendants(scope Scope, e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { eachDescendant(scope, e, yield) }
}

//go:noinline
func eachDescendant(scope Scope, e Entity, yield func(Entity) bool) { // It is out of line for the same reason as eachChild.
	core.Descendants(scope, e.id, yield)
}
