package mem

import (
	"math/bits"
	"unsafe"
)

// poolLevels bounds a pool's buffers to 1,024 values.
const poolLevels = 11

// Pool keeps the buffers that were given back, so that a steady world allocates nothing.
// Every buffer holds a power of two of values, 1,024 at most.
type Pool struct {
	Kind
	spare *[poolLevels][]unsafe.Pointer // The index is log2 of the number of values.
}

func levelOf(values int) int { return bits.TrailingZeros(uint(values)) }

// Take returns a buffer for n values, and halves a larger spare one before it allocates.
func (p *Pool) Take(n int) unsafe.Pointer {
	want := levelOf(n)
	for level := want; p.spare != nil && level < poolLevels; level++ {
		stack := p.spare[level]
		if len(stack) == 0 {
			continue
		}
		buffer := stack[len(stack)-1]
		stack[len(stack)-1] = nil
		p.spare[level] = stack[:len(stack)-1]
		for level > want {
			level--
			p.Give(p.Offset(buffer, 1<<level), 1<<level)
		}
		return buffer
	}
	return p.Alloc(n)
}

// Give takes back a buffer for n values, none of which points to anything.
func (p *Pool) Give(buffer unsafe.Pointer, n int) {
	if p.Size == 0 {
		return
	}
	if p.spare == nil {
		p.spare = new([poolLevels][]unsafe.Pointer)
	}
	level := levelOf(n)
	p.spare[level] = append(p.spare[level], buffer)
}

// Prepare sees to it that Take(n) need not allocate. If it would, Prepare adds a slab of count buffers.
func (p *Pool) Prepare(n, count int) {
	for level := levelOf(n); p.spare != nil && level < poolLevels; level++ {
		if len(p.spare[level]) > 0 {
			return
		}
	}
	p.AddSlab(n, count)
}

// AddSlab adds count spare buffers for n values each. They lie side by side,
// so that the processor's prefetching carries on from one into the next.
func (p *Pool) AddSlab(n, count int) {
	slab := p.Alloc(n * count)
	for i := count - 1; i >= 0; i-- {
		p.Give(p.Offset(slab, i*n), n)
	}
}

// Spares returns the number of spare buffers for exactly n values.
func (p *Pool) Spares(n int) int {
	if p.spare == nil {
		return 0
	}
	return len(p.spare[levelOf(n)])
}

// ReserveHalves lets the pool hold count buffers of each size below n without allocating. It must have a spare buffer.
func (p *Pool) ReserveHalves(n, count int) {
	for level := range levelOf(n) {
		p.spare[level] = RoomFor(p.spare[level], count)
	}
}

// SpareValues returns the number of values that the spare buffers have room for.
func (p *Pool) SpareValues() (n int) {
	if p.spare != nil {
		for level, stack := range p.spare {
			n += len(stack) << level
		}
	}
	return n
}

// DropSpares leaves the spare buffers to the collector.
func (p *Pool) DropSpares() { p.spare = nil }
