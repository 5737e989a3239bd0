package value

import (
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"unsafe"
)

// ErrOpaque reports a value that cannot be copied or saved until the user says how.
var ErrOpaque = errors.New("a value cannot be copied or saved as it is")

// ErrCycle reports a slice or map that contains itself, or is nested so deeply that it may as well.
var ErrCycle = fmt.Errorf("%w: a slice or map contains itself, or is nested more than %d deep", ErrOpaque, maxDepth)

const maxDepth = 10_000

// as returns at as a *T.
func as[T any](at unsafe.Pointer) *T {
	// SAFETY: Callers choose T by the kind of the plan that describes *at, so
	// the two types have the same layout.
	return (*T)(at)
}

// bytesAt returns the n bytes from at.
func bytesAt(at unsafe.Pointer, n uintptr) []byte {
	// SAFETY: The count comes from the plan of the values at at. Callers write through
	// the result only where that plan has no pointers.
	return unsafe.Slice((*byte)(at), n)
}

// advance returns the address of a part of the value at at.
func advance(at unsafe.Pointer, offset uintptr) unsafe.Pointer {
	// SAFETY: Offsets come from reflection. The compiler pads a struct that
	// ends in an empty field, so the result stays inside the allocation.
	return unsafe.Add(at, offset)
}

// nth returns the address of value i of those that start at base.
func (p *Plan) nth(base unsafe.Pointer, i int) unsafe.Pointer {
	return advance(base, uintptr(i)*p.size)
}

// sliceAt returns the elements of the slice at at; base is nil for a nil slice.
func sliceAt(at unsafe.Pointer) (base unsafe.Pointer, n int) {
	// SAFETY: All slices have the same header, and no element is read as a byte.
	s := *as[[]byte](at)
	return unsafe.Pointer(unsafe.SliceData(s)), len(s)
}

// reflected returns the value at at, settable even if it is an unexported field.
func (p *Plan) reflected(at unsafe.Pointer) reflect.Value {
	return reflect.NewAt(p.typ, at).Elem()
}

// alloc returns the address of a new zero value.
func (p *Plan) alloc() unsafe.Pointer { return reflect.New(p.typ).UnsafePointer() }

// makeSlice sets the slice at at to n new zero elements, with no spare capacity, and returns the first.
func (p *Plan) makeSlice(at unsafe.Pointer, n int) unsafe.Pointer {
	// Growing a nil slice allocates once, where reflect.MakeSlice also allocates the header.
	header := as[[]byte](at)
	*header = []byte{}
	if n > 0 {
		p.reflected(at).Grow(n)
		*header = (*header)[:n:n] // SAFETY: All slices have the same header.
	}
	base, _ := sliceAt(at)
	return base
}

// duplicate returns the address of a shallow copy of the value at at.
func (p *Plan) duplicate(at unsafe.Pointer) unsafe.Pointer {
	own := p.alloc()
	p.reflected(own).Set(p.reflected(at))
	return own
}

// entries calls visit with copies of each key and value of the map at at, until
// it returns an error. The copies are overwritten by the next entry.
func (p *Plan) entries(at unsafe.Pointer, visit func(key, elem unsafe.Pointer) error) error {
	m := p.reflected(at)
	if m.Len() == 0 {
		return nil
	}
	key, elem := p.key.alloc(), p.elem.alloc()
	keyValue, elemValue := p.key.reflected(key), p.elem.reflected(elem)
	for it := m.MapRange(); it.Next(); {
		keyValue.SetIterKey(it)
		elemValue.SetIterValue(it)
		if err := visit(key, elem); err != nil {
			return err
		}
	}
	return nil
}

// A trail is the way from a value down to one of its slices or maps. It finds
// cycles in constant space by remembering the step at each power of two.
type trail struct {
	depth int
	plan  *Plan
	base  unsafe.Pointer
	n     int
}

// into extends t by the slice or map at at. A nil one does not count, since nothing lies within it.
func (t trail) into(p *Plan, at unsafe.Pointer) (trail, error) {
	var base unsafe.Pointer
	var n int
	if p.kind == kindSlice {
		base, n = sliceAt(at)
	} else {
		base = p.reflected(at).UnsafePointer()
	}
	if base == nil {
		return t, nil
	}
	t.depth++
	seenBefore := t.plan == p && t.base == base && t.n == n
	if seenBefore || t.depth > maxDepth {
		return t, ErrCycle
	}
	if bits.OnesCount(uint(t.depth)) == 1 {
		t.plan, t.base, t.n = p, base, n
	}
	return t, nil
}
