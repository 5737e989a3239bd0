package inspector

import (
	"net/http"
	"net/url"
	"reflect"

	"github.com/weft-ecs/weft/ecs"
)

// serveJSON sends a value or a field in the form in which it is edited. With the parameter zero, that is a new value of the type.
func (in *Inspector) serveJSON(w http.ResponseWriter, r *http.Request) error {
	if err := in.checkControl(r); err != nil {
		return err
	}
	query := r.URL.Query()
	return serveCopy(in, w, r, func(view) (string, error) {
		s, err := in.subjectOf(query)
		if err != nil {
			return "", err
		}
		part := s.zero()
		if !query.Has("zero") {
			_, part, err = s.editable(in.present.World)
		}
		if err != nil {
			return "", err
		}
		text, _, err := encode(part)
		if err != nil {
			return "", badEdit("%s cannot be edited: %v", s, err)
		}
		return string(text), nil
	})
}

// edit changes the world by the calls that a program would make between frames. After an error the world is as it was.
func (in *Inspector) edit(action string, form url.Values) error {
	if f, err := in.history.earlier(form.Get("at")); f != nil || err != nil {
		return conflict("an earlier frame cannot be edited: go to the present, or rewind to it")
	}
	var err error
	if action == "despawn" {
		err = in.despawn(form)
	} else {
		err = in.editValue(action, form)
	}
	if err == nil && in.history.recording {
		in.retake()
	}
	return err
}

func (in *Inspector) despawn(form url.Values) error {
	e, err := in.liveEntity(form.Get("id"))
	if err == nil {
		in.present.Despawn(e)
	}
	return err
}

func (in *Inspector) editValue(action string, form url.Values) error {
	w := in.present.World
	s, err := in.subjectOf(form)
	if err != nil {
		return err
	}
	if action == "set" {
		whole, part, err := s.editable(w)
		if err != nil {
			return err
		}
		return s.decodeAndPut(w, form.Get("value"), whole, part)
	}
	if s.entity.IsZero() || s.path != nil {
		return badEdit("only a whole component or link can be added or removed: pass an id, and no field")
	}
	whole, absent := s.get(w)
	switch {
	case action == "add" && absent == nil:
		return conflict("entity %v has %s already: edit that", s.entity, s.label)
	case action == "add":
		return s.decodeAndPut(w, form.Get("value"), whole, whole)
	case absent != nil:
		return absent
	case s.t.IsRelation():
		return s.t.Unrelate(s.entity, s.target)
	}
	return s.t.Remove(s.entity)
}

func (s subject) decodeAndPut(w *ecs.World, text string, whole, part reflect.Value) error {
	if err := decode(w, text, part); err != nil {
		return badEdit("%s: %v", s, err)
	}
	return s.put(w, whole)
}
