package ecs

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/structure"
)

// World holds entities, their components, resources and events. Make one with [NewWorld].
//
// One goroutine at a time may use it; a scheduler makes its systems' use of it safe.
// Worlds share nothing, so each can have a goroutine of its own.
type World struct {
	handle
	core     core.World
	persist  persist.State
	restored persist.RestoreHooks
}

type handle = core.Handle

// Scope is where a call is made from: a *[World], or the *scheduler.Job of a running system.
// A job can reach only what its system has declared, and while systems run the world itself is refused.
type Scope interface{ scoped }

type scoped = core.Scoped

// scopeOf spares a world the conversion of an interface and the call through it.
func scopeOf(scope Scope) *core.Scope {
	if w, ok := scope.(*World); ok {
		return &w.core.Scope
	}
	return otherScope(scope)
}

//go:noinline
func otherScope(scope Scope) *core.Scope { return core.ScopeOf(scope) }

// NewWorld returns an empty world.
func NewWorld() *World {
	w := new(World)
	w.core.Init()
	w.core.Outer = w
	w.handle = core.NewHandle(&w.core.Scope)
	return w
}

// Alive reports whether e exists. Systems may call it.
func (w *World) Alive(e Entity) bool { return w.core.Store.Alive(e.id) }

// Len returns the number of entities, disabled ones too. Systems may call it.
func (w *World) Len() int { return w.core.Store.Len() }

// Spawn makes an entity without components, and returns it.
func (w *World) Spawn() Entity { return Entity{structure.Spawn0(&w.core.World)} }

// Despawn ends e, and reports whether it was alive. Its descendants die first, children before
// their parents; the sources of [DespawnWithTarget] relations to any of them die afterwards.
func (w *World) Despawn(e Entity) bool { return w.core.Despawn(e.id) }

// DespawnBatch despawns es in order, and returns how many of them it despawned.
// It skips the dead and repeats.
func (w *World) DespawnBatch(es []Entity) int {
	return w.core.DespawnBatch("DespawnBatch", mem.IDs(es))
}

// Recover unfreezes the world after a panic from a query's callback has been recovered.
// Call it once the outermost Each has been left. A system need not: the scheduler does it when the job ends.
func (w *World) Recover() { w.core.Recover() }

// ReserveEntities makes room for n more entities. Together with [Reserve] for their components,
// spawning them into an archetype that exists then allocates nothing.
func (w *World) ReserveEntities(n int) { w.core.ReserveEntities(n) }

// Reserve makes room for n more values of T. For a [Sparse] component, call [World.ReserveEntities] first.
// It counts from what the world holds now, so reserving before each wave takes no more than reserving once.
func Reserve[T any](w *World, n int) { w.core.Reserve(structure.TypeFor[T], n) }

// Shrink gives back the memory that a peak or a reserve has left unused, and drops empty archetypes.
// It changes no id, value or order. 12 bytes remain for each entity of the peak, so that its id stays dead.
//
// It also frees the working memory of the largest parcel, and that of applying commands on all workers, which is about
// 100 bytes for each command and 8 KiB for each chunk. A query lets go of its list of archetypes at its next use,
// and a command list keeps its own memory. What a removed value pointed to is free for the collector without Shrink.
func (w *World) Shrink() {
	w.core.Shrink()
	w.persist.Shrink()
}
