package structure

import (
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Bundled is a struct whose fields are the components of a spawn: one of Values0 to Values8.
type Bundled interface{ types(*World) []*Type }

// Bundle is a Bundled type, resolved in one world.
type Bundle struct {
	key     uintptr
	table   *storage.Table
	dropped uint64 // This was the store's count when the table was found.
	parts   []bundlePart
	dense   bool // No part is sparse.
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

func bundleFor[V Bundled](w *World) *Bundle {
	if b := w.bundles.Get(mem.TypeKey[V]()); b != nil {
		return b
	}
	return newBundle[V](w)
}

// recallBundle returns a bundle, or nil, and makes it the recent one. Single spawns come in loops; see recentType.
func (w *World) recallBundle(key uintptr) *Bundle {
	if !w.Mutable() {
		return nil // The caller may be a system, by mistake, and must not race with others.
	}
	w.recentBundle = w.bundles.Get(key)
	return w.recentBundle
}

func newBundle[V Bundled](w *World) *Bundle {
	var zero V
	b := &Bundle{key: mem.TypeKey[V](), dense: true, staging: mem.Vector{Kind: mem.KindOf[V]()}}
	types := zero.types(w)
	for i, t := range types {
		if slices.Contains(types[:i], t) {
			panic(misuse.Mistake("a spawn has two values of type %v: an entity has one of each; define a type for the second", t.Kind.Type))
		}
		b.parts = append(b.parts, bundlePart{t, w.ComponentOf(t), reflect.TypeFor[V]().Field(i).Offset})
		b.dense = b.dense && !t.Options.Sparse
	}
	w.bundles.Put(mem.TypeKey[V](), b)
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

// spawnSlow is a single spawn that quick has turned down.
func spawnSlow[V Bundled](w *World, values V) ID {
	var out [1]ID
	SpawnBatch(w, "Spawn", out[:], values)
	return out[0]
}

// SpawnBatch fills out with new entities that have the same values.
func SpawnBatch[V Bundled](w *World, call string, out []ID, values V) {
	if !w.Mutable() {
		queue := w.mustQueue(call, nil)
		bundleFor[V](w)
		for i := range out {
			out[i], _ = w.Store.Spawn(w.Store.Archetype(nil))
			*record[V](queue, opFill, out[i], newBundleColumn[V]) = values
		}
		return
	}
	b := bundleFor[V](w)
	mem.Push(&b.staging, values)
	defer b.staging.Truncate(b.staging.Len() - 1)
	b.spawnAll(w, out, mem.Repeat(b.staging.At(b.staging.Len()-1)))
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
