package scheduler

import (
	"context"
	"fmt"
	"runtime/pprof"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
)

// A System is a function that runs each frame, with a declaration of what it touches.
// Only Name and Run are required.
type System struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Name is unique among the scheduler's systems and groups. The world keeps the system's
	// cursors under it and its random numbers depend on it, so keep it stable.
	Name string
	// Stage is when it runs.
	Stage Stage
	// Uses lists all that Run touches: queries, terms (for Get and Mut), resources,
	// readers and writers of events and mail, reducers and inboxes. Anything else is refused.
	Uses []ecs.Access

	// Split, if set, cuts the query's rows into jobs. Run is then called once per job, in
	// parallel, and the query visits only that job's rows. With no rows, Run is not called.
	// The query counts as used. A split system writes only through it, and through commands,
	// events, mail and reducers.
	Split ecs.Query
	// Grain is the most rows in a job; 0 means [DefaultGrain], or what [AutoGrain] chooses.
	Grain int

	// After and Before name systems or groups that this system follows or precedes.
	// Without them, systems that conflict run in the order in which they were added.
	After, Before []string
	// Groups names the groups that the system belongs to. A group exists while it has a member.
	Groups []string

	// If skips the system while it is false. For a whole group, see [Scheduler.SetCondition].
	If Condition
	// Every, if above 1, runs the system only when the frame number is a multiple of it;
	// inside the fixed step, the step number.
	Every int

	// Exclusive runs the system alone, on the goroutine that called Run. It needs no Uses:
	// it may use the world itself as a scope, and change its structure directly.
	// With the job as the scope, its cursors and events work as any system's do.
	Exclusive bool
	// Pinned runs the system, its condition and those of its groups on the goroutine that called Run,
	// while other systems carry on elsewhere.
	Pinned bool

	// Run does the work. It must not wait for another system, which may be due to run on the
	// same goroutine. If it returns an error or panics, the system's commands, events, mail and
	// reductions are dropped; what it has written to components stays.
	Run func(*Job) error
}

// Add adds systems: all of them or, with an error, none. It refuses a name that is taken,
// an unknown stage, access to another world and a split whose jobs could race.
// Names in After and Before are looked up by the next Run.
func (s *Scheduler) Add(systems ...System) error {
	if err := s.enterToEdit("Add", s.enterOutsideStage); err != nil {
		return err
	}
	defer s.leave()
	added := make([]*system, 0, len(systems))
	for _, spec := range systems {
		sys, err := s.add(spec)
		if err != nil {
			s.remove(added)
			return err
		}
		added = append(added, sys)
	}
	gates, err := s.newGates(s.conditions, "")
	if err != nil {
		s.remove(added)
		return err
	}
	s.addGates(gates)
	for _, sys := range added {
		sys.stage.built = false
		for _, g := range sys.grants() {
			g.Activate(!s.once) // After RunOnce, only the world's cursors keep events for the next call.
		}
	}
	s.built = s.built && len(added) == 0
	return nil
}

func (s *Scheduler) add(spec System) (*system, error) {
	if err := spec.validate(); err != nil {
		return nil, err
	}
	if err := s.checkNames(&spec); err != nil {
		return nil, err
	}
	st, err := s.stage(spec.Stage)
	if err != nil {
		return nil, fmt.Errorf("%w (system %q)", err, spec.Name)
	}
	if st.cadence == OnTransition && spec.Every > 1 {
		return nil, fmt.Errorf("%w system %q: it runs once in each transition, and Every counts frames; drop Every", ErrInvalid, spec.Name)
	}
	spec.After, spec.Before = slices.Clone(spec.After), slices.Clone(spec.Before)
	spec.Groups = slices.Compact(slices.Sorted(slices.Values(spec.Groups)))
	sys := s.newSystem(spec, st)
	if sys.Grain == 0 && !s.autoGrain {
		sys.Grain = DefaultGrain
	}
	if err := sys.acquire(); err != nil {
		sys.detachInboxes()
		return nil, err
	}
	if st.cadence == AtStartup || st.cadence == OnTransition {
		sys.started = s.schedule.Counter(sys.key("started"), true)
	}
	if s.checked {
		sys.checks = newChecks(sys)
	} else {
		sys.findPlain()
	}
	sys.setEnabled(true)
	st.added = append(st.added, sys)
	s.systems[spec.Name] = sys
	for _, group := range spec.Groups {
		s.groups[group] = append(s.groups[group], sys)
	}
	return sys, nil
}

func (s *Scheduler) newSystem(spec System, st *stage) *system {
	labels := pprof.WithLabels(context.Background(), pprof.Labels("stage", st.name.String(), "system", spec.Name))
	return &system{System: spec, sched: s, stage: st, salt: hashName(spec.Name), labels: labels}
}

func (spec *System) validate() error {
	var problem string
	switch {
	case spec.Name == "":
		return fmt.Errorf("%w system: it has no name; set Name", ErrInvalid)
	case spec.Run == nil:
		problem = "it has no function; set Run"
	case spec.Grain < 0:
		problem = fmt.Sprintf("Grain is %d; set a number of rows, or 0 for the default", spec.Grain)
	case spec.Every < 0:
		problem = fmt.Sprintf("Every is %d; set a number of frames, or 0 for all", spec.Every)
	case spec.Exclusive && spec.Split != nil:
		problem = "it is exclusive and split, but an exclusive system runs alone; drop one of the two"
	case spec.If.Test == nil && len(spec.If.Uses) > 0:
		problem = "its condition has no function; set If.Test"
	case slices.Contains(spec.Groups, ""):
		problem = "one of its groups has no name; name it or take it out of Groups"
	default:
		return nil
	}
	return fmt.Errorf("%w system %q: %s", ErrInvalid, spec.Name, problem)
}

