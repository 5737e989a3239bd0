package storage

import (
	"reflect"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/storage/value"
)

// Cell is the address of one value whose type its holder knows. The zero Cell is no value.
type Cell struct{ p unsafe.Pointer }

// CellOf returns the cell at p.
func CellOf[T any](p *T) Cell { return Cell{unsafe.Pointer(p)} } // SAFETY: only forgets the type.

// As returns the value in c, or nil for the zero Cell. The cell must hold a T.
func As[T any](c Cell) *T { return (*T)(c.p) } // SAFETY: callers reach a cell through T's own registry entry.

// IsZero reports whether c is no value.
func (c Cell) IsZero() bool { return c.p == nil }

// Values is a sequence of values at a fixed distance from each other.
// At distance zero it repeats one value.
type Values struct {
	p      unsafe.Pointer
	stride uintptr
}

// Repeat returns c's value over and over.
func Repeat(c Cell) Values { return Values{p: c.p} }

// At returns value i, which must exist.
func (v Values) At(i int) Cell { return Cell{unsafe.Add(v.p, uintptr(i)*v.stride)} } // SAFETY: stays within the values.

// From returns the values from i on. Value i must exist.
func (v Values) From(i int) Values { return Values{v.At(i).p, v.stride} }

// Field returns the field at offset of each value.
func (v Values) Field(offset uintptr) Values { return Values{unsafe.Add(v.p, offset), v.stride} } // SAFETY: offset comes from reflect.

// Kind handles the values of one Go type for code that does not know the type.
type Kind struct {
	size     uintptr
	rawSize  uintptr // size if values may be copied as bytes, else 0
	pointers bool
	typed    typedOps
	Type     reflect.Type
	Plan     *value.Plan
	Policy   Policy
}

// KindOf returns the kind of T.
func KindOf[T any]() *Kind {
	t := reflect.TypeFor[T]()
	k := &Kind{size: t.Size(), typed: opsOf[T]{}, Type: t, Plan: value.Of(t)}
	if k.pointers = k.Plan.HasPointers(); !k.pointers {
		k.rawSize = k.size
	}
	return k
}

// typedOps are the operations that the garbage collector must see with their types.
type typedOps interface {
	alloc(n int) unsafe.Pointer
	copy(dst, src unsafe.Pointer, n int)
	relay(dst, middle, src unsafe.Pointer)
	clear(p unsafe.Pointer, n int)
}

// opsOf implements typedOps. SAFETY: each pointer leads to n values of type T.
type opsOf[T any] struct{}

func (opsOf[T]) alloc(n int) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(make([]T, n))) }

func (opsOf[T]) copy(dst, src unsafe.Pointer, n int) {
	if n == 1 {
		*(*T)(dst) = *(*T)(src)
		return
	}
	copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n))
}

func (opsOf[T]) relay(dst, middle, src unsafe.Pointer) { relay[T](dst, middle, src) }

func (opsOf[T]) clear(p unsafe.Pointer, n int) { clear(unsafe.Slice((*T)(p), n)) }

// copyOne copies a value. The common sizes need no further call.
func (k *Kind) copyOne(dst, src unsafe.Pointer) {
	// SAFETY: rawSize is the size of a type without pointers, and byte arrays need no alignment.
	switch k.rawSize {
	case 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	case 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case 16:
		*(*[16]byte)(dst) = *(*[16]byte)(src)
	default:
		k.typed.copy(dst, src, 1)
	}
}

// relayOne copies middle to dst, and then src to middle.
func (k *Kind) relayOne(dst, middle, src unsafe.Pointer) {
	switch k.rawSize {
	case 4:
		relay[[4]byte](dst, middle, src)
	case 8:
		relay[[8]byte](dst, middle, src)
	default:
		k.typed.relay(dst, middle, src)
	}
}

// relay is relayOne for a known type. SAFETY: T is the values' type, or as many bytes if they hold no pointers.
func relay[T any](dst, middle, src unsafe.Pointer) {
	*(*T)(dst) = *(*T)(middle)
	*(*T)(middle) = *(*T)(src)
}

// release frees for the collector what n values point to.
func (k *Kind) release(p unsafe.Pointer, n int) {
	if k.pointers {
		k.typed.clear(p, n)
	}
}

// offset returns the address of value i of the array at p.
func (k *Kind) offset(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(p, uintptr(i)*k.size) // SAFETY: callers pass an index within the array.
}

// fill copies the first n values of src to the array at dst.
func (k *Kind) fill(dst unsafe.Pointer, src Values, n int) {
	switch {
	case k.size == 0:
	case n == 1:
		k.copyOne(dst, src.p)
	case src.stride == k.size:
		k.typed.copy(dst, src.p, n)
	case src.stride == 0:
		k.copyOne(dst, src.p)
		for done := 1; done < n; done *= 2 {
			k.typed.copy(k.offset(dst, done), dst, min(done, n-done))
		}
	case k.rawSize == 16:
		for i := range n {
			*(*[16]byte)(unsafe.Add(dst, i*16)) = *(*[16]byte)(src.At(i).p) // SAFETY: as in copyOne.
		}
	default:
		for i := range n {
			k.copyOne(k.offset(dst, i), src.At(i).p)
		}
	}
}

// Assign copies a value as Go assigns it.
func (k *Kind) Assign(dst, src Cell) { k.copyOne(dst.p, src.p) }

// Zero sets a value to its type's zero value.
func (k *Kind) Zero(c Cell) { k.typed.clear(c.p, 1) }

// MapEntities replaces each entity id in a value by what f returns for it.
func (k *Kind) MapEntities(c Cell, f func(entity.ID) entity.ID) { k.Plan.MapEntities(c.p, f) }

// Digest continues a content hash with a value.
func (k *Kind) Digest(seed uint64, c Cell) uint64 { return k.Plan.Digest(seed, c.p) }

// Box returns a copy of a value in an interface.
func (k *Kind) Box(c Cell) any { return reflect.NewAt(k.Type, c.p).Elem().Interface() }

// IDs returns es as ids. E must be a struct whose only field is an entity.ID.
func IDs[E any](es []E) []entity.ID {
	return unsafe.Slice((*entity.ID)(unsafe.Pointer(unsafe.SliceData(es))), len(es)) // SAFETY: E has the layout of an ID.
}

// Wrapped is the inverse of IDs.
func Wrapped[E any](ids []entity.ID) []E {
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(ids))), len(ids)) // SAFETY: as in IDs.
}

// bytesOf returns size bytes at p as a string, which compares with the runtime's vector code.
// SAFETY: callers use the string before the memory next changes.
func bytesOf(p unsafe.Pointer, size uintptr) string { return unsafe.String((*byte)(p), size) }

// sameIDs reports whether a and b are equal. SAFETY: an ID has no padding, and each string covers just its slice.
func sameIDs(a, b []entity.ID) bool {
	const size = unsafe.Sizeof(entity.None)
	return bytesOf(unsafe.Pointer(unsafe.SliceData(a)), uintptr(len(a))*size) ==
		bytesOf(unsafe.Pointer(unsafe.SliceData(b)), uintptr(len(b))*size)
}

// Word returns the bits of a value that is one pointer, to tell such values apart.
func Word(c Cell) uintptr { return *(*uintptr)(c.p) } // SAFETY: the value's size; the result is never a pointer again.
