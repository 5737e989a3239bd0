package jsonvalue_test

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/value"
)

// marshal returns a value as JSON, without its opaque fields. Entities are written as in "12v3".
func marshal(v any) ([]byte, error) {
	own := reflect.New(reflect.TypeOf(v)).Elem()
	own.Set(reflect.ValueOf(v))
	e := jsonvalue.Encoder{SkipOpaque: true, Entity: func(id entity.ID) (string, bool) { return id.String(), true }}
	return e.Append(nil, value.Of(own.Type()), own)
}

// unmarshal reads a text over a copy of base, which is a value of t or nil.
func unmarshal(text []byte, t reflect.Type, base any) (any, error) {
	root, err := jsonvalue.Parse(text)
	if err != nil {
		return nil, err
	}
	own := reflect.New(t).Elem()
	if base != nil {
		own.Set(reflect.ValueOf(base))
	}
	d := jsonvalue.Decoder{Room: jsonvalue.MaxBytes, Entity: func(n jsonvalue.Node) (entity.ID, error) { return entity.Parse(n.Text()) }}
	if err := d.Decode(root, own); err != nil {
		return nil, err
	}
	return own.Interface(), nil
}
