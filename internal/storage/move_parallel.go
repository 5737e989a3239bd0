package storage

import "github.com/weft-ecs/weft/internal/mem"

// Which entity gets which id and row depends on every command before it, so one goroutine decides that.
// Copying the values afterwards does not, and large copies are offered to other goroutines.

// Body is work in pieces that touch different memory.
type Body = interface{ Run(worker, piece int) }

// Parallel runs all pieces of a body, on any goroutines, and returns when they have ended.
type Parallel interface{ RunParallel(pieces int, body Body) }

const (
	// minPieceBytes is the least copying that is worth a piece of its own.
	minPieceBytes = 4 << 10
	// minParallelBytes is the least copying that is worth handing to another core.
	minParallelBytes = 64 << 10
)

// fill is values that wait to be copied into rows of one chunk.
type fill struct {
	column *column
	at     Place
	values mem.Values
	n      int
}

type fills struct {
	waiting []fill
	bytes   uintptr
}

func (f *fills) Run(_, piece int) {
	w := &f.waiting[piece]
	w.column.Fill(w.column.at(w.at), w.values, w.n)
}

// Fill sets the values of n rows of one chunk, now or at the next Flush.
// Until then the rows must not move, and the values must not change.
func (s *Store) Fill(c *Component, at Place, values mem.Values, n int) {
	if bytes := uintptr(n) * c.values.Size; bytes >= minPieceBytes && s.Parallel != nil {
		s.fills.waiting = append(s.fills.waiting, fill{&c.values, at, values, n})
		s.fills.bytes += bytes
		return
	}
	c.values.Fill(c.values.at(at), values, n)
}

// Flush does the fills that wait.
func (s *Store) Flush() {
	if f := &s.fills; len(f.waiting) > 0 {
		s.runParallel(len(f.waiting), f.bytes, f)
		clear(f.waiting)
		f.waiting, f.bytes = f.waiting[:0], 0
	}
}

func (s *Store) runParallel(pieces int, bytes uintptr, body Body) {
	if s.Parallel != nil && pieces > 1 && bytes >= minParallelBytes {
		s.Parallel.RunParallel(pieces, body)
		return
	}
	for piece := range pieces {
		body.Run(0, piece)
	}
}
