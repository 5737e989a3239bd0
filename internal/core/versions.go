package core

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/history"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// NextVersion names the world's present state. Whatever happens from now on is after it.
func (w *World) NextVersion() uint64 {
	w.CheckOutsideStage("NextVersion")
	version := w.History.Next(w.Store.Clock)
	w.Scope.advance()
	if version == 1 {
		w.StartHistory()
	}
	return version
}

// KeepVersions sets how many versions before the latest can still be asked about.
func (w *World) KeepVersions(n int) {
	structure.CheckCount("KeepVersions", n)
	w.CheckOutsideStage("KeepVersions")
	w.History.Keep(n)
}

// Change is what happened to an entity's component.
type Change uint8

// Package ecs documents the kinds of change, under the same numbers.
const (
	WasAdded Change = iota + 1
	WasChanged
	WasRemoved
)

// EachChange calls fn for the removals, then the additions and then the changes of T after a version, each entity once.
func EachChange[T, E any, C ~uint8](s *Scope, version uint64, fn func(E, C)) error {
	t := known[T](s, mayRead)
	if t == nil {
		t = structure.TypeFor[T](&s.world.World)
	}
	return eachChange(s, t, version, fn)
}

func eachChange[E any, C ~uint8](s *Scope, t *structure.Type, version uint64, fn func(E, C)) error {
	t.CheckTracked("ChangesSince")
	since, err := s.tickOf("ChangesSince", version, fn == nil)
	if err != nil || t.Past == nil {
		return err
	}
	ids := &s.scratch.ids
	changes := history.Changes{Removed: ids.Take(), Added: ids.Take(), Changed: ids.Take()}
	changes = t.Past.Since(&s.world.Store, since, s.walks, changes)
	report := func(list []ID, change Change) {
		yieldAll(s.scratch, list, func(e E) bool {
			fn(e, C(change))
			return true
		})
	}
	report(changes.Removed, WasRemoved)
	report(changes.Added, WasAdded)
	report(changes.Changed, WasChanged)
	return nil
}

// tickOf checks a question about a version, and returns the version's last tick.
func (s *Scope) tickOf(call string, version uint64, nilFunction bool) (storage.Tick, error) {
	s.checkOpen()
	if nilFunction {
		panic(misuse.Mistake("%s was given a nil function: pass the function to call", call))
	}
	h := &s.world.History
	tick, ok := h.TickOf(version)
	if !ok {
		return 0, fmt.Errorf("weft: %s: %d: %w, which holds %d up to version %d: start again from version 0 "+
			"(KeepVersions sets how many are kept; Load forgets them, and Restore can)", call, version, structure.ErrVersion, h.Len(), h.Latest())
	}
	return tick, nil
}

// EachDespawn calls fn for the entities that died after a version, each once, in the order of their last deaths.
func EachDespawn[E any](s *Scope, version uint64, fn func(E)) error {
	since, err := s.tickOf("DespawnedSince", version, fn == nil)
	if since == 0 {
		return err
	}
	h := &s.world.History
	deaths := h.Despawned.After(since)
	if h.RewoundSince(since) {
		deaths = s.scratch.deduper.LastOfEach(deaths)
	}
	ids := s.scratch.ids.Take()
	for _, death := range deaths {
		if !s.world.Store.Alive(death.ID) { // A restore can bring it back.
			ids = append(ids, death.ID)
		}
	}
	yieldAll(s.scratch, ids, func(e E) bool {
		fn(e)
		return true
	})
	return nil
}
