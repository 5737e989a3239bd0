// Package wire is all that a cluster stores or sends. docs/cluster-format.md describes the bytes.
//
//   - format.go: the header, with its version.
//   - stored.go: settings, records and checkpoints.
//   - sent.go: batches, acknowledgements and what hosts and clients tell each other.
//   - message.go: messages, and why one is refused.
//   - values.go: the values in messages.
//   - names.go: ids, and the keys of shards and sessions.
//
// The fields of these types, in their order, are the format. A change needs a new [Version].
package wire

import (
	"errors"
	"fmt"
)

// Version is the version of the format that is written, and the only one that is read.
const Version = 1

const (
	magic      = 'W'
	headerSize = 3
)

// ErrFormat reports bytes that are damaged, or of a version that this build does not know.
var ErrFormat = errors.New("weft: unreadable cluster data")

// A Format encodes one of this package's types. It is safe for concurrent use.
type Format[T any] struct {
	tag   byte
	what  string
	check func(*T) error // This may be nil.
}

// Encode returns the header and v.
func (f Format[T]) Encode(v T) []byte { return f.Append(nil, v) }

// Append is Encode into a buffer.
func (f Format[T]) Append(dst []byte, v T) []byte {
	data, err := f.values().Append(append(dst, magic, f.tag, Version), v)
	if err != nil {
		panic(err) // This package's types have no marshalers and no cycles.
	}
	return data
}

// Is reports whether data has the tag of this format.
func (f Format[T]) Is(data []byte) bool {
	return len(data) >= headerSize && data[0] == magic && data[1] == f.tag
}

// Decode is the inverse of Encode. The data may be hostile, and the result shares no memory with it.
func (f Format[T]) Decode(data []byte) (T, error) {
	var zero T
	if !f.Is(data) {
		return zero, fmt.Errorf("%w: it is no %s", ErrFormat, f.what)
	}
	if data[2] != Version {
		return zero, fmt.Errorf("%w: the %s has format version %d, and this build knows %d: upgrade Weft", ErrFormat, f.what, data[2], Version)
	}
	values := f.values()
	v, err := values.Decode(values.Type, data[headerSize:])
	if err == nil && f.check != nil {
		err = f.check(&v)
	}
	if err != nil {
		return zero, fmt.Errorf("%w: the %s is damaged: %v", ErrFormat, f.what, err) //nolint:errorlint // The cause is no error of the caller's.
	}
	return v, nil
}

func (Format[T]) values() *Values[T] {
	values, err := ValuesOf[T]()
	if err != nil {
		panic(err) // This package's types are plain data.
	}
	return values
}
