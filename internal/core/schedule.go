package core

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// A Schedule is one scheduler's hold on a world.
type Schedule struct {
	// Name is unique among the world's open schedules.
	Name  string
	world *World
	local bool
	actor string // This names a local schedule in messages.
	lease *events.Lease
	// outerActor is what the world's LocalOnly returned before a local schedule's frame began.
	outerActor string
	// CoverScheduler is the scheduler's part of [Schedule.Cover].
	CoverScheduler func(*mem.Footprint)
}

// schedules is what a world knows of its schedules and their systems.
type schedules struct {
	mu    sync.Mutex // This guards names, because a schedule may be closed from any goroutine.
	names []string

	exclusive []*Grant
	// localCursors are those that point into the state and are no part of it, by their counter's name.
	// They outlast their schedule, as the counters do.
	localCursors map[string]cursor
	// removed are the systems, by key, that carry on if they are added again before their schedule's next frame.
	removed map[string]*Grant
	// owners are the schedules that keep something for the whole world, by its name.
	owners map[string]*Schedule
}

// Of reports whether s is a schedule of w. A nil one is of no world.
func (s *Schedule) Of(w *World) bool { return s != nil && s.world == w }

// NewSchedule opens a schedule under the name given or, for none, the first free number.
// A local one leaves no trace in the world's state, and has numbers of its own.
func (w *World) NewSchedule(name string, local bool) *Schedule {
	w.CheckOutsideStage("scheduler.New")
	if actor := w.LocalOnly(); actor != "" && !local {
		panic(misuse.Mistake("%s makes a scheduler, but may change only Local types: give it the option scheduler.Local()", actor))
	}
	all := &w.schedules
	all.mu.Lock()
	defer all.mu.Unlock()
	if slices.Contains(all.names, name) {
		panic(misuse.Mistake("the world already has an open scheduler named %q: close that one, or choose another scheduler.Name", name))
	}
	prefix := "#"
	if local {
		prefix = "local #"
	}
	for n := 1; name == "" || slices.Contains(all.names, name); n++ {
		name = prefix + strconv.Itoa(n)
	}
	all.names = append(all.names, name)
	s := &Schedule{Name: name, world: w, local: local, lease: events.NewLease(nil)}
	if local {
		s.actor = "a system of the Local scheduler " + strconv.Quote(name)
	}
	return s
}

// Local reports whether the schedule belongs to one process.
func (s *Schedule) Local() bool { return s.local }

// Counter returns a counter of the schedule's, which is part of the world's state unless the schedule is local.
func (s *Schedule) Counter(name string, checksummed bool) *uint64 {
	if s.local {
		return s.world.Counters.ClaimLocal(name)
	}
	return s.world.Counters.Claim(name, checksummed)
}

// Close frees the schedule's name, and events no longer wait for its systems. Their cursors stay in the world.
// Any goroutine may call it at any time, so it touches nothing else of the world's.
func (s *Schedule) Close() {
	s.lease.End()
	all := &s.world.schedules
	all.mu.Lock()
	defer all.mu.Unlock()
	all.names = slices.DeleteFunc(all.names, func(name string) bool { return name == s.Name })
}

// Own makes the schedule the owner of a name until it is closed.
func (s *Schedule) Own(name string) {
	all := &s.world.schedules
	if all.owners == nil {
		all.owners = map[string]*Schedule{}
	}
	all.owners[name] = s
}

// Owner returns the open schedule of the world that owns a name, if there is one.
func (s *Schedule) Owner(name string) (schedule string, ok bool) {
	if owner := s.world.schedules.owners[name]; owner != nil && !owner.lease.Ended() {
		return owner.Name, true
	}
	return "", false
}

// BeginFrame claims the world until EndFrame. A checked frame looks for writes through Read terms.
func (s *Schedule) BeginFrame(checked bool) error {
	w := s.world
	if !w.InFrame.CompareAndSwap(false, true) {
		return errors.New("weft: the world is already running a frame: " +
			"call Run from one goroutine at a time, and not from inside a system of the same world")
	}
	if !w.Mutable() {
		if err := s.checkLimitedFrame(); err != nil {
			w.InFrame.Store(false)
			return err
		}
	}
	w.checked = checked
	if s.local {
		s.outerActor = w.LocalOnly()
		w.LimitToLocal(s.actor)
	}
	if w.schedules.removed != nil || w.Counters.AnyRevived() {
		s.forgetRemoved()
	}
	return nil
}

// checkLimitedFrame returns an error unless a frame may start although the world is not mutable.
func (s *Schedule) checkLimitedFrame() error {
	if !s.world.LocallyMutable() {
		return errors.New("weft: a frame cannot start inside a hook or while a query is being iterated: " +
			"call Run after Each has returned; if you recovered a panic from Each, call w.Recover() first")
	}
	if !s.local {
		return fmt.Errorf("weft: %s runs a frame, but may change only Local types: use a scheduler made with scheduler.Local()", s.world.LocalOnly())
	}
	return nil
}

// forgetRemoved deletes what the world has kept for systems that were removed and have not come back.
func (s *Schedule) forgetRemoved() {
	all := &s.world.schedules
	for key, g := range all.removed {
		if g.schedule == s || g.lease.Ended() {
			g.forget()
			delete(all.removed, key)
		}
	}
	if len(all.removed) == 0 {
		all.removed = nil
	}
	all.dropEnded()
	if !s.local {
		s.world.Counters.DropRevived()
	}
}

func (all *schedules) dropEnded() {
	all.exclusive = slices.DeleteFunc(all.exclusive, func(g *Grant) bool { return g.lease.Ended() })
}

// EndFrame undoes BeginFrame.
func (s *Schedule) EndFrame() {
	w := s.world
	for _, c := range w.Channels() {
		c.EndFrame()
	}
	if s.local {
		w.LimitToLocal(s.outerActor)
	}
	w.checked = false
	w.InFrame.Store(false)
}

// BeginStage freezes the structure and refuses the world as a scope.
func (s *Schedule) BeginStage() { s.world.freeze() }

// EndStage undoes BeginStage, and publishes the events that systems have sent.
func (s *Schedule) EndStage() {
	w := s.world
	w.unfreeze()
	w.Store.Clock = max(w.Store.Clock, storage.Tick(w.stageEnd.Load()))
	for _, o := range w.outlets {
		if len(o.senders) > 0 {
			o.publish()
		}
	}
}
