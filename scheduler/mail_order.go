package scheduler

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/graph"
	"github.com/weft-ecs/weft/internal/mail"
)

// A mailRoute is one type's mail, of the fixed steps, of transitions or of the rest of the frame.
type mailRoute struct {
	mail.AnyBag
	of   reflect.Type
	span Cadence
	key  int // It stands for the route in the graph.
}

// mailSpan says what the mail of a stage belongs to: EachStep, OnTransition, or else EachFrame.
func (st *stage) mailSpan() Cadence {
	if st.cadence == EachStep || st.cadence == OnTransition {
		return st.cadence
	}
	return EachFrame
}

// routeFor returns the route on which the system sends or reads a type, and makes it if need be.
func (sys *system) routeFor(a *mailAccess) *mailRoute {
	s, span := sys.sched, sys.stage.mailSpan()
	i := slices.IndexFunc(s.routes, func(r *mailRoute) bool { return r.of == a.of && r.span == span })
	if i < 0 {
		i = len(s.routes)
		s.routes = append(s.routes, &mailRoute{a.newBag(), a.of, span, wholeWorld - 1 - i})
	}
	return s.routes[i]
}

// declareMail notes the writers and readers in the Uses of the system and of its condition.
func (sys *system) declareMail() error {
	m := new(systemMail)
	var conditionSends []*mailRoute
	if err := sys.findMail(sys.Uses, &m.sends, &m.run.routes); err != nil {
		return err
	}
	if err := sys.findMail(sys.If.Uses, &conditionSends, &m.condition.routes); err != nil {
		return err
	}
	if conditionSends != nil {
		return fmt.Errorf("%w system %q: its condition declares a mail writer, but may only read; move that from If.Uses to Uses", ErrInvalid, sys.Name)
	}
	m.reads = slices.Concat(m.run.routes, m.condition.routes)
	if sys.Exclusive || len(m.sends)+len(m.reads) > 0 {
		sys.mail = m
		sys.grant.OnSavepoint(sys.saveMail)
	}
	return nil
}

func (sys *system) findMail(uses []ecs.Access, sends, reads *[]*mailRoute) error {
	for _, use := range uses {
		tool, isMail := use.(interface{ mail() *mailAccess })
		if !isMail {
			continue
		}
		a, list := tool.mail(), reads
		if a.world != sys.sched.world {
			return fmt.Errorf("%w system %q: it declares mail of %v of another world; make the writer or reader on the scheduler's world", ErrInvalid, sys.Name, a.of)
		}
		if a.sends {
			list = sends
		}
		if route := sys.routeFor(a); !slices.Contains(*list, route) {
			*list = append(*list, route)
		}
	}
	return nil
}

// touches is part of system.touches. It reports whether yield wants more.
func (m *systemMail) touches(yield func(key int, mode graph.Mode) bool) bool {
	for _, route := range m.sends {
		if !yield(route.key, graph.Send) {
			return false
		}
	}
	for _, route := range m.reads {
		if !yield(route.key, graph.Read) {
			return false
		}
	}
	return true
}

// mailConflict finds mail that one of two systems sends and the other reads.
func mailConflict(a, b *systemMail) (core.Clash, bool) {
	if a == nil || b == nil {
		return core.Clash{}, false
	}
	for _, route := range a.sends {
		if slices.Contains(b.reads, route) {
			return core.Clash{Name: "mail of " + route.of.String(), First: "sends", Second: "reads"}, true
		}
	}
	for _, route := range a.reads {
		if slices.Contains(b.sends, route) {
			return core.Clash{Name: "mail of " + route.of.String(), First: "reads", Second: "sends"}, true
		}
	}
	return core.Clash{}, false
}

// checkMail returns an error for each reader that has senders and that none can reach. All stages must be in order.
// It also frees the memory of the routes that nobody declares any more.
func (s *Scheduler) checkMail() (errs []error) {
	var users []*system // They are in the order of a frame.
	senders, declared := map[reflect.Type][]*system{}, map[*mailRoute]bool{}
	for _, st := range s.stages {
		for _, sys := range st.order {
			if sys.mail == nil {
				continue
			}
			users = append(users, sys)
			for _, route := range sys.mail.sends {
				senders[route.of], declared[route] = append(senders[route.of], sys), true
			}
		}
	}
	for _, reader := range users {
		for i, route := range reader.mail.reads {
			all := senders[route.of]
			reaches := func(sender *system) bool { return s.obstacle(sender, reader) == "" }
			if all != nil && slices.Index(reader.mail.reads, route) == i && !slices.ContainsFunc(all, reaches) {
				errs = append(errs, fmt.Errorf("%w: system %q reads mail of %v, and no sender can reach it: that of system %q %s",
					ErrOrder, reader.Name, route.of, all[0].Name, s.obstacle(all[0], reader)))
			}
		}
	}
	for _, route := range s.routes {
		if !declared[route] {
			route.Shrink()
		}
	}
	return errs
}

// obstacle says why a sender's mail cannot reach a reader, and gives the cure. It is empty if it can.
func (s *Scheduler) obstacle(sender, reader *system) string {
	switch from, to := sender.stage, reader.stage; {
	case sender == reader:
		return "is its own, which only later systems get; read it in another system"
	case from == to && sender.rank < reader.rank:
		return ""
	case from == to:
		return "is sent later in the stage; add the sender first, or name it in the reader's After"
	case from.cadence == OnRequest || to.cadence == OnRequest:
		return "belongs to another call of Run or RunStage; put both in one stage, or use events"
	case !from.inOrderWith(to):
		return "does not enter or leave a stage of OnEnter or OnExit; put both in one stage, or use events"
	case (from.cadence == EachStep) != (to.cadence == EachStep):
		return "does not cross between the fixed step and the rest of the frame; put both on one side, or use events"
	case slices.Index(s.stages, from) > slices.Index(s.stages, to):
		return "is sent in a later stage; move one of the two, or use events"
	}
	return ""
}
