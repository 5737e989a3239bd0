package commands

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// SpawnBundle records [ecs.SpawnBundle], and returns a placeholder for the entity.
func SpawnBundle[B any](list *List, b B) ecs.Entity {
	id, values := structure.RecordSpawn[B](list.buffer())
	*values = b
	return entityOf(id)
}

// SpawnBundleBatch records [ecs.SpawnBundleBatch], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBundleBatch[B any](list *List, out []ecs.Entity, b B) {
	for i := range out {
		out[i] = SpawnBundle(list, b)
	}
}

// AddBundle records [ecs.AddBundle].
func AddBundle[B any](list *List, e ecs.Entity, b B) {
	*mem.As[B](list.buffer().AddBundle(mem.GoTypeOf[B](), idOf(e))) = b
}

// RemoveBundle records [ecs.RemoveBundle].
func RemoveBundle[B any](list *List, e ecs.Entity) {
	list.buffer().RemoveBundle(mem.GoTypeOf[B](), idOf(e))
}

// InstantiateWith records [ecs.InstantiateWith], and returns a placeholder for the root.
func InstantiateWith[B any](list *List, p *ecs.Prefab, b B) ecs.Entity {
	id, values := list.buffer().InstantiateWith(structure.PrefabOf(p), mem.GoTypeOf[B]())
	*mem.As[B](values) = b
	return entityOf(id)
}
