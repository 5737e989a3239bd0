package value

import (
	"reflect"
	"unique"
	"unsafe"
)

// Interned refers to the process's one copy of a T. It is the size of a pointer,
// and two are equal if their values are. The zero Interned holds T's zero value.
type Interned[T comparable] struct{ handle unique.Handle[T] }

// Intern returns the Interned that holds v, with any negative zero made positive.
func Intern[T comparable](v T) Interned[T] {
	var zero T
	if v == zero {
		return Interned[T]{}
	}
	// SAFETY: The argument is a T, and this call's own copy.
	Of(reflect.TypeFor[T]()).unsignZeros(unsafe.Pointer(&v))
	return Interned[T]{unique.Make(v)}
}

// Value returns the value held.
func (i Interned[T]) Value() (v T) {
	if i == (Interned[T]{}) {
		return v
	}
	return i.handle.Value()
}

// interner gives a plan the typed operations of an Interned.
type interner interface {
	heldType() reflect.Type
	// intern sets the Interned at dst to hold the value at src.
	intern(dst, src unsafe.Pointer)
}

func (Interned[T]) heldType() reflect.Type { return reflect.TypeFor[T]() }

func (Interned[T]) intern(dst, src unsafe.Pointer) { *as[Interned[T]](dst) = Intern(*as[T](src)) }

// held returns the address of the value in the Interned at at, for reading only.
func (p *Plan) held(at unsafe.Pointer) unsafe.Pointer {
	// SAFETY: A unique.Handle[T] is one *T, which a test confirms.
	if held := *as[unsafe.Pointer](at); held != nil {
		return held
	}
	return p.zero
}

// unsignZeros makes negative zeros positive. The two are equal as map keys, so
// otherwise the first to be interned in a process would stand for both.
func (p *Plan) unsignZeros(at unsafe.Pointer) {
	switch p.kind {
	case kindStruct:
		for _, f := range p.fields {
			f.plan.unsignZeros(advance(at, f.offset))
		}
	case kindArray:
		for i := range p.typ.Len() {
			p.elem.unsignZeros(p.elem.nth(at, i))
		}
	case kindNumber:
		switch p.typ.Kind() {
		case reflect.Float32:
			unsign(as[[1]float32](at)[:])
		case reflect.Float64:
			unsign(as[[1]float64](at)[:])
		case reflect.Complex64:
			unsign(as[[2]float32](at)[:])
		case reflect.Complex128:
			unsign(as[[2]float64](at)[:])
		}
	}
}

func unsign[F float32 | float64](floats []F) {
	for i, f := range floats {
		if f == 0 {
			floats[i] = 0
		}
	}
}
