package scheduler

import (
	"fmt"
	"slices"

	"go.uber.org/atomic"

	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/replay"
	"github.com/weft-ecs/weft/internal/structure"
)

// A Stage is a set of systems that run together and whose commands are applied when
// all have ended. Declare your own as constants and add them with [Scheduler.AddStage].
type Stage string

// The built-in stages, in running order.
const (
	// Startup runs each of its systems once, at the start of the first frame after it was added.
	// One that fails, or whose condition is false, is tried again in the next.
	Startup Stage = "Startup"
	// PreUpdate runs once a frame, before the fixed steps.
	PreUpdate Stage = "PreUpdate"
	// Fixed runs once for each whole [FixedStep] that the frames' deltas have added up to.
	Fixed Stage = "Fixed"
	// Update runs once a frame, after the fixed steps. It is the zero value.
	Update Stage = ""
	// PostUpdate runs once a frame, last.
	PostUpdate Stage = "PostUpdate"
)

// String returns the stage's name.
func (s Stage) String() string {
	if s == Update {
		return "Update"
	}
	return string(s)
}

// MarshalText returns the stage's name.
func (s Stage) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Cadence says when a stage runs.
type Cadence string

// The cadences of stages.
const (
	AtStartup Cadence = "at startup"
	EachFrame Cadence = "each frame"
	EachStep  Cadence = "each fixed step"
	OnRequest Cadence = "on request" // The stage runs only through [Scheduler.RunStage].

	OnTransition Cadence = "on a transition" // See [OnEnter] and [OnExit].
)

// A Place says where [Scheduler.AddStage] puts a stage.
type Place struct {
	anchor Stage
	side   side
}

type side uint8

const (
	outside side = iota
	before
	after
)

// Before is the place just before a stage. The new stage has that stage's [Cadence]:
// Before(Fixed) is inside each fixed step, and Before(Update) follows the last of them.
func Before(anchor Stage) Place { return Place{anchor, before} }

// After is the place after a stage and after those already placed next to it.
// The new stage has that stage's [Cadence]: After(Fixed) is inside each fixed step.
func After(anchor Stage) Place { return Place{anchor, after} }

// OutsideFrame is the place of a stage that only [Scheduler.RunStage] runs, such as one that draws.
func OutsideFrame() Place { return Place{} }

type stage struct {
	name    Stage
	cadence Cadence
	anchor  *stage
	added   []*system // These are in the order of Add.
	gates   []*gate

	queue  structure.Queue // queue holds the stage's commands.
	choice replay.Choice

	// These fields are set by build.
	built bool
	order []*system
	preds [][]int
	plans []*executor.Plan

	needsApply atomic.Bool // needsApply says that a system has recorded commands or failed.
	asked      atomic.Bool // asked says that a system has called AfterFrame.
	times      stageTimes
}

func builtInStages() []*stage {
	return []*stage{
		{name: Startup, cadence: AtStartup},
		{name: PreUpdate, cadence: EachFrame},
		{name: Fixed, cadence: EachStep},
		{name: Update, cadence: EachFrame},
		{name: PostUpdate, cadence: EachFrame},
	}
}

// AddStage adds a stage of your own.
func (s *Scheduler) AddStage(name Stage, place Place) error {
	if err := s.enterToEdit("AddStage", s.enter); err != nil {
		return err
	}
	defer s.leave()
	if _, ofState := stateTypeOf(name); ofState || s.stageIndex(name) >= 0 {
		return fmt.Errorf("%w: there is already a stage %q; choose another name", ErrDuplicate, name)
	}
	added, at := &stage{name: name, cadence: OnRequest}, len(s.stages)
	if place.side != outside {
		anchor, err := s.stage(place.anchor)
		if err != nil {
			return err
		}
		if anchor.cadence == OnRequest {
			return fmt.Errorf("%w place: stage %q is outside the frame, so nothing runs next to it; give %q OutsideFrame() too", ErrInvalid, anchor.name, name)
		}
		added.anchor, added.cadence, at = anchor, anchor.cadence, s.stageIndex(place.anchor)
		for place.side == after && at < len(s.stages) && s.stages[at].hangsOn(anchor) {
			at++
		}
	}
	s.stages = slices.Insert(s.stages, at, added)
	return nil
}

func (st *stage) hangsOn(anchor *stage) bool {
	return st == anchor || st.anchor != nil && st.anchor.hangsOn(anchor)
}

// root returns the stage that st has been placed next to, through any others, or else st.
func (st *stage) root() *stage {
	if st.anchor == nil {
		return st
	}
	return st.anchor.root()
}

// inOrderWith reports whether two stages run in the order in which the scheduler lists them.
func (st *stage) inOrderWith(other *stage) bool {
	if st.cadence == OnTransition || other.cadence == OnTransition {
		return st.root() == other.root()
	}
	return st.cadence != OnRequest && other.cadence != OnRequest
}

func (s *Scheduler) stageIndex(name Stage) int {
	return slices.IndexFunc(s.stages, func(st *stage) bool { return st.name.String() == name.String() })
}

func (s *Scheduler) stage(name Stage) (*stage, error) {
	if at := s.stageIndex(name); at >= 0 {
		return s.stages[at], nil
	}
	if typeName, ok := stateTypeOf(name); ok {
		return s.addTransitionStage(name, typeName)
	}
	return nil, fmt.Errorf("%w: there is no stage %q; add it first with AddStage", ErrUnknown, name)
}
