package value

import (
	"reflect"
	"runtime"
	"sync"
	"time"
	"unsafe"
	"weak"
)

// Go's == tells some values apart that a save cannot: a NaN differs from itself, and times differ by
// the address of their location. Such values are interned by their content, so that which of them
// are the same does not depend on how they were made.

// A contentKey stands for a value. Its floats and times are encoded in content, and are zero in rest.
type contentKey[T comparable] struct {
	rest    T
	content string
}

// byContent maps each contentKey[T] to a weak.Pointer[T].
var byContent sync.Map

// internByContent returns the process's one copy of v.
func internByContent[T comparable](p *Plan, v T) *T {
	// SAFETY: Both variables are of p's type, and this call's own copies.
	p.eachFloatAndTime(unsafe.Pointer(&v), func(p *Plan, at unsafe.Pointer) { p.normalize(at) })
	key := contentKey[T]{rest: v}
	var content []byte
	p.eachFloatAndTime(unsafe.Pointer(&key.rest), func(p *Plan, at unsafe.Pointer) {
		if p.kind == kindTime {
			content = appendTime(content, *as[time.Time](at), true)
		} else {
			content = append(content, bytesAt(at, p.size)...)
		}
		p.reflected(at).SetZero()
	})
	key.content = string(content)

	for {
		entry, found := byContent.Load(key)
		if !found {
			own := new(v)
			entry, found = byContent.LoadOrStore(key, weak.Make(own))
			if !found {
				runtime.AddCleanup(own, func(stale any) { byContent.CompareAndDelete(key, stale) }, entry)
				return own
			}
		}
		if held := entry.(weak.Pointer[T]).Value(); held != nil {
			return held
		}
		byContent.CompareAndDelete(key, entry)
	}
}

// eachFloatAndTime calls visit for the floats, complex numbers and times in a comparable value.
// It may change them: an interface gets a copy of what it held.
func (p *Plan) eachFloatAndTime(at unsafe.Pointer, visit func(*Plan, unsafe.Pointer)) {
	switch k := p.typ.Kind(); {
	case p.kind == kindTime || k == reflect.Float32 || k == reflect.Float64 || k == reflect.Complex64 || k == reflect.Complex128:
		visit(p, at)
	case p.kind == kindStruct:
		for _, f := range p.fields {
			f.plan.eachFloatAndTime(advance(at, f.offset), visit)
		}
	case p.kind == kindArray:
		for i := range p.typ.Len() {
			p.elem.eachFloatAndTime(p.elem.nth(at, i), visit)
		}
	case k == reflect.Interface && !p.reflected(at).IsNil():
		boxed := p.reflected(at)
		dynamic := Of(boxed.Elem().Type())
		own := dynamic.alloc()
		dynamic.reflected(own).Set(boxed.Elem())
		dynamic.eachFloatAndTime(own, visit)
		boxed.Set(dynamic.reflected(own))
	}
}
