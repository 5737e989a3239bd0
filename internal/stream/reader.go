package stream

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/zeebo/xxh3"
)

// A Reader hands out the payload of a save, block by block. It never reads past the end of the save.
type Reader struct {
	src io.Reader
	// spare holds the memory of blocks that were released.
	spare [][]byte
	// hash covers the file so far, and received counts its payload.
	hash, received uint64
	// err is what Next returns from now on. It is io.EOF after the last block.
	err error
}

// NewReader reads the header on src. If that is wrong, Next returns the reason.
func NewReader(src io.Reader) *Reader {
	r := &Reader{src: src}
	header := make([]byte, headerSize)
	n, err := io.ReadFull(src, header)
	switch version := le.Uint32(header[len(magic):]); {
	case n == 0 && errors.Is(err, io.EOF):
		r.err = fmt.Errorf("%w: the input is empty", ErrNotSave)
	case !strings.HasPrefix(magic, string(header[:min(n, len(magic))])):
		r.err = fmt.Errorf("%w: %s", ErrNotSave, Foreign(header[:n]))
	case err != nil:
		r.err = readError(err)
	case version > Version:
		r.err = newerVersion(version, Version)
	}
	r.hash = xxh3.Hash(header)
	return r
}

// Next returns the verified payload of the next block, or io.EOF after the last. After one error it fails for good.
func (r *Reader) Next() (payload []byte, err error) {
	if r.err != nil {
		return nil, r.err
	}
	payload, r.err = r.readBlock()
	if r.err != nil {
		return nil, r.err
	}
	r.received += uint64(len(payload))
	if len(payload) < blockSize {
		r.err = io.EOF
	}
	return payload, nil
}

// ReadAll returns the whole verified payload of a save.
func ReadAll(src io.Reader) (content []byte, err error) {
	r := NewReader(src)
	for {
		payload, err := r.Next()
		if errors.Is(err, io.EOF) {
			return content, nil
		}
		if err != nil {
			return nil, err
		}
		content = append(content, payload...)
		r.Release(payload)
	}
}

// Release lets a later block use the memory of a payload that Next returned.
func (r *Reader) Release(payload []byte) { r.spare = append(r.spare, payload) }

// Damaged returns ErrCorrupt, which also stands for a payload that makes no sense.
func (r *Reader) Damaged() error { return ErrCorrupt }

func (r *Reader) readBlock() ([]byte, error) {
	var length [lengthSize]byte
	if _, err := io.ReadFull(r.src, length[:]); err != nil {
		return nil, readError(err)
	}
	n := le.Uint32(length[:])
	if n > blockSize {
		return nil, fmt.Errorf("%w: the block after %d bytes of content has an impossible length", ErrCorrupt, r.received)
	}
	block := r.buffer(int(n) + hashSize)
	if _, err := io.ReadFull(r.src, block); err != nil {
		return nil, readError(err)
	}
	r.hash = xxh3.HashSeed(block[:n], r.hash)
	if r.hash != le.Uint64(block[n:]) {
		return nil, fmt.Errorf("%w: the block after %d bytes of content fails its integrity check", ErrCorrupt, r.received)
	}
	return block[:n], nil
}

// buffer returns size bytes of memory, from a released block if there is one.
func (r *Reader) buffer(size int) []byte {
	last := len(r.spare) - 1
	if last < 0 || cap(r.spare[last]) < size {
		return make([]byte, size)
	}
	block := r.spare[last]
	r.spare = r.spare[:last]
	return block[:size]
}

func newerVersion(version, newest uint32) error {
	return fmt.Errorf("%w: it has version %d and this program reads up to %d: upgrade Weft", ErrVersion, version, newest)
}

func readError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: it is cut short: %w", ErrCorrupt, io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("weft: reading the save: %w", err)
}
