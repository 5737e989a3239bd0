package tabular

import (
	"bytes"
	"encoding"
	"math"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/jsonvalue"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// A Source fills the columns of one type.
type Source struct {
	fields []field
	marker bool // The type has no bytes, so its one column says whether it is there.
}

type field struct {
	column int
	path   string
	location
	read reader
}

// A reader sets v from a cell, and reuses the memory of its text.
type reader func(c mem.Cell, v *Value) error

// Read sets the source's columns in a row from a value of its type. The zero Cell stands for an absent one.
func (s *Source) Read(whole mem.Cell, row []Value) error {
	if s.marker {
		row[s.fields[0].column].Bits = bit(!whole.IsZero())
		return nil
	}
	for i := range s.fields {
		f := &s.fields[i]
		v := &row[f.column]
		if v.Null = whole.IsZero(); v.Null {
			continue
		}
		if err := f.read(f.in(whole), v); err != nil {
			return valueError{f.path, err}
		}
	}
	return nil
}

// A valueError is the failure to read a value. It leaves a format between two rows, and so able to end its file.
type valueError struct {
	path  string
	cause error
}

func (e valueError) Error() string { return e.path + ": " + e.cause.Error() }

func (e valueError) Unwrap() error { return e.cause }

type scalar struct {
	kind Kind
	read reader
}

var scalars = map[reflect.Kind]scalar{
	reflect.Bool:    {Bool, bitsReader(bit)},
	reflect.Int:     integer[int](Int),
	reflect.Int8:    integer[int8](Int),
	reflect.Int16:   integer[int16](Int),
	reflect.Int32:   integer[int32](Int),
	reflect.Int64:   integer[int64](Int),
	reflect.Uint8:   integer[uint8](Int),
	reflect.Uint16:  integer[uint16](Int),
	reflect.Uint32:  integer[uint32](Int),
	reflect.Uint:    integer[uint](Uint),
	reflect.Uint64:  integer[uint64](Uint),
	reflect.Uintptr: integer[uintptr](Uint),
	reflect.Float32: {Float32, bitsReader(func(x float32) uint64 { return uint64(math.Float32bits(x)) })},
	reflect.Float64: {Float64, bitsReader(math.Float64bits)},
	reflect.String:  {Text, readString},
}

func integer[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr](kind Kind) scalar {
	return scalar{kind, bitsReader(func(x T) uint64 { return uint64(x) })}
}

func bitsReader[T any](bits func(T) uint64) reader {
	return func(c mem.Cell, v *Value) error {
		v.Bits = bits(*mem.As[T](c))
		return nil
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func readEntity(c mem.Cell, v *Value) error {
	id := *mem.As[entity.ID](c)
	v.Bits, v.Null = uint64(id), id == entity.None
	return nil
}

func readString(c mem.Cell, v *Value) error {
	v.Text = valid(append(v.Text[:0], *mem.As[string](c)...))
	return nil
}

// valid replaces what is not UTF-8, for which readers would refuse the whole file.
func valid(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return bytes.ToValidUTF8(text, []byte(string(utf8.RuneError)))
}

func readTime(c mem.Cell, v *Value) error {
	v.Text = mem.As[time.Time](c).AppendFormat(v.Text[:0], time.RFC3339Nano)
	return nil
}

func textReader(t reflect.Type) reader {
	return func(c mem.Cell, v *Value) error {
		text, err := reflect.NewAt(t, c.Ptr).Interface().(encoding.TextMarshaler).MarshalText()
		v.Text = valid(append(v.Text[:0], text...))
		return err
	}
}

func jsonReader(plan *value.Plan) reader {
	encoder := jsonvalue.Encoder{Entity: func(id entity.ID) (string, bool) { return strconv.FormatUint(uint64(id), 10), true }}
	return func(c mem.Cell, v *Value) (err error) {
		v.Text, err = encoder.Append(v.Text[:0], plan, reflect.NewAt(plan.Type(), c.Ptr).Elem())
		v.Null = string(v.Text) == "null"
		return err
	}
}
