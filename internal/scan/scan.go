// Package scan takes apart packets from outside, which hold varints and runs of bytes.
package scan

import (
	"encoding/binary"
	"fmt"
)

// A Reader reads hostile bytes. After its first failure it is empty, and every read gives zero,
// so a parser checks Err only where it would act on what it has read.
type Reader struct {
	// Rest has not been read yet.
	Rest []byte
	// Err is the first failure.
	Err error

	malformed error
}

// New returns a reader of data, whose own failures wrap malformed.
func New(data []byte, malformed error) Reader { return Reader{Rest: data, malformed: malformed} }

// Fail gives a reason why the bytes are malformed, unless the reader has failed already.
func (r *Reader) Fail(reason string) {
	if r.Err == nil {
		r.FailWith(fmt.Errorf("%w: %s", r.malformed, reason))
	}
}

// FailWith is Fail for an error of the caller's.
func (r *Reader) FailWith(err error) {
	if r.Err == nil {
		r.Rest, r.Err = nil, err
	}
}

// More reports whether any bytes are left.
func (r *Reader) More() bool { return len(r.Rest) > 0 }

// Close fails unless all has been read, and returns Err.
func (r *Reader) Close() error {
	if r.More() {
		r.Fail("data follows its content")
	}
	return r.Err
}

// Number reads a varint up to a limit.
func (r *Reader) Number(limit uint64) uint64 {
	u, n := binary.Uvarint(r.Rest)
	if n <= 0 || u > limit {
		r.Fail("a number is cut off or out of range")
		return 0
	}
	r.Rest = r.Rest[n:]
	return u
}

// Bytes returns the next n bytes, without copying them.
func (r *Reader) Bytes(n uint64) (data []byte) {
	if n > uint64(len(r.Rest)) {
		r.Fail("its content ends early")
		return nil
	}
	data, r.Rest = r.Rest[:n], r.Rest[n:]
	return data
}

// Word reads four little-endian bytes.
func (r *Reader) Word() uint32 {
	if data := r.Bytes(4); data != nil {
		return binary.LittleEndian.Uint32(data)
	}
	return 0
}
