package ecs

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/structure"
)

// OnAdd has fn called for each entity that gains a T, once the value is in place, until cancel is called.
// Replacing a value does not count.
//
// Hooks run on the goroutine that makes the change, in the order in which they were added, and may use the world.
// Their structural calls are queued and done when the entity's change is complete; a spawn returns its entity at once,
// which gets its components then. Hooks that cause each other without end panic.
//
// If a hook panics, no more hooks fire for that change. What was added stays, and so does what was about to be removed,
// but a despawn that has already taken an entity or a link is finished. The queued calls are dropped,
// and the entities that waited for their components are despawned.
// A batch or a command list ends there, and keeps what came before.
//
// Batches that fire hooks go one entity at a time, which can leave rows in another order.
// Peers that must agree therefore need the same hooks.
func OnAdd[T any](w *World, fn func(Entity, *T)) (cancel func()) { return hook(w, true, fn) }

// OnRemove has fn called for each entity that loses its T, also by being despawned, while the value is still in place.
// All else is as for [OnAdd].
func OnRemove[T any](w *World, fn func(Entity, *T)) (cancel func()) { return hook(w, false, fn) }

// OnRelate is [OnAdd] for the links of a relation.
func OnRelate[R any](w *World, fn func(source, target Entity, v *R)) (cancel func()) {
	return linkHook(w, true, fn)
}

// OnUnrelate is [OnRemove] for the links of a relation, also those that end because an entity dies.
func OnUnrelate[R any](w *World, fn func(source, target Entity, v *R)) (cancel func()) {
	return linkHook(w, false, fn)
}

func nilHookMistake() error {
	return misuse.Mistake("a hook is a nil function: pass the function to call")
}

func hook[T any](w *World, onAdd bool, fn func(Entity, *T)) func() {
	if fn == nil {
		panic(nilHookMistake())
	}
	return w.core.AddHook(structure.TypeFor[T], false, onAdd, func(id, _ core.ID, value mem.Cell) {
		fn(Entity{id}, mem.As[T](value))
	})
}

func linkHook[R any](w *World, onAdd bool, fn func(source, target Entity, v *R)) func() {
	if fn == nil {
		panic(nilHookMistake())
	}
	return w.core.AddHook(structure.RelationFor[R], true, onAdd, func(source, target core.ID, value mem.Cell) {
		fn(Entity{source}, Entity{target}, mem.As[R](value))
	})
}
