package storage

import (
	"cmp"
	"slices"
)

// MaxTerms is the most terms that a selector can have.
const MaxTerms = 8

// Term is a component whose values a walk hands out.
type Term struct {
	Component *Component
	Write     bool
	// Optional terms give nil where the component is absent or disabled.
	Optional bool
}

// Selector is a compiled query: its terms, its conditions and the archetypes that can meet them.
// Any number of goroutines may walk it while the store's structure is frozen.
type Selector struct {
	store *Store
	terms []Term
	// byChunks says that a chunk of a matching archetype matches whole, unless something in it is disabled.
	byChunks bool
	// plain says that, on top of that, only a whole entity can be disabled.
	plain           bool
	includeDisabled bool
	tracksWrites    bool
	writesFlags     bool // writesFlags says that a Write term is toggled.
	termsDecide     bool // termsDecide says that all terms are required table components.
	optionalTerms   bool
	optionalFlags   bool // optionalFlags says that an optional term is toggled.
	filtersTables   bool // filtersTables says that some archetype may fail to match.
	matches         matchCache
	columns         [MaxTerms]*column // columns has each term's values, and sizes their size.
	sizes           [MaxTerms]uintptr

	conditions []Condition  // conditions is sorted by depth.
	rowTests   []rowTest    // rowTests has the conditions that the archetype does not decide, in the same order.
	findTests  []Condition  // findTests has the conditions that looking up the terms' values does not decide.
	drivers    []*Component // drivers has the sparse components that every match has.
	toggled    []*Component // toggled has the components whose enable flags decide, if byChunks is set.
}

type rowTest struct {
	Condition
	// joined marks a test that finding the value of a required term does anyway.
	joined bool
}

// NewSelector compiles a query. The conditions must include those that the required terms imply.
func (s *Store) NewSelector(terms []Term, conditions []Condition, includeDisabled bool) *Selector {
	slices.SortStableFunc(conditions, func(a, b Condition) int { return cmp.Compare(a.depth(), b.depth()) })
	sel := &Selector{store: s, terms: terms, conditions: conditions, includeDisabled: includeDisabled}
	sparseTerms := false
	for i, t := range terms {
		sel.columns[i], sel.sizes[i] = &t.Component.values, t.Component.values.Size
		sel.optionalTerms = sel.optionalTerms || t.Optional
		sparseTerms = sparseTerms || t.Component.set != nil
		sel.writesFlags = sel.writesFlags || t.Write && t.Component.flags != nil
		sel.tracksWrites = sel.tracksWrites || t.Write && t.Component.ticks != nil
		if t.Optional && t.Component.flags != nil {
			sel.optionalFlags, sel.toggled = true, append(sel.toggled, t.Component)
		}
	}
	sel.byChunks = !sparseTerms
	readsRows := sel.optionalFlags || len(conditions) > 0 && conditions[len(conditions)-1].depth() > readsStructure
	for _, c := range conditions {
		required := c.Test == Has && slices.ContainsFunc(terms, func(t Term) bool { return t.Component == c.Component && !t.Optional })
		joined := required && !readsRows
		if !joined {
			sel.findTests = append(sel.findTests, c)
		}
		if c.byArchetype() {
			sel.filtersTables = true
			continue
		}
		sel.rowTests = append(sel.rowTests, rowTest{c, joined})
		if c.Test == Has {
			sel.drivers = append(sel.drivers, c.Component)
		}
		if c.Test == On && c.Component.set == nil {
			sel.toggled = append(sel.toggled, c.Component)
		} else {
			sel.byChunks = false
		}
	}
	slices.SortFunc(sel.drivers, CompareComponents)
	sel.plain = sel.byChunks && len(sel.toggled) == 0
	sel.termsDecide = !sparseTerms && !sel.optionalTerms
	return sel
}

// Terms returns the terms, which the caller must not change.
func (sel *Selector) Terms() []Term { return sel.terms }

// Excludes reports whether no entity can match both selectors.
// Enable flags count only if they are stable while both are in use.
func (sel *Selector) Excludes(other *Selector, stableFlags bool) bool {
	deepest := readsStructure
	if stableFlags {
		deepest = readsFlags
	}
	usable := func(all []Condition) *Condition {
		n := 0
		for n < len(all) && all[n].depth() <= deepest {
			n++
		}
		return &Condition{Test: AllOf, Parts: all[:n]}
	}
	// An AnyOf is ruled out by several conditions together only if its side is taken apart first.
	a, b := usable(sel.conditions), usable(other.conditions)
	return excludes(a, b) || excludes(b, a)
}

// hidingEpoch returns the disabledEpoch of the chunks that may have an entity which the selector leaves out.
func (sel *Selector) hidingEpoch() int64 {
	if sel.includeDisabled {
		return -1
	}
	return int64(sel.store.disabled.epoch)
}

// mayHaveDisabled reports whether a component whose flag decides may be disabled in a row of a chunk.
func (sel *Selector) mayHaveDisabled(chunk *Chunk) bool {
	for _, c := range sel.toggled {
		if c.flags.base(chunk.first) != nil && c.hasDisabled[chunk.first.chunk()].Load() {
			return true
		}
	}
	return false
}
