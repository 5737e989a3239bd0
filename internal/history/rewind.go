package history

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/storage"
)

// NoteSnapshot returns the serial number of a snapshot that is taken now.
func (h *History) NoteSnapshot() uint64 {
	h.lineage.taken++
	return h.lineage.taken
}

// RewoundSince reports whether a restore has happened after a tick, so that the logs may repeat entities from there on.
func (h *History) RewoundSince(tick storage.Tick) bool {
	branches := h.lineage.abandoned
	return len(branches) > 0 && branches[len(branches)-1].tick > tick
}

// Rewind calls restore, which must put one of the store's own snapshots in place. If the logs reach back to that,
// Rewind logs all that is undone as happening now, and keeps the clock from going back. Otherwise it forgets the versions.
func (h *History) Rewind(store *storage.Store, image *storage.Image, serial uint64, walks *storage.Walks, restore func()) {
	since, related := h.lineage.lastEqual(serial, image.Clock)
	if !related || since <= h.oldest() {
		h.Forget()
		restore()
		return
	}
	now := store.Clock + 1
	h.lineage.goBack(serial, now, h.oldest())
	store.EachAbsentFrom(image, func(id entity.ID) { h.Despawned.Add(id, now) })
	for _, c := range h.components {
		c.beforeRestore(store, since, now, walks)
	}
	restore()
	store.Clock = now
	for _, c := range h.components {
		c.afterRestore(store, now)
	}
	h.eachLog(func(l *Log) { l.dropRepeats(&h.deduper) })
}

// beforeRestore logs the values that were added or changed from one tick on as undone at another.
// It notes the entities that have lost theirs meanwhile. A restore undoes nothing of a local component.
func (c *Component) beforeRestore(store *storage.Store, since, now storage.Tick, walks *storage.Walks) {
	c.lost = c.lost[:0]
	if c.source.Local {
		return
	}
	for _, e := range c.Removed.After(since - 1) {
		if store.PlaceOf(c.source, e.ID) == 0 {
			c.lost = append(c.lost, e.ID)
		}
	}
	c.eachChanged(store, since-1, walks, func(id entity.ID, ticks storage.Ticks) {
		if ticks.Added >= since {
			c.Removed.Add(id, now)
		} else {
			c.Undone.Add(id, now)
		}
	})
}

// afterRestore logs the lost values that have come back.
func (c *Component) afterRestore(store *storage.Store, now storage.Tick) {
	for _, id := range sortedSet(c.lost) {
		if store.PlaceOf(c.source, id) != 0 {
			c.Removed.Add(id, now)
		}
	}
}
