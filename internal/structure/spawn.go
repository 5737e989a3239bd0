package structure

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// cell returns where the part's value goes for an entity whose archetype row, at a place, has the bundle's columns.
func (p *bundlePart) cell(w *World, id ID, at storage.Place) mem.Cell {
	if p.c.Set() == nil {
		return p.c.Cell(at)
	}
	cell, _ := w.Store.Insert(p.c, id)
	return cell
}

// recallBundle returns a bundle, or nil, and makes it the recent one. Single spawns come in loops; see recentType.
func (w *World) recallBundle(key uintptr) *Bundle {
	if !w.Mutable() {
		return nil // The caller may be a system, by mistake, and must not race with others.
	}
	w.recentBundle = w.bundles.Get(key)
	return w.recentBundle
}

// ready reports whether a spawn can begin with a row in b.table. The bundle may be nil.
func (b *Bundle) ready(w *World) bool { return w.Mutable() && b != nil && b.epoch == w.epoch }

// SpawnBundle makes an entity from the fields of a user's struct.
func SpawnBundle[B any](w *World, values B) ID {
	b := w.recentBundle
	if key := mem.TypeKey[B](); b == nil || b.key != key {
		b = w.recallBundle(key)
	}
	if !b.ready(w) {
		var out [1]ID
		SpawnBatch(w, "SpawnBundle", out[:], values)
		return out[0]
	}
	*mem.As[B](b.single) = values
	return b.spawnSingle(w)
}

func (b *Bundle) spawnSingle(w *World) ID {
	b.clearBlanks(b.single)
	id, at := w.Store.Spawn(b.table)
	storage.SetRow(b.sources, at)
	for i := 0; !b.dense && i < len(b.parts); i++ {
		if part := &b.parts[i]; part.c.Set() != nil {
			part.c.Kind().Assign(part.cell(w, id, at), part.in(b.single))
		}
	}
	b.release(b.single)
	if b.hooked {
		w.announceParts(b.parts, id)
	}
	return id
}

// spawn makes an entity with a value of a bundle that is up to date, and fires no hook.
func (b *Bundle) spawn(w *World, value mem.Cell) ID {
	id, at := w.Store.Spawn(b.table)
	for i := range b.parts {
		if part := &b.parts[i]; part.c.Set() == nil {
			part.c.Kind().Assign(part.c.Cell(at), part.in(value)) // This spares the call of cell.
		} else {
			part.c.Kind().Assign(part.cell(w, id, at), part.in(value))
		}
	}
	return id
}

// SpawnBundleBatch fills out with new entities that have the fields of a user's struct.
func SpawnBundleBatch[B any](w *World, out []ID, values B) {
	b := w.recallBundle(mem.TypeKey[B]())
	if !b.ready(w) || !b.dense || b.hooked || len(out) > fewRows {
		SpawnBatch(w, "SpawnBundleBatch", out, values)
		return
	}
	*mem.As[B](b.single) = values
	b.spawnFew(w, out)
}

// fewRows is the most rows for which setting up a batch costs more than copying its values.
const fewRows = 64

// spawnFew fills out with new entities that have the single value of a bundle that is ready, dense and not hooked.
func (b *Bundle) spawnFew(w *World, out []ID) {
	b.clearBlanks(b.single)
	for len(out) > 0 {
		at, n := w.Store.SpawnRows(b.table, out)
		storage.SetRows(b.sources, at, n)
		out = out[n:]
	}
	b.release(b.single)
}

// SpawnBatch fills out with new entities that have the same values. V is a bundle.
func SpawnBatch[V any](w *World, call string, out []ID, values V) {
	b, queue := w.beginSpawn(call, mem.GoTypeOf[V]())
	*mem.As[V](b.staging.Top()) = values
	b.spawnStaged(w, queue, out)
}

// beginSpawn checks a call of SpawnBatch, and stages values for it to set.
func (w *World) beginSpawn(call string, g mem.GoType) (b *Bundle, queue *Buffer) {
	if !w.Mutable() {
		queue = w.mustQueue(call, nil)
	}
	b = w.bundleOf(g)
	b.staging.Extend()
	return b, queue
}

// spawnStaged fills out with new entities that have the last staged values, or that get them from a queue.
func (b *Bundle) spawnStaged(w *World, queue *Buffer, out []ID) {
	defer b.staging.Truncate(b.staging.Len() - 1)
	if queue == nil {
		b.clearBlanks(b.staging.Top())
		b.spawnAll(w, out, mem.Repeat(b.staging.Top()))
		return
	}
	for i := range out {
		out[i] = w.spawnUnfilled()
		b.staging.Kind.Assign(queue.record(opFill, b.goType, out[i]), b.staging.Top())
	}
}

// AppendNextIDs appends the entities that the next n spawns will make.
func (w *World) AppendNextIDs(ids []ID, n int) []ID { return w.copier.AppendNextIDs(ids, n) }

// spawnUnfilled makes the entity that a hook's spawn returns, which gets its components from the queue.
func (w *World) spawnUnfilled() ID {
	id, _ := w.Store.Spawn(w.bundleOf(mem.GoTypeOf[Values0]()).archetype(w))
	return id
}

// spawnAll fills out with new entities, each with its value of a bundle.
func (b *Bundle) spawnAll(w *World, out []ID, values mem.Values) {
	if len(out) == 0 {
		return
	}
	table := b.archetype(w)
	if b.hooked || len(out) == 1 {
		for i := range out {
			b.archetype(w) // A hook may have added or cancelled hooks.
			out[i] = b.spawn(w, values.At(i))
			if b.hooked {
				w.announceParts(b.parts, out[i])
			}
		}
		return
	}
	for done := 0; done < len(out); {
		ids, rest := out[done:], values.From(done)
		at, n := w.Store.SpawnRows(table, ids)
		for i := range b.parts {
			if part := &b.parts[i]; part.c.Set() == nil {
				w.Store.Fill(part.c, at, rest.Field(part.offset), n)
			} else {
				w.Store.AddBatch(part.c, ids[:n], rest.Field(part.offset))
			}
		}
		done += n
	}
	w.Store.Flush()
}

// fill gives an entity that a hook has spawned its values.
func (b *Bundle) fill(w *World, id ID, value mem.Cell) {
	b.give(w, id, value)
	w.hooks.filled = id
	w.announceParts(b.parts, id)
}
