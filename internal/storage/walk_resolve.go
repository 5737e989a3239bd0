package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
)

// resolve finds where each term's values start, for each span.
func (w *Walk) resolve() {
	if w.aligned && len(w.Spans) == 1 {
		for i := range w.terms {
			w.runs[i].setWhole(&w.terms[i].Component.values, w.bases[i]+Place(w.Spans[0].Lo))
		}
		return
	}
	complete := true
	for i := range w.terms {
		t, r := &w.terms[i], &w.runs[i]
		if len(r.starts) < len(w.Spans) {
			r.starts = make([]unsafe.Pointer, min(2*len(w.Spans), MaxRows))
		}
		if base, sideBySide := w.base(t.Component); sideBySide {
			r.setSideBySide(&t.Component.values, base, w.Spans)
		} else if !w.setScattered(r, t.Component) && !t.Optional {
			complete = false
		}
		if t.Optional && t.Component.flags != nil && !w.aligned {
			w.omitDisabled(r, t.Component)
		}
	}
	if !complete {
		w.dropIncomplete()
	}
}

func (r *termRuns) setSideBySide(c *column, at Place, spans []Span) {
	r.setWhole(c, at)
	first, stride, starts := r.starts[0], r.stride, r.starts[:len(spans)]
	for j, span := range spans {
		starts[j] = unsafe.Add(first, uintptr(span.Lo)*stride) // SAFETY: The row is within the chunk, or the stride is zero.
	}
}

// setScattered looks up the value of each span, which is one row, and reports whether all have one.
func (w *Walk) setScattered(r *termRuns, c *Component) (all bool) {
	starts, byChunk, size := r.starts[:len(w.Spans)], c.values.byChunk, c.values.Size
	r.stride, all = size, true
	for j, at := range w.locate(c) {
		if chunk := uint(at.chunk()); chunk < uint(len(byChunk)) && byChunk[chunk] != nil {
			starts[j] = unsafe.Add(byChunk[chunk], uintptr(at.row())*size) // SAFETY: The row is within the chunk.
		} else {
			starts[j], all = nil, false
		}
	}
	return all
}

// locate returns the place that would have c's value, for each span. It has a loop of its own,
// short enough for the processor to keep many of its cache misses under way.
func (w *Walk) locate(c *Component) []Place {
	w.places = mem.RoomFor(w.places[:0], len(w.Spans))
	ids, spans, places := w.ids, w.Spans, w.places[:len(w.Spans)]
	if c.set != nil {
		index := c.pages
		for j := range spans {
			places[j] = index.find(ids[spans[j].Lo])
		}
		return places
	}
	slots := w.sel.store.slots
	for j := range spans {
		places[j] = slots[ids[spans[j].Lo].Index()].place
	}
	return places
}

// omitDisabled makes an optional term absent where it is disabled. Each span is one row.
func (w *Walk) omitDisabled(r *termRuns, c *Component) {
	for j, span := range w.Spans {
		if r.starts[j] != nil && !c.Enabled(w.sel.store.PlaceOf(c, w.ids[span.Lo])) {
			r.starts[j] = nil
		}
	}
}

// dropIncomplete removes the spans that lack a required term.
func (w *Walk) dropIncomplete() {
	out := w.spanBuffer() // Spans may be this same buffer, and then they only move down.
spans:
	for j, span := range w.Spans {
		for i := range w.terms {
			if w.runs[i].starts[j] == nil && !w.terms[i].Optional {
				continue spans
			}
		}
		for i := range w.terms {
			w.runs[i].starts[len(out)] = w.runs[i].starts[j]
		}
		out = append(out, span)
	}
	w.Spans = out
}
