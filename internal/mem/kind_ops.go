package mem

import (
	"reflect"
	"unsafe"
)

// typedOps are the operations that the garbage collector must see with their types.
// SAFETY: Each pointer leads to n values of the kind's type, or to one if there is no n.
type typedOps interface {
	alloc(n int) unsafe.Pointer
	copy(dst, src unsafe.Pointer, n int)
	shift(dst, middle, src unsafe.Pointer)
	clear(p unsafe.Pointer, n int)
}

// compiledOps are the typedOps of a type that the compiler knows.
// The receivers are pointers, because a value's methods are compiled twice.
type compiledOps[T any] struct{}

func (*compiledOps[T]) alloc(n int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]T, n)))
}

func (*compiledOps[T]) copy(dst, src unsafe.Pointer, n int) {
	if n == 1 {
		*(*T)(dst) = *(*T)(src)
		return
	}
	copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n))
}

func (*compiledOps[T]) shift(dst, middle, src unsafe.Pointer) {
	*(*T)(dst) = *(*T)(middle)
	*(*T)(middle) = *(*T)(src)
}

func (*compiledOps[T]) clear(p unsafe.Pointer, n int) { clear(unsafe.Slice((*T)(p), n)) }

// reflectedOps are the typedOps of a type that is known only at run time.
// Values with pointers go one by one, because a reflected slice of them would be allocated.
type reflectedOps struct {
	t           reflect.Type
	hasPointers bool
}

func (o *reflectedOps) bytes(p unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(p), uintptr(n)*o.t.Size())
}

func (o *reflectedOps) at(p unsafe.Pointer, i int) reflect.Value {
	return reflect.NewAt(o.t, unsafe.Add(p, uintptr(i)*o.t.Size())).Elem()
}

func (o *reflectedOps) alloc(n int) unsafe.Pointer {
	return reflect.MakeSlice(reflect.SliceOf(o.t), n, n).UnsafePointer()
}

func (o *reflectedOps) copy(dst, src unsafe.Pointer, n int) {
	switch {
	case !o.hasPointers:
		copy(o.bytes(dst, n), o.bytes(src, n))
	case uintptr(dst) < uintptr(src):
		for i := range n {
			o.at(dst, i).Set(o.at(src, i))
		}
	default:
		for i := n - 1; i >= 0; i-- {
			o.at(dst, i).Set(o.at(src, i))
		}
	}
}

func (o *reflectedOps) shift(dst, middle, src unsafe.Pointer) {
	o.copy(dst, middle, 1)
	o.copy(middle, src, 1)
}

func (o *reflectedOps) clear(p unsafe.Pointer, n int) {
	if !o.hasPointers {
		clear(o.bytes(p, n))
		return
	}
	for i := range n {
		o.at(p, i).SetZero()
	}
}
