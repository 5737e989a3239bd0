package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
)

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

// copyRows copies values to scattered rows: those of other rows or, if there are none, those at an offset in cells.
// Its loops make no calls for the common sizes, so the processor waits for many cache misses at once.
func (c *column) copyRows(to, from []Place, cells []mem.Cell, offset uintptr) {
	switch c.RawSize {
	case 1:
		copyRowsAs[byte](c, to, from, cells, offset)
	case 4:
		copyRowsAs[[4]byte](c, to, from, cells, offset)
	case 8:
		copyRowsAs[[8]byte](c, to, from, cells, offset)
	case 12:
		copyRowsAs[[12]byte](c, to, from, cells, offset)
	case 16:
		copyRowsAs[[16]byte](c, to, from, cells, offset)
	case 24:
		copyRowsAs[[24]byte](c, to, from, cells, offset)
	case 32:
		copyRowsAs[[32]byte](c, to, from, cells, offset)
	case 48:
		copyRowsAs[[48]byte](c, to, from, cells, offset)
	case 64:
		copyRowsAs[[64]byte](c, to, from, cells, offset)
	default:
		for i, at := range from {
			c.Copy(c.at(to[i]), c.at(at), 1)
		}
		for i, cell := range cells {
			c.Copy(c.at(to[i]), unsafe.Add(cell.Ptr, offset), 1) // SAFETY: The cell has a value of the column's type there.
		}
	}
}

// SAFETY: T has the size of the column's values, which hold no pointers, and the rows' chunks have the column.
func copyRowsAs[T any](c *column, to, from []Place, cells []mem.Cell, offset uintptr) {
	var zero T
	bases := c.byChunk
	for i, src := range from {
		dst := to[i]
		*(*T)(unsafe.Add(bases[dst>>rowBits], uintptr(dst%MaxRows)*unsafe.Sizeof(zero))) =
			*(*T)(unsafe.Add(bases[src>>rowBits], uintptr(src%MaxRows)*unsafe.Sizeof(zero)))
	}
	for i, cell := range cells {
		dst := to[i]
		*(*T)(unsafe.Add(bases[dst>>rowBits], uintptr(dst%MaxRows)*unsafe.Sizeof(zero))) = *(*T)(unsafe.Add(cell.Ptr, offset))
	}
}
