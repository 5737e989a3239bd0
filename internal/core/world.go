package core

import (
	"reflect"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// ID is an entity.
type ID = entity.ID

// World is the state of an ecs.World: its structure, and who may touch that. It must not be copied.
type World struct {
	structure.World
	// Scope is the world as a scope. It is closed during a stage.
	Scope   Scope
	scratch Scratch // The world's walks are not those in here, but the structure's.

	// Hosted is set once a cluster has set the world up. A replay elsewhere must give the same world,
	// so its state cannot be replaced, and its schedule cannot change.
	Hosted bool
	// OnMissingResource, if set, is told the type of each resource that is asked for in vain, on the goroutine that asks.
	// It may panic with a mistake.
	OnMissingResource func(reflect.Type)

	outlets   []*outlet
	schedules schedules
	readers   readerRosters
	queries   querySites

	checked  bool
	stageEnd atomic.Uint64 // This is the first tick after those of the stage's systems.
	timeline uint64        // This changes whenever the state is replaced.
}

// Init prepares a zero World.
func (w *World) Init() {
	w.World.Init()
	w.Scope = Scope{world: w, free: allRights, scratch: &w.scratch, walks: &w.Walks}
}

// freeze refuses structural changes and the world as a scope, until unfreeze.
func (w *World) freeze() { w.Scope.free, w.Unfrozen = 0, false }

func (w *World) unfreeze() { w.Scope.free, w.Unfrozen = w.freeRights(), true }

// Shrink frees the memory that the world holds and does not need.
func (w *World) Shrink() {
	w.World.Shrink()
	w.scratch = Scratch{}
}

// ReplaceState gives the world the state of a snapshot or a save. It calls commit, which must put the image into
// the store and replace what the types hold. The serial number is that of one of the world's own snapshots, or zero.
func (w *World) ReplaceState(image *storage.Image, state []counters.Counter, serial uint64, commit func()) {
	w.Hierarchy.BeforeReplace()
	for _, t := range w.Types.Relations() {
		t.Links.BeforeReplace()
	}
	own := serial != 0
	if own {
		w.DropLocal(image)
		w.History.Rewind(&w.Store, image, serial, &w.Walks, commit)
	} else {
		w.DropLocal(nil)
		w.History.Forget()
		commit()
		state = w.readers.renumber(&w.Counters, state)
	}
	revived := w.Counters.Replace(state, own)
	if revived || !own && w.Counters.Unclaimed() > 0 {
		w.schedules.adoptSavedReaders(&w.readers)
	}
	w.readers.resubscribe()
	w.Store.ClampLocalTicks()
	w.schedules.rewindLocalCursors(own)
	w.AdoptScripts()
	w.timeline++
	w.stageEnd.Store(0)
}
