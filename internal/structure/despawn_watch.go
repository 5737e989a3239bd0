package structure

import (
	"cmp"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// despawnWatch finds the hooks and links that a despawn must deal with, in a time that the types of other entities do not affect.
type despawnWatch struct {
	byComponent []*Type        // This has the type of each of World.despawnWatched, at the component's number.
	byArchetype []watchedTypes // The index is the archetype's number.
	sparse      bool           // A watched component is sparse.
	merged      []*Type        // This is the memory of watchedTypesOf.
}

type watchedTypes struct {
	types []*Type
	known bool
}

// findDespawnWatched must be called when hooks, relations or the hierarchy come or go.
func (w *World) findDespawnWatched() {
	d := &w.despawnWatch
	w.despawnWatched = w.despawnWatched[:0]
	d.byComponent, d.byArchetype, d.sparse = d.byComponent[:0], d.byArchetype[:0], false
	watch := func(t *Type, components ...*storage.Component) {
		for _, c := range components {
			w.despawnWatched = append(w.despawnWatched, c)
			d.byComponent = mem.Extended(d.byComponent, c.Number()+1)
			d.byComponent[c.Number()], d.sparse = t, d.sparse || c.Set() != nil
		}
	}
	for _, t := range w.hooks.onRemove {
		watch(t, t.Component)
	}
	for _, t := range w.Types.Relations() {
		watch(t, t.Links.Lists[:]...)
	}
	if h := w.Hierarchy; h != nil {
		watch(w.childOf, h.Siblings, h.Families)
	}
}

// typeOf returns the type of a component if it is watched, and otherwise nil.
func (d *despawnWatch) typeOf(c *storage.Component) *Type {
	if c.Number() < len(d.byComponent) {
		return d.byComponent[c.Number()]
	}
	return nil
}

// typesIn returns the watched types of an archetype, by name.
func (d *despawnWatch) typesIn(table *storage.Table) []*Type {
	if n := table.Number(); n >= len(d.byArchetype) || !d.byArchetype[n].known {
		d.learn(table)
	}
	return d.byArchetype[table.Number()].types
}

// isClear reports whether an archetype is known to have no watched type. Unlike typesIn it is inlined.
func (d *despawnWatch) isClear(table *storage.Table) bool {
	n := table.Number()
	return n < len(d.byArchetype) && d.byArchetype[n].known && d.byArchetype[n].types == nil
}

func (d *despawnWatch) learn(table *storage.Table) {
	found := watchedTypes{known: true}
	for _, c := range table.Components {
		if t := d.typeOf(c); t != nil {
			found.types = append(found.types, t)
		}
	}
	d.byArchetype = mem.Extended(d.byArchetype, table.Number()+1)
	d.byArchetype[table.Number()] = found
}

// isDespawnWatched reports whether an entity is alive and has hooks or links to deal with.
func (w *World) isDespawnWatched(id ID) bool {
	d, table := &w.despawnWatch, w.Store.ArchetypeOf(id)
	if table == nil {
		return false
	}
	if !d.isClear(table) && d.typesIn(table) != nil {
		return true
	}
	if d.sparse {
		for c := range w.Store.SetsNear(id) {
			if w.Store.Locate(c, id) != 0 && d.typeOf(c) != nil {
				return true
			}
		}
	}
	return false
}

// firesLocalHooks reports whether an entity has a local component with hooks on removal. All such are sparse.
func (w *World) firesLocalHooks(id ID) bool {
	for c := range w.Store.SetsNear(id) {
		if t := w.Types.OfComponent(c); t != nil && t.Options.Local && t.OnRemove != nil && w.Store.PlaceOf(c, id) != 0 {
			return true
		}
	}
	return false
}

// watchedTypesOf returns the watched types of a live entity: its components, its relations and the hierarchy, each by name.
// The slice is good until the next call.
func (w *World) watchedTypesOf(id ID) []*Type {
	d := &w.despawnWatch
	types := d.typesIn(w.Store.ArchetypeOf(id))
	if !d.sparse {
		return types
	}
	d.merged = append(d.merged[:0], types...)
	for c := range w.Store.SetsNear(id) {
		if t := d.typeOf(c); t != nil && w.Store.Locate(c, id) != 0 && !slices.Contains(d.merged, t) {
			d.merged = append(d.merged, t)
		}
	}
	if len(d.merged) > max(len(types), 1) {
		slices.SortFunc(d.merged, compareForDespawn)
	}
	return d.merged
}

func compareForDespawn(a, b *Type) int {
	if a.Role != b.Role {
		return cmp.Compare(a.Role, b.Role)
	}
	return registry.Compare(a, b)
}
