package history

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/storage"
)

// Changes are the entities whose value of one component was removed, added or changed after some tick.
// Each entity is in one list at most, once.
type Changes struct{ Removed, Added, Changed []entity.ID }

// Since appends to empty lists what has happened to the component after a tick. Goroutines may call it at once.
func (c *Component) Since(store *storage.Store, since storage.Tick, walks *storage.Walks, out Changes) Changes {
	if since > 0 {
		for _, e := range c.Removed.After(since) {
			if at := store.PlaceOf(c.source, e.ID); at == 0 {
				out.Removed = append(out.Removed, e.ID)
			} else if c.source.Ticks(at).Added <= since { // A restore has brought it back.
				out.Added = append(out.Added, e.ID)
			}
		}
	}
	out.Removed, out.Added = sortedSet(out.Removed), sortedSet(out.Added)
	revived := out.Added
	changed := func(id entity.ID) {
		if _, found := slices.BinarySearch(revived, id); !found {
			out.Changed = append(out.Changed, id)
		}
	}
	for _, e := range c.Undone.After(since) {
		if at := store.PlaceOf(c.source, e.ID); at != 0 && c.source.Ticks(at).Changed <= since {
			changed(e.ID)
		}
	}
	out.Changed = sortedSet(out.Changed)
	c.eachChanged(store, since, walks, func(id entity.ID, ticks storage.Ticks) {
		if ticks.Added > since {
			out.Added = append(out.Added, id)
		} else {
			changed(id)
		}
	})
	return out
}

func sortedSet(ids []entity.ID) []entity.ID {
	slices.Sort(ids)
	return slices.Compact(ids)
}

// eachChanged calls f for each entity whose value was added or changed after a tick, disabled or not.
func (c *Component) eachChanged(store *storage.Store, since storage.Tick, walks *storage.Walks, f func(entity.ID, storage.Ticks)) {
	for walk := walks.Begin(c.changed, nil, since); walk.Next(); {
		for _, span := range walk.Spans {
			for _, id := range storage.Rows[entity.ID](walk, span) {
				f(id, *c.source.Ticks(store.PlaceOf(c.source, id)))
			}
		}
	}
}
