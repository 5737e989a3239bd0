package systems

import (
	"math/bits"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
)

// resource returns the resource T, which it first sets to zero if the world has none.
func resource[T any](scope ecs.Scope) *T {
	if ecs.MutResource[T](scope) == nil {
		ecs.SetResource(scope, *new(T))
	}
	return ecs.MutResource[T](scope)
}

// findings holds what each piece of a parallel loop has found, and keeps the memory for the next loop.
type findings[T any] [][]T

// prepare empties the findings for a loop over n things.
func (f *findings[T]) prepare(n, grain int) {
	for i := range *f {
		(*f)[i] = (*f)[i][:0]
	}
	for len(*f)*grain < n {
		*f = append(*f, nil)
	}
}

// golden is 2⁶⁴ divided by the golden ratio. Multiplying by it spreads consecutive numbers evenly over the top bits.
const golden = 0x9e3779b97f4a7c15

// A pair is two entities, or one and the zero Entity.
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
