package scheduler

import (
	"fmt"
	"time"

	"go.uber.org/atomic"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A Scheduler runs systems on one world, frame by frame.
//
// Its methods are for one goroutine at a time, between frames. One that is called during
// a frame, from a system or from another goroutine, returns [ErrBusy] and does nothing.
// [Scheduler.Close] is the exception.
type Scheduler struct {
	scheduleHandle
	world     *core.World
	public    *ecs.World // public is the same world, for its typed calls.
	schedule  *core.Schedule
	step      time.Duration
	maxSteps  int
	checked   bool
	autoGrain bool
	shuffled  bool
	once      bool // once says that RunOnce made the scheduler.
	exec      *executor.Executor
	applier   applier
	spaces    []*workspace // Each worker has a workspace.
	state     atomic.Int32

	stages  []*stage // Stages are in running order, with those outside the frame last.
	systems map[string]*system
	groups  map[string][]*system
	routes  []*mailRoute
	built   bool

	conditions map[string]Condition // Conditions are kept by group.
	machines   []machine            // Each type of state has a machine.

	requests      *[]request // requests are those of the running frame, or nil.
	spareRequests atomic.Pointer[[]request]

	// These counters are in the world, where snapshots find them.
	frames, steps, remainder, seed *uint64

	distinction *distinction // distinction is nil without DistinctRand.

	now      moment
	outcome  outcome
	profiler *profiler // profiler is nil when profiling is off.
}

// The states of a scheduler.
const (
	idle int32 = iota
	busy
	closing // It is busy, and whoever made it so is to close it.
	closed
)

// New returns a scheduler for w, with the built-in stages and no systems.
// It panics during a stage of w, and if an open scheduler of w has the same [Name].
// Where only local types may change, the scheduler must be [Local].
func New(w *ecs.World, options ...Option) *Scheduler {
	if w == nil {
		panic(misuse.Mistake("scheduler.New needs a world: make one with ecs.NewWorld"))
	}
	c := configure(options)
	c.checkLocal()
	world := core.ScopeOf(w).World()
	s := &Scheduler{
		world: world, public: w, schedule: world.NewSchedule(c.name, c.local),
		step: c.step, maxSteps: c.maxSteps, checked: c.checked, autoGrain: c.autoGrain, shuffled: c.Shuffle,
		exec:    executor.New(c.Config),
		stages:  builtInStages(),
		systems: map[string]*system{}, groups: map[string][]*system{},
	}
	s.scheduleHandle = core.NewScheduleHandle(s.schedule)
	s.schedule.CoverScheduler = s.cover
	s.spaces, s.applier.sched = make([]*workspace, s.exec.Workers()), s
	s.frames = s.schedule.Counter(s.key("frames"), true)
	s.steps = s.schedule.Counter(s.key("steps"), true)
	s.remainder = s.schedule.Counter(s.key("remainder"), true)
	s.seed = world.Counters.Claim("seed", true)
	if c.seeded {
		*s.seed = c.seed
	}
	if c.distinctRand {
		s.distinction = s.newDistinction()
	}
	return s
}

type scheduleHandle = core.ScheduleHandle

// key names a piece of the scheduler's state in the world. Saved files hold these names.
func (s *Scheduler) key(what string) string {
	key := fmt.Sprintf("scheduler %q %s", s.schedule.Name, what)
	if s.schedule.Local() {
		return "local " + key
	}
	return key
}

// FrameNumber returns the number of frames that have been started, which is the number of the next.
// It is part of the world, so Restore and Load set it back.
func (s *Scheduler) FrameNumber() uint64 { return *s.frames }

// Alpha is [Job.Alpha] between frames. Hand it to a [Local] scheduler that draws, whose jobs have only their own.
func (s *Scheduler) Alpha() float64 { return float64(*s.remainder%uint64(s.step)) / float64(s.step) }

// Close stops the scheduler's goroutines and waits for them. The world stays usable, and a
// new scheduler of the same name carries on where this one stopped.
//
// Close may be called more than once. During one of the scheduler's frames, from a system or
// from another goroutine, it returns at once, and the scheduler closes before that Run returns.
func (s *Scheduler) Close() {
	for {
		switch state := s.state.Load(); {
		case state >= closing, state == busy && s.state.CompareAndSwap(busy, closing):
			return
		case s.state.CompareAndSwap(idle, closing):
			s.leave()
			return
		}
	}
}

// enter gives the method of that name the scheduler to itself, until it calls leave.
func (s *Scheduler) enter(method string) error {
	switch {
	case s.state.CompareAndSwap(idle, busy):
		if s.exec == nil {
			s.state.Store(idle)
			return fmt.Errorf("%w scheduler: make it with scheduler.New", ErrInvalid)
		}
		return nil
	case s.state.Load() >= closing:
		return fmt.Errorf("%w: %s needs an open one; make another with scheduler.New", ErrClosed, method)
	}
	return fmt.Errorf("%w: call %s between frames, not from a system or from a second goroutine", ErrBusy, method)
}

// enterOutsideStage is enter for a method that must also keep clear of the world's other schedulers.
func (s *Scheduler) enterOutsideStage(method string) error {
	err := s.enter(method)
	if err == nil && s.world.InStage() {
		s.leave()
		return fmt.Errorf("%w on this world: call %s between frames, or from an exclusive system", ErrBusy, method)
	}
	return err
}

// enterToEdit calls enter for a method that changes the schedule, which no save holds.
func (s *Scheduler) enterToEdit(method string, enter func(method string) error) error {
	err := enter(method)
	if err == nil && s.world.Hosted && !s.schedule.Local() {
		s.leave()
		return fmt.Errorf("%w call: a failover would undo %s in a world that a cluster hosts; call it in Setup, or use a state or a condition", ErrInvalid, method)
	}
	return err
}

func (s *Scheduler) leave() {
	if s.state.CompareAndSwap(busy, idle) {
		return
	}
	defer s.state.Store(closed)
	if s.exec == nil {
		return
	}
	s.exec.Close()
	for _, st := range s.stages {
		for _, sys := range st.added {
			sys.detachInboxes()
		}
	}
	s.schedule.Close()
	s.stages, s.systems, s.groups, s.spaces, s.routes = nil, nil, nil, nil, nil
	s.conditions, s.machines = nil, nil
}
