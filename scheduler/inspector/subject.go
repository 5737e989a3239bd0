package inspector

import (
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
)

// A subject is the component, link or resource that a request names. A resource has no entity.
type subject struct {
	t              ecs.Type
	entity, target ecs.Entity
	path           []string // These fields lead to a part of the value.
	label          string
}

func (in *Inspector) liveEntity(text string) (ecs.Entity, error) {
	e, err := parseEntity(text)
	if err == nil && !in.present.Alive(e) {
		err = conflict("entity %v is not alive", e)
	}
	return e, err
}

func (in *Inspector) subjectOf(form url.Values) (s subject, err error) {
	t, known := in.present.Type(form.Get("type"))
	if !known {
		return s, refusal{http.StatusNotFound, fmt.Sprintf("the world has no type %q, or several: pass a full name", form.Get("type"))}
	}
	s = subject{t: t, path: form["field"], label: in.typeLabels().of(t.Name())}
	if !form.Has("id") {
		return s, nil
	}
	if s.entity, err = in.liveEntity(form.Get("id")); err != nil {
		return s, err
	}
	switch {
	case t.IsRelation() && form.Has("target"):
		s.target, err = in.liveEntity(form.Get("target"))
	case t.IsRelation():
		err = badEdit("%s is a relation: name the link's target too", s.label)
	case form.Has("target"):
		err = badEdit("%s is no relation: leave out the target", s.label)
	}
	return s, err
}

// get returns a copy of the whole value, which can be set.
func (s subject) get(w *ecs.World) (reflect.Value, error) {
	var held any
	var found bool
	var missing error
	switch {
	case s.entity.IsZero():
		held, found = s.t.GetResource(w)
		missing = conflict("there is no resource %s", s.label)
	case s.t.IsRelation():
		held, found = s.t.GetRelation(w, s.entity, s.target)
		missing = conflict("entity %v has no link %s→%v", s.entity, s.label, s.target)
	default:
		held, found = s.t.Get(w, s.entity)
		missing = conflict("entity %v has no %s", s.entity, s.label)
	}
	whole := s.zero()
	if !found {
		return whole, missing
	}
	if held != nil {
		whole.Set(reflect.ValueOf(held))
	}
	return whole, nil
}

func (s subject) zero() reflect.Value { return reflect.New(s.t.GoType()).Elem() }

// put sets the whole value, or adds it.
func (s subject) put(w *ecs.World, whole reflect.Value) error {
	switch {
	case s.entity.IsZero():
		return s.t.SetResource(w, whole.Interface())
	case s.t.IsRelation():
		return s.t.Relate(s.entity, s.target, whole.Interface())
	}
	return s.t.Add(s.entity, whole.Interface())
}

// partOf returns the field of a value that the path leads to.
func (s subject) partOf(v reflect.Value) (reflect.Value, error) {
	for _, name := range s.path {
		var f reflect.StructField
		if v.Kind() == reflect.Struct && name != "_" {
			f, _ = v.Type().FieldByName(name)
		}
		if len(f.Index) != 1 {
			return v, badEdit("there is no field %s", s)
		}
		v = mem.Exposed(v.Field(f.Index[0]))
	}
	return v, nil
}

func (s subject) String() string { return strings.Join(append([]string{s.label}, s.path...), ".") }

// editable returns a copy of the whole value, and the part of that copy which the request is about.
func (s subject) editable(w *ecs.World) (whole, part reflect.Value, err error) {
	if whole, err = s.get(w); err != nil {
		return whole, part, err
	}
	if part, err = s.partOf(whole); err != nil {
		return whole, part, err
	}
	if isOpaque(part.Type()) {
		err = badEdit("%s holds a pointer, function, channel or interface, which an edit would lose: edit other fields, one at a time", s)
	}
	return whole, part, err
}
