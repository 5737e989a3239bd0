package storage

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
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
	// plain says that every row of a matching archetype matches, and that nothing needs watching.
	plain           bool
	includeDisabled bool
	tracksWrites    bool
	optionalFlags   bool // optionalFlags says that an optional term is toggled.
	filtersTables   bool // filtersTables says that some archetype may fail to match.

	conditions []Condition  // conditions is sorted by depth.
	rowTests   []rowTest    // rowTests has the conditions that the archetype does not decide, in the same order.
	drivers    []*Component // drivers has the sparse components that every match has.

	mu      sync.Mutex
	layout  atomic.Uint64 // layout is what the store's was when the fields below were last right.
	dropped uint64
	scanned int        // scanned counts the store's tables that have been considered.
	matched []*Table   // matched has the archetypes that can hold matches, in visiting order.
	live    []*Chunk   // live has the first chunk of each matched archetype that has rows.
	numbers mem.Bitset // numbers has the numbers of the matched archetypes.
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
	for _, t := range terms {
		sparseTerms = sparseTerms || t.Component.set != nil
		sel.tracksWrites = sel.tracksWrites || t.Write && t.Component.ticks != nil
		sel.optionalFlags = sel.optionalFlags || t.Optional && t.Component.flags != nil
	}
	readsRows := sel.optionalFlags || len(conditions) > 0 && conditions[len(conditions)-1].depth() > readsStructure
	for _, c := range conditions {
		if c.byArchetype() {
			sel.filtersTables = true
			continue
		}
		required := c.Test == Has && slices.ContainsFunc(terms, func(t Term) bool { return t.Component == c.Component && !t.Optional })
		sel.rowTests = append(sel.rowTests, rowTest{c, required && !readsRows})
		if c.Test == Has {
			sel.drivers = append(sel.drivers, c.Component)
		}
	}
	slices.SortFunc(sel.drivers, compareComponents)
	sel.plain = len(sel.rowTests) == 0 && !sparseTerms && !sel.tracksWrites && !sel.optionalFlags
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

// refresh brings the cached archetypes up to date. The first walk after a change does the work.
func (sel *Selector) refresh() {
	sel.mu.Lock()
	defer sel.mu.Unlock()
	s := sel.store
	if sel.layout.Load() == s.layout {
		return
	}
	if sel.dropped != s.dropped {
		sel.dropped, sel.scanned, sel.matched, sel.live, sel.numbers = s.dropped, 0, nil, nil, nil
	}
	sel.match(s.tables[sel.scanned:])
	sel.scanned = len(s.tables)
	sel.live = sel.live[:0]
	for _, t := range sel.matched {
		if t.first != nil {
			sel.live = append(sel.live, t.first)
		}
	}
	sel.layout.Store(s.layout)
}

func (sel *Selector) match(fresh []*Table) {
	const fewEnoughToInsert = 16
	all := Condition{Test: AllOf, Parts: sel.conditions}
	for _, t := range fresh {
		if !all.mayHoldIn(t) {
			continue
		}
		i := len(sel.matched)
		if len(fresh) <= fewEnoughToInsert {
			i, _ = slices.BinarySearchFunc(sel.matched, t, compareTables)
		}
		sel.matched = slices.Insert(sel.matched, i, t)
		sel.numbers.Add(uint32(t.number))
	}
	if len(fresh) > fewEnoughToInsert {
		slices.SortFunc(sel.matched, compareTables)
	}
	sel.live = slices.Grow(sel.live[:0], len(sel.matched))
}

// Range is a stretch of the rows that drive a selector. It is good until the structure changes.
type Range struct {
	chunk *Chunk
	row   int
	rows  int      // rows is the most rows that the range has.
	later []*Chunk // later has the first chunks of the archetypes that follow.
}

const allRows = int(^uint(0) >> 1)

// all sets r to every candidate: the smallest required sparse set, or else the matching archetypes.
func (sel *Selector) all(r *Range) {
	if sel.layout.Load() != sel.store.layout {
		sel.refresh()
	}
	var first *Chunk
	later := sel.live
	if len(later) > 0 {
		first, later = later[0], later[1:]
	}
	if len(sel.drivers) > 0 {
		if set := sel.smallestSet(); set != nil {
			first, later = set.first, nil
		}
	}
	r.chunk, r.row, r.rows, r.later = first, 0, allRows, later
}

// smallestSet returns the required sparse set with the fewest rows, or nil if the archetypes have fewer.
// In a tie, a set that is filtered by its ticks wins, because it can skip chunks; then archetypes do.
func (sel *Selector) smallestSet() *Table {
	best := sel.drivers[0]
	for _, c := range sel.drivers[1:] {
		if c.set.rows < best.set.rows || c.set.rows == best.set.rows && sel.filtersTicks(c) {
			best = c
		}
	}
	if !sel.filtersTables {
		return best.set
	}
	rows := 0
	for _, first := range sel.live {
		rows += first.table.rows
		if rows > best.set.rows || rows == best.set.rows && sel.filtersTicks(best) {
			return best.set
		}
	}
	return nil
}

func (sel *Selector) filtersTicks(c *Component) bool {
	return slices.ContainsFunc(sel.rowTests, func(t rowTest) bool { return t.Component == c && t.Test.asksTicks() })
}

// next returns the rows of r in its first chunk, at most limit, and moves r past them.
func (r *Range) next(limit int) (chunk *Chunk, lo, hi int) {
	chunk = r.chunk
	if chunk == nil || r.rows == 0 {
		return nil, 0, 0
	}
	lo = r.row
	n := min(len(chunk.ids)-lo, r.rows, limit)
	r.rows -= n
	r.row += n
	if r.row == len(chunk.ids) {
		r.chunk, r.row = chunk.next, 0
		if r.chunk == nil && len(r.later) > 0 {
			r.chunk, r.later = r.later[0], r.later[1:]
		}
	}
	return chunk, lo, lo + n
}

// Cut appends ranges of at most grain rows that cover all matches. Each has at least one.
func (sel *Selector) Cut(out []Range, grain int, since Tick, walks *Walks) []Range {
	exact := len(sel.rowTests) == 0 && sel.store.disabled.count == 0
	var rest Range
	for sel.all(&rest); rest.chunk != nil; {
		part := rest
		for part.rows = 0; part.rows < grain && rest.chunk != nil; {
			_, lo, hi := rest.next(grain - part.rows)
			part.rows += hi - lo
		}
		if exact || walks.Begin(sel, &part, since).Any() {
			out = append(out, part)
		}
	}
	return out
}

// Covers reports whether id is in a range and meets the conditions that nothing can change during a stage.
// The range must be one of Cut's, or nil for all rows.
func (sel *Selector) Covers(r *Range, id entity.ID) bool {
	s := sel.store
	at := s.archetypePlace(id)
	if at == 0 {
		return false
	}
	for i := range sel.conditions {
		if c := &sel.conditions[i]; c.depth() == readsStructure && !s.holds(c, id, 0) {
			return false
		}
	}
	if r == nil {
		return true
	}
	if owner := r.chunk.table.owner; owner != nil {
		at = owner.indexed(id)
	}
	for rest := *r; ; {
		chunk, lo, hi := rest.next(MaxRows)
		if chunk == nil || chunk.first.chunk() == at.chunk() {
			return lo <= at.row() && at.row() < hi
		}
	}
}
