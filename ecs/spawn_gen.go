// Code generated from internal/generate/spawn.tmpl. DO NOT EDIT.

package ecs

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// Spawn1 makes an entity with one component, and returns it.
func Spawn1[A any](w *World, a A) Entity {
	return Entity{structure.Spawn1(&w.core.World, a)}
}

// SpawnBatch1 fills out with new entities, as calling [Spawn1] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch1[A any](w *World, out []Entity, a A) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values1[A]{A: a})
}

// Spawn2 makes an entity with 2 components, which must be of different types, and returns it.
func Spawn2[A, B any](w *World, a A, b B) Entity {
	return Entity{structure.Spawn2(&w.core.World, a, b)}
}

// SpawnBatch2 fills out with new entities, as calling [Spawn2] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch2[A, B any](w *World, out []Entity, a A, b B) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values2[A, B]{A: a, B: b})
}

// Spawn3 makes an entity with 3 components, which must be of different types, and returns it.
func Spawn3[A, B, C any](w *World, a A, b B, c C) Entity {
	return Entity{structure.Spawn3(&w.core.World, a, b, c)}
}

// SpawnBatch3 fills out with new entities, as calling [Spawn3] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch3[A, B, C any](w *World, out []Entity, a A, b B, c C) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values3[A, B, C]{A: a, B: b, C: c})
}

// Spawn4 makes an entity with 4 components, which must be of different types, and returns it.
func Spawn4[A, B, C, D any](w *World, a A, b B, c C, d D) Entity {
	return Entity{structure.Spawn4(&w.core.World, a, b, c, d)}
}

// SpawnBatch4 fills out with new entities, as calling [Spawn4] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch4[A, B, C, D any](w *World, out []Entity, a A, b B, c C, d D) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values4[A, B, C, D]{A: a, B: b, C: c, D: d})
}

// Spawn5 makes an entity with 5 components, which must be of different types, and returns it.
func Spawn5[A, B, C, D, E any](w *World, a A, b B, c C, d D, e E) Entity {
	return Entity{structure.Spawn5(&w.core.World, a, b, c, d, e)}
}

// SpawnBatch5 fills out with new entities, as calling [Spawn5] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch5[A, B, C, D, E any](w *World, out []Entity, a A, b B, c C, d D, e E) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values5[A, B, C, D, E]{A: a, B: b, C: c, D: d, E: e})
}

// Spawn6 makes an entity with 6 components, which must be of different types, and returns it.
func Spawn6[A, B, C, D, E, F any](w *World, a A, b B, c C, d D, e E, f F) Entity {
	return Entity{structure.Spawn6(&w.core.World, a, b, c, d, e, f)}
}

// SpawnBatch6 fills out with new entities, as calling [Spawn6] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch6[A, B, C, D, E, F any](w *World, out []Entity, a A, b B, c C, d D, e E, f F) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values6[A, B, C, D, E, F]{A: a, B: b, C: c, D: d, E: e, F: f})
}

// Spawn7 makes an entity with 7 components, which must be of different types, and returns it.
func Spawn7[A, B, C, D, E, F, G any](w *World, a A, b B, c C, d D, e E, f F, g G) Entity {
	return Entity{structure.Spawn7(&w.core.World, a, b, c, d, e, f, g)}
}

// SpawnBatch7 fills out with new entities, as calling [Spawn7] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch7[A, B, C, D, E, F, G any](w *World, out []Entity, a A, b B, c C, d D, e E, f F, g G) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values7[A, B, C, D, E, F, G]{A: a, B: b, C: c, D: d, E: e, F: f, G: g})
}

// Spawn8 makes an entity with 8 components, which must be of different types, and returns it.
func Spawn8[A, B, C, D, E, F, G, H any](w *World, a A, b B, c C, d D, e E, f F, g G, h H) Entity {
	return Entity{structure.Spawn8(&w.core.World, a, b, c, d, e, f, g, h)}
}

// SpawnBatch8 fills out with new entities, as calling [Spawn8] for each would, only faster.
// Values are copied as Go assigns them, so the entities share any slice or map in them.
func SpawnBatch8[A, B, C, D, E, F, G, H any](w *World, out []Entity, a A, b B, c C, d D, e E, f F, g G, h H) {
	structure.SpawnBatch(&w.core.World, "SpawnBatch", mem.IDs(out), structure.Values8[A, B, C, D, E, F, G, H]{A: a, B: b, C: c, D: d, E: e, F: f, G: g, H: h})
}
