package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
)

// The functions here make up the loops of queries, and must all be inlined there. They check no bounds.
// Only a pointer and a stride for each term stay in registers, which leaves the rest to the user's callback.
//
// SAFETY: A batch's spans lie within its ids, each term has a start for each span, and a span's
// values lie side by side. An absent term is nil, and has no stride or only one row.

const wordBytes = int(unsafe.Sizeof(uintptr(0)))

// Span returns span j of the batch.
func (w *Walk) Span(j int) *Span {
	return (*Span)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(w.Spans)), j*int(unsafe.Sizeof(Span{}))))
}

// First returns a term's first value in span j of the batch, or nil if the term is absent.
func First[T any](w *Walk, term, j int) *T {
	return *(**T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(w.runs[term].starts)), j*wordBytes))
}

// Stride returns the distance between a term's values in the batch.
func (w *Walk) Stride(term int) uintptr { return w.runs[term].stride }

// After returns the value in the row after p's, which must be in the same span.
func After[T any](p *T, stride uintptr) *T { return (*T)(unsafe.Add(unsafe.Pointer(p), stride)) }

// EntityAt returns the entity of a row of the batch. E must have the layout of an entity.ID.
func EntityAt[E any](w *Walk, row uint32) E {
	return *(*E)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(w.ids)), int(row)*idBytes))
}

// Rows returns the entities of a span of the batch. E must have the layout of an entity.ID.
func Rows[E any](w *Walk, span Span) []E { return mem.Wrapped[E](w.ids[span.Lo:span.Hi]) }

// Values returns a term's values for span j of the batch. They have no address if the term is absent.
func (w *Walk) Values(term, j int) mem.Values {
	return mem.Values{Ptr: w.runs[term].starts[j], Stride: w.runs[term].stride}
}
