package storage

import (
	"math/bits"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// smallRows is the capacity of a table's first chunk. An emptied table may keep one of that size, or of smallBytes.
const smallRows, smallBytes = 4, 4 << 10

// Chunk is a run of rows of one table. Its components' columns are found by its number.
type Chunk struct {
	ids           []entity.ID // The capacity of ids is that of every column.
	next, prev    *Chunk
	table         *Table
	first         Place  // first is the place of row 0.
	disabledEpoch uint32 // disabledEpoch equals disabledSet.epoch if a row may be of a disabled entity.
}

// end returns the place after the last row of a chunk that is not full.
func (c *Chunk) end() Place { return c.first + Place(len(c.ids)) }

// id returns the id of a row, without a bounds check.
func (c *Chunk) id(row int) *entity.ID {
	return (*entity.ID)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.ids)), row*idBytes)) // SAFETY: Callers pass a row below the capacity.
}

// Table is an archetype or a sparse set: chunks in order, none empty and all full but the last.
type Table struct {
	first, last *Chunk
	rows        int
	columns     []*column    // columns lists the columns that take memory.
	rowBytes    uintptr      // rowBytes is the size of one row of all columns.
	owner       *Component   // owner is the component of a sparse set, and nil for an archetype.
	pointers    bool         // pointers says whether a column holds pointers.
	withMarks   []*Component // withMarks has the components that are tracked or toggled.
	idle        *Chunk       // idle is an empty chunk that is kept, so that a row that comes and goes costs no chunk.
	fullRows    int
	number      int                // number is the position in Store.tables, and no order may depend on it.
	edges       mem.WordMap[Table] // edges has the results of Reshaped, by their keys.

	// Components are sorted by name.
	Components []*Component
}

func newTable(components []*Component) *Table {
	t := &Table{Components: components, fullRows: MaxRows}
	for _, c := range components {
		t.fullRows = min(t.fullRows, fullRows(c.Kind()))
		t.pointers = t.pointers || c.values.HasPointers
		for _, col := range c.sized {
			t.columns, t.rowBytes = append(t.columns, col), t.rowBytes+col.Size
		}
		if len(c.columns) > 1 {
			t.withMarks = append(t.withMarks, c)
		}
	}
	return t
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.rows }

func (t *Table) hasRoom() bool { return t.last != nil && len(t.last.ids) < cap(t.last.ids) }

// push appends a row to a table that has room. The caller sets its values.
func (t *Table) push(id entity.ID) Place {
	last := t.last
	n := len(last.ids)
	last.ids = last.ids[:n+1]
	*last.id(n) = id
	t.rows++
	return last.first + Place(n)
}

// extend appends n rows, whose ids the caller has put past the end of the last chunk.
func (t *Table) extend(n int) {
	t.last.ids = t.last.ids[:len(t.last.ids)+n]
	t.rows += n
}

// makeRoom returns t's last chunk, with room for want rows or as many as it can ever take.
// The caller must add a row to it.
func (s *Store) makeRoom(t *Table, want int) *Chunk {
	if t.last == nil || len(t.last.ids) == t.fullRows {
		chunk := t.idle
		t.idle = nil
		if chunk == nil {
			s.prepareBuffers(t, want)
			if t.last != nil {
				want = t.fullRows
			}
			chunk = s.newChunk(t, t.capacityFor(want))
		}
		s.link(t, chunk, nil)
	}
	last := t.last
	if capacity := cap(last.ids); capacity < t.fullRows && capacity-len(last.ids) < want {
		s.resize(last, t.capacityFor(len(last.ids)+want))
	}
	return last
}

// prepareBuffers makes buffers for the chunks that t will fill: those of want rows, or a thirty-second of its size.
func (s *Store) prepareBuffers(t *Table, want int) {
	if count := min(max(want, t.rows/32)/t.fullRows, maxSlab); count > 1 {
		s.idPool.Prepare(t.fullRows, count)
		for _, col := range t.columns {
			col.Prepare(t.fullRows, count)
		}
	}
}

// capacityFor returns the size of the smallest chunk that holds rows, or else of a full one.
func (t *Table) capacityFor(rows int) int {
	return 1 << bits.Len(uint(min(max(rows, smallRows), t.fullRows)-1))
}

func (s *Store) newChunk(t *Table, capacity int) *Chunk {
	if len(s.spareChunks) == 0 {
		s.addSpareChunk()
	}
	chunk := s.spareChunks[len(s.spareChunks)-1]
	s.spareChunks = s.spareChunks[:len(s.spareChunks)-1]
	chunk.table, chunk.disabledEpoch, chunk.ids = t, 0, s.takeIDs(capacity)
	for _, c := range t.Components {
		c.attach(chunk)
	}
	return chunk
}

func (s *Store) addSpareChunk() {
	if len(s.chunks) == maxChunks {
		panic(misuse.Mistake("the world is full: it holds 4,194,303 chunks; despawn entities, or divide them among worlds"))
	}
	chunk := &Chunk{first: Place(len(s.chunks)) << rowBits}
	s.chunks = append(s.chunks, chunk)
	s.spareChunks = append(s.spareChunks, chunk)
}

func (s *Store) takeIDs(capacity int) []entity.ID {
	return unsafe.Slice((*entity.ID)(s.idPool.Take(capacity)), capacity)[:0] // SAFETY: The pool holds ids.
}

