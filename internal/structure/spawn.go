package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// bundled is a pointer to a struct whose fields are the components of a spawn: one of Values0 to Values8.
type bundled interface{ fields() []mem.GoType }

// Bundle is a bundled struct, resolved in one world.
type Bundle struct {
	key     uintptr
	table   *storage.Table
	dropped uint64 // This was the store's count when the table was found.
	parts   []bundlePart
	dense   bool // No part is sparse.
	goType  mem.GoType
	staging mem.Vector
}

type bundlePart struct {
	t      *Type
	c      *storage.Component
	offset uintptr
}

// cell returns where the part's value goes for an entity that has just been spawned at a place.
func (p *bundlePart) cell(w *World, id ID, at storage.Place) mem.Cell {
	if p.c.Set() == nil {
		return p.c.Cell(at)
	}
	cell, _ := w.Store.Insert(p.c, id)
	return cell
}

func (w *World) bundleOf(g mem.GoType) *Bundle {
	if b := w.bundles.Get(g.Key()); b != nil {
		return b
	}
	return w.newBundle(g)
}

// recallBundle returns a bundle, or nil, and makes it the recent one. Single spawns come in loops; see recentType.
func (w *World) recallBundle(key uintptr) *Bundle {
	if !w.Mutable() {
		return nil // The caller may be a system, by mistake, and must not race with others.
	}
	w.recentBundle = w.bundles.Get(key)
	return w.recentBundle
}

func (w *World) newBundle(g mem.GoType) *Bundle {
	b := &Bundle{key: g.Key(), goType: g, dense: true, staging: mem.Vector{Kind: g.NewKind()}}
	var types []*Type
	for _, field := range g.Witness.(bundled).fields() {
		types = append(types, w.TypeOf(field))
	}
	for i, t := range types {
		if slices.Contains(types[:i], t) {
			panic(misuse.Mistake("a spawn has two values of type %v: an entity has one of each; define a type for the second", t.Kind.Type))
		}
		b.parts = append(b.parts, bundlePart{t, w.ComponentOf(t), g.Reflect().Field(i).Offset})
		b.dense = b.dense && !t.Options.Sparse
	}
	w.bundles.Put(b.key, b)
	return b
}

func (b *Bundle) archetype(w *World) *storage.Table {
	if b.table == nil || b.dropped != w.Store.Dropped() {
		components := make([]*storage.Component, len(b.parts))
		for i, part := range b.parts {
			components[i] = part.c
		}
		b.table, b.dropped = w.Store.Archetype(components), w.Store.Dropped()
	}
	return b.table
}

func (b *Bundle) hooked() bool {
	for i := range b.parts {
		if b.parts[i].t.onAdd != nil {
			return true
		}
	}
	return false
}

// quick reports whether a spawn needs no more than its rows, the first in b.table. The bundle may be nil.
func (b *Bundle) quick(w *World) bool {
	return w.Mutable() && b != nil && b.table != nil && b.dropped == w.Store.Dropped() && (w.hooks.onAdd == 0 || !b.hooked())
}

// SpawnBatch fills out with new entities that have the same values. V is one of Values0 to Values8.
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
		b.spawnAll(w, out, mem.Repeat(b.staging.Top()))
		return
	}
	for i := range out {
		out[i], _ = w.Store.Spawn(w.Store.Archetype(nil))
		b.staging.Kind.Assign(queue.record(opFill, b.goType, out[i]), b.staging.Top())
	}
}

// spawnAll fills out with new entities, each with its value of a bundle.
func (b *Bundle) spawnAll(w *World, out []ID, values mem.Values) {
	if len(out) == 1 && b.quick(w) {
		var at storage.Place
		out[0], at = w.Store.Spawn(b.table)
		for i := range b.parts {
			part := &b.parts[i]
			part.c.Kind().Assign(part.cell(w, out[0], at), values.Field(part.offset).At(0))
		}
		return
	}
	hooked := w.hooks.onAdd > 0 && b.hooked()
	for done := 0; done < len(out); {
		ids, rest := out[done:], values.From(done)
		var at storage.Place
		n := 1
		if hooked || len(ids) == 1 {
			ids[0], at = w.Store.Spawn(b.archetype(w))
		} else {
			at, n = w.Store.SpawnRows(b.archetype(w), ids)
		}
		for i := range b.parts {
			if part := &b.parts[i]; part.c.Set() == nil {
				w.Store.Fill(part.c, at, rest.Field(part.offset), n)
			} else {
				w.Store.AddBatch(part.c, ids[:n], rest.Field(part.offset))
			}
		}
		if hooked {
			w.Store.Flush()
			b.announce(w, ids[0])
		}
		done += n
	}
	w.Store.Flush()
}

// fill gives an entity that a hook has spawned its values.
func (b *Bundle) fill(w *World, id ID, values mem.Values) {
	for _, part := range b.parts {
		cell, _ := w.Store.Insert(part.c, id)
		part.t.Kind.Assign(cell, values.Field(part.offset).At(0))
	}
	b.announce(w, id)
}

// announce fires the hooks of a new entity, in the order of its values.
func (b *Bundle) announce(w *World, id ID) {
	w.operate(func() {
		for _, part := range b.parts {
			w.hooks.fire(part.t.onAdd, id, 0, part.c.Cell(w.Store.PlaceOf(part.c, id)))
		}
	})
}
