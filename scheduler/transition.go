package scheduler

import (
	"github.com/weft-ecs/weft/ecs"
)

// A phase is what a transition has yet to finish. It is in the world, because a failure can interrupt one. Saves hold these numbers.
type phase uint8

const (
	arrived    phase = 0
	exiting    phase = 1
	despawning phase = 2
	entering   phase = 3
)

// A machine carries out the transitions of one type of state.
type machine interface {
	typeName() string
	// advance finishes the transition that is under way, or else carries out the one that is due, if any.
	advance()
}

type machineOf[S comparable] struct {
	sched   *Scheduler
	initial S
	stages  map[S]*stagesOfState
	scoped  *ecs.Query1[DespawnOnExit[S]]
	doomed  []ecs.Entity
}

// stagesOfState saves making the names at each transition.
type stagesOfState struct{ enter, exit Stage }

// mostNamedStates bounds the names that are kept for a type with many values, such as the number of a level.
const mostNamedStates = 256

// changeStates advances each type of state, in the order of AddState.
func (s *Scheduler) changeStates() {
	for _, m := range s.machines {
		if !s.outcome.halted {
			m.advance()
		}
	}
}

func (m *machineOf[S]) typeName() string { return stateTypeName[S]() }

func (m *machineOf[S]) advance() {
	s := m.sched
	state := m.begin()
	for state.phase != arrived {
		switch state.phase {
		case exiting:
			s.runTransition(m.stagesOf(state.Previous).exit)
			state.phase = despawning
		case despawning:
			m.despawn(state.Previous)
			state.phase = entering
		default:
			s.runTransition(m.stagesOf(state.Current).enter)
			state.phase = arrived
		}
		if s.outcome.halted {
			return
		}
		ecs.SetResource(s.public, state)
	}
}

// begin starts a transition if one is due, and returns the state.
func (m *machineOf[S]) begin() State[S] {
	w := m.sched.public
	state, entered := ecs.GetResource[State[S]](w)
	next, asked := ecs.GetResource[nextState[S]](w)
	switch {
	case !entered:
		state = State[S]{Current: m.initial, Previous: m.initial, phase: entering}
	case !asked || state.phase != arrived:
		return state
	default:
		ecs.RemoveResource[nextState[S]](w)
		if next.State != state.Current {
			state = State[S]{Current: next.State, Previous: state.Current, phase: exiting}
		}
	}
	ecs.SetResource(w, state)
	return state
}

func (m *machineOf[S]) stagesOf(state S) *stagesOfState {
	if m.stages[state] == nil {
		if len(m.stages) == mostNamedStates {
			clear(m.stages)
		}
		m.stages[state] = &stagesOfState{OnEnter(state), OnExit(state)}
	}
	return m.stages[state]
}

// despawn ends the entities that belong to a state. A hook that panics counts as a system that has failed.
func (m *machineOf[S]) despawn(left S) {
	s := m.sched
	m.doomed = m.doomed[:0]
	m.scoped.Each(s.public, func(e ecs.Entity, scope *DespawnOnExit[S]) {
		if scope.State == left {
			m.doomed = append(m.doomed, e)
		}
	})
	if len(m.doomed) == 0 {
		return
	}
	contain(func() { s.public.DespawnBatch(m.doomed) }, func(inHook error) {
		s.world.Recover()
		s.outcome.errs = append(s.outcome.errs, &SystemError{System: "DespawnOnExit[" + m.typeName() + "]", Err: inHook})
		s.outcome.halted = true
	})
}

// runTransition runs a stage of OnEnter or OnExit, with those that are placed next to it.
// As at startup, a system that has succeeded is marked as started, so that it does not run again after another's failure.
func (s *Scheduler) runTransition(name Stage) {
	for _, st := range s.stages {
		if st.root().name == name && !s.outcome.halted {
			s.runStage(st)
		}
	}
	s.dropMail(OnTransition)
	for _, st := range s.stages {
		if st.root().name == name && !s.outcome.halted {
			for _, sys := range st.added {
				*sys.started = 0
			}
		}
	}
}
