package storage

import "unsafe"

// resolve finds where each term's values start, for each span.
func (w *Walk) resolve() {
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
		if t.Optional && t.Component.off != nil && !w.aligned {
			w.hideDisabled(r, t.Component)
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
		starts[j] = unsafe.Add(first, uintptr(span.Lo)*stride) // SAFETY: a row of the chunk, or nil plus nothing.
	}
}

// setScattered looks up the value of each span, which is one row, and reports whether all have one.
func (w *Walk) setScattered(r *termRuns, c *Component) (all bool) {
	ids, starts, slots := w.ids, r.starts[:len(w.Spans)], w.sel.store.slots
	byChunk, size, sparse := c.values.byChunk, c.values.size, c.set != nil
	r.stride, all = size, true
	for j, span := range w.Spans {
		var at Place
		if id := ids[span.Lo]; sparse {
			at = c.indexed(id)
		} else {
			at = slots[id.Index()].place
		}
		if chunk := uint(at.chunk()); chunk < uint(len(byChunk)) && byChunk[chunk] != nil {
			starts[j] = unsafe.Add(byChunk[chunk], uintptr(at.row())*size) // SAFETY: a row of the chunk.
		} else {
			starts[j], all = nil, false
		}
	}
	return all
}

// hideDisabled makes an optional term absent where it is disabled. Each span is one row.
func (w *Walk) hideDisabled(r *termRuns, c *Component) {
	for j, span := range w.Spans {
		if r.starts[j] != nil && !c.Enabled(w.sel.store.PlaceOf(c, w.ids[span.Lo])) {
			r.starts[j] = nil
		}
	}
}

// dropIncomplete removes the spans that lack a required term.
func (w *Walk) dropIncomplete() {
	out := w.spanBuffer() // which Spans may be, and then it only moves them down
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
