package value

import (
	"math"
	"reflect"
	"time"
	"unique"
	"unsafe"
)

// Interned refers to the process's one copy of a T. It is the size of a pointer,
// and two are equal if their values are, with NaNs compared by their bits.
// The zero Interned holds T's zero value.
type Interned[T comparable] struct{ handle unique.Handle[T] }

// Intern returns the Interned that holds v, with any negative zero made positive.
func Intern[T comparable](v T) Interned[T] {
	var zero T
	if v == zero {
		return Interned[T]{}
	}
	p := Of(reflect.TypeFor[T]())
	// SAFETY: The argument is a T, and this call's own copy.
	if p.normalize(unsafe.Pointer(&v)) {
		return Interned[T]{unique.Make(v)}
	}
	held := internByContent(p, v)
	return *as[Interned[T]](unsafe.Pointer(&held)) // SAFETY: A unique.Handle[T] is one *T, which a test confirms.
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

// Chained reports whether the type is an Interned whose value holds another of its type.
func (p *Plan) Chained() bool { return p.chained }

// endsChain reports whether the Interned at at is the zero value of a type that holds itself.
func (p *Plan) endsChain(at unsafe.Pointer) bool { return p.chained && p.held(at) == p.zero }

// normalize makes negative zeros positive. The two are equal as map keys, so otherwise the first to be
// interned in a process would stand for both. It reports whether == compares the value by its content,
// which does not hold for a NaN or a time outside UTC, and may not for what an interface holds.
func (p *Plan) normalize(at unsafe.Pointer) (exact bool) {
	exact = true
	switch p.kind {
	case kindStruct:
		for _, f := range p.fields {
			exact = f.plan.normalize(advance(at, f.offset)) && exact
		}
	case kindArray:
		for i := range p.typ.Len() {
			exact = p.elem.normalize(p.elem.nth(at, i)) && exact
		}
	case kindTime:
		return as[time.Time](at).Location() == time.UTC
	case kindOpaque:
		// SAFETY: The first word of an interface is nil only if the interface is.
		return p.typ.Kind() != reflect.Interface || *as[unsafe.Pointer](at) == nil
	case kindNumber:
		switch p.typ.Kind() {
		case reflect.Float32:
			return unsign(as[[1]float32](at)[:])
		case reflect.Float64:
			return unsign(as[[1]float64](at)[:])
		case reflect.Complex64:
			return unsign(as[[2]float32](at)[:])
		case reflect.Complex128:
			return unsign(as[[2]float64](at)[:])
		}
	}
	return exact
}

// unsign makes negative zeros positive, and reports whether there is no NaN.
func unsign[F float32 | float64](floats []F) (noNaN bool) {
	noNaN = true
	for i, f := range floats {
		if f == 0 {
			floats[i] = 0
		}
		noNaN = noNaN && !math.IsNaN(float64(f))
	}
	return noNaN
}
