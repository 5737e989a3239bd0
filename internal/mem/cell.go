package mem

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
)

// Cell is the address of one value whose type its holder knows. The zero Cell is no value.
type Cell struct{ Ptr unsafe.Pointer }

// CellOf returns the cell at p.
func CellOf[T any](p *T) Cell { return Cell{unsafe.Pointer(p)} } // SAFETY: This only forgets the type.

// As returns the value in c, or nil for the zero Cell. The cell must hold a T.
func As[T any](c Cell) *T { return (*T)(c.Ptr) } // SAFETY: Callers reach a cell through T's own registry entry.

// IsZero reports whether c is no value.
func (c Cell) IsZero() bool { return c.Ptr == nil }

// Word returns the bits of a value that is one pointer, to tell such values apart.
func (c Cell) Word() uintptr { return *(*uintptr)(c.Ptr) } // SAFETY: The result is never a pointer again.

// Values is a sequence of values at a fixed distance from each other.
// At distance zero it repeats one value.
type Values struct {
	Ptr    unsafe.Pointer
	Stride uintptr
}

// Repeat returns c's value over and over.
func Repeat(c Cell) Values { return Values{Ptr: c.Ptr} }

// Backwards returns the values of an array in reverse order, starting with the one in last. Each takes size bytes.
func Backwards(last Cell, size uintptr) Values { return Values{last.Ptr, -size} }

// At returns value i, which must exist.
func (v Values) At(i int) Cell { return Cell{unsafe.Add(v.Ptr, uintptr(i)*v.Stride)} } // SAFETY: Value i exists.

// From returns the values from i on. Value i must exist.
func (v Values) From(i int) Values { return Values{v.At(i).Ptr, v.Stride} }

// Field returns the field at offset of each value.
func (v Values) Field(offset uintptr) Values { return Values{unsafe.Add(v.Ptr, offset), v.Stride} } // SAFETY: The offset comes from reflect.

// Slice returns the first n of some values of T that lie side by side, or nil if they have no address.
func Slice[T any](v Values, n int) []T {
	if v.Ptr == nil {
		return nil
	}
	return unsafe.Slice((*T)(v.Ptr), n) // SAFETY: The caller answers for T and n.
}

// IDs returns es as ids. E must be a struct whose only field is an entity.ID.
func IDs[E any](es []E) []entity.ID {
	return unsafe.Slice((*entity.ID)(unsafe.Pointer(unsafe.SliceData(es))), len(es)) // SAFETY: E has the layout of an ID.
}

// Wrapped is the inverse of IDs.
func Wrapped[E any](ids []entity.ID) []E {
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(ids))), len(ids)) // SAFETY: E has the layout of an ID.
}

// BytesAt returns size bytes at p as a string, which compares with the runtime's vector code.
// SAFETY: Callers use the string before the memory next changes.
func BytesAt(p unsafe.Pointer, size uintptr) string { return unsafe.String((*byte)(p), size) }

// SameIDs reports whether a and b are equal.
func SameIDs(a, b []entity.ID) bool {
	const size = unsafe.Sizeof(entity.None)
	// SAFETY: An ID has no padding, and each string covers just its slice.
	return BytesAt(unsafe.Pointer(unsafe.SliceData(a)), uintptr(len(a))*size) ==
		BytesAt(unsafe.Pointer(unsafe.SliceData(b)), uintptr(len(b))*size)
}
