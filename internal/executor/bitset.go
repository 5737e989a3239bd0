package executor

import (
	"math"
	"math/bits"
	"sync/atomic"
)

const wordBits = 64

// cacheLinePad keeps what different cores write on different cache lines.
type cacheLinePad [64]byte

// A bitset is a set of small numbers that any goroutine may change.
type bitset []atomic.Uint64

func newBitset(n int) bitset {
	words := (n + wordBits - 1) / wordBits
	return make(bitset, words, (words+7)&^7) // The capacity fills whole cache lines.
}

func (s bitset) set(i int)   { s[i/wordBits].Or(1 << (i % wordBits)) }
func (s bitset) unset(i int) { s[i/wordBits].And(^(1 << (i % wordBits))) }

// setBelow fills an empty set with the numbers below n.
func (s bitset) setBelow(n int) {
	for i := 0; i*wordBits < n; i++ {
		s[i].Store(math.MaxUint64 >> max((i+1)*wordBits-n, 0))
	}
}

func (s bitset) any() bool {
	for i := range s {
		if s[i].Load() != 0 {
			return true
		}
	}
	return false
}

// take removes and returns a member, or -1. It looks first in the word that holds near, and
// passes over skip members of a word, so that callers with different skips want different members.
func (s bitset) take(near, skip int) int {
	i := near / wordBits
	for range s {
		if i >= len(s) {
			i = 0
		}
		for word := s[i].Load(); word != 0; word = s[i].Load() {
			rest := dropLowest(word, skip)
			lowest := rest & -rest
			before := s[i].And(^lowest)
			if before&lowest != 0 {
				return i*wordBits + bits.TrailingZeros64(lowest)
			}
		}
		i++
	}
	return -1
}

// dropLowest clears so many of the word's lowest set bits, modulo their number. The word must not be 0.
func dropLowest(word uint64, n int) uint64 {
	if n > 0 {
		for range n % bits.OnesCount64(word) {
			word &= word - 1
		}
	}
	return word
}
