// Code generated from internal/generate/commands.tmpl. DO NOT EDIT.

package commands

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/structure"
)

// Spawn1 records [ecs.Spawn1], and returns a placeholder for the entity.
func Spawn1[A any](list *List, a A) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values1[A]](list.buffer())
	values.A = a
	return entityOf(id)
}

// SpawnBatch1 records [ecs.SpawnBatch1], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch1[A any](list *List, out []ecs.Entity, a A) {
	for i := range out {
		out[i] = Spawn1(list, a)
	}
}

// Spawn2 records [ecs.Spawn2], and returns a placeholder for the entity.
func Spawn2[A, B any](list *List, a A, b B) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values2[A, B]](list.buffer())
	values.A, values.B = a, b
	return entityOf(id)
}

// SpawnBatch2 records [ecs.SpawnBatch2], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch2[A, B any](list *List, out []ecs.Entity, a A, b B) {
	for i := range out {
		out[i] = Spawn2(list, a, b)
	}
}

// Spawn3 records [ecs.Spawn3], and returns a placeholder for the entity.
func Spawn3[A, B, C any](list *List, a A, b B, c C) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values3[A, B, C]](list.buffer())
	values.A, values.B, values.C = a, b, c
	return entityOf(id)
}

// SpawnBatch3 records [ecs.SpawnBatch3], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch3[A, B, C any](list *List, out []ecs.Entity, a A, b B, c C) {
	for i := range out {
		out[i] = Spawn3(list, a, b, c)
	}
}

// Spawn4 records [ecs.Spawn4], and returns a placeholder for the entity.
func Spawn4[A, B, C, D any](list *List, a A, b B, c C, d D) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values4[A, B, C, D]](list.buffer())
	values.A, values.B, values.C, values.D = a, b, c, d
	return entityOf(id)
}

// SpawnBatch4 records [ecs.SpawnBatch4], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch4[A, B, C, D any](list *List, out []ecs.Entity, a A, b B, c C, d D) {
	for i := range out {
		out[i] = Spawn4(list, a, b, c, d)
	}
}

// Spawn5 records [ecs.Spawn5], and returns a placeholder for the entity.
func Spawn5[A, B, C, D, E any](list *List, a A, b B, c C, d D, e E) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values5[A, B, C, D, E]](list.buffer())
	values.A, values.B, values.C, values.D, values.E = a, b, c, d, e
	return entityOf(id)
}

// SpawnBatch5 records [ecs.SpawnBatch5], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch5[A, B, C, D, E any](list *List, out []ecs.Entity, a A, b B, c C, d D, e E) {
	for i := range out {
		out[i] = Spawn5(list, a, b, c, d, e)
	}
}

// Spawn6 records [ecs.Spawn6], and returns a placeholder for the entity.
func Spawn6[A, B, C, D, E, F any](list *List, a A, b B, c C, d D, e E, f F) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values6[A, B, C, D, E, F]](list.buffer())
	values.A, values.B, values.C, values.D, values.E, values.F = a, b, c, d, e, f
	return entityOf(id)
}

// SpawnBatch6 records [ecs.SpawnBatch6], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch6[A, B, C, D, E, F any](list *List, out []ecs.Entity, a A, b B, c C, d D, e E, f F) {
	for i := range out {
		out[i] = Spawn6(list, a, b, c, d, e, f)
	}
}

// Spawn7 records [ecs.Spawn7], and returns a placeholder for the entity.
func Spawn7[A, B, C, D, E, F, G any](list *List, a A, b B, c C, d D, e E, f F, g G) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values7[A, B, C, D, E, F, G]](list.buffer())
	values.A, values.B, values.C, values.D, values.E, values.F, values.G = a, b, c, d, e, f, g
	return entityOf(id)
}

// SpawnBatch7 records [ecs.SpawnBatch7], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch7[A, B, C, D, E, F, G any](list *List, out []ecs.Entity, a A, b B, c C, d D, e E, f F, g G) {
	for i := range out {
		out[i] = Spawn7(list, a, b, c, d, e, f, g)
	}
}

// Spawn8 records [ecs.Spawn8], and returns a placeholder for the entity.
func Spawn8[A, B, C, D, E, F, G, H any](list *List, a A, b B, c C, d D, e E, f F, g G, h H) ecs.Entity {
	id, values := structure.RecordSpawn[structure.Values8[A, B, C, D, E, F, G, H]](list.buffer())
	values.A, values.B, values.C, values.D, values.E, values.F, values.G, values.H = a, b, c, d, e, f, g, h
	return entityOf(id)
}

// SpawnBatch8 records [ecs.SpawnBatch8], and fills out with placeholders.
// The entities share any slice or map in the values.
func SpawnBatch8[A, B, C, D, E, F, G, H any](list *List, out []ecs.Entity, a A, b B, c C, d D, e E, f F, g G, h H) {
	for i := range out {
		out[i] = Spawn8(list, a, b, c, d, e, f, g, h)
	}
}
