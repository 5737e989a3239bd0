package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Span is the rows Lo to Hi-1 of a batch. Each term's values for them lie side by side.
type Span struct{ Lo, Hi uint32 }

// termRuns holds where one term's values start, for each span of a batch.
type termRuns struct {
	starts []unsafe.Pointer
	stride uintptr
}

// Walk visits the matches of a selector, one batch of spans at a time. A chunk that matches
// whole is a batch of one span; scattered rows are spans of one row.
type Walk struct {
	// Spans are the current batch, which has at least one.
	Spans []Span
	ids   []entity.ID
	runs  [MaxTerms]termRuns

	sel   *Selector
	terms []Term // terms has the terms whose values are to be found.
	rest  Range
	plain bool
	whole [1]Span

	since Tick
	owner *Walks
	level int

	rowFilter
	watch
}

// Walks is a stack of walks and their buffers, for one goroutine at a time. The zero value is ready.
type Walks struct {
	// Depth is the number of walks that have begun and not ended.
	Depth int
	stack []*Walk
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
	}
	w.since = since
	if part == nil {
		sel.all(&w.rest)
	} else {
		w.rest = *part
	}
	w.plain = sel.plain && sel.store.disabled.count == 0
	if !w.plain {
		w.reset()
	}
	return w
}

func (ws *Walks) grow() {
	w := &Walk{owner: ws, level: len(ws.stack)}
	first := make([]unsafe.Pointer, MaxTerms)
	for i := range w.runs {
		w.runs[i].starts = first[i : i+1 : i+1]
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
		// Should the walk's loop still be running, it must not share a Walk with the next.
		w.plain, w.abandoned = false, true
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
	w.rest, w.listed = Range{}, ids
}

// Next moves to the next batch. When there is none, it ends the walk and returns false.
func (w *Walk) Next() bool {
	if !w.plain {
		return w.nextFiltered()
	}
	if w.rest.chunk == nil || w.rest.rows == 0 {
		w.end()
		return false
	}
	chunk, lo, hi := w.rest.next(MaxRows)
	w.ids, w.Spans, w.whole[0] = chunk.ids, w.whole[:], Span{uint32(lo), uint32(hi)}
	at, terms := chunk.first+Place(lo), w.terms
	for i := range terms {
		w.runs[i&(MaxTerms-1)].setWhole(&terms[i].Component.values, at)
	}
	return true
}

// setWhole resolves a batch of one span, which starts at a place.
func (r *termRuns) setWhole(c *column, at Place) {
	base := c.base(at)
	r.stride = c.Size
	if base == nil {
		r.stride = 0
	}
	r.starts[0] = unsafe.Add(base, uintptr(at&(MaxRows-1))*r.stride) // SAFETY: The row is within the chunk, or the stride is zero.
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
	found := w.Next()
	if found {
		w.end()
	}
	return found
}

// Count ends a walk that has just begun, and returns the number of its matches.
func (w *Walk) Count() (n int) {
	if w.plain && w.rest.rows == allRows {
		for _, first := range w.sel.live {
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
