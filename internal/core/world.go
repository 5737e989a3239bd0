package core

import (
	"errors"
	"reflect"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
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

	types        mem.WordMap[Type]
	recent       recentType
	named        map[string]*Type
	bundles      mem.WordMap[Bundle]
	recentBundle *Bundle
	// Types are all types that the world knows, in no order that may show.
	Types []*Type
	// Counters are named numbers that belong to the world's state.
	Counters map[string]*Counter

	hooks     hookState
	hierarchy *Hierarchy
	relations []*Relation // by name
	channels  []*Channel
	history   history
	copying   copying

	migrations  []migration
	persistence *persistence // made when first needed
	// entangled are the components whose holders cannot simply be despawned.
	entangled []*storage.Component
	marks     mem.Bitset // empty between calls

	schedulers    schedulerNames
	cursorQueries int // the number of queries that have a name

	inFrame  atomic.Bool
	checked  bool
	stageEnd atomic.Uint64 // the first tick after those of the stage's systems
	timeline uint64        // changes when time jumps
}

// Counter is a named number. One that is zero is the same as none.
type Counter struct {
	Value       uint64
	Checksummed bool
}

// Init prepares a zero World.
func (w *World) Init() {
	w.Store.Init()
	w.named = map[string]*Type{}
	w.history.keep = defaultVersionsKept
	w.Scope = Scope{world: w, free: allRights, scratch: &w.scratch}
}

// Counter returns the counter of a name, whose address never changes. It must not be called during a stage.
func (w *World) Counter(name string, checksummed bool) *uint64 {
	c := w.Counters[name]
	if c == nil {
		if w.Counters == nil {
			w.Counters = map[string]*Counter{}
		}
		c = &Counter{Checksummed: checksummed}
		w.Counters[name] = c
	}
	return &c.Value
}

// BeginFrame claims the world for a scheduler, until EndFrame.
func (w *World) BeginFrame() error {
	if !w.inFrame.CompareAndSwap(false, true) {
		return errors.New("weft: the world is already running a frame: " +
			"call Run from one goroutine at a time, and not from inside a system of the same world")
	}
	if !w.thawed() {
		w.inFrame.Store(false)
		return errors.New("weft: a frame cannot start inside a hook or while a query is being iterated: " +
			"call Run after Each has returned; if you recovered a panic from Each, call w.Recover() first")
	}
	return nil
}

// EndFrame undoes BeginFrame.
func (w *World) EndFrame() {
	for _, c := range w.channels {
		c.trim()
	}
	w.inFrame.Store(false)
}

// Idle reports whether the world is between frames, and in no query or hook.
func (w *World) Idle() bool { return !w.inFrame.Load() && w.thawed() }

// BeginStage freezes the structure and refuses the world as a scope.
func (w *World) BeginStage() { w.Scope.free = 0 }

// EndStage undoes BeginStage, and publishes the events that systems have sent.
func (w *World) EndStage() {
	w.Scope.free = allRights
	w.Store.Clock = max(w.Store.Clock, storage.Tick(w.stageEnd.Load()))
	for _, c := range w.channels {
		if len(c.senders) > 0 {
			c.publish()
		}
	}
}

func (w *World) staged() bool { return w.Scope.free == 0 }

// SetChecked turns on or off the check for writes through Read terms.
func (w *World) SetChecked(on bool) { w.checked = on }

// TimeJumped must be called after the state has been replaced, by a restore or a load.
// Queries on the world then see everything as changed.
func (w *World) TimeJumped() {
	w.timeline++
	w.stageEnd.Store(0)
}

// thawed reports whether the structure may change right now.
func (w *World) thawed() bool {
	return w.Scope.free != 0 && w.scratch.walks.Depth == 0 && !w.hooks.running
}

// mustQueue is for a structural call on a world that is not thawed.
// It returns the queue if a hook made the call, and panics otherwise.
func (w *World) mustQueue(call string, t reflect.Type) *Buffer {
	w.checkMade()
	switch {
	case w.staged():
		panic(misuse.Mistake("%s changes the world's structure, which is frozen while systems run: "+
			"record it in job.Commands(), or make the system exclusive", callOf(call, t)))
	case w.scratch.walks.Depth > 0:
		panic(misuse.Mistake("%s changes the world's structure, which is frozen while a query is iterated: "+
			"record it in a commands.List and apply that afterwards; "+
			"if you recovered a panic from Each or Chunks, call w.Recover() first", callOf(call, t)))
	}
	return w.hooks.queue()
}

// mustBeThawed is for a structural call that cannot be queued.
func (w *World) mustBeThawed(call string) {
	if !w.thawed() {
		w.mustQueue(call, nil)
		panic(misuse.Mistake("%s cannot be called from a hook: call it after the change that fired the hook", call))
	}
}

// CheckOutsideStage panics if systems are running.
func (w *World) CheckOutsideStage(call string) {
	if w.staged() {
		w.checkMade()
		panic(misuse.Mistake("%s cannot be called while systems run: call it before Run, or from an exclusive system", call))
	}
}

func (w *World) checkMade() {
	if w.Scope.world != w {
		panic(misuse.Mistake("this World is a zero value or a copy: make it with ecs.NewWorld, and pass the pointer"))
	}
}

// Recover ends the walks on the world that a panic has cut short. A job's end with the job.
func (w *World) Recover() {
	w.checkMade()
	if !w.staged() {
		w.scratch.walks.Unwind(0)
	}
}

// ReserveEntities makes room for n more entities.
func (w *World) ReserveEntities(n int) {
	checkReserve("ReserveEntities", n)
	w.mustBeThawed("ReserveEntities")
	w.marks.Reserve(w.Store.ReserveEntities(n))
}

// Reserve makes room for n more values of T.
func Reserve[T any](w *World, n int) {
	checkReserve("Reserve", n)
	w.mustBeThawed("Reserve")
	if t := TypeFor[T](w); t.Relation != nil {
		t.Relation.reserve(n)
	} else {
		w.Store.Reserve(w.ComponentOf(t), n)
	}
}

func checkReserve(call string, n int) {
	checkCount(call, n)
	if n >= storage.MaxEntities {
		panic(misuse.Mistake("%s was given %d: reserve at most %d, which fills a world", call, n, storage.MaxEntities-1))
	}
}

// Shrink frees the memory that the world holds and does not need.
func (w *World) Shrink() {
	w.mustBeThawed("Shrink")
	w.Store.Shrink()
	w.scratch, w.marks, w.hooks.spare = Scratch{}, nil, nil
	w.bundles, w.recentBundle, w.persistence = mem.WordMap[Bundle]{}, nil, nil
	for _, r := range w.relations {
		r.shrink()
	}
	for _, c := range w.channels {
		c.trim()
		c.compact()
		c.Items.Shrink()
	}
}
