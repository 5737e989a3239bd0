// Package message encodes single values of a Go type, such as inputs, with the save's schemas and codec.
//
// An encoded value stands alone, and holds neither its length nor its schema. Whoever stores or sends values
// keeps the schema too, and reads them with [Codec.Reader] once the type may have changed.
// Equal values have equal bytes on every platform.
package message

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// ErrCorrupt reports bytes that are no value of their schema, or no schema.
var ErrCorrupt = errors.New("an encoded value is damaged")

// A Codec encodes and decodes values of T. It allocates nothing for plain data, and is for one goroutine at a time.
type Codec[T any] struct {
	own     *Reader[T]
	kind    *mem.Kind
	schema  []byte
	encoder *value.Encoder
	out     appender
	// held is the value that is being encoded, which on the stack would escape.
	held T
}

// New returns a codec of T. Its error wraps [value.ErrOpaque] if T holds a pointer,
// function, channel or interface outside a type that marshals itself.
func New[T any]() (*Codec[T], error) {
	c := &Codec[T]{kind: mem.KindOf[T]()}
	if err := c.kind.Plan.Opaque(); err != nil {
		return nil, fmt.Errorf("%w: %w: use plain data, or give the type that holds it MarshalBinary and UnmarshalBinary methods", value.ErrOpaque, err)
	}
	c.encoder = value.NewEncoder(&c.out)
	c.encoder.Describe(c.kind.Plan)
	if err := c.encoder.Flush(); err != nil {
		return nil, err
	}
	c.schema, c.out = c.out, nil
	var err error
	if c.own, err = c.Reader(c.schema); err != nil {
		return nil, err
	}
	return c, nil
}

// Schema returns the description of T, which holds the names of its fields but not its own. It is read-only.
func (c *Codec[T]) Schema() []byte { return c.schema }

// Append appends at least one byte for v to dst. It fails only for a marshaler's error or a cycle, and then returns dst.
func (c *Codec[T]) Append(dst []byte, v T) ([]byte, error) {
	c.held, c.out = v, dst
	c.encoder.Reset()
	if c.kind.Plan.Empty() {
		c.encoder.Pad(1)
	} else {
		c.encoder.Values(c.kind.Plan, mem.CellOf(&c.held).Ptr, 1)
	}
	err := c.encoder.Flush()
	encoded := c.out
	var zero T
	c.held, c.out = zero, nil
	if err != nil {
		return dst, err
	}
	return encoded, nil
}

// Decode is [Reader.Decode] for what Append wrote.
func (c *Codec[T]) Decode(data []byte) (T, error) { return c.own.Decode(data) }

// A Reader decodes values that were encoded under one schema. It is for one goroutine at a time.
type Reader[T any] struct {
	reading *value.Reading
	decoder value.Decoder
	decoded mem.Vector
}

// Reader returns a reader of the values that a codec with a schema wrote. As in a save, fields are matched by name:
// those that T lacks are passed over, and new ones are zero. Any other difference is a [value.ErrMismatch]
// that names the field. The schema may be hostile.
func (c *Codec[T]) Reader(schema []byte) (*Reader[T], error) {
	r := &Reader[T]{decoded: mem.Vector{Kind: c.kind}}
	r.decoder.Reset(schema, ErrCorrupt)
	parsed := r.decoder.Schema()
	if parsed == nil {
		r.decoder.Corrupt("its schema is empty")
	}
	if err := r.decoder.Close(); err != nil {
		return nil, err
	}
	var err error
	if r.reading, _, err = parsed.Match(c.kind.Plan); err != nil {
		return nil, fmt.Errorf("%w: %w", value.ErrMismatch, err)
	}
	return r, nil
}

// Decode returns the one value that data holds, which shares no memory with it. The data may be hostile: time and
// memory are in proportion to its length, and an error wraps [ErrCorrupt] or [value.ErrMismatch].
func (r *Reader[T]) Decode(data []byte) (v T, err error) {
	r.decoder.Reset(data, ErrCorrupt)
	r.decoder.Values(r.reading, 1, r.decoded.Zeroed)
	if err = r.decoder.Close(); err == nil {
		v = *mem.As[T](r.decoded.At(0))
	}
	r.decoded.Truncate(0)
	return v, err
}

// An appender is a writer that appends to itself.
type appender []byte

func (a *appender) Write(data []byte) (int, error) {
	*a = append(*a, data...)
	return len(data), nil
}
