package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
)

// Test is what a Condition asks.
type Test uint8

// On and NotOn are tests for toggled components, and Added and Changed for tracked ones.
const (
	Has Test = iota
	Lacks
	On    // On holds if the entity has the component and it is enabled.
	NotOn // NotOn holds if the entity lacks the component or it is disabled.
	Added
	Changed
	AnyOf
	AllOf
)

// asksPresence reports whether t asks only if an entity has the component.
func (t Test) asksPresence() bool { return t == Has || t == Lacks }

// asksFlag reports whether t reads an enable flag.
func (t Test) asksFlag() bool { return t == On || t == NotOn }

// asksTicks reports whether t reads ticks.
func (t Test) asksTicks() bool { return t == Added || t == Changed }

// holdsIfAbsent reports whether an entity without the component meets t.
func (t Test) holdsIfAbsent() bool { return t == Lacks || t == NotOn }

// opposes reports whether t is the negation of other.
func (t Test) opposes(other Test) bool {
	switch t {
	case Has:
		return other == Lacks
	case Lacks:
		return other == Has
	case On:
		return other == NotOn
	case NotOn:
		return other == On
	}
	return false
}

// Condition is a test on one component, or a combination of conditions.
type Condition struct {
	Test      Test
	Component *Component
	Parts     []Condition
}

// depth says what memory a condition reads. Conditions are tested in order of depth,
// so that systems kept apart by one never read each other's rows to test a deeper one.
type depth uint8

const (
	readsStructure depth = iota
	readsFlags
	readsTicks
)

func (c *Condition) depth() depth {
	switch c.Test {
	case On, NotOn:
		return readsFlags
	case Added, Changed:
		return readsTicks
	}
	deepest := readsStructure
	for i := range c.Parts {
		deepest = max(deepest, c.Parts[i].depth())
	}
	return deepest
}

// byArchetype reports whether an entity's archetype alone decides c.
func (c *Condition) byArchetype() bool {
	if c.Component != nil {
		return c.Component.set == nil && c.Test.asksPresence()
	}
	return !slices.ContainsFunc(c.Parts, func(part Condition) bool { return !part.byArchetype() })
}

// mayHoldIn reports whether an entity of an archetype can meet c.
func (c *Condition) mayHoldIn(t *Table) bool {
	switch c.Test {
	case AnyOf:
		return slices.ContainsFunc(c.Parts, func(part Condition) bool { return part.mayHoldIn(t) })
	case AllOf:
		return !slices.ContainsFunc(c.Parts, func(part Condition) bool { return !part.mayHoldIn(t) })
	case NotOn:
		return true
	}
	if c.Component.set != nil {
		return true
	}
	if c.Test == Lacks {
		return !t.has(c.Component)
	}
	return t.has(c.Component)
}

// holds reports whether a live entity meets c.
func (s *Store) holds(c *Condition, id entity.ID, since Tick) bool {
	switch c.Test {
	case AnyOf:
		for i := range c.Parts {
			if s.holds(&c.Parts[i], id, since) {
				return true
			}
		}
		return false
	case AllOf:
		for i := range c.Parts {
			if !s.holds(&c.Parts[i], id, since) {
				return false
			}
		}
		return true
	}
	at := s.PlaceOf(c.Component, id)
	switch {
	case at == 0:
		return c.Test.holdsIfAbsent()
	case c.Test.asksPresence():
		return c.Test == Has
	case c.Test.asksFlag():
		return c.Component.Enabled(at) == (c.Test == On)
	case c.Test == Added:
		return c.Component.Ticks(at).Added > since
	}
	return c.Component.Ticks(at).Changed > since
}

// excludes reports whether no entity can meet both conditions, as far as their form shows.
func excludes(a, b *Condition) bool {
	if a.Component != nil && b.Component != nil {
		return a.Component == b.Component && a.Test.opposes(b.Test)
	}
	// An AnyOf is taken apart first, because each of its parts may be excluded by a different part of the other side.
	if a.Component != nil || (a.Test == AllOf && b.Test == AnyOf) {
		a, b = b, a
	}
	if a.Test == AllOf {
		return slices.ContainsFunc(a.Parts, func(part Condition) bool { return excludes(&part, b) })
	}
	return !slices.ContainsFunc(a.Parts, func(part Condition) bool { return !excludes(&part, b) })
}
