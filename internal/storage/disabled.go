package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// disabledSet holds the disabled entities. Only the chunks that have one pay for it.
type disabledSet struct {
	count   int
	indexes mem.Bitset
	epoch   uint32 // epoch changes when the set empties, which clears the mark of every chunk.
	// places has the archetype place of every disabled entity, in the chunks whose disabledEpoch is epoch.
	// A row that leaves the end of a table leaves its bit behind, so indexes has the last word.
	places mem.Bitset
}

func (d *disabledSet) has(id entity.ID) bool { return d.indexes.Has(uint32(id)) }

// rowsOf returns the words of places that belong to a marked chunk.
func (d *disabledSet) rowsOf(chunk *Chunk) []uint64 { return d.places[chunk.first/64:][:MaxRows/64] }

// mark records that the row at a place of a chunk is a disabled entity's.
func (d *disabledSet) mark(chunk *Chunk, at Place) {
	if chunk.disabledEpoch != d.epoch {
		d.places = mem.Extended(d.places, int(chunk.first/64)+MaxRows/64)
		clear(d.rowsOf(chunk))
		chunk.disabledEpoch = d.epoch
	}
	d.places.Add(uint32(at))
}

// unmark records that the row at a place of a chunk is an enabled entity's.
func (d *disabledSet) unmark(chunk *Chunk, at Place) {
	if chunk.disabledEpoch != d.epoch || !d.places.Has(uint32(at)) {
		return
	}
	d.places.Remove(uint32(at))
	if !slices.ContainsFunc(d.rowsOf(chunk), func(word uint64) bool { return word != 0 }) {
		chunk.disabledEpoch = 0
	}
}

// noteRow must be called for each row that has moved to a place of a chunk while an entity is disabled.
func (d *disabledSet) noteRow(chunk *Chunk, at Place) {
	if d.has(chunk.ids[at.row()]) {
		d.mark(chunk, at)
	} else if chunk.disabledEpoch == d.epoch {
		d.unmark(chunk, at)
	}
}

// nextEpoch clears the mark of every chunk. Zero is no epoch, because new chunks have it.
func (d *disabledSet) nextEpoch() { d.epoch = max(d.epoch+1, 1) }

// enable takes a live entity out of the disabled set, if it is in it.
func (s *Store) enable(id entity.ID) {
	d := &s.disabled
	if !d.has(id) {
		return
	}
	at := s.archetypePlace(id)
	d.unmark(s.chunks[at.chunk()], at)
	d.indexes.Remove(id.Index())
	d.count--
	if d.count == 0 {
		d.nextEpoch()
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
		s.disabled.mark(chunk, at)
	} else {
		s.enable(id)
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

// replaceDisabled makes the entities of some slots, which must be live and have their places, the only disabled ones.
func (s *Store) replaceDisabled(indexes mem.Bitset) {
	d := &s.disabled
	d.count, d.indexes = 0, append(d.indexes[:0], indexes...)
	d.nextEpoch()
	for index := range indexes.All {
		d.count++
		at := s.slots[index].place
		d.mark(s.chunks[at.chunk()], at)
	}
}
