package scheduler

import (
	"fmt"
	"maps"
	"slices"
)

// SetCondition gives a group a condition, in place of any that it had; the zero Condition takes it away.
// A member runs only if the conditions of all its groups are true, and then its own. The group must have a member,
// and keeps the condition for those that are added later.
//
// The condition is tested once in each run of a stage, just before the turn of the group's first member there, and
// the answer holds for all of them. It is not tested if none is due. It has cursors for each stage, which move unless a
// member fails. In errors and in the [Graph] it appears as a system with the group's name, which is pinned if a member is.
func (s *Scheduler) SetCondition(group string, c Condition) error {
	if err := s.enterToEdit("SetCondition", s.enterOutsideStage); err != nil {
		return err
	}
	defer s.leave()
	_, had := s.conditions[group]
	switch {
	case s.systems[group] != nil:
		return fmt.Errorf("%w group: %q is a system; set its If, or put it in a group", ErrInvalid, group)
	case s.groups[group] == nil && !had:
		return fmt.Errorf("%w: there is no group %q; add its systems first", ErrUnknown, group)
	case c.Test == nil && len(c.Uses) > 0:
		return fmt.Errorf("%w group %q: its condition has no function; set Test", ErrInvalid, group)
	}
	c.Uses = slices.Clone(c.Uses)
	conditions := map[string]Condition{}
	maps.Copy(conditions, s.conditions)
	conditions[group] = c
	if c.Test == nil {
		delete(conditions, group)
	}
	opened, err := s.newGates(conditions, group)
	if err != nil {
		return err
	}
	s.conditions = conditions
	s.removeGates(func(g *gate) bool { return g.Name == group })
	s.addGates(opened)
	return nil
}

// A gate tests a group's condition in one stage. It takes its turn as a system that is always skipped.
type gate struct {
	*system
	members []*system // These are the group's systems in the stage, as build has found them.
	passed  bool
	pending bool // Its cursors wait for the end of the stage.
}

// newGates makes the gates that are missing, and new ones for the group that is to be replaced. It changes nothing.
func (s *Scheduler) newGates(conditions map[string]Condition, replaced string) (gates []*gate, err error) {
	if len(conditions) == 0 {
		return nil, nil
	}
	for _, group := range slices.Sorted(maps.Keys(conditions)) {
		for _, st := range s.stages {
			exists := group != replaced && slices.ContainsFunc(st.gates, func(g *gate) bool { return g.Name == group })
			if exists || !st.hasMember(group) {
				continue
			}
			g := &gate{system: s.newSystem(System{Name: group, Stage: st.name, If: conditions[group]}, st)}
			g.gate = g
			if err := g.acquire(); err != nil {
				return nil, err
			}
			if s.checked {
				g.checks = newChecks(g.system)
			}
			g.setEnabled(true)
			gates = append(gates, g)
		}
	}
	return gates, nil
}

func (st *stage) hasMember(group string) bool {
	return slices.ContainsFunc(st.added, func(sys *system) bool { return slices.Contains(sys.Groups, group) })
}

func (s *Scheduler) addGates(gates []*gate) {
	for _, g := range gates {
		g.ifGrant.Activate(true)
		g.stage.gates = append(g.stage.gates, g)
		g.stage.built, s.built = false, false
	}
}

func (s *Scheduler) removeGates(goes func(*gate) bool) {
	for _, st := range s.stages {
		st.gates = slices.DeleteFunc(st.gates, func(g *gate) bool {
			if !goes(g) {
				return false
			}
			g.ifGrant.Remove()
			st.built, s.built = false, false
			return true
		})
	}
}

// insertGates puts each gate before its first member in the stage's order, and has its members follow it.
func (st *stage) insertGates(follows map[*system][]*system) {
	for _, g := range st.gates {
		g.members, g.Pinned = nil, false
	}
	var order []*system
	for _, sys := range st.order {
		sys.gates = nil
		for _, group := range sys.Groups {
			i := slices.IndexFunc(st.gates, func(g *gate) bool { return g.Name == group })
			if i < 0 {
				continue
			}
			g := st.gates[i]
			if g.members == nil {
				order = append(order, g.system)
			}
			g.members, sys.gates = append(g.members, sys), append(sys.gates, g)
			g.Pinned = g.Pinned || sys.Pinned
			follows[sys] = append(follows[sys], g.system)
			sys.plain = false
		}
		if !sys.plain && len(sys.jobs) > 0 {
			sys.jobs[0].disabled = false
		}
		sys.setEnabled(!sys.disabled)
		order = append(order, sys)
	}
	for rank, sys := range order {
		sys.rank = rank
	}
	st.order = order
}

// decide tests the condition if a member is due.
func (g *gate) decide(worker int) {
	g.passed = false // A condition that calls runtime.Goexit gives no answer.
	g.passed = slices.ContainsFunc(g.members, (*system).due) && g.testCondition(worker)
	g.pending, g.tested = g.tested, false
}

// finish moves the condition's cursors once the stage has ended, unless it or a member has failed.
func (g *gate) finish() {
	if g.pending {
		g.pending = false
		g.ifGrant.Finish(!g.justFailed() && !slices.ContainsFunc(g.members, (*system).justFailed))
	}
}

func (g *gate) closed() bool { return !g.passed }
