package commands

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/structure"
)

// Spawn records [ecs.World.Spawn], and returns a placeholder for the entity.
func (list *List) Spawn() ecs.Entity {
	id, _ := structure.RecordSpawn[structure.Values0](list.buffer())
	return entityOf(id)
}

// Despawn records [ecs.World.Despawn].
func (list *List) Despawn(e ecs.Entity) { list.buffer().Despawn(idOf(e)) }

// DespawnBatch records a despawn for each of es.
func (list *List) DespawnBatch(es []ecs.Entity) {
	for _, e := range es {
		list.Despawn(e)
	}
}

// SetEntityEnabled records [ecs.World.SetEntityEnabled].
func (list *List) SetEntityEnabled(e ecs.Entity, on bool) {
	list.buffer().SetEntityEnabled(idOf(e), on)
}

// Add records [ecs.Add].
func Add[T any](list *List, e ecs.Entity, v T) { *structure.RecordAdd[T](list.buffer(), idOf(e)) = v }

// AddBatch records an [Add] for each of es. Unlike [ecs.AddBatch], it skips the dead and does the rest.
func AddBatch[T any](list *List, es []ecs.Entity, v T) {
	for _, e := range es {
		Add(list, e, v)
	}
}

// Remove records [ecs.Remove].
func Remove[T any](list *List, e ecs.Entity) { structure.RecordRemove[T](list.buffer(), idOf(e)) }

// RemoveBatch records a [Remove] for each of es. Unlike [ecs.RemoveBatch], it skips the dead and does the rest.
func RemoveBatch[T any](list *List, es []ecs.Entity) {
	for _, e := range es {
		Remove[T](list, e)
	}
}

// SetEnabled records [ecs.SetEnabled]. It is refused if e lacks T by then.
func SetEnabled[T any](list *List, e ecs.Entity, on bool) {
	structure.RecordSetEnabled[T](list.buffer(), idOf(e), on)
}

// SetParent records [ecs.SetParent]. It is refused if it makes a cycle by then.
func SetParent(list *List, child, parent ecs.Entity) {
	list.buffer().SetParent(idOf(child), idOf(parent))
}

// Relate records [ecs.Relate].
func Relate[R any](list *List, source, target ecs.Entity, v R) {
	structure.RecordRelate(list.buffer(), idOf(source), idOf(target), v)
}

// Unrelate records [ecs.Unrelate].
func Unrelate[R any](list *List, source, target ecs.Entity) {
	structure.RecordUnrelate[R](list.buffer(), idOf(source), idOf(target))
}

// Instantiate records [ecs.Instantiate], and returns a placeholder for the root.
func Instantiate(list *List, p *ecs.Prefab) ecs.Entity {
	return entityOf(list.buffer().Instantiate(structure.PrefabOf(p)))
}

// Clone records [ecs.Clone] of e as it is by then, and returns a placeholder for the copy.
func Clone(list *List, e ecs.Entity) ecs.Entity { return entityOf(list.buffer().Clone(idOf(e))) }

// SetResource records [ecs.SetResource].
func SetResource[T any](list *List, v T) { structure.RecordSetResource(list.buffer(), v) }

// RemoveResource records [ecs.RemoveResource].
func RemoveResource[T any](list *List) { structure.RecordRemoveResource[T](list.buffer()) }
