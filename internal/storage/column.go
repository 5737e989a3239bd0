package storage

import (
	"math/bits"
	"unsafe"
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

// pool keeps the buffers that chunks gave back, so that a steady world allocates nothing.
// Every buffer holds a power of two of values.
type pool struct {
	Kind
	spare *[rowBits + 1][]unsafe.Pointer // by log2 of the number of values
}

// fullRows returns the rows of a chunk whose largest column is this one.
func (p *pool) fullRows() int {
	fit := maxColumnBytes / max(p.size, 1)
	return min(MaxRows, 1<<max(bits.Len(uint(fit))-1, 0))
}

// take returns a buffer, and halves a larger spare one before it allocates.
func (p *pool) take(rows int) unsafe.Pointer {
	want := bits.TrailingZeros(uint(rows))
	for level := want; p.spare != nil && level <= rowBits; level++ {
		stack := p.spare[level]
		if len(stack) == 0 {
			continue
		}
		buffer := stack[len(stack)-1]
		stack[len(stack)-1] = nil
		p.spare[level] = stack[:len(stack)-1]
		for level > want {
			level--
			p.give(p.offset(buffer, 1<<level), 1<<level)
		}
		return buffer
	}
	return p.typed.alloc(rows)
}

// stock sees to it that the pool has a buffer of so many rows. If it has none, it makes count of them
// side by side: the processor's prefetching then carries on from one chunk into the next.
func (p *pool) stock(rows, count int) {
	for level := bits.TrailingZeros(uint(rows)); p.spare != nil && level <= rowBits; level++ {
		if len(p.spare[level]) > 0 {
			return
		}
	}
	p.addSlab(rows, count)
}

func (p *pool) addSlab(rows, count int) {
	slab := p.typed.alloc(rows * count)
	for i := count - 1; i >= 0; i-- {
		p.give(p.offset(slab, i*rows), rows)
	}
}

// give takes back a buffer that holds no pointers.
func (p *pool) give(buffer unsafe.Pointer, rows int) {
	if p.size == 0 {
		return
	}
	if p.spare == nil {
		p.spare = new([rowBits + 1][]unsafe.Pointer)
	}
	level := bits.TrailingZeros(uint(rows))
	p.spare[level] = append(p.spare[level], buffer)
}

// spareRows returns the number of values that the spare buffers hold.
func (p *pool) spareRows() (rows int) {
	if p.spare != nil {
		for level, stack := range p.spare {
			rows += len(stack) << level
		}
	}
	return rows
}

// column holds one type's values for every chunk that has them.
type column struct {
	byChunk []unsafe.Pointer
	pool
}

func newColumn(k *Kind) *column { return &column{pool: pool{Kind: *k}} }

// base returns the values of at's chunk, or nil if it lacks this column.
func (c *column) base(at Place) unsafe.Pointer {
	if chunk := at.chunk(); uint(chunk) < uint(len(c.byChunk)) {
		return c.byChunk[chunk]
	}
	return nil
}

// at returns the value at a place whose chunk has this column.
func (c *column) at(at Place) unsafe.Pointer {
	return unsafe.Add(c.byChunk[at>>rowBits], uintptr(at&(MaxRows-1))*c.size) // SAFETY: the row is within the chunk.
}

// row is a Place, taken apart once for all the columns that it is used in.
type row struct{ chunk, index uintptr }

func (p Place) split() row { return row{uintptr(p >> rowBits), uintptr(p & (MaxRows - 1))} }

// in returns the row's value in a column whose values have a size.
func (r row) in(c *column, size uintptr) unsafe.Pointer {
	// SAFETY: the row's chunk has the column, so byChunk reaches that far, and the row is within the chunk.
	base := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.byChunk)), r.chunk*uintptr(wordBytes)))
	return unsafe.Add(base, r.index*size)
}

// copyRow copies one row of each column. Plain values of 16 bytes, the most common, need no call.
func copyRow(columns []*column, to, from Place) {
	dst, src := to.split(), from.split()
	for _, c := range columns {
		if c.rawSize == 16 {
			*(*[16]byte)(dst.in(c, 16)) = *(*[16]byte)(src.in(c, 16)) // SAFETY: as in Kind.copyOne.
		} else {
			c.copyOne(dst.in(c, c.size), src.in(c, c.size))
		}
	}
}

// relayRow is copyRow from hole to moved, and then from tail to hole, in one pass.
func relayRow(columns []*column, moved, hole, tail Place) {
	dst, middle, src := moved.split(), hole.split(), tail.split()
	for _, c := range columns {
		if c.rawSize == 16 {
			relay[[16]byte](dst.in(c, 16), middle.in(c, 16), src.in(c, 16))
		} else {
			c.relayOne(dst.in(c, c.size), middle.in(c, c.size), src.in(c, c.size))
		}
	}
}

// extended returns s with at least n elements. The new ones are zero.
func extended[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	if n <= cap(s) {
		clear(s[len(s):n])
		return s[:n]
	}
	// Growing by a quarter keeps the waste in tables of a million entries small.
	grown := make([]T, n, max(n, cap(s)+cap(s)/4+8))
	copy(grown, s)
	return grown
}

// roomFor returns s with a capacity of at least n.
func roomFor[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return extended(s, n)[:len(s)]
}
