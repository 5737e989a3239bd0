package value

import (
	"fmt"
	"slices"
)

// A Reading says how to read a saved shape as today's type, or how to pass over it.
type Reading struct {
	shape *shape
	// plan is nil if the values are passed over.
	plan      *Plan
	key, elem *Reading
	// fields are in the order of the save.
	fields []fieldReading
	// verbatim is set if the saved bytes are the value's memory.
	verbatim bool
	// regrouped is set if this struct has gained or lost fields, drops if one
	// that it lost has a saved value, and unrelated if it has kept none.
	regrouped, drops, unrelated bool
	// changed is set if any struct within is regrouped, and migrates if any value
	// within has a migration. Only the Reading that Match or Choose returns has them set.
	changed, migrates bool
	// options are the ways to read a type that has migrations, until one is chosen.
	options []option
	// migration is the option chosen, if the value is not read as today's type.
	migration option
	// mismatch says why the shape cannot be read as the type.
	mismatch string

	// flattened is set once moves has been worked out, and scatters if they are all that reading takes.
	flattened, scatters bool
	moves               []move
}

type fieldReading struct {
	name   string
	offset uintptr
	*Reading
}

type pairing struct {
	shape uint32
	plan  *Plan
}

// Match returns the Reading of the saved type as p's type, or with a nil p, one
// that passes over it. Fields are matched by name: those that p lacks are passed
// over, and those that the save lacks stay zero. Any other difference is an error
// that names the field. exact is whether every field had its match.
func (s *Schema) Match(p *Plan) (r *Reading, exact bool, err error) {
	r = s.pair(0, p)
	f := fitOf(r, false)
	r.changed = f.inexact
	return r, !f.inexact, f.err(p)
}

func (s *Schema) pair(number uint32, p *Plan) *Reading {
	if p != nil {
		p = p.unwrapped()
	}
	if r := s.readings[pairing{number, p}]; r != nil {
		return r
	}
	sh := &s.shapes[number]
	r := &Reading{shape: sh, plan: p}
	s.readings[pairing{number, p}] = r

	var key, elem *Plan
	if p != nil {
		if p.shapeKind() != sh.Kind {
			r.mismatch = fmt.Sprintf("was saved as %s and is now %v", sh.Kind, p.typ)
			return r
		}
		if sh.Kind == ShapeArray && sh.Len != uint64(p.typ.Len()) {
			r.mismatch = fmt.Sprintf("was saved with %d elements and now has %d", sh.Len, p.typ.Len())
			return r
		}
		key, elem = p.key, p.elem
	}
	switch sh.Kind {
	case ShapeStruct:
		s.pairFields(r)
	case ShapeMap:
		r.key, r.elem = s.part(sh.Key, key), s.part(sh.Elem, elem)
	case ShapeArray, ShapeSlice, ShapeShared:
		r.elem = s.part(sh.Elem, elem)
	}
	r.verbatim = p != nil && s.isMemoryOf(sh, p)
	return r
}

func (s *Schema) pairFields(r *Reading) {
	var current []field
	if r.plan != nil {
		current = r.plan.fields
	}
	matched := 0
	for _, saved := range r.shape.Fields {
		if i := slices.IndexFunc(current, func(f field) bool { return f.name == saved.Name }); i >= 0 {
			matched++
			r.fields = append(r.fields, fieldReading{saved.Name, current[i].offset, s.part(saved.Shape, current[i].plan)})
		} else if s.shapes[saved.Shape].least > 0 {
			r.drops = true
			r.fields = append(r.fields, fieldReading{saved.Name, 0, s.pair(saved.Shape, nil)})
		}
	}
	r.regrouped = matched != len(current) || matched != len(r.shape.Fields)
	r.unrelated = matched == 0 && r.regrouped
}

// isMemoryOf reports whether any bytes of the shape are a valid value of p's type as they stand.
func (s *Schema) isMemoryOf(sh *shape, p *Plan) bool {
	p = p.unwrapped()
	if !p.verbatim || !sh.fixed || sh.least != uint64(p.size) || sh.Kind != p.shapeKind() {
		return false
	}
	switch p.kind {
	case kindArray:
		return s.isMemoryOf(&s.shapes[sh.Elem], p.elem)
	case kindStruct:
		return slices.EqualFunc(sh.Fields, p.fields, func(saved shapeField, f field) bool {
			return saved.Name == f.name && s.isMemoryOf(&s.shapes[saved.Shape], f.plan)
		})
	default:
		return p.kind == kindNumber
	}
}

// FixedSize returns the number of bytes that each encoded value takes, or false if that varies.
func (r *Reading) FixedSize() (size uint64, ok bool) { return r.shape.least, r.shape.fixed }