func (s *Store) giveIDs(ids []entity.ID) {
	s.idPool.Give(unsafe.Pointer(unsafe.SliceData(ids)), cap(ids)) // SAFETY: The ids came from takeIDs.
}

// freeChunk gives the buffers of an unlinked chunk back.
func (s *Store) freeChunk(chunk *Chunk) {
	for _, c := range chunk.table.Components {
		c.detach(chunk)
	}
	s.giveIDs(chunk.ids)
	chunk.table, chunk.ids = nil, nil
	s.spareChunks = append(s.spareChunks, chunk)
}

// resize moves a chunk's rows to buffers of another capacity.
func (s *Store) resize(chunk *Chunk, capacity int) {
	old, n := chunk.ids, len(chunk.ids)
	for _, col := range chunk.table.columns {
		buffer := &col.byChunk[chunk.first.chunk()]
		fresh := col.Take(capacity)
		col.Copy(fresh, *buffer, n)
		col.Release(*buffer, n)
		col.Give(*buffer, cap(old))
		*buffer = fresh
	}
	chunk.ids = append(s.takeIDs(capacity), old...)
	s.giveIDs(old)
	s.layout.note(chunk.table)
}

// link puts a chunk into t before another one, or last if that is nil.
func (s *Store) link(t *Table, chunk, before *Chunk) {
	chunk.table, chunk.next = t, before
	if before == nil {
		chunk.prev, t.last = t.last, chunk
	} else {
		chunk.prev, before.prev = before.prev, chunk
	}
	if chunk.prev == nil {
		t.first = chunk
		s.layout.note(t)
	} else {
		chunk.prev.next = chunk
	}
	t.rows += len(chunk.ids)
}

func (s *Store) unlink(chunk *Chunk) {
	t := chunk.table
	if chunk.prev == nil {
		t.first = chunk.next
		s.layout.note(t)
	} else {
		chunk.prev.next = chunk.next
	}
	if chunk.next == nil {
		t.last = chunk.prev
	} else {
		chunk.next.prev = chunk.prev
	}
	chunk.prev, chunk.next = nil, nil
	t.rows -= len(chunk.ids)
	if t.first == nil {
		s.freeIdle(t)
	}
}

func (s *Store) freeIdle(t *Table) {
	if t.idle != nil {
		s.freeChunk(t.idle)
		t.idle = nil
	}
}

// dropChunk removes a chunk and its rows from its table, which may keep it idle.
func (s *Store) dropChunk(chunk *Chunk) {
	t := chunk.table
	s.unlink(chunk)
	if t.idle != nil || t.first == nil && cap(chunk.ids) > smallRows && uintptr(cap(chunk.ids))*(t.rowBytes+uintptr(idBytes)) > smallBytes {
		s.freeChunk(chunk)
		return
	}
	t.release(chunk.first, len(chunk.ids))
	chunk.ids, t.idle = chunk.ids[:0], chunk
}

// release lets the collector free what n rows from a place on point to.
func (t *Table) release(at Place, n int) {
	for i := 0; t.pointers && i < len(t.columns); i++ {
		t.columns[i].Release(t.columns[i].at(at), n)
	}
}

// truncate removes the last n rows, which are all in t's last chunk.
func (s *Store) truncate(t *Table, n int) {
	last := t.last
	if n == len(last.ids) {
		s.dropChunk(last)
		return
	}
	last.ids = last.ids[:len(last.ids)-n]
	t.rows -= n
	t.release(last.end(), n)
}

// removeRow removes the row at a place, and moves t's last row there.
func (s *Store) removeRow(t *Table, at Place) {
	last := t.last
	n := len(last.ids) - 1
	if tail := last.first + Place(n); tail != at {
		moved := last.ids[n]
		s.chunks[at.chunk()].ids[at.row()] = moved
		if t.owner == nil {
			s.slots[moved.Index()].place = at
		} else {
			*t.owner.entry(moved) = at
		}
		copyRow(t.columns, at, tail)
		if t.withMarks != nil || s.disabled.count != 0 {
			s.summarizeRow(at)
		}
	}
	if !t.dropLastQuickly() {
		s.truncate(t, 1)
	}
}

// dropLastQuickly is truncate by one row, if that neither empties a chunk nor frees pointers.
func (t *Table) dropLastQuickly() bool {
	last := t.last
	if len(last.ids) <= 1 || t.pointers {
		return false
	}
	last.ids = last.ids[:len(last.ids)-1]
	t.rows--
	return true
}

// summarizeRow makes the summaries of at's chunk cover the row that has just moved there.
func (s *Store) summarizeRow(at Place) {
	chunk := s.chunks[at.chunk()]
	for _, c := range chunk.table.withMarks {
		c.summarize(at)
	}
	s.disabled.noteRow(chunk, at)
}

// idAt returns the id at a place, as a slice of one.
func (s *Store) idAt(at Place) []entity.ID { return s.chunks[at.chunk()].ids[at.row():][:1] }

// wholeChunk returns at's chunk if ids begins with exactly its rows, and otherwise nil.
func (s *Store) wholeChunk(at Place, ids []entity.ID) *Chunk {
	if at.row() != 0 {
		return nil
	}
	chunk := s.chunks[at.chunk()]
	if n := len(chunk.ids); n <= smallRows || n > len(ids) || !mem.SameIDs(ids[:n], chunk.ids) {
		return nil
	}
	return chunk
}
