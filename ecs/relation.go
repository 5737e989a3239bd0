package ecs

import (
	"iter"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/structure"
)

// Relate links source to target with the value v, or replaces the value of that link. It returns [ErrDead] if either is dead.
// An entity can have any number of links of one type, in both directions, and links make no archetypes.
//
// A first use here makes R a [Relation]. Register it yourself if a query or a system names it earlier.
func Relate[R any](w *World, source, target Entity, v R) error {
	return structure.Relate(&w.core.World, source.id, target.id, v)
}

// Unrelate removes the link from source to target, if there is one. It returns [ErrDead] if either is dead.
func Unrelate[R any](w *World, source, target Entity) error {
	return structure.Unrelate[R](&w.core.World, source.id, target.id)
}

// GetRelation returns a copy of the value of the link from source to target, or false if there is none.
// It takes constant time. A system declares [Read] or [Write] of R for it.
func GetRelation[R any](scope Scope, source, target Entity) (v R, ok bool) {
	if p := core.FindRelation[R](scope, source.id, target.id, false); p != nil {
		return *p, true
	}
	return v, false
}

// MutRelation returns the value of the link from source to target, or nil. The pointer is good until
// the next structural change. A system declares [Write] of R for it.
func MutRelation[R any](scope Scope, source, target Entity) *R {
	return core.FindRelation[R](scope, source.id, target.id, true)
}

// Targets yields the entities that source is linked to by R, oldest link first, in time that follows the number that the loop reaches.
// It yields those of the moment when the loop starts, so the loop may change the world.
// A system may ask for any relation that one of its terms or filters names.
func Targets[R any](scope Scope, source Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { core.Linked[Entity, R](scope, source.id, links.Outgoing, yield) }
}

// Sources is [Targets] in the other direction. Pass it to a query's EachOf to visit the entities with a given target.
func Sources[R any](scope Scope, target Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { core.Linked[Entity, R](scope, target.id, links.Incoming, yield) }
}

// TargetCount returns how many entities [Targets] yields, in constant time. It needs the same declaration.
//
// The first call of this or of [TargetAt] builds an index, in time that follows the number of R's links and of entities.
// So does the first after a Restore, a Load or a Shrink. The index is no part of the world's state.
// There is one for each direction, of 8 bytes for each link and 40 for each entity.
func TargetCount[R any](scope Scope, source Entity) int {
	return core.LinkCount[R](scope, source.id, links.Outgoing)
}

// TargetAt returns the entity that [Targets] yields at position k, from 0. It panics unless k is below [TargetCount].
// It takes constant time, except that the first call after removals lists anew the links of each source that has lost some.
func TargetAt[R any](scope Scope, source Entity, k int) Entity {
	return Entity{core.LinkedAt[R](scope, source.id, links.Outgoing, k)}
}

// SourceCount is [TargetCount] in the other direction.
func SourceCount[R any](scope Scope, target Entity) int {
	return core.LinkCount[R](scope, target.id, links.Incoming)
}

// SourceAt is [TargetAt] in the other direction.
func SourceAt[R any](scope Scope, target Entity, k int) Entity {
	return Entity{core.LinkedAt[R](scope, target.id, links.Incoming, k)}
}
