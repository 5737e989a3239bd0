package ecs

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// SpawnBundle makes an entity whose components are the fields of b, and returns it.
//
// A bundle is a struct with any number of fields. Each is one component, whether it is exported, embedded or blank,
// and none is taken apart further. A blank field gives the zero value. It is a mistake if two fields have one type,
// or if a field's type is predeclared, like int, or has no name, like []Item or *Mesh.
//
// Hooks fire in the order of the fields, when all values are in place.
func SpawnBundle[B any](w *World, b B) Entity { return Entity{structure.SpawnBundle(&w.core.World, b)} }

// SpawnBundleBatch fills out with new entities, as calling [SpawnBundle] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBundleBatch[B any](w *World, out []Entity, b B) {
	structure.SpawnBundleBatch(&w.core.World, mem.IDs(out), b)
}

// AddBundle is [Add] for each field of a bundle, in one move. It returns [ErrDead] if e is dead.
// The hooks of the components that are new fire when all values are in place.
func AddBundle[B any](w *World, e Entity, b B) error {
	return structure.AddBundle(&w.core.World, e.id, b)
}

// RemoveBundle is [Remove] for each field of a bundle, in one move. It returns [ErrDead] if e is dead.
// Hooks fire while all values are still in place.
func RemoveBundle[B any](w *World, e Entity) error {
	return w.core.RemoveBundle(mem.GoTypeOf[B](), e.id)
}
