package structure

import (
	"reflect"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/counters"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/history"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/prefab"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// ID is an entity.
type ID = entity.ID

// World is entities and all that they have. It must not be copied.
type World struct {
	Store storage.Store
	// Unfrozen is false while systems run that may not change the structure, and in a World that was not made by Init.
	Unfrozen  bool
	localOnly bool // Only local types may change, because localActor is running.
	// Walks are those of queries on the world. While one is under way, the structure is frozen too.
	Walks storage.Walks

	Types        registry.Registry
	recent       recentType
	bundles      mem.WordMap[Bundle]
	recentBundle *Bundle
	// epoch changes when hooks come or go and when archetypes are dropped. Zero is none.
	epoch uint64

	hooks   hookState
	Replays Replays
	// despawnWatched are the components whose holders have hooks or links to deal with when they are despawned.
	despawnWatched []*storage.Component
	despawnWatch   despawnWatch
	despawning     despawning
	// Hierarchy is nil until the first entity gets a parent, or something names ChildOf.
	Hierarchy *links.Hierarchy
	childOf   *Type // This stands for having a parent.
	channels  []*registry.Channel
	Counters  counters.Set
	History   history.History
	// InFrame is set while a scheduler runs a frame.
	InFrame atomic.Bool
	// Outer is the ecs.World that holds this one.
	Outer any

	scripts           []*Type // These are the types that have an Unseen counter.
	policies          mem.Policies
	localRemovalHooks []*Type // These are the local components with hooks on removal, by name.
	localActor        string
	sealed            bool
	frozenBy          string // This is the call that was given to Freeze.
	copier            prefab.Copier
	parts             mem.Spare[bundlePart]
	ids               mem.Spare[ID]
	marks             mem.Bitset // This is empty between calls.
	self              *World     // This tells a copy from the original.
}

// Init prepares a zero World.
func (w *World) Init() {
	w.Store.Init()
	w.History.Init()
	w.copier = prefab.Copier{Store: &w.Store, Types: &w.Types}
	w.self, w.Unfrozen, w.epoch = w, true, 1
}

// Idle reports whether the world is between frames, and in no query or hook.
func (w *World) Idle() bool {
	w.checkMade()
	return !w.InFrame.Load() && w.unhindered()
}

// InStage reports whether systems are running, other than an exclusive one.
func (w *World) InStage() bool {
	w.checkMade()
	return !w.Unfrozen
}

// Mutable reports whether the structure may change right now.
func (w *World) Mutable() bool { return w.unhindered() && !w.localOnly }

// LocallyMutable reports whether the structure may change right now, if only by local types.
func (w *World) LocallyMutable() bool { return w.unhindered() }

// unhindered is Mutable for a call with the recent type. There is none while only local types may change.
func (w *World) unhindered() bool { return w.Unfrozen && w.Walks.Depth == 0 && !w.hooks.running }

// checkStructural checks a structural call on some entities. It returns the queue if a hook made the call.
func (w *World) checkStructural(call string, t reflect.Type, ids ...ID) (queue *Buffer, err error) {
	if !w.Mutable() {
		queue = w.mustQueue(call, t)
	}
	if t != nil {
		CheckNotPointer(t)
	}
	if n := w.Store.AlivePrefix(ids); n < len(ids) {
		return nil, notAlive(callOf(call, t), ids[n])
	}
	return queue, nil
}

// mustQueue is for a structural call on a world that is not mutable.
// It returns the queue if a hook made the call, and nil for a local change where only those are allowed. Otherwise it panics.
func (w *World) mustQueue(call string, t reflect.Type) *Buffer {
	w.checkNotFrozen(call, t)
	if w.localOnly {
		w.checkLocalCall(call, t)
	}
	return w.hooks.queueIfRunning()
}

func (w *World) checkNotFrozen(call string, t reflect.Type) {
	switch {
	case w.frozenBy != "":
		panic(misuse.Mistake("%s changes the world's structure, which is frozen while %s runs: "+
			"do that before or afterwards, and not in a clone function, marshaler, migration, reader or writer", callOf(call, t), w.frozenBy))
	case w.InStage():
		panic(misuse.Mistake("%s changes the world's structure, which is frozen while systems run: "+
			"record it in job.Commands(), or make the system exclusive", callOf(call, t)))
	case w.Walks.Depth > 0:
		panic(misuse.Mistake("%s changes the world's structure, which is frozen while a query is iterated: "+
			"record it in a commands.List and apply that afterwards; "+
			"if you recovered a panic from Each or Chunks, call w.Recover() first", callOf(call, t)))
	}
}

// checkMutable is for a structural call that cannot be queued.
func (w *World) checkMutable(call string) {
	if !w.Mutable() {
		w.mustQueue(call, nil)
		panic(misuse.Mistake("%s cannot be called from a hook: call it after the change that fired the hook", call))
	}
}

// CheckOutsideStage panics if systems are running.
func (w *World) CheckOutsideStage(call string) {
	if w.InStage() {
		panic(misuse.Mistake("%s cannot be called while systems run: call it before Run, or from an exclusive system", call))
	}
}

func (w *World) checkMade() {
	if w.self != w {
		panic(misuse.Mistake("this World is a zero value or a copy: make it with ecs.NewWorld, and pass the pointer"))
	}
}

// Recover ends the walks on the world that a panic has cut short. Those of a job end when the job does.
func (w *World) Recover() {
	if !w.InStage() {
		w.Walks.Unwind(0)
	}
}
