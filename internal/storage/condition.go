package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
)

// Test is what a Condition asks.
type Test uint8

// The tests. On and NotOn are for toggled components, Added and Changed for tracked ones.
const (
	Has Test = iota
	Lacks
	On    // has it, enabled
	NotOn // lacks it, or has it disabled
	Added
	Changed
	AnyOf
	AllOf
)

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
		return c.Component.set == nil && c.Test <= Lacks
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
	return c.Component.set != nil || t.has(c.Component) != (c.Test == Lacks)
}

// holds reports whether a live entity meets c.
func (s *Store) holds(c *Condition, id entity.ID, since Tick) bool {
	if c.Component == nil {
		for i := range c.Parts {
			if s.holds(&c.Parts[i], id, since) == (c.Test == AnyOf) {
				return c.Test == AnyOf
			}
		}
		return c.Test == AllOf
	}
	at := s.PlaceOf(c.Component, id)
	switch {
	case at == 0:
		return c.Test == Lacks || c.Test == NotOn
	case c.Test <= Lacks:
		return c.Test == Has
	case c.Test <= NotOn:
		return c.Component.Enabled(at) == (c.Test == On)
	case c.Test == Added:
		return c.Component.Ticks(at).Added > since
	}
	return c.Component.Ticks(at).Changed > since
}

// excludes reports whether no entity can meet both conditions, as far as their form shows.
func excludes(a, b *Condition) bool {
	if a.Component != nil && b.Component != nil {
		return a.Component == b.Component && a.Test^b.Test == 1 && a.Test <= NotOn
	}
	if a.Component != nil || (a.Test == AllOf && b.Test == AnyOf) {
		a, b = b, a
	}
	for i := range a.Parts {
		if excludes(&a.Parts[i], b) == (a.Test == AllOf) {
			return a.Test == AllOf
		}
	}
	return a.Test == AnyOf
}
