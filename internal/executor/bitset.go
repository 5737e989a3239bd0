package executor

import (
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
	return make(bitset, words, (words+7)&^7) // whole cache lines
}

func (s bitset) set(i int)   { s[i/wordBits].Or(1 << (i % wordBits)) }
func (s bitset) unset(i int) { s[i/wordBits].And(^(1 << (i % wordBits))) }

func (s bitset) any() bool {
	for i := range s {
		if s[i].Load() != 0 {
			return true
		}
	}
	return false
}

// take removes and returns a member, or -1. It looks first in the word that holds near.
func (s bitset) take(near int) int {
	i := near / wordBits
	for range s {
		if i >= len(s) {
			i = 0
		}
		for word := s[i].Load(); word != 0; word = s[i].Load() {
			if s[i].CompareAndSwap(word, word&(word-1)) {
				return i*wordBits + bits.TrailingZeros64(word)
			}
		}
		i++
	}
	return -1
}
