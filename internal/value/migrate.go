package value

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A Migration reads a value as an earlier type, and converts it to today's.
type Migration struct {
	From    *Plan
	Convert func(dst, src unsafe.Pointer) error
}

// Migrations lists the migrations to each type, in the order in which they are tried.
type Migrations map[reflect.Type][]Migration

// maxChoices bounds the places in one saved type at which a migration could apply, since each is checked on its own.
const maxChoices = 1000

// Choose returns the Reading of the saved type as the first candidate that has just the saved fields, or else as
// the first that can read it at all. If that would fail or drop a saved field, the types within the
// candidates are read through their migrations, each chosen by the same rule.
func (s *Schema) Choose(candidates []*Plan, nested Migrations) (r *Reading, chosen int, err error) {
	r, chosen, f := s.choose(candidates, false)
	if len(nested) > 0 && (f.problem != "" || f.lossy) {
		migrating := &Schema{shapes: s.shapes, readings: map[pairing]*Reading{}, nested: nested, choices: map[pairing]*Reading{}}
		r, chosen, f = migrating.choose(candidates, f.problem != "")
	}
	r.changed, r.migrates = f.inexact, f.migrates
	return r, chosen, f.err(candidates[chosen])
}

func (s *Schema) choose(candidates []*Plan, eager bool) (r *Reading, chosen int, f fit) {
	readings := make([]*Reading, len(candidates))
	for i, p := range candidates {
		readings[i] = s.pair(0, p)
	}
	if len(s.choices) > maxChoices {
		return readings[0], 0, fit{problem: fmt.Sprintf("was saved with more than %d parts that have migrations", maxChoices)}
	}
	chosen, f = bestOf(readings, eager)
	return readings[chosen], chosen, f
}

// bestOf returns the first exact reading, or else the first that works, or else the first.
func bestOf(readings []*Reading, eager bool) (chosen int, best fit) {
	for i, r := range readings {
		f := fitOf(r, eager)
		switch {
		case f.problem == "" && !f.inexact:
			return i, f
		case i == 0 || f.problem == "" && best.problem != "":
			chosen, best = i, f
		}
	}
	return chosen, best
}

// An option is one way to read a value whose type has migrations. Reading it as today's type has no convert.
type option struct {
	reading *Reading
	convert func(dst, src unsafe.Pointer) error
}

// part is pair for a value inside another. If its type has migrations, the Reading holds options until it is resolved.
func (s *Schema) part(number uint32, p *Plan) *Reading {
	if p == nil || p.rule.Transient || len(s.nested[p.typ]) == 0 {
		return s.pair(number, p)
	}
	if r := s.choices[pairing{number, p}]; r != nil {
		return r
	}
	r := &Reading{shape: &s.shapes[number], plan: p}
	s.choices[pairing{number, p}] = r
	r.options = []option{{reading: s.pair(number, p)}}
	for _, m := range s.nested[p.typ] {
		r.options = append(r.options, option{s.pair(number, m.From), m.Convert})
	}
	return r
}

// resolve chooses among r's options. Unless eager is set, today's type wins if it loses nothing.
// A recursive type meets r again meanwhile, and takes it as a perfect fit.
func (r *Reading) resolve(eager bool) {
	// A nested value has no name in the save, so a struct without a field in common is taken for another type.
	options := slices.DeleteFunc(r.options, func(o option) bool { return o.convert != nil && o.reading.unrelated })
	r.options = nil
	readings := make([]*Reading, len(options))
	for i, o := range options {
		readings[i] = o.reading
	}
	chosen := 0
	if direct := fitOf(readings[0], eager); eager || direct.lossy || direct.problem != "" {
		chosen, _ = bestOf(readings, eager)
	}
	if chosen == 0 {
		*r = *readings[0]
	} else {
		r.migration = options[chosen]
	}
}

// A fit says how well a Reading, with all that lies within it, matches its type.
type fit struct {
	// inexact is set if fields were added or removed, lossy if a saved value is dropped, and migrates if a migration runs.
	inexact, lossy, migrates bool
	// problem says why the type cannot be read, and path leads there from the inside out.
	problem string
	path    []string

	eager bool
	seen  map[*Reading]bool
}

func fitOf(r *Reading, eager bool) fit {
	f := fit{eager: eager, seen: map[*Reading]bool{}}
	f.visit(r, "")
	return f
}

func (f *fit) err(p *Plan) error {
	if f.problem == "" {
		return nil
	}
	slices.Reverse(f.path)
	return fmt.Errorf("%v%s %s", p.typ, strings.Join(f.path, ""), f.problem)
}

// visit takes in a Reading that a step of a path leads to, unless there is a problem already.
func (f *fit) visit(r *Reading, step string) {
	if r == nil || r.plan == nil || f.seen[r] || f.problem != "" {
		return
	}
	f.seen[r] = true
	if r.options != nil {
		r.resolve(f.eager)
	}
	f.problem = r.mismatch
	f.inexact = f.inexact || r.regrouped
	f.lossy = f.lossy || r.drops
	f.migrates = f.migrates || r.migration.convert != nil
	f.visit(r.migration.reading, "")
	for _, field := range r.fields {
		f.visit(field.Reading, "."+field.name)
	}
	f.visit(r.key, "[key]")
	if r.plan.kind == kindInterned {
		f.visit(r.elem, "")
	} else {
		f.visit(r.elem, "[]")
	}
	if f.problem != "" {
		f.path = append(f.path, step)
	}
}

// migrate reads a value as its earlier type, and converts it.
func (d *Decoder) migrate(r *Reading, at unsafe.Pointer) {
	from := r.migration.reading
	if !d.afford(from.plan, 1) {
		return
	}
	old := from.plan.alloc()
	d.value(from, old)
	if d.Err() != nil {
		return
	}
	if err := r.migration.convert(at, old); err != nil {
		d.Fail(fmt.Errorf("%w: migrating a %v from %v: %w", ErrMismatch, r.plan.typ, from.plan.typ, err))
	}
}
