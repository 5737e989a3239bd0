package storage

import (
	"bytes"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

const (
	// A chunk's rows must fit into a RowSet.
	_ = uint(mem.MaxSetRows - MaxRows)
	// joinRows is how many scattered rows are resolved at a time, term by term.
	joinRows = 256
	// minAligned is the shortest stretch of rows that is worth handing out as one span of a join.
	minAligned = 16
)

// rowFilter is the state of a walk whose rows need testing or joining. It takes the driver's
// rows a piece at a time, cuts a segment from the piece, and narrows that down to spans.
type rowFilter struct {
	listed []entity.ID // listed is what is left of an explicit list of entities.
	piece  []entity.ID // piece is what is left of the current piece.
	driver *Chunk      // driver is the piece's chunk, and nil for a list.
	next   Place       // next is the place of piece[0] in driver.

	ids []entity.ID // ids is the segment.
	// Where the segment's rows lie side by side in a table, these hold the first one's place.
	inDriver    Place
	inArchetype Place
	bases       [MaxTerms]Place // bases has that place in each term's table.
	aligned     bool            // aligned says that the rows lie side by side for every term.

	matches   mem.RowSet // matches has the rows of the segment that have passed every test so far.
	places    []Place
	buffer    []Span
	abandoned bool
}

func (w *Walk) nextFiltered() bool {
	w.checkAbandoned()
	w.markChanges(MaxRows)
	for len(w.piece) > 0 || !w.takeUntested() {
		if len(w.piece) == 0 && !w.nextPiece() {
			w.end()
			return false
		}
		w.cutSegment()
		w.filter()
		if len(w.Spans) > 0 {
			w.resolve()
		}
		if len(w.Spans) > 0 {
			break
		}
	}
	if w.watching {
		w.remember()
	}
	return true
}

// takeUntested makes a batch of the next chunks if none of their rows needs a test, and reports whether it did.
func (w *Walk) takeUntested() bool {
	switch sel := w.sel; {
	case !sel.byChunks || w.rest.chunk == nil:
		return false
	case sel.plain && !w.watching:
		return w.takeWhole(maxWholeSpans)
	default:
		// A callback can flip the flags of the next chunk, and can see what has been marked in the last.
		return !sel.mayHaveDisabled(w.rest.chunk) && w.takeWhole(1)
	}
}

func (w *Walk) nextPiece() bool {
	if len(w.listed) > 0 {
		n := min(len(w.listed), MaxRows)
		w.driver, w.piece, w.listed = nil, w.listed[:n], w.listed[n:]
		return true
	}
	if w.rest.chunk == nil {
		return false
	}
	recent := w.tickFilter(w.rest.chunk.table.owner)
	for w.rest.chunk != nil {
		if r := &w.rest; recent != nil && r.row == 0 {
			// Most chunks are untouched in a query for changes, so they get a loop of their own.
			for c := r.chunk; c.next != nil && r.rows > len(c.ids) && !recent.touchedSince(c.first, w.since); c = c.next {
				r.chunk, r.rows = c.next, r.rows-len(c.ids)
			}
		}
		chunk, lo, hi := w.rest.next(w.sel.matches.live)
		if recent == nil || recent.touchedSince(chunk.first, w.since) {
			w.driver, w.piece, w.next = chunk, chunk.ids[lo:hi], chunk.first+Place(lo)
			return true
		}
	}
	return false
}

// tickFilter returns a component in the driver's chunks whose ticks every match must pass, or nil.
func (w *Walk) tickFilter(owner *Component) *Component {
	for i := range w.sel.rowTests {
		t := &w.sel.rowTests[i]
		if t.Test.asksTicks() && (t.Component == owner || owner == nil && t.Component.set == nil) {
			return t.Component
		}
	}
	return nil
}

// cutSegment takes the longest stretch of the piece that lines up in every term's table,
// or, if that is short, a stretch to be joined row by row.
func (w *Walk) cutSegment() {
	s, n := w.sel.store, len(w.piece)
	w.inDriver, w.inArchetype = w.next, 0
	if w.driver != nil && w.driver.table.owner == nil {
		w.inArchetype = w.inDriver
	}
	place := w.inArchetype
	for i := range w.terms {
		switch c := w.terms[i].Component; {
		case c.set == nil && place != 0:
			w.bases[i] = place
		case c.set == nil:
			place = s.archetypePlace(w.piece[0])
			w.bases[i], n = place, s.linedUp(place, w.piece[:n])
		case w.drives(c):
			w.bases[i] = w.inDriver
		case c.set.rows == 0:
			w.bases[i] = 0
		default:
			w.bases[i] = c.indexed(w.piece[0])
			n = s.linedUp(w.bases[i], w.piece[:n])
		}
	}
	w.aligned = n >= minAligned || n == len(w.piece)
	if w.aligned {
		w.inArchetype = place
	} else {
		n = min(len(w.piece), joinRows)
	}
	w.ids, w.piece, w.next = w.piece[:n], w.piece[n:], w.next+Place(n)
}

func (w *Walk) drives(c *Component) bool { return w.driver != nil && w.driver.table.owner == c }

// linedUp returns how many of ids lie in the rows from a place on.
func (s *Store) linedUp(at Place, ids []entity.ID) int {
	if at == 0 {
		return 0
	}
	there := s.chunks[at.chunk()].ids[at.row():]
	n := min(len(ids), len(there))
	if n > 0 && ids[n-1] == there[n-1] && mem.SameIDs(ids[:n], there[:n]) {
		return n
	}
	for i := range n {
		if ids[i] != there[i] {
			return i
		}
	}
	return n
}

// base returns the place of the segment's first row in c's table, if its rows lie side by side there.
func (w *Walk) base(c *Component) (at Place, ok bool) {
	switch {
	case c.set == nil:
		return w.inArchetype, w.inArchetype != 0
	case w.drives(c):
		return w.inDriver, true
	case c.set.rows == 0:
		return 0, true
	}
	for i := 0; w.aligned && i < len(w.terms); i++ {
		if w.terms[i].Component == c {
			return w.bases[i], true
		}
	}
	return 0, false
}

// filter sets Spans to the segment's matching rows.
func (w *Walk) filter() {
	sel, s, ids, rows := w.sel, w.sel.store, w.ids, &w.matches
	rows.Reset(len(ids))
	switch {
	case !sel.filtersTables || w.driver != nil && w.inArchetype == w.inDriver: // An archetype that drives has matched already.
	case w.inArchetype == 0 && len(sel.findTests) == 0 && w.terms != nil: // Finding the terms' values will tell.
	case w.inArchetype == 0:
		rows.Keep(func(row int) bool { return sel.matchesTableOf(s.slots[ids[row].Index()].place) })
	case !sel.matchesTableOf(w.inArchetype):
		rows.Clear()
	}
	if s.disabled.count != 0 && !sel.includeDisabled {
		w.dropDisabled()
	}
	for i := 0; i < len(sel.rowTests) && !rows.Empty(); i++ {
		if t := &sel.rowTests[i]; !t.joined || t.Component.set.rows == 0 || w.terms == nil {
			w.test(&t.Condition)
		}
	}
	if w.aligned && sel.optionalFlags && w.anyOptionalDisabled() {
		w.aligned = false
	}

	switch {
	case rows.Full() && w.aligned:
		w.ownSpan[0] = Span{Hi: uint16(len(ids))}
		w.Spans = w.ownSpan[:]
	case rows.Full():
		w.Spans = mem.UnitSpans(len(ids))
	case w.aligned && !rows.Fragmented():
		w.Spans = rows.AppendRuns(w.spanBuffer())
	default:
		w.Spans = rows.SingleRows(w.spanBuffer())
	}
}

// dropDisabled removes the disabled entities from the matches.
func (w *Walk) dropDisabled() {
	s, ids := w.sel.store, w.ids
	disabled := s.disabled.indexes
	if w.inArchetype == 0 {
		w.matches.Keep(func(row int) bool { return !disabled.Has(ids[row].Index()) })
		return
	}
	chunk := s.chunks[w.inArchetype.chunk()]
	if chunk.disabledEpoch == s.disabled.epoch {
		w.matches.DropMarked(s.disabled.rowsOf(chunk), w.inArchetype.row(), ids, disabled)
	}
}

func (sel *Selector) matchesTableOf(place Place) bool {
	return sel.matches.numbers.Has(uint32(sel.store.chunks[place.chunk()].table.number))
}

// spanBuffer returns the buffer, empty, with room for a span for each row of the segment.
func (w *Walk) spanBuffer() []Span {
	if need := len(w.ids); cap(w.buffer) < need {
		w.buffer = make([]Span, min(2*need, MaxRows))
	}
	return w.buffer[:0]
}

// test narrows the matches down to the rows that meet a condition.
func (w *Walk) test(cond *Condition) {
	s, c, ids, since, rows := w.sel.store, cond.Component, w.ids, w.since, &w.matches
	if w.ruledOut(cond) {
		rows.Clear()
		return
	}
	var base Place
	sideBySide := false
	if c != nil {
		base, sideBySide = w.base(c)
	}
	switch {
	case !sideBySide && c != nil && c.set != nil && cond.Test.asksPresence():
		want := cond.Test == Has
		rows.Keep(func(row int) bool { return (c.indexed(ids[row]) != 0) == want })
	case !sideBySide:
		rows.Keep(func(row int) bool { return s.holds(cond, ids[row], since) })
	case c.values.base(base) == nil || cond.Test == Has: // ruledOut has decided for all rows.
	case cond.Test == NotOn:
		rows.KeepFlagged(w.flags(c, base), 1)
	case cond.Test == On:
		if w.mayBeDisabled(c, base) {
			rows.KeepFlagged(w.flags(c, base), 0)
		}
	case cond.Test == Added:
		ticks := c.ticksFrom(base, len(ids))
		rows.Keep(func(row int) bool { return ticks[row].Added > since })
	default:
		ticks := c.ticksFrom(base, len(ids))
		rows.Keep(func(row int) bool { return ticks[row].Changed > since })
	}
}

// mayBeDisabled reports whether c may be disabled in a matching row. The segment's rows lie side by side from base on.
func (w *Walk) mayBeDisabled(c *Component, base Place) bool {
	flag := &c.hasDisabled[base.chunk()]
	if !flag.Load() {
		return false
	}
	if !w.matches.Full() || bytes.IndexByte(w.flags(c, base), 1) >= 0 {
		return true
	}
	// Whoever could flip a row of a chunk that is all this walk's would conflict with it.
	if len(w.ids) == len(w.sel.store.chunks[base.chunk()].ids) {
		flag.Store(false)
	}
	return false
}

// flags returns the segment's enable flags of c, whose rows lie side by side from base on.
func (w *Walk) flags(c *Component, base Place) []byte {
	return unsafe.Slice((*byte)(c.flags.at(base)), len(w.ids)) // SAFETY: The column holds bytes.
}

// ruledOut reports whether the segment's chunks show that none of its rows meets a condition.
func (w *Walk) ruledOut(cond *Condition) bool {
	switch cond.Test {
	case AllOf:
		for i := range cond.Parts {
			if w.ruledOut(&cond.Parts[i]) {
				return true
			}
		}
		return false
	case AnyOf:
		for i := range cond.Parts {
			if !w.ruledOut(&cond.Parts[i]) {
				return false
			}
		}
		return true
	}
	c := cond.Component
	base, sideBySide := w.base(c)
	switch {
	case !sideBySide:
		return false
	case c.values.base(base) == nil:
		return !cond.Test.holdsIfAbsent()
	case cond.Test.asksTicks():
		return !c.touchedSince(base, w.since)
	}
	return cond.Test == Lacks
}

// anyOptionalDisabled reports whether an optional term is disabled in a matching row of an aligned segment.
func (w *Walk) anyOptionalDisabled() bool {
	for i, t := range w.terms {
		if c := t.Component; t.Optional && c.flags != nil && c.flags.base(w.bases[i]) != nil && w.mayBeDisabled(c, w.bases[i]) {
			disabled := w.matches
			disabled.KeepFlagged(w.flags(c, w.bases[i]), 1)
			if !disabled.Empty() {
				return true
			}
		}
	}
	return false
}
