// Code generated from internal/generate/values.tmpl. DO NOT EDIT.

package structure

import "github.com/weft-ecs/weft/internal/mem"

// Values0 holds the values of one spawn.
type Values0 struct {
}

func (*Values0) fields() []mem.GoType {
	return []mem.GoType{}
}

// Spawn0 makes an entity.
func Spawn0(w *World) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values0](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values0{})
		return out[0]
	}
	id, _ := w.Store.Spawn(bundle.table)
	return id
}

// Values1 holds the values of one spawn.
type Values1[A any] struct {
	A A
}

func (*Values1[A]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A]()}
}

// Spawn1 makes an entity.
func Spawn1[A any](w *World, a A) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values1[A]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values1[A]{a})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:1]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}

// Values2 holds the values of one spawn.
type Values2[A, B any] struct {
	A A
	B B
}

func (*Values2[A, B]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A](), mem.GoTypeOf[B]()}
}

// Spawn2 makes an entity.
func Spawn2[A, B any](w *World, a A, b B) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values2[A, B]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values2[A, B]{a, b})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:2]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
		*mem.As[B](parts[1].c.Cell(at)) = b
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
		*mem.As[B](parts[1].cell(w, id, at)) = b
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}

// Values3 holds the values of one spawn.
type Values3[A, B, C any] struct {
	A A
	B B
	C C
}

func (*Values3[A, B, C]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A](), mem.GoTypeOf[B](), mem.GoTypeOf[C]()}
}

// Spawn3 makes an entity.
func Spawn3[A, B, C any](w *World, a A, b B, c C) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values3[A, B, C]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values3[A, B, C]{a, b, c})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:3]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
		*mem.As[B](parts[1].c.Cell(at)) = b
		*mem.As[C](parts[2].c.Cell(at)) = c
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
		*mem.As[B](parts[1].cell(w, id, at)) = b
		*mem.As[C](parts[2].cell(w, id, at)) = c
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}

// Values4 holds the values of one spawn.
type Values4[A, B, C, D any] struct {
	A A
	B B
	C C
	D D
}

func (*Values4[A, B, C, D]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A](), mem.GoTypeOf[B](), mem.GoTypeOf[C](), mem.GoTypeOf[D]()}
}

// Spawn4 makes an entity.
func Spawn4[A, B, C, D any](w *World, a A, b B, c C, d D) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values4[A, B, C, D]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values4[A, B, C, D]{a, b, c, d})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:4]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
		*mem.As[B](parts[1].c.Cell(at)) = b
		*mem.As[C](parts[2].c.Cell(at)) = c
		*mem.As[D](parts[3].c.Cell(at)) = d
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
		*mem.As[B](parts[1].cell(w, id, at)) = b
		*mem.As[C](parts[2].cell(w, id, at)) = c
		*mem.As[D](parts[3].cell(w, id, at)) = d
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}

// Values5 holds the values of one spawn.
type Values5[A, B, C, D, E any] struct {
	A A
	B B
	C C
	D D
	E E
}

func (*Values5[A, B, C, D, E]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A](), mem.GoTypeOf[B](), mem.GoTypeOf[C](), mem.GoTypeOf[D](), mem.GoTypeOf[E]()}
}

// Spawn5 makes an entity.
func Spawn5[A, B, C, D, E any](w *World, a A, b B, c C, d D, e E) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values5[A, B, C, D, E]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values5[A, B, C, D, E]{a, b, c, d, e})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:5]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
		*mem.As[B](parts[1].c.Cell(at)) = b
		*mem.As[C](parts[2].c.Cell(at)) = c
		*mem.As[D](parts[3].c.Cell(at)) = d
		*mem.As[E](parts[4].c.Cell(at)) = e
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
		*mem.As[B](parts[1].cell(w, id, at)) = b
		*mem.As[C](parts[2].cell(w, id, at)) = c
		*mem.As[D](parts[3].cell(w, id, at)) = d
		*mem.As[E](parts[4].cell(w, id, at)) = e
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}

// Values6 holds the values of one spawn.
type Values6[A, B, C, D, E, F any] struct {
	A A
	B B
	C C
	D D
	E E
	F F
}

func (*Values6[A, B, C, D, E, F]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A](), mem.GoTypeOf[B](), mem.GoTypeOf[C](), mem.GoTypeOf[D](), mem.GoTypeOf[E](), mem.GoTypeOf[F]()}
}

