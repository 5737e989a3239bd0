package wire

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/weft-ecs/weft/internal/message"
	"github.com/weft-ecs/weft/internal/value"
)

// A TypeInfo says what a message holds: a Go type's name and schema, or the name of a kind.
type TypeInfo struct{ Name, Schema string }

// A Type is a TypeInfo that is written once in each batch or record.
type Type = value.Interned[TypeInfo]

// KindType returns the type of a message that creates a world.
func KindType(kind string) Type { return value.Intern(TypeInfo{Name: kind}) }

// Values encodes and decodes values of T. It is safe for concurrent use.
type Values[T any] struct {
	Type   Type
	codecs sync.Pool
}

// A codec is for one goroutine at a time.
type codec[T any] struct {
	*message.Codec[T]
	others map[Type]*message.Reader[T] // These read the schemas of other builds.
}

// maxSchemas is the number of other schemas that a codec remembers.
const maxSchemas = 8

var valuesByType sync.Map

// ValuesOf returns the process's Values of T, or an error if T cannot be encoded.
func ValuesOf[T any]() (*Values[T], error) {
	t := reflect.TypeFor[T]()
	if known, ok := valuesByType.Load(t); ok {
		return known.(*Values[T]), nil
	}
	first, err := message.New[T]()
	if err != nil {
		return nil, fmt.Errorf("%w type %v: %w", ErrInvalid, t, err)
	}
	info := TypeInfo{Name: t.String(), Schema: string(first.Schema())}
	if t.PkgPath() != "" {
		info.Name = t.PkgPath() + "." + t.Name()
	}
	if len(info.Name)+len(info.Schema) > maxTypeSize {
		return nil, fmt.Errorf("%w type %v: its description is longer than %d bytes; send a simpler one", ErrInvalid, t, maxTypeSize)
	}
	values := &Values[T]{Type: value.Intern(info)}
	values.codecs.New = func() any {
		c, _ := message.New[T]() // It has succeeded above.
		return &codec[T]{Codec: c}
	}
	known, _ := valuesByType.LoadOrStore(t, values)
	return known.(*Values[T]), nil
}

// Append appends v to dst. It fails only for a marshaler's error or a cycle.
func (vs *Values[T]) Append(dst []byte, v T) ([]byte, error) {
	c := vs.codecs.Get().(*codec[T])
	dst, err := c.Append(dst, v)
	vs.codecs.Put(c) // This is not deferred, so that a marshaler's panic drops the codec.
	return dst, err
}

// Decode reads a value that was written as a type which may have had other fields.
func (vs *Values[T]) Decode(written Type, data []byte) (v T, err error) {
	c := vs.codecs.Get().(*codec[T])
	if written == vs.Type {
		v, err = c.Decode(data)
	} else {
		v, err = c.decodeOther(written, data)
	}
	vs.codecs.Put(c)
	return v, err
}

func (c *codec[T]) decodeOther(written Type, data []byte) (v T, err error) {
	reader := c.others[written]
	if reader == nil {
		if reader, err = c.Reader([]byte(written.Value().Schema)); err != nil {
			return v, err
		}
		if c.others == nil || len(c.others) >= maxSchemas {
			c.others = map[Type]*message.Reader[T]{}
		}
		c.others[written] = reader
	}
	return reader.Decode(data)
}
