package jsonvalue

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// maxValueDepth is how deep one value may be nested. It leaves a document room for what lies around the value.
const maxValueDepth = MaxDepth / 2

var errTooDeep = fmt.Errorf("it contains itself, or is nested deeper than the limit of %d", maxValueDepth)

// Encoder writes values. The same value always gives the same text.
type Encoder struct {
	// Entity returns the name of an entity that is not zero, or false if it has none.
	// One without a name is written as null, and an entry of a map with such a key is left out.
	Entity func(entity.ID) (string, bool)
	// SkipOpaque leaves out pointers, functions, channels and interfaces. Otherwise one that is not nil is an error.
	SkipOpaque bool

	shapes  shapes
	depth   int
	unnamed int // This counts the entities without a name.
}

// Append appends v on one line. It must have an address, and p is its type's plan under the rules of its world.
func (e *Encoder) Append(dst []byte, p *value.Plan, v reflect.Value) ([]byte, error) {
	s := e.shapes.of(p)
	switch s.written {
	case asTransient:
		return append(dst, "null"...), nil
	case asEntity:
		return e.appendEntity(dst, *mem.As[entity.ID](mem.CellIn(v)))
	case asDuration:
		return AppendString(dst, time.Duration(v.Int()).String())
	case asTime:
		return appendTime(dst, v)
	case asShared:
		return e.Append(dst, p.Held(), p.CopyHeld(mem.CellIn(v).Ptr))
	case byKind:
		return e.appendKind(dst, s, v)
	}
	dst, err := e.appendOwn(dst, s.written, v.Addr().Interface())
	if err != nil {
		return nil, fmt.Errorf("a %v cannot marshal itself: %w", v.Type(), err)
	}
	return dst, nil
}

func (e *Encoder) appendEntity(dst []byte, id entity.ID) ([]byte, error) {
	if id != entity.None {
		if name, ok := e.Entity(id); ok {
			return AppendString(dst, name)
		}
		e.unnamed++
	}
	return append(dst, "null"...), nil
}

func (e *Encoder) appendOwn(dst []byte, f form, source any) ([]byte, error) {
	switch f {
	case asOwnText:
		text, err := source.(encoding.TextMarshaler).MarshalText()
		if err != nil {
			return nil, err
		}
		return AppendString(dst, string(text))
	case asOwnBinary:
		data, err := source.(encoding.BinaryMarshaler).MarshalBinary()
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), data), '"'), err
	}
	text, err := source.(jsonMarshaler).MarshalJSON()
	if err != nil {
		return nil, err
	}
	if _, err := parse(text, maxValueDepth-e.depth); err != nil {
		return nil, err
	}
	return jsontext.AppendFormat(dst, text, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
}

func (e *Encoder) appendKind(dst []byte, s *shape, v reflect.Value) ([]byte, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool()), nil
	case kind == reflect.String:
		return AppendString(dst, v.String())
	case isInteger(kind):
		return appendInteger(dst, v), nil
	case v.CanFloat():
		return appendFloat(dst, mem.CellIn(v), v.Type().Bits()), nil
	case v.CanComplex():
		return appendComplex(dst, v), nil
	case isOpaque(kind) && !v.IsNil() && !e.SkipOpaque:
		return nil, fmt.Errorf("%w: it is a %v: register the type that holds it with ecs.Transient, "+
			"or give that JSON, text or binary marshalling and no entities", value.ErrOpaque, v.Type())
	case isOpaque(kind), (kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return append(dst, "null"...), nil
	}
	return e.nested(dst, func(dst []byte) ([]byte, error) {
		switch v.Kind() {
		case reflect.Struct:
			return e.appendStruct(dst, s, v)
		case reflect.Map:
			return e.appendMap(dst, s.plan, v)
		}
		return e.appendElements(dst, s.plan.Elem(), v)
	})
}

// nested calls a function that appends an object or an array, within the limits.
func (e *Encoder) nested(dst []byte, appendInner func([]byte) ([]byte, error)) ([]byte, error) {
	if e.depth == maxValueDepth {
		return nil, errTooDeep
	}
	if len(dst) > MaxBytes {
		return nil, ErrTooLong
	}
	e.depth++
	dst, err := appendInner(dst)
	e.depth--
	return dst, err
}

// separated starts the next element or member of what was opened just before an offset.
func separated(dst []byte, start int) []byte {
	if len(dst) == start {
		return dst
	}
	return append(dst, ", "...)
}

