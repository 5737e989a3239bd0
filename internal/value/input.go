package value

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// A Source supplies encoded bytes in pieces. It is called once for a piece, and never for a value.
type Source interface {
	// Next returns the next piece, which may be empty, or io.EOF after the last.
	Next() ([]byte, error)
	// Release takes back a piece that has been read, so that the source can use its memory again.
	Release(piece []byte)
	// Damaged returns the error that stands for content that no Encoder writes.
	Damaged() error
}

// Bytes returns a Source of data. Errors about its content wrap damaged.
// What is decoded shares no memory with data.
func Bytes(data []byte, damaged error) Source { return &bytesSource{data, damaged} }

type bytesSource struct {
	unread  []byte
	damaged error
}

func (s *bytesSource) Next() ([]byte, error) {
	if len(s.unread) == 0 {
		return nil, io.EOF
	}
	piece := s.unread
	s.unread = nil
	return piece, nil
}

func (s *bytesSource) Release([]byte) {}

func (s *bytesSource) Damaged() error { return s.damaged }

// An input reads numbers and bytes from a Source, and lets its caller allocate only for data that has arrived.
// After the first failure, which Err keeps, every read gives zeros and every count is 0.
type input struct {
	src Source
	// current is the piece that is being read, and rest is its unread part.
	current, rest []byte
	// ahead holds the pieces that were received to cover a claim and have not been read.
	ahead [][]byte
	// received counts the bytes that have arrived, and claimed those that Claim has promised.
	received, claimed uint64
	err               error
}

// Err returns the first failure.
func (in *input) Err() error { return in.err }

// Fail records err, unless it is nil or something failed before.
func (in *input) Fail(err error) {
	if in.err == nil && err != nil {
		in.err, in.rest, in.ahead = err, nil, nil
	}
}

// Corrupt fails with the source's error for damaged content, and a reason.
func (in *input) Corrupt(format string, args ...any) {
	if in.err == nil {
		in.Fail(fmt.Errorf("%w: %w", in.src.Damaged(), fmt.Errorf(format, args...)))
	}
}

// Close fails unless the whole input has been read, and returns Err.
func (in *input) Close() error {
	for len(in.rest) == 0 {
		if !in.nextPiece() {
			return in.err
		}
	}
	in.Corrupt("data follows its content")
	return in.err
}

// Claim returns n if the input can hold n more items of at least size bytes,
// and otherwise fails. Claims add up, and it reads ahead until they are covered:
// so what a caller allocates for its claims is in proportion to the real input.
// No byte may be claimed twice.
func (in *input) Claim(n, size uint64) int {
	if n > math.MaxInt || size > 0 && n > (1<<62-in.claimed)/size {
		in.Corrupt("it announces %d items", n)
		return 0
	}
	in.claimed += n * size
	for in.claimed > in.received {
		piece, ok := in.receive()
		if !ok {
			in.Corrupt("it announces %d items, more than it holds", n)
			return 0
		}
		in.ahead = append(in.ahead, piece)
	}
	if in.err != nil {
		return 0
	}
	return int(n)
}

// Count reads a number of items and claims them.
func (in *input) Count(size uint64) int { return in.Claim(in.Uint(), size) }

// Uint reads a varint.
func (in *input) Uint() uint64 {
	if u, n := binary.Uvarint(in.rest); n > 0 {
		in.rest = in.rest[n:]
		return u
	}
	u, err := binary.ReadUvarint(in)
	if err != nil {
		in.Corrupt("%w", err)
		return 0
	}
	return u
}

// ReadByte reads one byte.
func (in *input) ReadByte() (byte, error) {
	var b [1]byte
	in.Fill(b[:])
	return b[0], in.err
}

// Bytes reads n bytes into a new slice.
func (in *input) Bytes(n uint64) []byte {
	data := make([]byte, in.Claim(n, 1))
	in.Fill(data)
	return data
}

// View is Bytes, but may return the source's own memory. If that source is not from Bytes, it is good only until the next read.
func (in *input) View(n uint64) []byte {
	if n > uint64(len(in.rest)) {
		return in.Bytes(n)
	}
	data := in.rest[:n:n]
	in.rest = in.rest[n:]
	return data
}

// Text reads a length and a string.
func (in *input) Text() string {
	n := in.Uint()
	if n > uint64(len(in.rest)) {
		return string(in.Bytes(n))
	}
	text := string(in.rest[:n])
	in.rest = in.rest[n:]
	return text
}

// Fill reads len(dst) bytes.
func (in *input) Fill(dst []byte) {
	for {
		n := copy(dst, in.rest)
		dst, in.rest = dst[n:], in.rest[n:]
		if len(dst) == 0 || !in.demandPiece() {
			clear(dst)
			return
		}
	}
}

// Skip passes over n bytes.
func (in *input) Skip(n uint64) {
	for {
		take := min(n, uint64(len(in.rest)))
		n, in.rest = n-take, in.rest[take:]
		if n == 0 || !in.demandPiece() {
			return
		}
	}
}

// demandPiece is nextPiece for a caller that fails without one.
func (in *input) demandPiece() bool {
	if !in.nextPiece() {
		in.Corrupt("its content ends early")
	}
	return in.err == nil
}

// nextPiece makes the next piece the current one, and reports whether there is one.
func (in *input) nextPiece() (ok bool) {
	if in.current != nil {
		in.src.Release(in.current)
	}
	if len(in.ahead) > 0 {
		in.current, ok = in.ahead[0], true
		in.ahead[0] = nil
		in.ahead = in.ahead[1:]
	} else {
		in.current, ok = in.receive()
	}
	in.rest = in.current
	return ok
}

// receive takes a piece from the source. It reports false at the end and after a failure.
func (in *input) receive() (piece []byte, ok bool) {
	if in.err != nil {
		return nil, false
	}
	piece, err := in.src.Next()
	if err != nil {
		if !errors.Is(err, io.EOF) {
			in.Fail(err)
		}
		return nil, false
	}
	in.received += uint64(len(piece))
	return piece, true
}
