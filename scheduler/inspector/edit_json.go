package inspector

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	ids "github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/jsonvalue"
	plans "github.com/weft-ecs/weft/internal/value"
)

const (
	// maxEdited bounds the JSON of a value that is edited, and maxEditedMemory the slices, maps and shared values that it may ask for.
	maxEdited       = 256 << 10
	maxEditedMemory = 64 << 20
)

var errTooLong = fmt.Errorf("as JSON it is longer than the limit of %d KiB", maxEdited>>10)

func isOpaque(t reflect.Type) bool { return plans.Of(t).Opaque() != nil }

// encode returns a value that has an address as JSON, and the entities in it.
func encode(v reflect.Value) (text []byte, mentioned []core.ID, err error) {
	encoder := jsonvalue.Encoder{SkipOpaque: true, Entity: func(id core.ID) (string, bool) {
		mentioned = append(mentioned, id)
		return id.String(), true
	}}
	text, err = encoder.Append(nil, plans.Of(v.Type()), v)
	if len(text) > maxEdited {
		err = errTooLong
	}
	return text, mentioned, err
}

// decode sets v, which is a copy, from JSON. The result may refer to a dead entity, or hold a NaN, only if v did.
func decode(w *ecs.World, text string, v reflect.Value) error {
	if len(text) > maxEdited {
		return errTooLong
	}
	root, err := jsonvalue.Parse([]byte(text))
	if err != nil {
		return err
	}
	// A value that cannot be written can still be replaced.
	_, mentioned, _ := encode(v)
	hadNaN := holdsNaN(v, 0)
	decoder := jsonvalue.Decoder{Room: maxEditedMemory, Entity: func(n jsonvalue.Node) (core.ID, error) {
		id, err := ids.Parse(n.Text())
		switch {
		case err != nil:
			return 0, n.Errorf(`%s is no entity: write one like "12v3", or null`, n)
		case id != ids.None && !w.Alive(entityOf(id)) && !slices.Contains(mentioned, id):
			return 0, n.Errorf("entity %v is not alive", id)
		}
		return id, nil
	}}
	if err := decoder.Decode(root, v); err != nil {
		return err
	}
	if !hadNaN && holdsNaN(v, 0) {
		return errors.New("a NaN is refused, since it spreads to all that is computed from it: write a number")
	}
	return nil
}

func holdsNaN(v reflect.Value, depth int) bool {
	switch kind := v.Kind(); {
	case depth > jsonvalue.MaxDepth:
	case v.CanFloat():
		return math.IsNaN(v.Float())
	case v.CanComplex():
		return cmplx.IsNaN(v.Complex())
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if holdsNaN(field, depth+1) {
				return true
			}
		}
	case kind == reflect.Array, kind == reflect.Slice, kind == reflect.Map:
		for key, element := range v.Seq2() {
			if holdsNaN(key, depth+1) || holdsNaN(element, depth+1) {
				return true
			}
		}
	}
	return false
}
