package structure

// Despawn removes an entity with all that depends on it, and reports whether it was alive.
func (w *World) Despawn(id ID) bool {
	if w.Mutable() && (len(w.despawnWatched) == 0 || !w.isDespawnWatched(id)) {
		return w.Store.Despawn(id)
	}
	return w.DespawnBatch("Despawn", []ID{id}) == 1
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
	if len(w.despawnWatched) == 0 {
		return w.despawnAll(ids, nil)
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
		plain := ids[:w.plainPrefix(ids)]
		ids = ids[len(plain):]
		for len(plain) > 0 {
			n := w.Store.DespawnPrefix(plain)
			despawned += n
			if n < len(plain) {
				if report != nil {
					report.skipDead(plain[n], opDespawn, nil)
				}
				n++
			}
			plain = plain[n:]
		}
		if len(ids) > 0 {
			w.operate(func() { w.despawnWithDependents(ids[0]) })
			ids, despawned = ids[1:], despawned+1
		}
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

func (w *World) isDespawnWatched(id ID) bool {
	for _, c := range w.despawnWatched {
		if w.Store.PlaceOf(c, id) != 0 {
			return true
		}
	}
	return false
}

// findDespawnWatched must be called when hooks, relations or the hierarchy come or go.
func (w *World) findDespawnWatched() {
	w.despawnWatched = w.despawnWatched[:0]
	for _, t := range w.hooks.onRemove {
		w.despawnWatched = append(w.despawnWatched, t.Component)
	}
	for _, t := range w.Types.Relations() {
		w.despawnWatched = append(w.despawnWatched, t.Links.Lists[:]...)
	}
	if h := w.Hierarchy; h != nil {
		w.despawnWatched = append(w.despawnWatched, h.Siblings, h.Families)
	}
}

// despawnWithDependents despawns an entity after its descendants, and then the sources that die with them.
// It does not recurse, so depth is no limit.
func (w *World) despawnWithDependents(first ID) {
	roots := append(w.ids.Take(), first)
	for i := 0; i < len(roots); i++ {
		for root, id := roots[i], roots[i]; w.Store.Alive(root); {
			for child := w.Hierarchy.FirstChild(id); child != 0; child = w.Hierarchy.FirstChild(id) {
				id = child
			}
			parent := w.Hierarchy.Parent(id)
			roots = w.despawnLeaf(id, roots)
			id = parent
		}
	}
	w.ids.Give(roots)
}

// despawnLeaf despawns an entity without children, and appends the sources that must die with it.
func (w *World) despawnLeaf(id ID, doomed []ID) []ID {
	for _, t := range w.hooks.onRemove {
		if at := w.Store.PlaceOf(t.Component, id); at != 0 {
			w.hooks.fire(t.onRemove, id, 0, t.Component.Cell(at))
		}
	}
	for _, t := range w.Types.Relations() {
		doomed = w.removeLinksOf(t, id, doomed)
	}
	w.Hierarchy.Detach(id)
	w.Store.Despawn(id)
	return doomed
}