func (s *Scheduler) checkNames(spec *System) error {
	if s.named(spec.Name) != nil {
		return fmt.Errorf("%w: there is already a system or group %q; give the new system another Name", ErrDuplicate, spec.Name)
	}
	for _, group := range spec.Groups {
		if group == spec.Name || s.systems[group] != nil {
			return fmt.Errorf("%w: system %q joins the group %q, which is the name of a system; rename the group", ErrDuplicate, spec.Name, group)
		}
	}
	return nil
}

func (sys *system) key(what string) string {
	if sys.gate != nil {
		what = fmt.Sprintf("%s in %q of group", what, sys.stage.name)
	}
	return sys.sched.key(fmt.Sprintf("%s %q", what, sys.Name))
}

// acquire takes what the system declares. After an error, its inboxes must be detached.
func (sys *system) acquire() (err error) {
	schedule := sys.sched.schedule
	request := core.Request{Name: sys.Name, Key: sys.key("system"), Uses: accesses(sys.Uses), Exclusive: sys.Exclusive}
	if sys.Split != nil {
		request.Split = sys.Split
	}
	if sys.grant, err = schedule.NewGrant(request); err != nil {
		return classified{ErrInvalid, err}
	}
	if sys.If.Test != nil {
		request = core.Request{Name: sys.Name, Key: sys.key("condition"), Uses: accesses(sys.If.Uses)}
		if sys.ifGrant, err = schedule.NewGrant(request); err != nil {
			return classified{ErrInvalid, fmt.Errorf("%w (in its condition)", err)}
		}
		if !sys.ifGrant.ReadOnly() || slices.ContainsFunc(sys.If.Uses, isInbox) {
			return fmt.Errorf("%w system %q: its condition declares more than reading; move that from If.Uses to Uses", ErrInvalid, sys.Name)
		}
	}
	for _, use := range sys.Uses {
		switch use := use.(type) {
		case interface{ reduction() *reduction }:
			if err := sys.addReducer(use.reduction()); err != nil {
				return err
			}
		case mailbox:
			if err := use.attach(sys); err != nil {
				return err
			}
			sys.inboxes = append(sys.inboxes, use)
		}
	}
	err = sys.declareMail()
	sys.Uses, sys.If.Uses = nil, nil
	return err
}

func accesses(uses []ecs.Access) []core.Access {
	all := make([]core.Access, len(uses))
	for i, use := range uses {
		all[i] = use
	}
	return all
}

func (sys *system) detachInboxes() {
	for _, inbox := range sys.inboxes {
		inbox.detach()
	}
}

func (sys *system) grants() []*core.Grant {
	return slices.DeleteFunc([]*core.Grant{sys.grant, sys.ifGrant}, func(g *core.Grant) bool { return g == nil })
}

func isInbox(use ecs.Access) bool {
	_, ok := use.(mailbox)
	return ok
}

// Remove removes the system, or all systems of the group, with that name. One that is added again
// before the next frame carries on with the queries and readers that it had; with that frame the world
// forgets its cursors, and events stop waiting for it. A startup system that is added again runs again,
// and so does one of an unfinished transition.
// Systems that name them in After or Before must go too before the next Run.
func (s *Scheduler) Remove(name string) error {
	if err := s.enterToEdit("Remove", s.enterOutsideStage); err != nil {
		return err
	}
	defer s.leave()
	systems, err := s.find(name)
	if err != nil {
		return err
	}
	for _, sys := range systems {
		if sys.started != nil {
			s.world.Counters.Delete(sys.key("started"))
		}
		for _, g := range sys.grants() {
			g.Remove()
		}
		sys.stage.built, s.built = false, false
	}
	s.remove(slices.Clone(systems))
	s.removeGates(func(g *gate) bool { return !g.stage.hasMember(g.Name) })
	return nil
}

func (s *Scheduler) remove(systems []*system) {
	for _, sys := range systems {
		sys.detachInboxes()
		delete(s.systems, sys.Name)
		it := func(other *system) bool { return other == sys }
		sys.stage.added = slices.DeleteFunc(sys.stage.added, it)
		for _, group := range sys.Groups {
			if s.groups[group] = slices.DeleteFunc(s.groups[group], it); len(s.groups[group]) == 0 {
				delete(s.groups, group)
			}
		}
	}
}

// SetEnabled switches the system, or all systems of the group, with that name on or off.
// One that is off keeps its place in the order and its cursors.
//
// The switch is configuration, which snapshots do not hold. For one that rolls back with
// the world, use a state or another [Condition].
func (s *Scheduler) SetEnabled(name string, on bool) error {
	if err := s.enterToEdit("SetEnabled", s.enter); err != nil {
		return err
	}
	defer s.leave()
	systems, err := s.find(name)
	for _, sys := range systems {
		sys.setEnabled(on)
	}
	return err
}

// named returns the system, or the members of the group, with that name.
func (s *Scheduler) named(name string) []*system {
	if sys := s.systems[name]; sys != nil {
		return []*system{sys}
	}
	return s.groups[name]
}

func (s *Scheduler) find(name string) ([]*system, error) {
	if systems := s.named(name); systems != nil {
		return systems, nil
	}
	return nil, fmt.Errorf("%w: there is no system or group %q; Graph lists those that there are", ErrUnknown, name)
}
