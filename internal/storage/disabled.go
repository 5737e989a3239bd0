package storage

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// disabledSet holds the disabled entities. While it is empty, nothing pays for it.
type disabledSet struct {
	count   int
	indexes mem.Bitset
	epoch   uint32 // epoch changes when the set empties, which clears the mark of every chunk.
}

func (d *disabledSet) has(id entity.ID) bool { return d.indexes.Has(uint32(id)) }

func (d *disabledSet) remove(id entity.ID) {
	if d.has(id) {
		d.indexes.Remove(id.Index())
		d.count--
		if d.count == 0 {
			d.epoch++
		}
	}
}

// Disabled reports whether a live entity is disabled.
func (s *Store) Disabled(id entity.ID) bool { return s.disabled.has(id) }

// SetDisabled disables or enables an entity, and reports whether it is alive.
// A flip counts as a change to its tracked components, so that no query misses one made in between.
func (s *Store) SetDisabled(id entity.ID, disabled bool) bool {
	at := s.archetypePlace(id)
	if at == 0 || s.disabled.has(id) == disabled {
		return at != 0
	}
	chunk := s.chunks[at.chunk()]
	if disabled {
		s.disabled.indexes.Add(id.Index())
		s.disabled.count++
		chunk.disabledEpoch = s.disabled.epoch
	} else {
		s.disabled.remove(id)
	}
	for _, c := range chunk.table.withMarks {
		c.MarkChanged(at, s.Clock)
	}
	for _, c := range s.sparse {
		if c.ticks != nil && c.indexed(id) != 0 {
			c.MarkChanged(c.indexed(id), s.Clock)
		}
	}
	return true
}
