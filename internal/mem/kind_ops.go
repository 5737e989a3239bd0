package mem

import (
	"reflect"
	"unsafe"

	"github.com/weft-ecs/weft/internal/value"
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
// Values with pointers go word by word, each stored as what it is, because package reflect would allocate.
type reflectedOps struct {
	t    reflect.Type
	size uintptr
	// isPointer says of each word of a value whether it is a pointer. It is nil if none is.
	isPointer []bool
}

const wordSize = unsafe.Sizeof(uintptr(0))

func newReflectedOps(t reflect.Type) *reflectedOps {
	o := &reflectedOps{t: t, size: t.Size()}
	if value.Of(t).HasPointers() {
		o.isPointer = make([]bool, o.size/wordSize)
		o.findPointers(t, 0)
	}
	return o
}

// findPointers notes the pointers of a part of the type, which starts at an offset.
func (o *reflectedOps) findPointers(t reflect.Type, offset uintptr) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			o.findPointers(field.Type, offset+field.Offset)
		}
	case reflect.Array:
		if value.Of(t.Elem()).HasPointers() {
			for i := range uintptr(t.Len()) {
				o.findPointers(t.Elem(), offset+i*t.Elem().Size())
			}
		}
	case reflect.Interface:
		o.isPointer[offset/wordSize], o.isPointer[offset/wordSize+1] = true, true
	case reflect.Pointer, reflect.UnsafePointer, reflect.String, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func:
		o.isPointer[offset/wordSize] = true
	default:
	}
}

func (o *reflectedOps) bytes(p unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(p), uintptr(n)*o.size)
}

func (o *reflectedOps) at(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(p, uintptr(i)*o.size)
}

func (o *reflectedOps) alloc(n int) unsafe.Pointer {
	if o.isPointer == nil {
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (uintptr(n)*o.size+7)/8)))
	}
	return reflect.MakeSlice(reflect.SliceOf(o.t), n, n).UnsafePointer()
}

func (o *reflectedOps) copy(dst, src unsafe.Pointer, n int) {
	switch {
	case o.isPointer == nil:
		copy(o.bytes(dst, n), o.bytes(src, n))
	case uintptr(dst) < uintptr(src):
		for i := range n {
			o.copyWords(o.at(dst, i), o.at(src, i))
		}
	default:
		for i := n - 1; i >= 0; i-- {
			o.copyWords(o.at(dst, i), o.at(src, i))
		}
	}
}

func (o *reflectedOps) copyWords(dst, src unsafe.Pointer) {
	for i, isPointer := range o.isPointer {
		to, from := unsafe.Add(dst, uintptr(i)*wordSize), unsafe.Add(src, uintptr(i)*wordSize)
		if isPointer {
			*(*unsafe.Pointer)(to) = *(*unsafe.Pointer)(from)
		} else {
			*(*uintptr)(to) = *(*uintptr)(from)
		}
	}
}

func (o *reflectedOps) shift(dst, middle, src unsafe.Pointer) {
	o.copy(dst, middle, 1)
	o.copy(middle, src, 1)
}

// clear first stores nil into the pointers, so that the collector sees what they held.
func (o *reflectedOps) clear(p unsafe.Pointer, n int) {
	for word, isPointer := range o.isPointer {
		for i := 0; isPointer && i < n; i++ {
			*(*unsafe.Pointer)(unsafe.Add(o.at(p, i), uintptr(word)*wordSize)) = nil
		}
	}
	clear(o.bytes(p, n))
}
