package storage

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// Insert gives id a row with c, unless it has one, and marks it changed.
// The caller must set the value. The cell is zero if id is dead.
func (s *Store) Insert(c *Component, id entity.ID) (cell mem.Cell, added bool) {
	at := s.archetypePlace(id)
	switch {
	case at == 0:
		return mem.Cell{}, false
	case c.set != nil:
		at, added = s.insertSparse(c, id)
	case c.values.base(at) == nil:
		at, added = s.move(c, id, at, true), true
	}
	if len(c.columns) > 1 {
		if added {
			c.initMarks(at, 1, s.Clock)
		} else {
			c.MarkChanged(at, s.Clock)
		}
	}
	return c.Cell(at), added
}

// Remove takes c from id, if it has it, and reports whether id is alive.
func (s *Store) Remove(c *Component, id entity.ID) bool {
	at := s.archetypePlace(id)
	switch {
	case at == 0:
		return false
	case c.set != nil:
		if held := c.indexed(id); held != 0 {
			s.removeSparse(c, id, held)
		}
	case c.values.base(at) != nil:
		if c.onRemove != nil {
			c.onRemove(s.idAt(at))
		}
		s.move(c, id, at, false)
	}
	return true
}

// move takes id's row to the archetype that differs from its own in c.
func (s *Store) move(c *Component, id entity.ID, at Place, add bool) Place {
	chunk := s.chunks[at.chunk()]
	from := chunk.table
	if c.edge.from != from && c.edge.to != from {
		c.edge.from, c.edge.to = from, s.Neighbor(from, c)
	}
	to := c.edge.to
	if to == from {
		to = c.edge.from
	}
	if !to.hasRoom() {
		s.makeRoom(to, 1)
	}
	// All is loaded before anything is stored: some processors hold a load back until they know where earlier stores go.
	last := from.last
	n := len(last.ids) - 1
	tail, filler, holeID := last.first+Place(n), last.ids[n], chunk.id(at.row())
	fillerSlot, slot := &s.slots[filler.Index()], &s.slots[id.Index()]
	moved := to.push(id)
	*holeID, fillerSlot.place = filler, at
	slot.place = moved // This comes second, because id may be the filler.

	if add {
		shiftRow(from.columns, moved, at, tail)
	} else {
		shiftRow(to.columns, moved, at, tail)
		copyRow(c.sized, at, tail)
	}
	if from.withMarks != nil || s.disabled.count != 0 {
		s.summarizeMoved(from, moved)
		s.summarizeRow(at)
	}
	if !from.dropLastQuickly() {
		s.truncate(from, 1)
	}
	return moved
}

// MoveTo takes a live entity's row to any archetype, and returns its place. The caller must set the values that it gains.
func (s *Store) MoveTo(id entity.ID, to *Table) Place {
	at := s.archetypePlace(id)
	from := s.chunks[at.chunk()].table
	if from == to {
		return at
	}
	moved := s.makeRoom(to, 1).end()
	for _, c := range s.watched {
		if c.values.base(at) != nil && c.values.base(moved) == nil {
			c.onRemove(s.idAt(at))
		}
	}
	s.copyRows(from, to, at, 1)
	for _, c := range to.withMarks {
		if c.values.base(at) == nil {
			c.initMarks(moved, 1, s.Clock)
		}
	}
	s.removeRow(from, at)
	return moved
}

// summarizeMoved is summarizeRow for a row from another archetype, whose new component has no ticks or flag yet.
func (s *Store) summarizeMoved(from *Table, at Place) {
	for _, c := range from.withMarks {
		if c.values.base(at) != nil {
			c.summarize(at)
		}
	}
	s.disabled.noteRow(s.chunks[at.chunk()], at)
}

// initRows sets the values, ticks and flags of n rows that have just gained c.
func (s *Store) initRows(c *Component, at Place, values mem.Values, n int) {
	s.Fill(c, at, values, n)
	c.initMarks(at, n, s.Clock)
}

func (s *Store) replace(c *Component, at Place, value mem.Cell) {
	s.Flush() // The row may be one that this batch has yet to fill.
	c.values.Assign(c.Cell(at), value)
	c.MarkChanged(at, s.Clock)
}

// AddBatch gives each of some live entities its value of c.
func (s *Store) AddBatch(c *Component, ids []entity.ID, values mem.Values) {
	if c.set != nil {
		s.addSparseBatch(c, ids, values)
	} else {
		s.addTableBatch(c, ids, values)
	}
	s.Flush()
}

func (s *Store) addTableBatch(c *Component, ids []entity.ID, values mem.Values) {
	for i := 0; i < len(ids); {
		if at := s.archetypePlace(ids[i]); c.values.base(at) != nil {
			s.replace(c, at, values.At(i))
			i++
		} else {
			i += s.moveSome(c, ids[i:], true, values.From(i))
		}
	}
}

// RemoveBatch takes c from some live entities.
func (s *Store) RemoveBatch(c *Component, ids []entity.ID) {
	if c.set != nil {
		s.removeSparseBatch(c, ids)
		return
	}
	for len(ids) > 0 {
		n := 1
		if c.values.base(s.archetypePlace(ids[0])) != nil {
			n = s.moveSome(c, ids, false, mem.Values{})
		}
		ids = ids[n:]
	}
}
