package storage

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// This file is for package replay, which plans where rows end up and moves them afterwards.
// From the first Extend or TakeID until the last Truncate and FreeIDs, the store must not be walked.

// Home returns id's place in its archetype, or 0 if it is dead.
func (s *Store) Home(id entity.ID) Place { return s.archetypePlace(id) }

// DeadForGood reports whether no spawn can ever give out id.
func (s *Store) DeadForGood(id entity.ID) bool {
	return id == entity.None || uint(id.Index()) < uint(len(s.slots)) && id.Generation() < s.slots[id.Index()].generation
}

// ChunkNumbers returns a bound on the numbers of chunks.
func (s *Store) ChunkNumbers() int { return len(s.chunks) }

// HasRoomFor reports whether n spawns or moves stay clear of the store's limits.
func (s *Store) HasRoomFor(n int) bool {
	return n < MaxEntities-len(s.slots) && n < (maxChunks-len(s.chunks))/4
}

// TableAt returns the table of at's chunk.
func (s *Store) TableAt(at Place) *Table { return s.chunks[at.chunk()].table }

// RowBytes returns the size of one row of all columns.
func (t *Table) RowBytes() int { return int(t.rowBytes) }

// MayMoveWhole reports whether a batch that despawns a chunk's rows, or else moves them, may treat the chunk as one.
func (t *Table) MayMoveWhole(rows int, despawn bool) bool {
	return rows > smallRows && (despawn || rows == t.fullRows)
}

// LastChunk returns the first place of t's last chunk, or 0 if it has none.
func (t *Table) LastChunk() Place { return firstOf(t.last) }

// ChunkAt returns the rows of at's chunk, and the first places of the chunks around it, which may be 0.
func (s *Store) ChunkAt(at Place) (rows int, prev, next Place) {
	chunk := s.chunks[at.chunk()]
	return len(chunk.ids), firstOf(chunk.prev), firstOf(chunk.next)
}

func firstOf(chunk *Chunk) Place {
	if chunk == nil {
		return 0
	}
	return chunk.first
}

// Extend appends at least one row to an archetype, all in its last chunk. The rows are not set.
func (s *Store) Extend(t *Table) {
	chunk := s.makeRoom(t, 1)
	n := cap(chunk.ids) - len(chunk.ids)
	t.extend(n)
	s.alive += n
}

// Truncate makes an archetype end after so many rows of the chunk that starts at first.
func (s *Store) Truncate(t *Table, first Place, rows int) {
	before := t.rows
	for t.last.first != first {
		s.truncate(t, len(t.last.ids))
	}
	if n := len(t.last.ids) - rows; n > 0 {
		s.truncate(t, n)
	}
	s.alive -= before - t.rows
}

// BorrowChunk returns a chunk with t's columns that is no part of it, with room for want rows or as many as it can take.
func (s *Store) BorrowChunk(t *Table, want int) (first Place, rows int) {
	rows = t.capacityFor(want)
	return s.newChunk(t, rows).first, rows
}

// ReturnChunk takes back a borrowed chunk, of which so many rows were used.
func (s *Store) ReturnChunk(first Place, used int) {
	chunk := s.chunks[first.chunk()]
	chunk.ids = chunk.ids[:used]
	s.freeChunk(chunk)
}

// TakeID returns the id of the next spawn. Its slot has no place until SetIDs.
func (s *Store) TakeID() entity.ID {
	if n := len(s.free) - 1; n >= 0 {
		index := s.free[n]
		s.free = s.free[:n]
		return entity.New(index, s.slots[index].generation)
	}
	return entity.New(s.addSlots(1), 1)
}

// FreeIDs frees slots, in order. Each is given as the id that it gives out next.
func (s *Store) FreeIDs(next []entity.ID) {
	for _, id := range next {
		s.slots[id.Index()] = slot{generation: id.Generation()}
		s.free = append(s.free, id.Index())
	}
}

// HeldBy reports whether an entity whose archetype place is at has c.
func (c *Component) HeldBy(id entity.ID, at Place) bool {
	if c.set != nil {
		return c.indexed(id) != 0
	}
	return c.values.base(at) != nil
}

// RemovalWatcher returns what WatchRemovals was given for c, or nil.
func (c *Component) RemovalWatcher() func(ids []entity.ID) { return c.onRemove }

// MayHaveExtras reports whether HasExtras can be true of any entity.
func (s *Store) MayHaveExtras() bool {
	return s.disabled.count != 0 || len(s.holding) > 0
}

// HasExtras reports whether a live entity is disabled or has a sparse component.
func (s *Store) HasExtras(id entity.ID) bool {
	for c := range s.SetsNear(id) {
		if c.indexed(id) != 0 {
			return true
		}
	}
	return s.disabled.has(id)
}

// DropExtras does the part of despawning id that is outside its archetype.
func (s *Store) DropExtras(id entity.ID) {
	s.enable(id)
	if mask := s.holding.mask(id); mask != 0 {
		s.leaveSets(id, mask)
	}
}

// AnyDisabled reports whether some entity is disabled.
func (s *Store) AnyDisabled() bool { return s.disabled.count != 0 }

// NeedsDisabledNote reports whether NoteDisabled must be called for the place to which id has moved.
func (s *Store) NeedsDisabledNote(id entity.ID, at Place) bool {
	d := &s.disabled
	return d.has(id) || s.chunks[at.chunk()].disabledEpoch == d.epoch && d.places.Has(uint32(at))
}

// NoteDisabled records whether the row at a place is a disabled entity's.
func (s *Store) NoteDisabled(at Place) { s.disabled.noteRow(s.chunks[at.chunk()], at) }

// Several goroutines may call the following at once, as long as none writes a row or slot that another uses.

// GetIDs reads the ids of some rows.
func (s *Store) GetIDs(ids []entity.ID, from []Place) {
	for i, at := range from {
		ids[i] = *s.chunks[at.chunk()].id(at.row())
	}
}

// CopyIDs copies the ids of some rows to others, and leaves their slots as they are.
func (s *Store) CopyIDs(to, from []Place) {
	for i, at := range from {
		*s.chunks[to[i].chunk()].id(to[i].row()) = *s.chunks[at.chunk()].id(at.row())
	}
}

// SetIDs makes some rows those of live entities.
func (s *Store) SetIDs(to []Place, ids []entity.ID) {
	slots, chunks := s.slots, s.chunks
	for i, at := range to {
		id := ids[i]
		*chunks[at.chunk()].id(at.row()), slots[id.Index()] = id, slot{id.Generation(), at}
	}
}

// CopyRows copies c's values, ticks and flags from some rows to others.
func (c *Component) CopyRows(to, from []Place) {
	for _, col := range c.sized {
		col.copyRows(to, from, nil, 0)
	}
	if len(c.columns) > 1 {
		for _, at := range to {
			c.summarize(at)
		}
	}
}

// InitRows sets c in some rows that have just gained it. Each value is at an offset in its cell.
func (c *Component) InitRows(to []Place, cells []mem.Cell, offset uintptr, now Tick) {
	if c.values.Size > 0 {
		c.values.copyRows(to, nil, cells, offset)
	}
	if len(c.columns) > 1 {
		for _, at := range to {
			c.initMarks(at, 1, now)
		}
	}
}
