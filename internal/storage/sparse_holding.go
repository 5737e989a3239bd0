package storage

import (
	"iter"
	"math/bits"

	"github.com/weft-ecs/weft/internal/entity"
)

// unnotedSets is the number of sparse sets that each despawn probes, so that adding to them need note nothing.
const unnotedSets = 4

// holding tells which sparse sets may hold an entity, so that a despawn need not probe them all.
// Its masks have bit i for each set whose position in Store.sparse is i modulo 32. A bit stays until the entity dies.
type holding struct {
	always uint32 // always has the unnoted sets that have a page.
	bySlot index  // bySlot has masks in place of places, and each page that a noted set has.
}

func (h *holding) mask(id entity.ID) uint32 { return h.always | uint32(h.bySlot.find(id)) }

// note must be called for each entity that gets a row in c's set.
func (h *holding) note(c *Component, id entity.ID) {
	if c.noted {
		*h.bySlot.entry(id) |= Place(c.setBit)
	}
}

// forget returns the mask of an entity that is about to die, and clears it.
func (h *holding) forget(id entity.ID) uint32 {
	noted := h.bySlot.find(id)
	if noted != 0 {
		*h.bySlot.entry(id) = 0
	}
	return h.always | uint32(noted)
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

// leaveSets takes an entity from those of a mask's sets that hold it.
func (s *Store) leaveSets(id entity.ID, mask uint32) {
	for c := range s.setsIn(mask) {
		if held := c.indexed(id); held != 0 {
			s.removeSparse(c, id, held)
		}
	}
}
