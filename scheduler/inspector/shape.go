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
	fields     []shapeField
}

type shapeField struct {
	name string
	*shape
}

var shapes sync.Map // from reflect.Type to *shape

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
		return s
	}
	s.stringer = t.Implements(reflect.TypeFor[fmt.Stringer]())
	switch t.Kind() {
	case reflect.Interface, reflect.Slice, reflect.Map:
		s.stringer, s.standalone = false, false
	case reflect.Pointer, reflect.Func, reflect.Chan:
		s.stringer = false
	case reflect.Array:
		s.standalone = shapeOf(t.Elem()).standalone
	case reflect.Struct:
		for field := range t.Fields() {
			inner := shapeOf(field.Type)
			s.fields = append(s.fields, shapeField{field.Name, inner})
			s.stringer = s.stringer && !field.IsExported()
			s.standalone = s.standalone && inner.standalone
		}
	}
	s.standalone = s.standalone && !s.stringer
	return s
}

// hasFields reports whether values are shown field by field.
func (s *shape) hasFields() bool { return s.fields != nil && !s.stringer }
