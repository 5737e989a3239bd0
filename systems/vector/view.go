package vector

import (
	"reflect"
	"unsafe"

	"github.com/weft-ecs/weft/internal/misuse"
)

// A View presents columns of T as the numbers that they consist of. Make one with [NewView].
// Goroutines may share it.
type View[T any, F Float] struct {
	_     [0]func(T, F) // This forbids converting a view to one of other types.
	width int           // A T has so many numbers.
}

// NewView returns the view of T, which must be an F, or structs and arrays of nothing but F.
// It panics for any other type.
func NewView[T any, F Float]() View[T, F] {
	whole, number := reflect.TypeFor[T](), reflect.TypeFor[F]()
	if part := foreignPart(whole, number.Kind()); part != nil {
		panic(misuse.Mistake("vector.NewView: %v holds %v, and not only %v: move that to a component of its own", whole, part, number))
	}
	return View[T, F]{width: int(whole.Size() / number.Size())}
}

// foreignPart returns a part of t that is not a number of the given kind, or nil.
// Empty parts are foreign, since they can cause padding.
func foreignPart(t reflect.Type, number reflect.Kind) reflect.Type {
	switch {
	case t.Kind() == number:
		return nil
	case t.Size() == 0:
		return t
	case t.Kind() == reflect.Array:
		return foreignPart(t.Elem(), number)
	case t.Kind() != reflect.Struct:
		return t
	}
	for field := range t.Fields() {
		if part := foreignPart(field.Type, number); part != nil {
			return part
		}
	}
	return nil
}

// Of returns the numbers of a column, in the order of its rows and fields. They are the column's own memory.
func (v View[T, F]) Of(column []T) []F {
	if v.width == 0 {
		panic(misuse.Mistake("a vector.View is a zero value: make it with vector.NewView"))
	}
	// SAFETY: only NewView sets width, after checking that a T is exactly so many values of F.
	return unsafe.Slice((*F)(unsafe.Pointer(unsafe.SliceData(column))), len(column)*v.width)
}
