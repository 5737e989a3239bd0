package storage

import (
	"math/bits"
	"unsafe"

	"github.com/weft-ecs/weft/internal/mem"
)

const (
	rowBits = 10
	// MaxRows is the most rows that a chunk holds.
	MaxRows = 1 << rowBits
	// maxColumnBytes bounds a chunk's column, unless a single value is larger.
	maxColumnBytes = 64 << 10
	// maxSlab is the most buffers that are allocated as one.
	maxSlab   = 64
	maxChunks = 1 << (32 - rowBits)
)

// Place is a chunk's number and a row in it. Chunk 0 does not exist, so the zero Place is nowhere.
type Place uint32

func (p Place) chunk() uint32 { return uint32(p >> rowBits) }
func (p Place) row() int      { return int(p & (MaxRows - 1)) }

// fullRows returns the rows of a chunk whose largest column is of a kind.
// They decide the order of rows after a batch, so they are the same on every platform.
func fullRows(k *mem.Kind) int {
	fit := maxColumnBytes / max(k.Plan.Size64(), 1)
	return min(MaxRows, 1<<max(bits.Len64(fit)-1, 0))
}

// column holds one type's values for every chunk that has them.
type column struct {
	byChunk []unsafe.Pointer
	mem.Pool
}

func newColumn(k *mem.Kind) *column { return &column{Pool: mem.Pool{Kind: *k}} }

// base returns the values of at's chunk, or nil if it lacks this column.
func (c *column) base(at Place) unsafe.Pointer {
	if chunk := at.chunk(); uint(chunk) < uint(len(c.byChunk)) {
		return c.byChunk[chunk]
	}
	return nil
}

// at returns the value at a place whose chunk has this column.
func (c *column) at(at Place) unsafe.Pointer {
	return unsafe.Add(c.byChunk[at>>rowBits], uintptr(at&(MaxRows-1))*c.Size) // SAFETY: The row is within the chunk.
}

// row is a Place, taken apart once for all the columns that it is used in.
type row struct{ chunk, index uintptr }

func (p Place) split() row { return row{uintptr(p >> rowBits), uintptr(p & (MaxRows - 1))} }

// in returns the row's value in a column whose values have a size.
func (r row) in(c *column, size uintptr) unsafe.Pointer {
	// SAFETY: The row's chunk has the column, so byChunk reaches that far, and the row is within the chunk.
	base := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.byChunk)), r.chunk*uintptr(wordBytes)))
	return unsafe.Add(base, r.index*size)
}

// copyRow copies one row of each column. Plain values of 16 bytes, the most common, need no call.
func copyRow(columns []*column, to, from Place) {
	dst, src := to.split(), from.split()
	for _, c := range columns {
		if c.RawSize == 16 {
			*(*[16]byte)(dst.in(c, 16)) = *(*[16]byte)(src.in(c, 16)) // SAFETY: The values are 16 plain bytes.
		} else {
			c.CopyOne(dst.in(c, c.Size), src.in(c, c.Size))
		}
	}
}

// shiftRow is copyRow from hole to moved, and then from tail to hole, in one pass.
func shiftRow(columns []*column, moved, hole, tail Place) {
	dst, middle, src := moved.split(), hole.split(), tail.split()
	for _, c := range columns {
		if c.RawSize == 16 {
			mem.Shift[[16]byte](dst.in(c, 16), middle.in(c, 16), src.in(c, 16))
		} else {
			c.ShiftOne(dst.in(c, c.Size), middle.in(c, c.Size), src.in(c, c.Size))
		}
	}
}
