package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
)

// resolve finds where each term's values start, for each span.
func (w *Walk) resolve() {
	terms := len(w.terms)
	if need := len(w.Spans) * terms; len(w.ownStarts) < need {
		w.ownStarts = make([]address, min(2*len(w.Spans), MaxRows)*terms)
	}
	w.ownList[0] = addressOfIDs(w.ids)
	w.lists, w.starts = w.ownList[:], w.ownStarts
	var absent uint8
	complete := true
	for i := range w.terms {
		t, starts := &w.terms[i], w.starts[i:]
		base, sideBySide := w.bases[i], w.aligned
		if !sideBySide {
			base, sideBySide = w.base(t.Component)
		}
		if sideBySide {
			first, stride := t.Component.values.address(base), t.Component.values.Size
			if first == 0 {
				absent, stride = absent|1<<i, 0
			}
			setSideBySide(starts, terms, w.Spans, first, stride)
		} else if !w.setScattered(starts, t.Component) && !t.Optional {
			complete = false
		}
		if t.Optional && t.Component.flags != nil && !w.aligned {
			w.omitDisabled(starts, t.Component)
		}
	}
	w.setAbsent(absent)
	if !complete {
		w.dropIncomplete()
	}
}

// setSideBySide sets every step-th of starts to where a span begins among values that lie side by side.
// Inlined, its loop would not keep its variables in registers.
//
//go:noinline
func setSideBySide(starts []address, step int, spans []Span, first address, stride uintptr) {
	_ = starts[(len(spans)-1)*step]
	var offset int
	for j := range spans {
		// SAFETY: The last of these has been checked.
		*(*address)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(starts)), offset)) = first + address(uintptr(spans[j].Lo)*stride)
		offset += step * wordBytes
	}
}

// setScattered looks up one term's value for each span, which is one row, and reports whether all have one.
func (w *Walk) setScattered(starts []address, c *Component) (all bool) {
	byChunk, size, terms := c.values.byChunk, c.values.Size, len(w.terms)
	all = true
	for j, at := range w.locate(c) {
		if chunk := uint(at.chunk()); chunk < uint(len(byChunk)) && byChunk[chunk] != nil {
			starts[j*terms] = address(uintptr(byChunk[chunk]) + uintptr(at.row())*size)
		} else {
			starts[j*terms], all = 0, false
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
func (w *Walk) omitDisabled(starts []address, c *Component) {
	for j, span := range w.Spans {
		if start := &starts[j*len(w.terms)]; *start != 0 && !c.Enabled(w.sel.store.PlaceOf(c, w.ids[span.Lo])) {
			*start = 0
		}
	}
}

// dropIncomplete removes the spans that lack a required term.
func (w *Walk) dropIncomplete() {
	out, terms := w.spanBuffer(), len(w.terms) // Spans may be this same buffer, and then they only move down.
spans:
	for j, span := range w.Spans {
		for i, start := range w.starts[j*terms:][:terms] {
			if start == 0 && !w.terms[i].Optional {
				continue spans
			}
			w.starts[len(out)*terms+i] = start
		}
		out = append(out, span)
	}
	w.Spans = out
}
