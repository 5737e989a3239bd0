package storage

import "github.com/weft-ecs/weft/internal/entity"

// Bitset is a set of small numbers. The zero value is empty.
type Bitset []uint64

// Has reports whether n is in the set.
func (b Bitset) Has(n uint32) bool { return uint(n>>6) < uint(len(b)) && b[n>>6]>>(n&63)&1 != 0 }

// Add puts n into the set.
func (b *Bitset) Add(n uint32) {
	if int(n>>6) >= len(*b) {
		*b = extended(*b, int(n>>6)+1)
	}
	(*b)[n>>6] |= 1 << (n & 63)
}

// Reserve makes room for the numbers below n.
func (b *Bitset) Reserve(n int) { *b = extended(*b, n>>6+1) }

// Remove takes out n, which must have been added before.
func (b Bitset) Remove(n uint32) { b[n>>6] &^= 1 << (n & 63) }

// hiddenSet holds the disabled entities. While it is empty, nothing pays for it.
type hiddenSet struct {
	count   int
	indexes Bitset
	epoch   uint32 // changes when the set empties, which clears the mark of every chunk
}

func (h *hiddenSet) has(id entity.ID) bool { return h.indexes.Has(uint32(id)) }

func (h *hiddenSet) remove(id entity.ID) {
	if h.has(id) {
		h.indexes.Remove(id.Index())
		if h.count--; h.count == 0 {
			h.epoch++
		}
	}
}

// Hidden reports whether a live entity is disabled.
func (s *Store) Hidden(id entity.ID) bool { return s.hidden.has(id) }

// SetHidden disables or enables an entity, and reports whether it is alive.
// A flip counts as a change to its tracked components, so that no query misses one made in between.
func (s *Store) SetHidden(id entity.ID, hidden bool) bool {
	at := s.home(id)
	if at == 0 || s.hidden.has(id) == hidden {
		return at != 0
	}
	chunk := s.chunks[at.chunk()]
	if hidden {
		s.hidden.indexes.Add(id.Index())
		s.hidden.count++
		chunk.hides = s.hidden.epoch
	} else {
		s.hidden.remove(id)
	}
	for _, c := range chunk.table.marked {
		c.MarkChanged(at, s.Clock)
	}
	for _, c := range s.sparse {
		if c.ticks != nil && c.indexed(id) != 0 {
			c.MarkChanged(c.indexed(id), s.Clock)
		}
	}
	return true
}
