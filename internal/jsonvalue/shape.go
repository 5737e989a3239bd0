package jsonvalue

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// A form is how values are written.
type form uint8

const (
	byKind form = iota // The type's kind says how.
	asTransient
	asEntity
	asDuration
	asTime
	asShared
	asOwnJSON
	asOwnText
	asOwnBinary // It is a string in base64.
)

// These are the interfaces of encoding/json, which need not be linked for them.
type (
	jsonMarshaler   interface{ MarshalJSON() ([]byte, error) }
	jsonUnmarshaler interface{ UnmarshalJSON([]byte) error }
)

// A shape is what is known of a type's JSON.
type shape struct {
	plan *value.Plan
	// A type that can only unmarshal itself is written by its kind, and read by its method.
	written, read form

	// fields has a struct's own fields, and then those that it has from embedded structs, which are only read.
	fields  []field
	choices []Choice
}

type field struct {
	name  string
	index []int
	plan  *value.Plan
}

// in returns the field of a struct, which can be set even if it is not exported.
func (f *field) in(v reflect.Value) reflect.Value { return mem.Exposed(v.FieldByIndex(f.index)) }

// shapes keeps the shapes that have been worked out. The zero value is ready.
type shapes map[*value.Plan]*shape

func (all *shapes) of(p *value.Plan) *shape {
	if s := (*all)[p]; s != nil {
		return s
	}
	s := &shape{plan: p}
	s.written, s.read = formsOf(p)
	if s.written == byKind || s.written == asOwnText {
		all.findFields(s)
	}
	if *all == nil {
		*all = shapes{}
	}
	(*all)[p] = s
	return s
}

func formsOf(p *value.Plan) (written, read form) {
	t := p.Type()
	readsJSON, readsText := value.HasOwn[jsonUnmarshaler](t), value.HasOwn[encoding.TextUnmarshaler](t)
	switch {
	case p.IsTransient():
		return asTransient, asTransient
	case p.IsEntity():
		return asEntity, asEntity
	case t == reflect.TypeFor[time.Duration]():
		return asDuration, asDuration
	case p.IsTime() && (t == reflect.TypeFor[time.Time]() || !readsJSON && !readsText):
		return asTime, asTime
	case p.Held() != nil:
		return asShared, asShared
	case p.HasEntities():
		return byKind, byKind // Its methods would write ids that mean nothing in another world.
	case readsJSON && value.HasOwn[jsonMarshaler](t):
		return asOwnJSON, asOwnJSON
	case readsText && value.HasOwn[encoding.TextMarshaler](t):
		return asOwnText, asOwnText
	case p.MarshalsItself():
		return asOwnBinary, asOwnBinary
	case p.IsTime():
		return asTime, asTime
	case readsJSON:
		return byKind, asOwnJSON
	case readsText:
		return byKind, asOwnText
	}
	return byKind, byKind
}

func (all *shapes) findFields(s *shape) {
	t := s.plan.Type()
	if t.Kind() != reflect.Struct || s.plan.IsTime() {
		return
	}
	var tags []Choice
	var promoted []field
	for f := range t.Fields() {
		plan := s.plan.Field(f.Name)
		if plan == nil {
			continue
		}
		if tag, _, _ := strings.Cut(f.Tag.Get("json"), ","); tag != "" && tag != "-" {
			tags = append(tags, Choice{tag, len(s.fields)})
		}
		s.add(field{f.Name, f.Index, plan})
		if !f.Anonymous {
			continue
		}
		for _, inner := range all.of(plan).fields {
			inner.index = slices.Concat(f.Index, inner.index)
			if visible, ok := t.FieldByName(inner.name); ok && slices.Equal(visible.Index, inner.index) {
				promoted = append(promoted, inner)
			}
		}
	}
	for _, f := range promoted {
		s.add(f)
	}
	s.choices = append(s.choices, tags...)
}

func (s *shape) add(f field) {
	s.choices = append(s.choices, Choice{f.name, len(s.fields)})
	s.fields = append(s.fields, f)
}

// isKey reports whether values can be the keys of an object: each is one string, and different ones differ in it.
func (s *shape) isKey() bool {
	switch s.written {
	case asEntity, asDuration, asOwnText:
		return true
	case byKind:
		kind := s.plan.Type().Kind()
		return s.read == byKind && (kind == reflect.String || isInteger(kind))
	}
	return false
}

func isInteger(kind reflect.Kind) bool { return kind >= reflect.Int && kind <= reflect.Uintptr }

func isOpaque(kind reflect.Kind) bool {
	switch kind {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Func, reflect.Chan, reflect.Interface:
		return true
	}
	return false
}
