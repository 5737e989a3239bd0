package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// Range is a stretch of the rows that drive a selector. It is good until the structure changes.
type Range struct {
	cursor
	// In a range that Covers can ask about, start counts the driving rows before it,
	// and before those before each chunk, by the chunk's number.
	start  int
	before *[]int32
}

// cursor is a position among the rows that drive a selector, and a limit.
type cursor struct {
	chunk *Chunk // chunk is nil at the end.
	row   int
	rows  int // rows is the most rows that are left.
	later int // later is the index in matchCache.live of the archetype that follows.
}

const allRows = int(^uint(0) >> 1)

// all sets r to every candidate: the smallest required sparse set, or else the matching archetypes.
func (sel *Selector) all(r *cursor) {
	if sel.matches.layout.Load() != sel.store.layout.count {
		sel.refresh()
	}
	r.row, r.rows = 0, allRows
	if len(sel.drivers) > 0 {
		if set := sel.smallestSet(); set != nil {
			r.chunk, r.later = set.first, len(sel.matches.live)
			return
		}
	}
	r.enter(sel.matches.live, 0)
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
	for _, first := range sel.matches.live {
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

// enter moves r to archetype i of the live ones, or to the end if there is none.
func (r *cursor) enter(live []*Chunk, i int) {
	var first *Chunk
	if i < len(live) {
		first = live[i]
	}
	r.chunk, r.later = first, i+1
}

// next returns the rows of r in its chunk, and moves r past them. It must not be at its end.
func (r *cursor) next(live []*Chunk) (chunk *Chunk, lo, hi int) {
	chunk, lo = r.chunk, r.row
	n := min(len(chunk.ids)-lo, r.rows)
	r.row, r.rows = 0, r.rows-n
	switch {
	case r.rows == 0:
		r.chunk = nil
	case chunk.next != nil:
		r.chunk = chunk.next
	default:
		r.enter(live, r.later)
	}
	return chunk, lo, lo + n
}

// skip moves r past n rows, or to its end, and returns how many rows that were. It ignores r's limit.
func (r *cursor) skip(live []*Chunk, n int) int {
	chunk, later, ahead := r.chunk, r.later, r.row+min(n, MaxEntities-MaxRows)
	wanted := ahead
	for chunk != nil && len(chunk.ids) <= ahead {
		ahead -= len(chunk.ids)
		chunk = chunk.next
		if chunk == nil && later < len(live) {
			chunk, later = live[later], later+1
		}
	}
	skipped := wanted - r.row
	if chunk == nil {
		skipped -= ahead
	}
	r.chunk, r.row, r.later = chunk, ahead, later
	return skipped
}

// Candidates returns the number of rows that Cut divides, some of which may fail a test.
func (sel *Selector) Candidates() (rows int) {
	var r cursor
	sel.all(&r)
	switch {
	case r.chunk == nil:
		return 0
	case r.chunk.table.owner != nil:
		return r.chunk.table.rows
	}
	for _, first := range sel.matches.live {
		rows += first.table.rows
	}
	return rows
}

// Cut appends ranges of at most grain rows that cover all matches. Each has at least one.
// They are good until the next Cut with the same walks.
func (sel *Selector) Cut(out []Range, grain int, since Tick, walks *Walks) []Range {
	exact := len(sel.rowTests) == 0 && sel.store.disabled.count == 0
	var rest cursor
	sel.all(&rest)
	if sel.writesFlags {
		walks.before = sel.countBefore(walks.before, rest)
	}
	if c := rest.chunk; exact && c != nil && c.next == nil && rest.later == len(sel.matches.live) && len(c.ids) <= grain {
		rest.rows = len(c.ids) // A small world has one chunk, and no need of the loop.
		return append(out, Range{rest, 0, &walks.before})
	}
	for start := 0; rest.chunk != nil; {
		part := Range{rest, start, &walks.before}
		part.rows = rest.skip(sel.matches.live, grain)
		start += part.rows
		if exact || walks.Begin(sel, &part, since).Any() {
			out = append(out, part)
		}
	}
	return out
}

// countBefore returns, in a reused slice, the number of rows before each chunk from rest on, by the chunk's number.
func (sel *Selector) countBefore(before []int32, rest cursor) []int32 {
	before = mem.Extended(before, len(sel.store.chunks))
	for rows := 0; rest.chunk != nil; {
		chunk, _, n := rest.next(sel.matches.live)
		before[chunk.first.chunk()] = int32(rows)
		rows += n
	}
	return before
}

// Covers reports whether id is in a range and meets the conditions that nothing can change during a stage.
// The range must be one of Cut's, or nil for all rows. It counts only if the selector writes a toggled component.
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
	if r == nil || !sel.writesFlags {
		return true
	}
	if owner := r.chunk.table.owner; owner != nil {
		at = owner.indexed(id)
	}
	position := int((*r.before)[at.chunk()]) + at.row()
	return r.start <= position && position < r.start+r.rows
}
