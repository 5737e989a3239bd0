package structure

import (
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// ReserveEntities makes room for n more entities.
func (w *World) ReserveEntities(n int) {
	w.checkReserve("ReserveEntities", n)
	w.marks.Reserve(w.Store.ReserveEntities(n))
}

// Reserve makes room for n more values of a type.
func (w *World) Reserve(ref TypeRef, n int) {
	w.checkReserve("Reserve", n)
	if t := ref(w); t.Role == registry.Relation {
		t.Links.Reserve(n)
	} else {
		w.Store.Reserve(w.ComponentOf(t), n)
	}
}

func (w *World) checkReserve(call string, n int) {
	CheckCount(call, n)
	if n >= storage.MaxEntities {
		panic(misuse.Mistake("%s was given %d: reserve at most %d, which fills a world", call, n, storage.MaxEntities-1))
	}
	w.checkMutable(call)
}

// Shrink frees the memory that the world holds and does not need.
func (w *World) Shrink() {
	w.checkMutable("Shrink")
	w.Store.Shrink()
	w.History.Shrink()
	w.ids = nil
	w.Counters.Shrink()
	w.epoch++
	w.Walks, w.parts, w.marks = storage.Walks{}, nil, nil
	w.copier.Shrink()
	w.despawning, w.despawnWatch.byArchetype = despawning{}, nil
	w.hooks.shrink()
	w.Replays.window = nil
	w.bundles, w.recentBundle = mem.WordMap[Bundle]{}, nil
	for _, t := range w.Types.All() {
		t.Staging.Shrink()
		t.Holders.Store(nil)
	}
	for _, t := range w.Types.Relations() {
		t.Links.Shrink()
	}
	for _, c := range w.channels {
		c.Shrink()
	}
}

// TypeUsage is the memory of a component, a relation or the hierarchy.
type TypeUsage struct {
	Type         *Type
	Count, Bytes int
}

// Usages returns the memory of each type that entities can have, by name.
func (w *World) Usages() (all []TypeUsage) {
	byComponent := w.Store.Usages()
	for _, t := range w.Types.Sorted() {
		if t.Presence == nil {
			continue
		}
		u := TypeUsage{t, byComponent[t.Presence].Rows, byComponent[t.Presence].Bytes}
		switch t.Role {
		case registry.Relation:
			u.Count = t.Links.Len()
			u.Bytes += byComponent[t.Links.Lists[links.Incoming]].Bytes + t.Links.Bytes()
		case registry.Hierarchy:
			u.Bytes += byComponent[w.Hierarchy.Families].Bytes
		}
		all = append(all, u)
	}
	return all
}
