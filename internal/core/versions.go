package core

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

const defaultVersionsKept = 256

// history is what the world remembers to say what happened after a version.
// Nothing is logged until the first version is taken.
type history struct {
	latest    uint64         // the last version taken
	ticks     []storage.Tick // the last tick of each version kept, up to latest
	keep      int
	despawned []removal
	lineage   lineage
}

// removal is an entity's loss of a component, its death, or a change to it that a restore undid.
type removal struct {
	id   ID
	gone storage.Tick
}

// after returns the removals that happened after a tick.
func after(log []removal, tick storage.Tick) []removal {
	return log[sort.Search(len(log), func(i int) bool { return log[i].gone > tick }):]
}

// watchRemovals has the store report the removals of t, if anyone wants to know them.
func (w *World) watchRemovals(t *Type) {
	logged := w.history.latest > 0 && t.Options.Tracked
	if t.Presence == nil || t.Removals == nil && !logged {
		return
	}
	w.Store.WatchRemovals(t.Presence, func(ids []ID) {
		for _, id := range ids {
			if t.Removals != nil {
				mem.Push(&t.Removals.Items, id)
			}
			if logged {
				t.removed = append(t.removed, removal{id, w.Store.Clock})
			}
		}
		if t.Removals != nil {
			t.Removals.sent(len(ids))
		}
	})
}

// NextVersion names the world's present state. Whatever happens from now on is after it.
func (w *World) NextVersion() uint64 {
	w.CheckOutsideStage("NextVersion")
	h := &w.history
	h.latest++
	if h.latest == 1 {
		for _, t := range w.Types {
			w.watchRemovals(t)
		}
		w.Store.OnDespawn = func(ids []ID) {
			for _, id := range ids {
				h.despawned = append(h.despawned, removal{id, w.Store.Clock})
			}
		}
	}
	h.ticks = append(h.ticks, w.Store.Clock)
	w.Scope.advance()
	w.forgetVersions(len(h.ticks) - 1 - h.keep)
	return h.latest
}

// KeepVersions sets how many versions before the latest can still be asked about.
func (w *World) KeepVersions(n int) {
	checkCount("KeepVersions", n)
	w.CheckOutsideStage("KeepVersions")
	w.history.keep = n
	w.forgetVersions(len(w.history.ticks) - 1 - n)
}

// forgetVersions drops the oldest n versions, and the removals that only they needed.
func (w *World) forgetVersions(n int) {
	h := &w.history
	if n < 0 || h.latest == 0 {
		return
	}
	h.ticks = slices.Delete(h.ticks, 0, n)
	oldest := storage.Tick(math.MaxUint64)
	if len(h.ticks) > 0 {
		oldest = h.ticks[0]
	}
	forget := func(log *[]removal) {
		// Moving the rest down only when that halves the log keeps the cost per removal constant.
		if kept := after(*log, oldest); len(kept) <= len(*log)/2 {
			*log = append((*log)[:0], kept...)
		}
	}
	forget(&h.despawned)
	for _, t := range w.Types {
		forget(&t.removed)
		forget(&t.undone)
	}
}

// tickOf returns the last tick of a version. Version 0 is the empty world.
func (h *history) tickOf(call string, version uint64) (storage.Tick, error) {
	if version == 0 {
		return 0, nil
	}
	if version > h.latest || h.latest-version >= uint64(len(h.ticks)) {
		return 0, fmt.Errorf("weft: %s: %d: %w, which holds %d up to version %d: start again from version 0 "+
			"(KeepVersions sets how many are kept; Load forgets them, and Restore can)", call, version, ErrVersion, len(h.ticks), h.latest)
	}
	return h.ticks[len(h.ticks)-1-int(h.latest-version)], nil
}

// Change is what happened to an entity's component. Package ecs documents the kinds.
type Change uint8

// The kinds of change.
const (
	WasAdded Change = iota + 1
	WasChanged
	WasRemoved
)

// EachChange calls fn for the removals, then the additions and then the changes of T after a version, each entity once.
func EachChange[T, E any, C ~uint8](s *Scope, version uint64, fn func(E, C)) error {
	t := known[T](s, mayRead)
	if t == nil {
		t = TypeFor[T](s.world)
	}
	t.checkTracked("ChangesSince")
	since, err := s.since("ChangesSince", version, fn == nil)
	if err != nil || t.Presence == nil {
		return err
	}
	lists := s.changes(t, since)
	for _, kind := range [...]Change{WasRemoved, WasAdded, WasChanged} {
		yieldAll(s.scratch, lists[kind], func(e E) bool { fn(e, C(kind)); return true })
	}
	return nil
}

// since checks a question about a version, and returns the version's last tick.
func (s *Scope) since(call string, version uint64, nilFunction bool) (storage.Tick, error) {
	s.CheckOpen()
	if nilFunction {
		panic(misuse.Mistake("%s was given a nil function: pass the function to call", call))
	}
	return s.world.history.tickOf(call, version)
}

// changes returns, by kind, lists from the scratch of the entities whose t changed after a tick.
func (s *Scope) changes(t *Type, since storage.Tick) (lists [WasRemoved + 1][]ID) {
	store, removed, added, changed := &s.world.Store, s.scratch.ids.take(), s.scratch.ids.take(), s.scratch.ids.take()
	if since > 0 {
		for _, r := range after(t.removed, since) {
			if at := store.PlaceOf(t.Presence, r.id); at == 0 {
				removed = append(removed, r.id)
			} else if t.Presence.Ticks(at).Added <= since { // a restore has brought it back
				added = append(added, r.id)
			}
		}
	}
	slices.Sort(removed)
	slices.Sort(added)
	added = slices.Compact(added)
	revived := added
	change := func(id ID) {
		if _, found := slices.BinarySearch(revived, id); !found {
			changed = append(changed, id)
		}
	}
	for _, r := range after(t.undone, since) {
		if at := store.PlaceOf(t.Presence, r.id); at != 0 && t.Presence.Ticks(at).Changed <= since {
			change(r.id)
		}
	}
	for walk := s.scan(&t.changes, t, storage.Changed, since); walk.Next(); {
		for _, span := range walk.Spans {
			for _, id := range storage.Rows[ID](walk, span) {
				if t.Presence.Ticks(store.PlaceOf(t.Presence, id)).Added > since {
					added = append(added, id)
				} else {
					change(id)
				}
			}
		}
	}
	lists[WasRemoved], lists[WasAdded], lists[WasChanged] = slices.Compact(removed), added, changed
	return lists
}

// EachDespawn calls fn for the entities that died after a version, in that order.
func EachDespawn[E any](s *Scope, version uint64, fn func(E)) error {
	since, err := s.since("DespawnedSince", version, fn == nil)
	if since == 0 {
		return err
	}
	ids := s.scratch.ids.take()
	for _, r := range after(s.world.history.despawned, since) {
		if !s.world.Store.Alive(r.id) { // a restore can bring it back
			ids = append(ids, r.id)
		}
	}
	yieldAll(s.scratch, ids, func(e E) bool { fn(e); return true })
	return nil
}
