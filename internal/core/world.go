package core

import (
	"reflect"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/history"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// ID is an entity.
type ID = entity.ID

// World is the state of an ecs.World. It must not be copied.
type World struct {
	Store storage.Store
	// Scope is the world as a scope. It is closed during a stage.
	Scope   Scope
	scratch Scratch

	Types        Registry
	recent       recentType
	bundles      mem.WordMap[Bundle]
	recentBundle *Bundle

	hooks hookState
	// despawnWatched are the components whose holders have hooks or links to deal with when they are despawned.
	despawnWatched []*storage.Component
	// Hierarchy is nil until the first entity gets a parent, or something names ChildOf.
	Hierarchy *links.Hierarchy
	channels  []*Channel
	Counters  Counters
	History   history.History

	schedules schedules
	readers   readerRosters
	queries   querySites
	copying   copying
	marks     mem.Bitset // This is empty between calls.

	inFrame  atomic.Bool
	checked  bool
	stageEnd atomic.Uint64 // This is the first tick after those of the stage's systems.
	timeline uint64        // This changes whenever the state is replaced.
}

// Init prepares a zero World.
func (w *World) Init() {
	w.Store.Init()
	w.History.Init()
	w.Scope = Scope{world: w, free: allRights, scratch: &w.scratch}
}

// ReplaceState gives the world the state of a snapshot or a save. It calls commit, which must put the image into
// the store and replace what the types hold. The serial number is that of one of the world's own snapshots, or zero.
func (w *World) ReplaceState(image *storage.Image, counters []Counter, serial uint64, commit func()) {
	own := serial != 0
	if own {
		w.History.Rewind(&w.Store, image, serial, &w.scratch.walks, commit)
	} else {
		w.History.Forget()
		commit()
		counters = w.readers.renumber(&w.Counters, counters)
	}
	revived := w.Counters.replace(counters, own)
	if revived || !own {
		w.schedules.adoptSavedReaders(&w.readers)
	}
	w.readers.resubscribe()
	w.timeline++
	w.stageEnd.Store(0)
}

// Idle reports whether the world is between frames, and in no query or hook.
func (w *World) Idle() bool {
	w.checkMade()
	return !w.inFrame.Load() && w.mutable()
}

// InStage reports whether systems are running, other than an exclusive one.
func (w *World) InStage() bool {
	w.checkMade()
	return !w.Scope.unrestricted()
}

// mutable reports whether the structure may change right now.
func (w *World) mutable() bool {
	return w.Scope.unrestricted() && w.scratch.walks.Depth == 0 && !w.hooks.running
}

// checkStructural checks a structural call on some entities. It returns the queue if a hook made the call.
func (w *World) checkStructural(call string, t reflect.Type, ids ...ID) (queue *Buffer, err error) {
	if !w.mutable() {
		queue = w.mustQueue(call, t)
	}
	if t != nil {
		checkNotPointer(t)
	}
	if n := w.Store.AlivePrefix(ids); n < len(ids) {
		return nil, notAlive(callOf(call, t), ids[n])
	}
	return queue, nil
}

// mustQueue is for a structural call on a world that is not mutable.
// It returns the queue if a hook made the call, and panics otherwise.
func (w *World) mustQueue(call string, t reflect.Type) *Buffer {
	switch {
	case w.InStage():
		panic(misuse.Mistake("%s changes the world's structure, which is frozen while systems run: "+
			"record it in job.Commands(), or make the system exclusive", callOf(call, t)))
	case w.scratch.walks.Depth > 0:
		panic(misuse.Mistake("%s changes the world's structure, which is frozen while a query is iterated: "+
			"record it in a commands.List and apply that afterwards; "+
			"if you recovered a panic from Each or Chunks, call w.Recover() first", callOf(call, t)))
	}
	return w.hooks.queue()
}

// checkMutable is for a structural call that cannot be queued.
func (w *World) checkMutable(call string) {
	if !w.mutable() {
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
	if w.Scope.world != w {
		panic(misuse.Mistake("this World is a zero value or a copy: make it with ecs.NewWorld, and pass the pointer"))
	}
}

// Recover ends the walks on the world that a panic has cut short. Those of a job end when the job does.
func (w *World) Recover() {
	if !w.InStage() {
		w.scratch.walks.Unwind(0)
	}
}
