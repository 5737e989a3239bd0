package core

import (
	"iter"
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// An Audit is how the checked mode finds what a run has done wrong without breaking a rule that a call could check.
// It looks at all that the system has declared, before the run and after it.
type Audit struct {
	grant *Grant
	walks storage.Walks
	readAudit
	// placeholders are those that the system could reach in what it writes before it ran.
	placeholders map[ID]bool
}

// NewAudit returns the audit of a grant, which has at most one.
func (g *Grant) NewAudit() *Audit {
	g.audit = &Audit{grant: g, placeholders: map[ID]bool{}}
	return g.audit
}

// Begin must follow Prepare. CheckReads and then CheckPlaceholders must precede Finish.
func (a *Audit) Begin() {
	a.watchReads()
	a.notePlaceholders()
}

// A valueRun is values that lie side by side. It has an entity for each if they are components.
type valueRun struct {
	values mem.Values
	n      int
	ids    []ID
}

// runsOf yields the values that a claim reaches. For events those are the ones that the system has yet to read.
func (a *Audit) runsOf(c claim) iter.Seq[valueRun] {
	return func(yield func(valueRun) bool) {
		var all mem.Vector
		switch {
		case c.use == asResource:
			all = c.t.Resource
		case c.use == asEvent:
			all = a.unreadEvents(c.t)
		case c.t.Role == registry.Relation && c.query == nil:
			_, all = c.t.Links.State()
		case c.t.Component != nil:
			a.walkComponent(c, yield)
		}
		if all.Len() > 0 {
			yield(valueRun{values: all.Values(), n: all.Len()})
		}
	}
}

func (a *Audit) unreadEvents(t *structure.Type) mem.Vector {
	first, kept := t.Events.State()
	oldest := t.Events.End()
	for _, c := range a.grant.cursors {
		if c.reader != nil && c.reader.channel.Channel == t.Events {
			oldest = min(oldest, max(t.Events.Unread(*c.at), first))
		}
	}
	return kept.Tail(int(oldest - first))
}

func (a *Audit) walkComponent(c claim, yield func(valueRun) bool) {
	var selector *storage.Selector
	if c.query != nil {
		selector = c.query.selector
	} else {
		selector = a.grant.world.holdersOf(c.t)
	}
	for term, t := range selector.Terms() {
		if t.Component != c.t.Component {
			continue
		}
		for walk := a.walks.Begin(selector, nil, 0); walk.Next(); {
			for j, span := range walk.Spans {
				ids, values := storage.Rows[ID](walk, span), walk.Values(term, j)
				if !values.At(0).IsZero() && !yield(valueRun{values, len(ids), ids}) {
					walk.Stop(0)
					return
				}
			}
		}
	}
}

// SharedMemory yields the types of the elements of all slices and maps in what the system declares, and whether
// it only reads them. Values of different types may share such memory, and an audit cannot tell who has written it.
// So a system that only reads some must not overlap with any other that has the same.
func (g *Grant) SharedMemory() iter.Seq2[reflect.Type, bool] {
	return func(yield func(reflect.Type, bool) bool) {
		for _, c := range g.claims {
			for _, element := range c.t.Kind.Plan.ElementTypes() {
				if !yield(element, !c.write) {
					return
				}
			}
		}
	}
}
