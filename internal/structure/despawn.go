package structure

import "github.com/weft-ecs/weft/internal/registry"

// Despawn removes an entity with all that depends on it, and reports whether it was alive.
func (w *World) Despawn(id ID) bool {
	if w.Mutable() && (len(w.despawnWatched) == 0 || !w.isDespawnWatched(id)) && (!w.HasLocalRemovalHooks() || !w.firesLocalHooks(id)) {
		return w.Store.Despawn(id)
	}
	return w.despawnSlowly(id)
}

// despawnSlowly is Despawn for an entity that has hooks or links, or in a world that is not mutable.
func (w *World) despawnSlowly(id ID) bool {
	if !w.Mutable() || w.HasLocalRemovalHooks() {
		return w.DespawnBatch("Despawn", []ID{id}) == 1
	}
	w.operate(func() { w.despawnWithDependents(id) })
	return true
}

// DespawnBatch despawns some entities, and returns how many distinct ones were alive.
func (w *World) DespawnBatch(call string, ids []ID) int {
	if !w.Mutable() {
		queue := w.mustQueue(call, nil)
		for _, id := range ids {
			if w.Store.Alive(id) {
				queue.Despawn(id)
			}
		}
		return w.countAlive(ids)
	}
	if w.plainPrefix(ids) == len(ids) {
		return w.despawnPlain(ids, nil)
	}
	alive := w.countAlive(ids) // Some may die with others, before their turn.
	w.despawnAll(ids, nil)
	return alive
}

func (w *World) countAlive(ids []ID) (n int) {
	for _, id := range ids {
		if w.Store.Alive(id) && !w.marks.Has(id.Index()) {
			w.marks.Add(id.Index())
			n++
		}
	}
	for _, id := range ids {
		if w.marks.Has(id.Index()) {
			w.marks.Remove(id.Index())
		}
	}
	return n
}

// despawnAll despawns ids in order and returns how many were alive at their turn.
// It reports the others to a buffer, if one is given.
func (w *World) despawnAll(ids []ID, report *Buffer) (despawned int) {
	for len(ids) > 0 {
		plain := w.plainPrefix(ids)
		despawned += w.despawnPlain(ids[:plain], report)
		ids = ids[plain:]
		if len(ids) > 0 {
			w.operate(func() { w.despawnWithDependents(ids[0]) })
			ids, despawned = ids[1:], despawned+1
		}
	}
	return despawned
}

// despawnPlain is despawnAll for entities that are dead or can die without consequence.
func (w *World) despawnPlain(ids []ID, report *Buffer) (despawned int) {
	if w.HasLocalRemovalHooks() {
		return w.despawnPlainWithLocalHooks(ids, report)
	}
	return w.despawnRows(ids, report)
}

func (w *World) despawnRows(ids []ID, report *Buffer) (despawned int) {
	for len(ids) > 0 {
		n := w.Store.DespawnPrefix(ids)
		despawned += n
		if n < len(ids) {
			if report != nil {
				report.skipDead(ids[n], opDespawn, nil)
			}
			n++
		}
		ids = ids[n:]
	}
	return despawned
}

// plainPrefix returns how many of ids, from the first on, are dead or can die without consequence.
func (w *World) plainPrefix(ids []ID) int {
	if len(w.despawnWatched) > 0 {
		for i, id := range ids {
			if w.isDespawnWatched(id) {
				return i
			}
		}
	}
	return len(ids)
}

// despawning is the state of a despawn that has hooks or links to deal with. Hooks only queue others, so there is one at a time.
type despawning struct {
	roots []ID // These are the first entity, and the sources that die with it or with those before them.
	next  int  // This is the root whose family is dying.
	begun bool // An entity or a link is gone.
}

// despawnWithDependents despawns a live entity after its descendants, and then the sources that die with them.
func (w *World) despawnWithDependents(first ID) {
	if types := w.watchedTypesOf(first); len(types) > 0 && types[len(types)-1].Role == registry.Plain {
		w.despawnLeaf(first, types) // It has no links, which would come last.
		return
	}
	w.despawning.roots = append(w.despawning.roots[:0], first)
	w.despawnRoots()
}

// despawnRoots does what is left of a despawn. It does not recurse, so depth is no limit.
func (w *World) despawnRoots() {
	d := &w.despawning
	for ; d.next < len(d.roots); d.next++ {
		for root, id := d.roots[d.next], d.roots[d.next]; w.Store.Alive(root); {
			var parent ID
			if h := w.Hierarchy; h != nil {
				for child := h.FirstChild(id); child != 0; child = h.FirstChild(id) {
					id = child
				}
				parent = h.Parent(id)
			}
			w.despawnLeaf(id, w.watchedTypesOf(id))
			id, d.begun = parent, true
		}
	}
	d.next, d.begun = 0, false
}

// despawnLeaf despawns an entity without children, and notes the sources that must die with it.
func (w *World) despawnLeaf(id ID, watched []*Type) {
	if w.HasLocalRemovalHooks() {
		w.fireLocalRemovalHooks(id)
	}
	for _, t := range watched {
		switch t.Role {
		case registry.Plain:
			w.hooks.fire(t.OnRemove, id, 0, t.Component.Cell(w.Store.Locate(t.Component, id)))
		case registry.Relation:
			w.removeLinksOf(t, id)
		case registry.Hierarchy:
			w.Hierarchy.Detach(id)
		}
	}
	w.Store.Despawn(id)
}
