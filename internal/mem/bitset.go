package mem

import "math/bits"

// Bitset is a set of small numbers. The zero value is empty.
type Bitset []uint64

// Has reports whether n is in the set.
func (b Bitset) Has(n uint32) bool { return uint(n>>6) < uint(len(b)) && b[n>>6]>>(n&63)&1 != 0 }

// Add puts n into the set.
func (b *Bitset) Add(n uint32) {
	if int(n>>6) >= len(*b) {
		*b = Extended(*b, int(n>>6)+1)
	}
	(*b)[n>>6] |= 1 << (n & 63)
}

// Reserve makes room for the numbers below n.
func (b *Bitset) Reserve(n int) { *b = Extended(*b, n>>6+1) }

// Remove takes out n, which must have been added before.
func (b Bitset) Remove(n uint32) { b[n>>6] &^= 1 << (n & 63) }

// All yields the set's numbers in rising order.
func (b Bitset) All(yield func(uint32) bool) {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			if !yield(uint32(i<<6 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}
