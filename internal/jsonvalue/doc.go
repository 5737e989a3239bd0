// Package jsonvalue turns the values of components into JSON that people edit, and back.
// It knows no world: its callers say how entities are named.
//
//   - document.go, syntax.go: a parsed text, whose nodes know their lines, and what its reader forgives or explains.
//   - errors.go, names.go: messages with a line and a path, and names in any letter case.
//   - shape.go: the form that each Go type takes.
//   - decode.go, encode.go, scalars.go: the two directions.
package jsonvalue

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/value"
)

// Marshal returns one value as JSON on one line, for a person to edit. Entities are written as in "12v3".
// Fields that are pointers, functions, channels or interfaces are left out.
func Marshal(v any) ([]byte, error) {
	if v == nil {
		return []byte("null"), nil
	}
	own := copyOf(v)
	e := Encoder{SkipOpaque: true, Entity: func(id entity.ID) (string, bool) { return id.String(), true }}
	return e.Append(nil, value.Of(own.Type()), own)
}

// Unmarshal returns a new value of a type: base, with the fields that the text names replaced.
// Base is a value of that type, or nil for its zero value. Nothing that it refers to is changed.
func Unmarshal(text []byte, t reflect.Type, base any) (any, error) {
	root, err := Parse(text)
	if err != nil {
		return nil, err
	}
	own := reflect.New(t).Elem()
	if base != nil {
		own.Set(reflect.ValueOf(base))
	}
	d := Decoder{Room: MaxBytes, Entity: func(n Node) (entity.ID, error) {
		id, err := entity.Parse(n.Text())
		if err != nil {
			return 0, n.Errorf(`%s is no entity: write an index and a generation, as in "12v3", or null`, n)
		}
		return id, nil
	}}
	if err := d.Decode(root, own); err != nil {
		return nil, err
	}
	return own.Interface(), nil
}

// copyOf returns a copy of v that has an address.
func copyOf(v any) reflect.Value {
	own := reflect.New(reflect.TypeOf(v)).Elem()
	own.Set(reflect.ValueOf(v))
	return own
}
