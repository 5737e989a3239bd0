package inspector

import (
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

// A shape is what a printer needs to know of a type, and would be slow to ask for each value.
type shape struct {
	entity, duration bool
	// stringer is set if the String method speaks for the value: that of a number, a string or a struct without
	// exported fields. Other structs may only have inherited theirs, from a field that is not all of them.
	stringer bool
	// standalone is set if printing a copy reads nothing else and calls none of the program's code.
	standalone bool
	// vocabulary holds each run of letters that a value's text can have, unless anyText is set.
	vocabulary string
	anyText    bool
	fields     []shapeField
}

type shapeField struct {
	name string
	*shape
}

var shapes sync.Map // It maps a reflect.Type to its *shape.

func shapeOf(t reflect.Type) *shape {
	known, ok := shapes.Load(t)
	if !ok {
		known, _ = shapes.LoadOrStore(t, newShape(t))
	}
	return known.(*shape)
}

func newShape(t reflect.Type) *shape {
	s := &shape{entity: t == reflect.TypeFor[ecs.Entity](), duration: t == reflect.TypeFor[time.Duration](), standalone: true}
	if s.entity || s.duration {
		s.vocabulary, s.anyText = " ns µs ms h", s.entity
		return s
	}
	s.stringer = t.Implements(reflect.TypeFor[fmt.Stringer]())
	switch t.Kind() {
	case reflect.Interface, reflect.Slice, reflect.Map:
		s.stringer, s.standalone, s.anyText = false, false, true
	case reflect.Pointer, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		s.stringer, s.anyText = false, true
	case reflect.String, reflect.Complex64, reflect.Complex128:
		s.anyText = true
	case reflect.Bool:
		s.vocabulary = " true false"
	case reflect.Float32, reflect.Float64:
		s.vocabulary = " NaN Inf e"
	case reflect.Array:
		s.include("more", shapeOf(t.Elem()))
	case reflect.Struct:
		for field := range t.Fields() {
			inner := shapeOf(field.Type)
			s.fields = append(s.fields, shapeField{field.Name, inner})
			s.stringer = s.stringer && !field.IsExported()
			s.include(field.Name, inner)
		}
	}
	if s.stringer {
		s.standalone, s.anyText = false, true
	}
	return s
}

// include takes account of a part, and of a word that is printed with it.
func (s *shape) include(word string, inner *shape) {
	s.vocabulary += " " + word + inner.vocabulary
	s.standalone, s.anyText = s.standalone && inner.standalone, s.anyText || inner.anyText
}

// hasFields reports whether values are shown field by field.
func (s *shape) hasFields() bool { return s.fields != nil && !s.stringer }
