package core

import (
	"fmt"
	"iter"
	"slices"

	"github.com/weft-ecs/weft/internal/graph"
	"github.com/weft-ecs/weft/internal/structure"
)

// A use is the way in which a claim uses its type.
type use uint8

const (
	asComponent use = iota
	asResource
	asEvent
	useCount
)

// claim is data that a system reads or writes. Sending events counts as writing them.
type claim struct {
	t       *structure.Type
	use     use
	write   bool
	reduced bool   // It is written once, after all jobs.
	query   *Query // This is nil if any entity can be reached.
}

func (c claim) mode() graph.Mode {
	switch {
	case !c.write:
		return graph.Read
	case c.use == asEvent:
		return graph.Send
	}
	return graph.Write
}

func (c claim) verb() string {
	return [...]string{graph.Read: "reads", graph.Send: "sends", graph.Write: "writes"}[c.mode()]
}

func (g *Grant) claim(c claim) {
	if c.use == asComponent {
		g.timed = g.timed || c.t.HasTicks()
		g.toggles = g.toggles || c.write && c.t.Options.Toggled
	}
	g.claims = append(g.claims, c)
}

// clashes reports whether the order of two claims matters.
func (c claim) clashes(other claim, stableFlags bool) bool {
	switch {
	case c.t != other.t || c.use != other.use || !c.write && !other.write:
		return false
	case c.use == asEvent:
		return c.write != other.write
	}
	return c.query == nil || other.query == nil || !c.query.selector.Excludes(other.query.selector, stableFlags)
}

// Clash is why two systems conflict.
type Clash struct {
	// Name is that of the component, resource or event, or "the world".
	Name string
	// First and Second are what each system does with it: "reads", "writes" or "sends".
	First, Second string
}

// Conflict returns the first reason why two systems cannot overlap, if there is one.
func Conflict(a, b *Grant) (Clash, bool) {
	if a.exclusive || b.exclusive {
		return Clash{"the world", a.worldVerb(), b.worldVerb()}, true
	}
	for _, x := range a.claims {
		for _, y := range b.claims {
			if x.clashes(y, !a.toggles && !b.toggles) {
				return Clash{x.t.Label(), x.verb(), y.verb()}, true
			}
		}
	}
	return Clash{}, false
}

func (g *Grant) worldVerb() string {
	if g.exclusive {
		return "writes"
	}
	return "reads"
}

// Touches yields a key for each thing that the system uses, and how it does. Keys may repeat.
func (g *Grant) Touches() iter.Seq2[int, graph.Mode] {
	return func(yield func(int, graph.Mode) bool) {
		for _, c := range g.claims {
			if !yield(c.t.Number*int(useCount)+int(c.use), c.mode()) {
				return
			}
		}
	}
}

// ReadOnly reports whether the system neither writes nor sends.
func (g *Grant) ReadOnly() bool {
	return !g.exclusive && !slices.ContainsFunc(g.claims, func(c claim) bool { return c.write })
}

// checkSplit refuses a system whose jobs could race with each other.
func (g *Grant) checkSplit() error {
	if g.split == nil {
		return nil
	}
	for _, c := range g.claims {
		if c.query == g.split || c.use == asEvent || c.reduced {
			continue
		}
		if c.write {
			return fmt.Errorf("weft: system %q is split, so its jobs would race to write %v outside its Split query: "+
				"use mail, commands, events or a reducer for that, or drop Split", g.name, c.t)
		}
		for _, own := range g.claims {
			if own.query == g.split && own.clashes(c, !g.toggles) {
				return fmt.Errorf("weft: system %q is split and writes %v, but could also read it in the rows of its other jobs: "+
					"read a copy that an earlier system made, keep the queries apart with With and Without, or drop Split",
					g.name, c.t)
			}
		}
	}
	return nil
}

func (g *Grant) splitWrites(t *structure.Type) bool {
	return g.split != nil && slices.ContainsFunc(g.claims, func(c claim) bool { return c.t == t && c.write && c.query == g.split })
}

// unwritableTerms returns a bit for each term of q whose component the system has no declared way to write.
func (g *Grant) unwritableTerms(q *Query) (terms uint8) {
	for i, m := range q.mentions[:len(q.selector.Terms())] {
		writes := func(c claim) bool { return c.write && c.clashes(claim{t: m.t, query: q}, false) }
		if !m.write && !g.exclusive && !slices.ContainsFunc(g.claims, writes) {
			terms |= 1 << i
		}
	}
	return terms
}
