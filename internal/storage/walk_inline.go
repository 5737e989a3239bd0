package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
)

// The functions here make up the loops of queries, and must all be inlined there. They check no bounds.
//
// SAFETY: A batch's spans lie within their lists, each span has a start for each term, and a span's
// values lie side by side. An absent term is nil, and has no stride or only one row.

const wordBytes = int(unsafe.Sizeof(uintptr(0)))

// SpanBytes is the size of a Span. The loops count spans by their offset in bytes, which makes each field one load.
const SpanBytes = int(unsafe.Sizeof(Span{}))

// SpanAt returns the span of the batch at an offset.
func (w *Walk) SpanAt(offset int) Span {
	return *(*Span)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(w.Spans)), offset))
}

// Starts returns the address of an array with the address of each term's first value in a span, or nil for an absent term.
// The span is given by its offset times the number of terms.
func (w *Walk) Starts(span int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(w.starts)), span/(SpanBytes/wordBytes))
}

// IDs returns the address of the id of row 0 in the list of a span.
func (w *Walk) IDs(span Span) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(w.lists)), int(span.List)*wordBytes))
}

// LenAt returns n, or 0 for the address of an absent term.
func LenAt(start unsafe.Pointer, n int) int {
	if start == nil {
		return 0
	}
	return n
}

// Rows returns the entities of a span of the batch. E must have the layout of an entity.ID.
func Rows[E any](w *Walk, span Span) []E {
	return unsafe.Slice((*E)(w.lists[span.List].pointer()), span.Hi)[span.Lo:]
}

// Values returns a term's values for span j of the batch. They have no address if the term is absent.
func (w *Walk) Values(term, j int) mem.Values {
	return mem.Values{Ptr: w.starts[j*len(w.terms)+term].pointer(), Stride: w.Strides[term]}
}