// within adds a step to the path in an error, unless that would repeat without use.
func within(step string, err error) error {
	if err == errTooDeep || err == ErrTooLong { //nolint:errorlint // These two are never wrapped here.
		return err
	}
	return fmt.Errorf("%s: %w", step, err)
}

func (e *Encoder) appendStruct(dst []byte, s *shape, v reflect.Value) (_ []byte, err error) {
	dst = append(dst, '{')
	start := len(dst)
	for i := range s.fields {
		f := &s.fields[i]
		inner := f.in(v)
		if len(f.index) > 1 || f.plan.IsTransient() || isOpaque(inner.Kind()) && (e.SkipOpaque || inner.IsNil()) {
			continue
		}
		dst = append(append(append(separated(dst, start), '"'), f.name...), `": `...)
		dst, err = e.Append(dst, f.plan, inner)
		if err != nil {
			return nil, within(f.name, err)
		}
	}
	return append(dst, '}'), nil
}

func (e *Encoder) appendElements(dst []byte, elem *value.Plan, v reflect.Value) (_ []byte, err error) {
	dst = append(dst, '[')
	start := len(dst)
	for i := range v.Len() {
		dst, err = e.Append(separated(dst, start), elem, v.Index(i))
		if err != nil {
			return nil, within("element "+strconv.Itoa(i), err)
		}
	}
	return append(dst, ']'), nil
}

// An entry is the texts of a map's key and value.
type entry struct{ key, elem []byte }

func (e *Encoder) appendMap(dst []byte, p *value.Plan, v reflect.Value) ([]byte, error) {
	keys := e.shapes.of(p.Key())
	if !keys.isKey() {
		return e.nested(dst, func(dst []byte) ([]byte, error) { return e.appendPairs(dst, p, v) })
	}
	entries, err := e.entriesOf(p, v)
	if err != nil {
		return nil, err
	}
	dst = append(dst, '{')
	start := len(dst)
	for i, each := range entries {
		dst = separated(dst, start)
		switch {
		case i > 0 && bytes.Equal(each.key, entries[i-1].key):
			return nil, fmt.Errorf("two keys of a %v are both written as %s", v.Type(), shortened(string(each.key)))
		case each.key[0] == '"':
			dst = append(dst, each.key...)
		case keys.written == asEntity:
			dst = strconv.AppendQuote(dst, entity.None.String())
		default:
			dst = strconv.AppendQuote(dst, string(each.key))
		}
		dst = append(append(dst, ": "...), each.elem...)
	}
	return append(dst, '}'), nil
}

func (e *Encoder) appendPairs(dst []byte, p *value.Plan, v reflect.Value) ([]byte, error) {
	entries, err := e.entriesOf(p, v)
	dst = append(dst, '[')
	start := len(dst)
	for _, each := range entries {
		dst = fmt.Appendf(separated(dst, start), "[%s, %s]", each.key, each.elem)
	}
	return append(dst, ']'), err
}

// entriesOf returns a map's entries by the text of their keys. Shorter integers and entities come first, so that 2 is before 10.
func (e *Encoder) entriesOf(p *value.Plan, v reflect.Value) (entries []entry, err error) {
	key, elem := reflect.New(p.Key().Type()).Elem(), reflect.New(p.Elem().Type()).Elem()
	length := 0
	for it := v.MapRange(); it.Next(); {
		key.SetIterKey(it)
		elem.SetIterValue(it)
		var each entry
		unnamed := e.unnamed
		each.key, err = e.Append(nil, p.Key(), key)
		if err != nil {
			return nil, within("a key", err)
		}
		if e.unnamed > unnamed {
			continue
		}
		each.elem, err = e.Append(nil, p.Elem(), elem)
		if err != nil {
			return nil, within(shortened(string(each.key)), err)
		}
		entries, length = append(entries, each), length+len(each.key)+len(each.elem)
		if length > MaxBytes {
			return nil, ErrTooLong
		}
	}
	numbered := isInteger(key.Kind()) || p.Key().IsEntity()
	slices.SortFunc(entries, func(a, b entry) int {
		if numbered && len(a.key) != len(b.key) {
			return cmp.Compare(len(a.key), len(b.key))
		}
		return cmp.Or(bytes.Compare(a.key, b.key), bytes.Compare(a.elem, b.elem))
	})
	return entries, nil
}
