package stream

import (
	"io"

	"github.com/zeebo/xxh3"
)

// A Writer wraps what is written to it in the container.
type Writer struct {
	dst io.Writer
	// block holds room for the length, and then the payload so far.
	block []byte
	hash  uint64
	err   error
}

// NewWriter starts a save on dst. Nothing is complete until Close.
func NewWriter(dst io.Writer) *Writer {
	header := le.AppendUint32([]byte(magic), Version)
	w := &Writer{dst: dst, block: make([]byte, lengthSize, lengthSize+blockSize+hashSize), hash: xxh3.Hash(header)}
	w.send(header)
	return w
}

// Write adds data to the payload. After one error it fails for good.
func (w *Writer) Write(data []byte) (n int, err error) {
	for n < len(data) && w.err == nil {
		take := min(len(data)-n, lengthSize+blockSize-len(w.block))
		w.block = append(w.block, data[n:n+take]...)
		n += take
		if len(w.block) == lengthSize+blockSize {
			w.flush()
		}
	}
	return n, w.err
}

// Close writes the last block. It does not close the destination.
func (w *Writer) Close() error {
	if w.err == nil {
		w.flush()
	}
	return w.err
}

func (w *Writer) flush() {
	le.PutUint32(w.block, uint32(len(w.block)-lengthSize))
	w.hash = xxh3.HashSeed(w.block[lengthSize:], w.hash)
	w.send(le.AppendUint64(w.block, w.hash))
	w.block = w.block[:lengthSize]
}

func (w *Writer) send(data []byte) {
	var n int
	n, w.err = w.dst.Write(data)
	if w.err == nil && n < len(data) {
		w.err = io.ErrShortWrite
	}
}
