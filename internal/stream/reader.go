package stream

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/zeebo/xxh3"
)

// A Reader reads the payload of a save. After the first failure, which Err
// keeps, every read gives zeros and every count is 0.
type Reader struct {
	src      io.Reader
	rest     []byte   // what is unread of the current block
	current  []byte   // that block
	spare    [][]byte // blocks that have been read
	ahead    [][]byte // blocks received for a claim and not yet read
	hash     uint64
	ended    bool // the last block has been received
	received uint64
	claimed  uint64
	err      error
}

// NewReader checks the header on src. It never reads past the end of the save.
func NewReader(src io.Reader) *Reader {
	r := &Reader{src: src}
	header := make([]byte, headerSize)
	n, err := io.ReadFull(src, header)
	switch {
	case n == 0 && errors.Is(err, io.EOF):
		r.Fail(fmt.Errorf("%w: the input is empty", ErrNotSave))
	case !strings.HasPrefix(magic, string(header[:min(n, len(magic))])):
		r.Fail(fmt.Errorf("%w: it starts with %q", ErrNotSave, header[:n]))
	case err != nil:
		r.failRead(err)
	case le.Uint32(header[len(magic):]) > Version:
		r.Fail(fmt.Errorf("%w: it has version %d and this program reads up to %d: upgrade Weft",
			ErrVersion, le.Uint32(header[len(magic):]), Version))
	}
	r.hash = xxh3.Hash(header)
	return r
}

// Section returns a Reader of bytes that another Reader has verified.
func Section(data []byte) *Reader {
	return &Reader{rest: data, ended: true, received: uint64(len(data))}
}

// Err returns the first failure.
func (r *Reader) Err() error { return r.err }

// Received returns the size of the payload that has arrived.
func (r *Reader) Received() uint64 { return r.received }

// Fail records err, unless it is nil or something failed before.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.err, r.rest, r.ahead = err, nil, nil
	}
}

// Corrupt fails with ErrCorrupt and a reason.
func (r *Reader) Corrupt(format string, args ...any) {
	if r.err == nil {
		r.Fail(fmt.Errorf("%w: %w", ErrCorrupt, fmt.Errorf(format, args...)))
	}
}

// Close fails unless the whole payload has been read, and returns Err.
func (r *Reader) Close() error {
	for len(r.rest) == 0 && r.nextBlock() {
	}
	if len(r.rest) > 0 {
		r.Corrupt("data follows its content")
	}
	return r.err
}

// Claim returns n if the payload can hold n more items of at least size bytes,
// and otherwise fails. Claims add up, and it reads ahead until they are covered:
// so what a caller allocates for its claims is in proportion to the real input.
// No byte may be claimed twice.
func (r *Reader) Claim(n, size uint64) int {
	if n > math.MaxInt || size > 0 && n > (1<<62-r.claimed)/size {
		r.Corrupt("it announces %d items", n)
		return 0
	}
	for r.claimed += n * size; r.claimed > r.received && r.err == nil; {
		if r.ended {
			r.Corrupt("it announces %d items, more than it holds", n)
		} else if block := r.receive(); r.err == nil {
			r.ahead = append(r.ahead, block)
		}
	}
	if r.err != nil {
		return 0
	}
	return int(n)
}

// Count reads a number of items and claims them.
func (r *Reader) Count(size uint64) int { return r.Claim(r.Uint(), size) }

// Uint reads a varint.
func (r *Reader) Uint() uint64 {
	if u, n := binary.Uvarint(r.rest); n > 0 {
		r.rest = r.rest[n:]
		return u
	}
	u, err := binary.ReadUvarint(r)
	if err != nil {
		r.Corrupt("%w", err)
		return 0
	}
	return u
}

// ReadByte reads one byte.
func (r *Reader) ReadByte() (byte, error) {
	var b [1]byte
	r.Fill(b[:])
	return b[0], r.err
}

// Bytes reads n bytes into a new slice.
func (r *Reader) Bytes(n uint64) []byte {
	data := make([]byte, r.Claim(n, 1))
	r.Fill(data)
	return data
}

// Text reads a length and a string.
func (r *Reader) Text() string {
	n := r.Uint()
	if n > uint64(len(r.rest)) {
		return string(r.Bytes(n))
	}
	text := string(r.rest[:n])
	r.rest = r.rest[n:]
	return text
}

// Fill reads len(dst) bytes.
func (r *Reader) Fill(dst []byte) {
	for {
		n := copy(dst, r.rest)
		dst, r.rest = dst[n:], r.rest[n:]
		if len(dst) == 0 || !r.more() {
			clear(dst)
			return
		}
	}
}

// Skip passes over n bytes.
func (r *Reader) Skip(n uint64) {
	for {
		take := min(n, uint64(len(r.rest)))
		n, r.rest = n-take, r.rest[take:]
		if n == 0 || !r.more() {
			return
		}
	}
}

func (r *Reader) more() bool {
	if !r.nextBlock() {
		r.Corrupt("its content ends early")
	}
	return r.err == nil
}

func (r *Reader) nextBlock() bool {
	if r.current != nil {
		r.spare, r.current = append(r.spare, r.current), nil
	}
	switch {
	case len(r.ahead) > 0:
		r.current, r.ahead[0], r.ahead = r.ahead[0], nil, r.ahead[1:]
	case r.ended || r.err != nil:
		return false
	default:
		r.current = r.receive()
	}
	r.rest = r.current
	return r.err == nil
}

// receive reads and verifies one block.
func (r *Reader) receive() []byte {
	var length [lengthSize]byte
	if _, err := io.ReadFull(r.src, length[:]); err != nil {
		r.failRead(err)
		return nil
	}
	n := le.Uint32(length[:])
	if n > blockSize {
		r.Corrupt("the block after %d bytes of content has an impossible length", r.received)
		return nil
	}
	var buf []byte
	if last := len(r.spare) - 1; last >= 0 {
		buf, r.spare = r.spare[last], r.spare[:last]
	}
	if cap(buf) < int(n)+hashSize {
		buf = make([]byte, n+hashSize)
	}
	buf = buf[:n+hashSize]
	if _, err := io.ReadFull(r.src, buf); err != nil {
		r.failRead(err)
		return nil
	}
	r.hash = xxh3.HashSeed(buf[:n], r.hash)
	if r.hash != le.Uint64(buf[n:]) {
		r.Corrupt("the block after %d bytes of content fails its integrity check", r.received)
		return nil
	}
	r.received, r.ended = r.received+uint64(n), n < blockSize
	return buf[:n]
}

func (r *Reader) failRead(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		r.Corrupt("it is cut short: %w", io.ErrUnexpectedEOF)
	} else {
		r.Fail(fmt.Errorf("weft: reading the save: %w", err))
	}
}
