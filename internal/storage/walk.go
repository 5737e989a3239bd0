package storage

import (
	"math/bits"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

const (
	// maxWholeSpans is the most small archetypes that make one batch.
	maxWholeSpans = 32
	// firstWholeSpans is the most in the first batch, because a walk may stop at its first row.
	firstWholeSpans = 2
)

// Span is the rows Lo to Hi-1 of one of a batch's lists of ids. Each term's values for them lie side by side.
type Span = mem.Span

// Walk visits the matches of a selector, one batch of spans at a time. A chunk that matches whole is one span,
// and a run of archetypes of one such chunk each is one batch. Scattered rows are spans of one row.
type Walk struct {
	// Spans are the current batch, which has at least one.
	Spans []Span
	// Strides are the distances between each term's values: their size, or zero if the whole batch lacks the term.
	Strides [MaxTerms]uintptr
	absent  uint8     // absent has a bit for each term that the batch lacks.
	starts  []address // starts has where the values of each span start, term after term.
	lists   []address // lists has where each list of ids starts.

	plain bool // plain says that nothing has needed testing or watching so far.
	sel   *Selector
	terms []Term // terms has the terms whose values are to be found.
	rest  cursor
	since Tick
	owner *Walks
	level int

	// whole holds a batch from the selector's cache. Span i always starts at row 0 of list i.
	whole [maxWholeSpans]Span
	// These hold a batch whose addresses are not in that cache.
	ownSpan   [1]Span
	ownList   [1]address
	ownStarts []address

	rowFilter
	watch
}

// Walks is a stack of walks and their buffers, for one goroutine at a time. The zero value is ready.
type Walks struct {
	// Depth is the number of walks that have begun and not ended.
	Depth  int
	stack  []*Walk
	before []int32 // before is shared by the ranges of the last Cut.
}

// Begin starts a walk over one of Cut's ranges, or over all matches if that is nil.
// Added and Changed conditions compare with since.
func (ws *Walks) Begin(sel *Selector, part *Range, since Tick) *Walk {
	if ws.Depth == len(ws.stack) {
		ws.grow()
	}
	w := ws.stack[ws.Depth]
	ws.Depth++
	if w.sel != sel || w.terms == nil {
		w.sel, w.terms = sel, sel.terms
		w.Strides, w.absent = sel.sizes, 0
	}
	w.since = since
	if part == nil {
		sel.all(&w.rest)
	} else {
		w.rest = part.cursor
	}
	w.plain = sel.plain
	if !w.plain {
		w.reset()
	}
	return w
}

func (ws *Walks) grow() {
	w := &Walk{owner: ws, level: len(ws.stack), ownStarts: make([]address, MaxTerms)}
	for i := range w.whole {
		w.whole[i].List = uint32(i)
	}
	ws.stack = append(ws.stack, w)
}

// Unwind ends the walks from a level up, which a panic has cut short. What they wrote is marked changed.
func (ws *Walks) Unwind(level int) {
	for ws.Depth > level {
		ws.Depth--
		w := ws.stack[ws.Depth]
		if !w.plain {
			w.guarded = 0
			w.markChanges(MaxRows)
		}
		// Should the walk's loop still be running, it must follow no more addresses, and share no Walk with the next.
		w.plain, w.abandoned, w.Spans = false, true, nil
		ws.stack = ws.stack[:ws.Depth]
	}
}

func (w *Walk) reset() {
	w.plain = false
	w.piece, w.listed = nil, nil
	w.now, w.guarded, w.watching, w.remembered = 0, 0, false, false
}

// Over makes a walk that has just begun visit the matches among some live entities, in their order.
func (w *Walk) Over(ids []entity.ID) {
	if w.plain {
		w.reset()
	}
	w.rest.chunk, w.listed = nil, ids
}

// Next moves to the next batch. When there is none, it ends the walk and returns false.
func (w *Walk) Next() bool {
	if w.plain {
		if w.rest.chunk == nil {
			w.end()
			return false
		}
		limit := maxWholeSpans
		if w.rest.later == 1 {
			limit = firstWholeSpans
		}
		if w.takeWhole(limit) {
			return true
		}
		w.reset()
	}
	return w.nextFiltered()
}

// takeWhole makes a batch of the next chunks, no more than limit, and reports whether
// the first has no entity to leave out. The selector must go by chunks, and have one left.
func (w *Walk) takeWhole(limit int) bool {
	r, m, hiding := &w.rest, &w.sel.matches, w.sel.hidingEpoch()
	if int64(r.chunk.disabledEpoch) == hiding {
		return false
	}
	if r.chunk.prev != nil || r.chunk.next != nil || r.row != 0 || len(r.chunk.ids) > r.rows {
		chunk, lo, hi := r.next(m.live)
		w.ownSpan[0], w.ownList[0] = Span{Lo: uint16(lo), Hi: uint16(hi)}, addressOfIDs(chunk.ids)
		w.Spans, w.lists, w.starts = w.ownSpan[:], w.ownList[:], w.ownStarts
		w.setAbsent(findStarts(w.ownStarts, w.terms, chunk.first+Place(lo)))
		return true
	}

	first := r.later - 1
	chunks := m.live[first:min(first+limit, len(m.live))]
	if w.sel.optionalTerms {
		absent, alike := m.absent[first:], 1
		for alike < len(chunks) && absent[alike] == absent[0] {
			alike++
		}
		chunks = chunks[:alike]
		w.setAbsent(absent[0])
	}
	n, rows := 0, r.rows
	for _, chunk := range chunks {
		size := len(chunk.ids)
		if chunk.next != nil || size > rows || int64(chunk.disabledEpoch) == hiding {
			break
		}
		w.whole[uint(n)%maxWholeSpans].Hi = uint16(size)
		n, rows = n+1, rows-size
	}
	w.Spans, w.lists, w.starts = w.whole[:n], m.ids[first:], m.starts[first*len(w.sel.terms):]
	r.rows = rows
	r.enter(m.live, first+n)
	if rows == 0 {
		r.chunk = nil
	}
	return true
}

// setAbsent says which terms the whole batch lacks.
func (w *Walk) setAbsent(absent uint8) {
	if absent != w.absent {
		w.setStrides(absent)
	}
}

func (w *Walk) setStrides(absent uint8) {
	w.Strides, w.absent = w.sel.sizes, absent
	for ; absent != 0; absent &= absent - 1 {
		w.Strides[bits.TrailingZeros8(absent)] = 0
	}
}

func (w *Walk) end() {
	if w.owner.Depth != w.level+1 {
		w.owner.Unwind(w.level + 1)
	}
	w.owner.Depth = w.level
}

// Stop ends a walk after it has visited a row of the current batch.
func (w *Walk) Stop(row int) {
	if !w.plain {
		w.checkAbandoned()
		w.markChanges(row + 1)
	}
	w.end()
}

func (w *Walk) checkAbandoned() {
	if w.abandoned {
		panic(misuse.Mistake("Recover was called while a query was still being iterated: call it after the outermost Each has been left"))
	}
}

// Any ends a walk that has just begun, and reports whether it has a match.
func (w *Walk) Any() bool {
	w.terms = nil
	if w.plain && w.rest.chunk != nil && int64(w.rest.chunk.disabledEpoch) != w.sel.hidingEpoch() {
		w.end()
		return true
	}
	found := w.Next()
	if found {
		w.end()
	}
	return found
}

// Count ends a walk that has just begun, and returns the number of its matches.
func (w *Walk) Count() (n int) {
	if w.plain && w.rest.rows == allRows && (w.sel.store.disabled.count == 0 || w.sel.includeDisabled) {
		for _, first := range w.sel.matches.live {
			n += first.table.rows
		}
		w.end()
		return n
	}
	for w.terms = nil; w.Next(); {
		for _, span := range w.Spans {
			n += int(span.Hi - span.Lo)
		}
	}
	return n
}
