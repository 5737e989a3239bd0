package mem

import (
	"reflect"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/value"
)

// Kind handles the values of one Go type for code that does not know the type.
type Kind struct {
	Size uintptr
	// RawSize is Size if values may be copied as bytes, and otherwise 0.
	RawSize     uintptr
	HasPointers bool
	ops         typedOps
	Type        reflect.Type
	Plan        *value.Plan
	Policy      CopyPolicy
	// Name is empty unless the values are those of a type that was defined by name.
	Name string
	// ruled is nil unless the policies of other types could affect this one.
	ruled *ruledPlan
}

// KindOf returns a new kind of T.
func KindOf[T any]() *Kind { return GoTypeOf[T]().NewKind() }

// KindFor returns a new kind of a type that is known only at run time.
func KindFor(t reflect.Type) *Kind { return newKind(t, newReflectedOps(t)) }

func newKind(t reflect.Type, ops typedOps) *Kind {
	plan := value.Of(t)
	k := &Kind{Size: t.Size(), HasPointers: plan.HasPointers(), ops: ops, Type: t, Plan: plan}
	if !k.HasPointers {
		k.RawSize = k.Size
	}
	return k
}

// Alloc returns an array of n zero values.
func (k *Kind) Alloc(n int) unsafe.Pointer { return k.ops.alloc(n) }

// Copy copies n values between arrays, which may overlap.
func (k *Kind) Copy(dst, src unsafe.Pointer, n int) { k.ops.copy(dst, src, n) }

// Clear sets n values to zero.
func (k *Kind) Clear(p unsafe.Pointer, n int) { k.ops.clear(p, n) }

// CopyOne copies a value. The common sizes need no further call.
func (k *Kind) CopyOne(dst, src unsafe.Pointer) {
	// SAFETY: RawSize is the size of a type without pointers, and byte arrays need no alignment.
	switch k.RawSize {
	case 4:
		*(*[4]byte)(dst) = *(*[4]byte)(src)
	case 8:
		*(*[8]byte)(dst) = *(*[8]byte)(src)
	case 12:
		*(*[12]byte)(dst) = *(*[12]byte)(src)
	case 16:
		*(*[16]byte)(dst) = *(*[16]byte)(src)
	default:
		k.ops.copy(dst, src, 1)
	}
}

// ShiftOne copies middle to dst, and then src to middle.
func (k *Kind) ShiftOne(dst, middle, src unsafe.Pointer) {
	switch k.RawSize {
	case 4:
		Shift[[4]byte](dst, middle, src)
	case 8:
		Shift[[8]byte](dst, middle, src)
	case 12:
		Shift[[12]byte](dst, middle, src)
	default:
		k.ops.shift(dst, middle, src)
	}
}

// Shift is ShiftOne for a known type.
// SAFETY: T is the values' type, or as many bytes if they hold no pointers.
func Shift[T any](dst, middle, src unsafe.Pointer) {
	*(*T)(dst) = *(*T)(middle)
	*(*T)(middle) = *(*T)(src)
}

// Release lets the collector free what n values point to.
func (k *Kind) Release(p unsafe.Pointer, n int) {
	if k.HasPointers {
		k.ops.clear(p, n)
	}
}

// Offset returns the address of value i of the array at p.
func (k *Kind) Offset(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(p, uintptr(i)*k.Size) // SAFETY: Callers pass an index within the array.
}

// Fill copies the first n values of src to the array at dst.
func (k *Kind) Fill(dst unsafe.Pointer, src Values, n int) {
	const fewRepeats = 32 // Beyond these, doubling with the runtime's vector code is faster than a loop.
	switch {
	case k.Size == 0 || n == 0:
	case n == 1:
		k.CopyOne(dst, src.Ptr)
	case src.Stride == k.Size:
		k.ops.copy(dst, src.Ptr, n)
	case src.Stride == 0 && n > fewRepeats:
		k.gather(dst, src, fewRepeats/2)
		for done := fewRepeats / 2; done < n; done *= 2 {
			k.ops.copy(k.Offset(dst, done), dst, min(done, n-done))
		}
	default:
		k.gather(dst, src, n)
	}
}

// gather is Fill one value at a time.
func (k *Kind) gather(dst unsafe.Pointer, src Values, n int) {
	switch k.RawSize {
	case 4:
		gather[[4]byte](dst, src, n)
	case 8:
		gather[[8]byte](dst, src, n)
	case 12:
		gather[[12]byte](dst, src, n)
	case 16:
		gather[[16]byte](dst, src, n)
	default:
		if src.Stride == 0 {
			k.ops.copy(dst, src.Ptr, 1)
			for done := 1; done < n; done *= 2 {
				k.ops.copy(k.Offset(dst, done), dst, min(done, n-done))
			}
			return
		}
		for i := range n {
			k.ops.copy(k.Offset(dst, i), src.At(i).Ptr, 1)
		}
	}
}

// SAFETY: T is as many bytes as the values, which hold no pointers.
func gather[T any](dst unsafe.Pointer, src Values, n int) {
	out := unsafe.Slice((*T)(dst), n)
	for i := range out {
		out[i] = *(*T)(src.At(i).Ptr)
	}
}

// Assign copies a value as Go assigns it.
func (k *Kind) Assign(dst, src Cell) { k.CopyOne(dst.Ptr, src.Ptr) }

// Zero sets a value to its type's zero value.
func (k *Kind) Zero(c Cell) { k.ops.clear(c.Ptr, 1) }

// MapEntities replaces each entity id in a value by what f returns for it.
func (k *Kind) MapEntities(c Cell, f func(entity.ID) entity.ID) { k.Plan.MapEntities(c.Ptr, f) }

// Digest continues a content hash with a value.
func (k *Kind) Digest(seed uint64, c Cell) uint64 { return k.Plan.Digest(seed, c.Ptr) }

// Box returns a copy of a value in an interface.
func (k *Kind) Box(c Cell) any { return reflect.NewAt(k.Type, c.Ptr).Elem().Interface() }