// Spawn6 makes an entity.
func Spawn6[A, B, C, D, E, F any](w *World, a A, b B, c C, d D, e E, f F) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values6[A, B, C, D, E, F]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values6[A, B, C, D, E, F]{a, b, c, d, e, f})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:6]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
		*mem.As[B](parts[1].c.Cell(at)) = b
		*mem.As[C](parts[2].c.Cell(at)) = c
		*mem.As[D](parts[3].c.Cell(at)) = d
		*mem.As[E](parts[4].c.Cell(at)) = e
		*mem.As[F](parts[5].c.Cell(at)) = f
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
		*mem.As[B](parts[1].cell(w, id, at)) = b
		*mem.As[C](parts[2].cell(w, id, at)) = c
		*mem.As[D](parts[3].cell(w, id, at)) = d
		*mem.As[E](parts[4].cell(w, id, at)) = e
		*mem.As[F](parts[5].cell(w, id, at)) = f
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}

// Values7 holds the values of one spawn.
type Values7[A, B, C, D, E, F, G any] struct {
	A A
	B B
	C C
	D D
	E E
	F F
	G G
}

func (*Values7[A, B, C, D, E, F, G]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A](), mem.GoTypeOf[B](), mem.GoTypeOf[C](), mem.GoTypeOf[D](), mem.GoTypeOf[E](), mem.GoTypeOf[F](), mem.GoTypeOf[G]()}
}

// Spawn7 makes an entity.
func Spawn7[A, B, C, D, E, F, G any](w *World, a A, b B, c C, d D, e E, f F, g G) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values7[A, B, C, D, E, F, G]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values7[A, B, C, D, E, F, G]{a, b, c, d, e, f, g})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:7]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
		*mem.As[B](parts[1].c.Cell(at)) = b
		*mem.As[C](parts[2].c.Cell(at)) = c
		*mem.As[D](parts[3].c.Cell(at)) = d
		*mem.As[E](parts[4].c.Cell(at)) = e
		*mem.As[F](parts[5].c.Cell(at)) = f
		*mem.As[G](parts[6].c.Cell(at)) = g
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
		*mem.As[B](parts[1].cell(w, id, at)) = b
		*mem.As[C](parts[2].cell(w, id, at)) = c
		*mem.As[D](parts[3].cell(w, id, at)) = d
		*mem.As[E](parts[4].cell(w, id, at)) = e
		*mem.As[F](parts[5].cell(w, id, at)) = f
		*mem.As[G](parts[6].cell(w, id, at)) = g
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}

// Values8 holds the values of one spawn.
type Values8[A, B, C, D, E, F, G, H any] struct {
	A A
	B B
	C C
	D D
	E E
	F F
	G G
	H H
}

func (*Values8[A, B, C, D, E, F, G, H]) fields() []mem.GoType {
	return []mem.GoType{mem.GoTypeOf[A](), mem.GoTypeOf[B](), mem.GoTypeOf[C](), mem.GoTypeOf[D](), mem.GoTypeOf[E](), mem.GoTypeOf[F](), mem.GoTypeOf[G](), mem.GoTypeOf[H]()}
}

// Spawn8 makes an entity.
func Spawn8[A, B, C, D, E, F, G, H any](w *World, a A, b B, c C, d D, e E, f F, g G, h H) ID {
	bundle := w.recentBundle
	if key := mem.TypeKey[Values8[A, B, C, D, E, F, G, H]](); bundle == nil || bundle.key != key {
		bundle = w.recallBundle(key)
	}
	if !bundle.ready(w) {
		var out [1]ID
		SpawnBatch(w, "Spawn", out[:], Values8[A, B, C, D, E, F, G, H]{a, b, c, d, e, f, g, h})
		return out[0]
	}
	id, at := w.Store.Spawn(bundle.table)
	parts := bundle.parts[:8]
	if bundle.dense {
		*mem.As[A](parts[0].c.Cell(at)) = a
		*mem.As[B](parts[1].c.Cell(at)) = b
		*mem.As[C](parts[2].c.Cell(at)) = c
		*mem.As[D](parts[3].c.Cell(at)) = d
		*mem.As[E](parts[4].c.Cell(at)) = e
		*mem.As[F](parts[5].c.Cell(at)) = f
		*mem.As[G](parts[6].c.Cell(at)) = g
		*mem.As[H](parts[7].c.Cell(at)) = h
	} else {
		*mem.As[A](parts[0].cell(w, id, at)) = a
		*mem.As[B](parts[1].cell(w, id, at)) = b
		*mem.As[C](parts[2].cell(w, id, at)) = c
		*mem.As[D](parts[3].cell(w, id, at)) = d
		*mem.As[E](parts[4].cell(w, id, at)) = e
		*mem.As[F](parts[5].cell(w, id, at)) = f
		*mem.As[G](parts[6].cell(w, id, at)) = g
		*mem.As[H](parts[7].cell(w, id, at)) = h
	}
	if bundle.hooked {
		w.announceParts(parts, id)
	}
	return id
}
