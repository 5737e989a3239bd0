package storage

import (
	"iter"
	"math/bits"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// unnotedSets is the number of sparse sets that note no entity, so that a world with few sets pays nothing for adding to them.
const unnotedSets = 2

// holding tells for each page of slots which sparse sets may hold its entities, so that a despawn need not probe them all.
// A mask has bit i for each set whose position in Store.sparse is i modulo 32. A bit stays until the entity dies.
type holding []holdingPage

type holdingPage struct {
	unnoted uint32                 // unnoted is the mask of the unnoted sets that have this page.
	noted   *[1 << pageBits]uint32 // noted has a mask for each slot, and is nil unless a noted set has this page.
}

// addPage must be called for each page that c's set gets.
func (h *holding) addPage(c *Component, number uint) {
	*h = mem.Extended(*h, int(number)+1)
	if p := &(*h)[number]; !c.noted {
		p.unnoted |= c.setBit
	} else if p.noted == nil {
		p.noted = new([1 << pageBits]uint32)
	}
}

// note must be called for each entity that gets a row in c's set.
func (h holding) note(c *Component, id entity.ID) {
	if c.noted {
		h[uint32(id)>>pageBits].noted[id&(1<<pageBits-1)] |= c.setBit
	}
}

func (h holding) mask(id entity.ID) (mask uint32) {
	if number := uint(uint32(id) >> pageBits); number < uint(len(h)) {
		p := &h[number]
		mask = p.unnoted
		if p.noted != nil {
			mask |= p.noted[id&(1<<pageBits-1)]
		}
	}
	return mask
}

// forget clears the mask of an entity that is about to die, which must not be zero.
func (h holding) forget(id entity.ID) {
	if noted := h[uint32(id)>>pageBits].noted; noted != nil {
		noted[id&(1<<pageBits-1)] = 0
	}
}

// setsIn yields the sparse components that a mask has, in no order that may show.
func (s *Store) setsIn(mask uint32) iter.Seq[*Component] {
	return func(yield func(*Component) bool) {
		for ; mask != 0; mask &= mask - 1 {
			for i := bits.TrailingZeros32(mask); i < len(s.sparse); i += 32 {
				if !yield(s.sparse[i]) {
					return
				}
			}
		}
	}
}

// SetsNear yields the sparse components that a live entity may have, in no order that may show. It has no others.
func (s *Store) SetsNear(id entity.ID) iter.Seq[*Component] { return s.setsIn(s.holding.mask(id)) }

// leaveSets takes a dying entity from its sets, given its mask, which must not be zero.
func (s *Store) leaveSets(id entity.ID, mask uint32) {
	s.holding.forget(id)
	for c := range s.setsIn(mask) {
		if held := c.indexed(id); held != 0 {
			s.removeSparse(c, id, held)
		}
	}
}
