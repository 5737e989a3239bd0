package scheduler

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// State is the resource that says which state of type S the world is in. It appears when the initial state is entered.
// Read it as any resource, and change it only with [SetState].
type State[S comparable] struct {
	// Current is the new state from the start of a transition, so also in [OnExit].
	Current S
	// Previous is the state before the last transition. Until there has been one, it is the initial state.
	Previous S

	phase phase
}

// DespawnOnExit is a component that has its entity despawned when a state is left, after the systems of [OnExit].
type DespawnOnExit[S comparable] struct{ State S }

// nextState is the resource that holds a request for a transition.
type nextState[S comparable] struct{ State S }

// AddState has the scheduler keep a state of type S, such as the menu, playing or paused. Types are independent of each other.
// The state is part of the world, so it rolls back and is saved, and neither Restore nor Load enters or leaves one.
// Call AddState before Load.
//
// A transition runs the stage [OnExit] of the old state, despawns what has a [DespawnOnExit] for it, and runs
// the stage [OnEnter] of the new one. The first frame enters the initial state, after [Startup]. If a system
// of a transition fails, the frame ends there, and the next carries on with those that have not yet succeeded.
//
// A [Local] scheduler's state is local too, and cannot despawn. Add it before anything names State[S].
//
// It returns [ErrDuplicate] if an open scheduler of the world already keeps a state of this type.
func AddState[S comparable](s *Scheduler, initial S) error {
	if err := s.enterToEdit("AddState", s.enterOutsideStage); err != nil {
		return err
	}
	defer s.leave()
	w, name := s.public, stateTypeName[S]()
	if owner, taken := s.schedule.Owner(name); taken {
		return fmt.Errorf("%w: scheduler %q already keeps a state of type %s; add it once, or declare another type", ErrDuplicate, owner, name)
	}
	if err := errors.Join(registerFor[State[S]](s), registerFor[nextState[S]](s), registerFor[DespawnOnExit[S]](s)); err != nil {
		return classified{ErrInvalid, err}
	}
	s.schedule.Own(name)
	s.machines = append(s.machines, &machineOf[S]{
		sched: s, initial: initial, stages: map[S]*stagesOfState{},
		scoped: ecs.NewQuery1(w, ecs.Read[DespawnOnExit[S]](), ecs.IncludeDisabled()),
	})
	return nil
}

// registerFor registers T as local exactly if the scheduler is. A type that is in use keeps its other options.
func registerFor[T any](s *Scheduler) error {
	local := s.schedule.Local()
	if t := s.world.Types.ByKey(mem.TypeKey[T]()); t != nil && t.Options.Local == local {
		return nil
	}
	if local {
		return ecs.Register[T](s.public, ecs.Local())
	}
	return ecs.Register[T](s.public)
}

func checkStateAdded[S comparable](scope ecs.Scope, call string) {
	if core.ScopeOf(scope).World().Types.ByKey(mem.TypeKey[nextState[S]]()) == nil {
		panic(misuse.Mistake("%s was given a value of type %s, but the world has no state of that type: "+
			"call scheduler.AddState with one first, or give the constant your state's type", call, stateTypeName[S]()))
	}
}

// SetState asks for a transition. From a job it is a command: it needs no declaration, and is dropped if the system fails.
//
// The scheduler looks for a request before [PreUpdate], before the fixed steps and after each of them, and takes the last
// that was made for each type. So the state never changes within a stage or a step. A request for the current state does nothing.
// Requests for several types are carried out in the order of [AddState]. One from [OnEnter] or [OnExit] waits for the next look.
// A [Local] scheduler can test the state of another, but not set it.
func SetState[S comparable](scope ecs.Scope, next S) {
	checkStateAdded[S](scope, "SetState")
	if job, ok := scope.(*Job); ok {
		job.mustWork("SetState")
		commands.SetResource(job.Commands(), nextState[S]{next})
		return
	}
	ecs.SetResource(scope, nextState[S]{next})
}

// InState is true while the world is in the state. It is false before the initial state has been entered.
func InState[S comparable](state S) Condition {
	return Condition{Uses: []ecs.Access{ecs.ReadResource[State[S]]()}, Test: func(job *Job) bool {
		now, entered := ecs.GetResource[State[S]](job)
		if !entered {
			checkStateAdded[S](job, "InState")
		}
		return entered && now.Current == state
	}}
}

// OnEnter is the stage that runs when the state is entered. It needs [AddState] and no AddStage.
// A stage that is placed before or after it runs with it.
func OnEnter[S comparable](state S) Stage { return transitionStage(enterPrefix, state) }

// OnExit is [OnEnter] for when the state is left.
func OnExit[S comparable](state S) Stage { return transitionStage(exitPrefix, state) }

const enterPrefix, exitPrefix = "OnEnter(", "OnExit("

func stateTypeName[S comparable]() string { return reflect.TypeFor[S]().String() }

// transitionStage returns a name such as "OnEnter(main.Mode: 1 playing)". A String method need not tell all values apart.
func transitionStage[S comparable](prefix string, state S) Stage {
	name := fmt.Sprintf("%s%s: %#v", prefix, stateTypeName[S](), state)
	if named, ok := any(state).(fmt.Stringer); ok {
		name += " " + named.String()
	}
	return Stage(name + ")")
}

// stateTypeOf returns the name of the type whose transitions run a stage, if it comes from OnEnter or OnExit.
func stateTypeOf(stage Stage) (typeName string, ok bool) {
	for _, prefix := range []string{enterPrefix, exitPrefix} {
		if rest, found := strings.CutPrefix(string(stage), prefix); found {
			typeName, _, ok = strings.Cut(rest, ": ")
		}
	}
	return typeName, ok
}

// addTransitionStage adds a stage of OnEnter or OnExit, when it is first named.
func (s *Scheduler) addTransitionStage(name Stage, typeName string) (*stage, error) {
	if !slices.ContainsFunc(s.machines, func(m machine) bool { return m.typeName() == typeName }) {
		return nil, fmt.Errorf("%w: there is no stage %q, because this scheduler keeps no state of type %s; call AddState first", ErrUnknown, name, typeName)
	}
	st := &stage{name: name, cadence: OnTransition}
	s.stages = append(s.stages, st)
	return st, nil
}
