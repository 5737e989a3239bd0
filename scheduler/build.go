package scheduler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/graph"
)

// build orders and links the stages whose systems have changed.
func (s *Scheduler) build() error {
	if s.built {
		return nil
	}
	follows, errs := s.resolve()
	for _, st := range s.stages {
		if !st.built {
			errs = append(errs, st.build(follows, s.checked && !s.shuffled))
		}
	}
	err := errors.Join(errs...)
	if err == nil && len(s.routes) > 0 && !s.once { // RunOnce ignores order.
		err = errors.Join(s.checkMail()...)
	}
	s.built = err == nil
	return err
}

// resolve looks up the names in After and Before. It returns, for each system,
// those of its own stage that it must follow.
func (s *Scheduler) resolve() (follows map[*system][]*system, errs []error) {
	follows = map[*system][]*system{}
	order := func(first, second *system) {
		if first.stage == second.stage {
			follows[second] = append(follows[second], first)
		} else if err := s.checkAcrossStages(first, second); err != nil {
			errs = append(errs, err)
		}
	}
	others := func(sys *system, field, name string) []*system {
		named := s.named(name)
		if named == nil {
			errs = append(errs, fmt.Errorf("%w: system %q has %q in %s, but there is no such system or group; add it or correct the name", ErrUnknown, sys.Name, name, field))
		}
		if slices.Contains(sys.Groups, name) {
			return slices.DeleteFunc(slices.Clone(named), func(member *system) bool { return member == sys })
		}
		return named
	}
	for _, st := range s.stages {
		for _, sys := range st.added {
			for _, name := range sys.After {
				for _, other := range others(sys, "After", name) {
					order(other, sys)
				}
			}
			for _, name := range sys.Before {
				for _, other := range others(sys, "Before", name) {
					order(sys, other)
				}
			}
		}
	}
	return follows, errs
}

func (s *Scheduler) checkAcrossStages(first, second *system) error {
	var why string
	switch a, b := first.stage, second.stage; {
	case !a.inOrderWith(b):
		why = fmt.Sprintf("their stages, %q and %q, are not both in the frame", a.name, b.name)
	case slices.Index(s.stages, a) > slices.Index(s.stages, b):
		why = fmt.Sprintf("its stage, %q, runs after %q", a.name, b.name)
	default:
		return nil
	}
	return fmt.Errorf("%w: system %q must run before %q, but %s; move one of them or drop the ordering", ErrOrder, first.Name, second.Name, why)
}

// build orders and links a stage. If separate is set, its plans also keep apart the systems that the checked mode needs apart.
func (st *stage) build(follows map[*system][]*system, separate bool) error {
	ranksBefore := func(sys *system) (ranks []int) {
		for _, first := range follows[sys] {
			ranks = append(ranks, first.rank)
		}
		return ranks
	}
	for i, sys := range st.added {
		sys.rank = i
	}
	preds := make([][]int, len(st.added))
	for i, sys := range st.added {
		preds[i] = ranksBefore(sys)
	}
	order, cycle := graph.Order(preds)
	if cycle != nil {
		return st.cycleError(cycle)
	}

	st.order = make([]*system, len(order))
	for rank, i := range order {
		st.order[rank], st.added[i].rank = st.added[i], rank
	}
	st.insertGates(follows)
	preds = make([][]int, len(st.order))
	var linker graph.Linker[int]
	for rank, sys := range st.order {
		preds[rank] = linker.Add(sys.touches, ranksBefore(sys), func(earlier int) bool {
			_, clash := conflict(st.order[earlier], sys)
			return clash
		})
	}
	st.preds = preds
	if separate {
		preds = separateSharers(st.order, preds)
	}
	st.plans, st.built = cut(st.order, preds), true
	return nil
}

func (st *stage) cycleError(cycle []int) error {
	var names []string
	for _, i := range append(cycle, cycle[0]) {
		names = append(names, fmt.Sprintf("%q", st.added[i].Name))
	}
	return fmt.Errorf("%w: a cycle in stage %q: %s; drop one of these from After or Before", ErrOrder, st.name, strings.Join(names, " before "))
}

// wholeWorld is the key that every system reads and an exclusive one writes. Those of mail lie below it.
const wholeWorld = -1

// touches yields a key for each thing that the system uses, and how it does.
func (sys *system) touches(yield func(key int, mode graph.Mode) bool) {
	for _, g := range sys.grants() {
		for key, mode := range g.Touches() {
			if !yield(key, mode) {
				return
			}
		}
	}
	if sys.mail != nil && !sys.mail.touches(yield) {
		return
	}
	if sys.Exclusive {
		yield(wholeWorld, graph.Write)
	} else {
		yield(wholeWorld, graph.Read)
	}
}

func conflict(a, b *system) (core.Clash, bool) {
	for _, ga := range a.grants() {
		for _, gb := range b.grants() {
			if clash, found := core.Conflict(ga, gb); found {
				return clash, true
			}
		}
	}
	return mailConflict(a.mail, b.mail)
}

// cut makes a plan of each exclusive system, and of each run of systems between two.
func cut(order []*system, preds [][]int) (plans []*executor.Plan) {
	var steps []executor.Step
	for rank, sys := range order {
		first := rank - len(steps)
		step := executor.Step{Task: sys, Pinned: sys.Pinned || sys.Exclusive, Plain: sys.plain}
		for _, p := range preds[rank] {
			if p >= first {
				step.After = append(step.After, p-first)
			}
		}
		steps = append(steps, step)
		if sys.Exclusive || rank == len(order)-1 || order[rank+1].Exclusive {
			plans, steps = append(plans, executor.NewPlan(steps, newSerialRun(order[first:rank+1]))), nil
		}
	}
	return plans
}
