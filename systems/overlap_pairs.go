package systems

import (
	"math/bits"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
)

// A pair is two colliders that touch.
type pair struct{ A, B ecs.Entity }

// A pairSet is a hash set. Unlike a map, refilling it never allocates, and emptying it costs no more than the next use.
type pairSet struct {
	slots []pair
	shift uint8
}

// reset empties the set, and makes room for n pairs.
func (s *pairSet) reset(n int) {
	size := bits.Len(uint(n)) + 1
	mem.SetLen(&s.slots, 1<<size)
	clear(s.slots)
	s.shift = uint8(64 - size)
}

// slot returns where p is, or else where it belongs.
func (s *pairSet) slot(p pair) *pair {
	i := int((p.A.Bits()*golden ^ p.B.Bits()) * golden >> s.shift)
	for s.slots[i] != p && !s.slots[i].A.IsZero() {
		i = (i + 1) & (len(s.slots) - 1)
	}
	return &s.slots[i]
}

func (s *pairSet) has(p pair) bool { return *s.slot(p) == p }

// add reports whether p is new.
func (s *pairSet) add(p pair) bool {
	slot := s.slot(p)
	fresh := *slot != p
	*slot = p
	return fresh
}

// findings holds the pairs that each piece of a parallel loop has found, and keeps the memory for the next loop.
type findings [][]pair

// prepare empties the findings for a loop over n things.
func (f *findings) prepare(n, grain int) {
	for i := range *f {
		(*f)[i] = (*f)[i][:0]
	}
	for len(*f)*grain < n {
		*f = append(*f, nil)
	}
}
