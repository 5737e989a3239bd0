package value

import (
	"fmt"
	"reflect"
	"unsafe"
)

// UnshareAll completes shallow copies of n consecutive values: it replaces their slices
// and maps by deep copies, and parts that marshal themselves by a round trip. Nil stays
// nil, empty stays empty, and opaque parts stay as they are.
// It fails with ErrCycle or a marshaler's error, and some values are then still shared.
// In a plan from With, the parts that have a rule follow that.
func (p *Plan) UnshareAll(base unsafe.Pointer, n int) error {
	var c ruledCopy
	return c.run(p, base, n, trail{})
}

func (p *Plan) unshare(base unsafe.Pointer, n int, t trail) error {
	if p.flat {
		return nil
	}
	for i := range n {
		for _, s := range p.steps {
			var err error
			switch at := advance(p.nth(base, i), s.offset); {
			case s.op == opMarshal:
				err = s.plan.remarshal(at)
			case s.op != opPart:
			case s.plan.kind == kindArray:
				err = s.plan.elem.unshare(at, s.plan.typ.Len(), t)
			case s.plan.kind == kindSlice || s.plan.kind == kindMap:
				err = s.plan.unshareCollection(at, t)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) unshareCollection(at unsafe.Pointer, t trail) error {
	v := p.reflected(at)
	if v.IsNil() {
		return nil
	}
	t, err := t.into(p, at)
	if err != nil {
		return err
	}
	if p.kind == kindSlice {
		if !p.elem.pointers {
			shared, n := sliceAt(at)
			size := uintptr(n) * p.elem.size
			copy(bytesAt(p.makeSlice(at, n), size), bytesAt(shared, size))
			return nil
		}
		return p.elem.unshare(p.copySlice(at), v.Len(), t)
	}
	own := reflect.MakeMapWithSize(p.typ, v.Len())
	err = p.entries(at, func(key, elem unsafe.Pointer) error {
		err := p.elem.unshare(elem, 1, t)
		own.SetMapIndex(p.key.reflected(key), p.elem.reflected(elem))
		return err
	})
	v.Set(own)
	return err
}

// copySlice gives the slice at at shallow copies of its elements, and returns the first.
func (p *Plan) copySlice(at unsafe.Pointer) unsafe.Pointer {
	v := p.reflected(at)
	shared := v.Slice(0, v.Len())
	own := p.makeSlice(at, shared.Len())
	reflect.Copy(v, shared)
	return own
}

func (p *Plan) remarshal(at unsafe.Pointer) error {
	data, err := p.marshal(at)
	if err != nil || data == nil {
		return err
	}
	p.reflected(at).SetZero()
	return p.unmarshal(at, data)
}

// marshal returns a copy of what the value's MarshalBinary returns. For the
// zero value, whose nil pointers the method may not expect, it returns nil.
func (p *Plan) marshal(at unsafe.Pointer) ([]byte, error) {
	v := reflect.NewAt(p.typ, at)
	if v.Elem().IsZero() {
		return nil, nil
	}
	data, err := v.Interface().(marshaler).MarshalBinary()
	if err != nil {
		return nil, fmt.Errorf("%v.MarshalBinary: %w", p.typ, err)
	}
	return append([]byte{}, data...), nil
}

func (p *Plan) unmarshal(at unsafe.Pointer, data []byte) error {
	if err := reflect.NewAt(p.typ, at).Interface().(marshaler).UnmarshalBinary(data); err != nil {
		return fmt.Errorf("%v.UnmarshalBinary: %w", p.typ, err)
	}
	return nil
}
