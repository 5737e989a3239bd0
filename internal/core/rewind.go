package core

import (
	"slices"

	"github.com/weft-ecs/weft/internal/storage"
)

// lineage tells which of a world's own snapshots its present state descends from.
type lineage struct {
	taken     uint64   // the serial number of the latest snapshot
	floor     uint64   // snapshots up to this one count as unrelated
	abandoned []branch // in rising order
}

// branch is the snapshots, after one and up to another, that a restore to a tick has left behind.
type branch struct {
	after, upTo uint64
	tick        storage.Tick
}

func (l *lineage) descendsFrom(serial uint64) bool {
	return serial > l.floor && !slices.ContainsFunc(l.abandoned, func(b branch) bool { return b.after < serial && serial <= b.upTo })
}

// goBack abandons all snapshots after one, and forgets the branches that began by the oldest tick of interest.
func (l *lineage) goBack(serial uint64, tick, oldest storage.Tick) {
	l.abandoned = slices.DeleteFunc(l.abandoned, func(b branch) bool {
		if b.after < serial && b.tick <= oldest {
			l.floor = max(l.floor, b.upTo)
			return true
		}
		return b.after >= serial
	})
	l.abandoned = append(l.abandoned, branch{serial, l.taken, tick})
}

// forgetHistory is for a new state whose difference from the present one is unknown.
func (w *World) forgetHistory() {
	h := &w.history
	h.lineage = lineage{taken: h.lineage.taken, floor: h.lineage.taken}
	w.forgetVersions(len(h.ticks))
}

// rewindHistory comes just before s is restored. If the logs reach back to s, the versions stay:
// all that is about to be undone is logged as happening at s's tick, and later versions move to just before that.
func (w *World) rewindHistory(s *Snapshot) {
	h, tick := &w.history, s.image.Clock()
	if s.origin != w || len(h.ticks) == 0 || tick <= h.ticks[0] || !h.lineage.descendsFrom(s.serial) {
		w.forgetHistory()
		return
	}
	h.lineage.goBack(s.serial, tick, h.ticks[0])
	for i := len(h.ticks) - 1; h.ticks[i] >= tick; i-- {
		h.ticks[i] = tick - 1
	}
	backdate(h.despawned, tick)
	w.Store.EachAbsentFrom(&s.image, func(id ID) { h.despawned = append(h.despawned, removal{id, tick}) })
	for _, t := range w.Types {
		if t.Options.Tracked && t.Presence != nil {
			w.logUndone(t, tick)
		}
	}
}

func backdate(log []removal, tick storage.Tick) {
	late := after(log, tick)
	for i := range late {
		late[i].gone = tick
	}
}

// logUndone logs the values of t that were added or changed at a tick or later.
func (w *World) logUndone(t *Type, tick storage.Tick) {
	// Dropping what a later entry covers keeps one entry an entity, however often the world rolls back.
	t.undone = slices.DeleteFunc(t.undone, func(r removal) bool {
		at := w.Store.PlaceOf(t.Presence, r.id)
		return at == 0 || t.Presence.Ticks(at).Changed >= tick
	})
	backdate(t.undone, tick)
	backdate(t.removed, tick)
	for walk := w.Scope.scan(&t.changes, t, storage.Changed, tick-1); walk.Next(); {
		for _, span := range walk.Spans {
			for _, id := range storage.Rows[ID](walk, span) {
				if t.Presence.Ticks(w.Store.PlaceOf(t.Presence, id)).Added >= tick {
					t.removed = append(t.removed, removal{id, tick})
				} else {
					t.undone = append(t.undone, removal{id, tick})
				}
			}
		}
	}
}
