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
	// regrouped is set if this struct has gained or lost fields.
	regrouped bool
	// changed is set if any struct within has. Only the Reading that Match returns has it set.
	changed bool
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
	r, exact = s.pair(0, p), true
	if p != nil {
		err = r.check(p.typ.String(), &exact, map[*Reading]bool{})
	}
	r.changed = !exact
	return r, exact, err
}

func (r *Reading) check(path string, exact *bool, seen map[*Reading]bool) error {
	if r == nil || r.plan == nil || seen[r] {
		return nil
	}
	seen[r] = true
	if r.mismatch != "" {
		return fmt.Errorf("%s %s", path, r.mismatch)
	}
	*exact = *exact && !r.regrouped
	for _, f := range r.fields {
		if err := f.check(path+"."+f.name, exact, seen); err != nil {
			return err
		}
	}
	if err := r.key.check(path+"[key]", exact, seen); err != nil {
		return err
	}
	if r.plan.kind != kindInterned {
		path += "[]"
	}
	return r.elem.check(path, exact, seen)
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
		if sh.Kind == shapeArray && sh.Len != uint64(p.typ.Len()) {
			r.mismatch = fmt.Sprintf("was saved with %d elements and now has %d", sh.Len, p.typ.Len())
			return r
		}
		key, elem = p.key, p.elem
	}
	switch sh.Kind {
	case shapeStruct:
		s.pairFields(r)
	case shapeMap:
		r.key, r.elem = s.pair(sh.Key, key), s.pair(sh.Elem, elem)
	case shapeArray, shapeSlice, shapeShared:
		r.elem = s.pair(sh.Elem, elem)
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
			r.fields = append(r.fields, fieldReading{saved.Name, current[i].offset, s.pair(saved.Shape, current[i].plan)})
		} else if s.shapes[saved.Shape].least > 0 {
			r.fields = append(r.fields, fieldReading{saved.Name, 0, s.pair(saved.Shape, nil)})
		}
	}
	r.regrouped = matched != len(current) || matched != len(r.shape.Fields)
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
