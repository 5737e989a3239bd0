package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// Batches of scattered rows move ids first and then column by column, which lets the
// processor wait for many cache misses at once. The rows end up as after single moves.
const (
	minBatch = 4
	maxBatch = 512
)

// moveSome adds or removes c for the first n of ids, at least one. An add takes its values from values.
//
// The rows end up as after single moves, with one exception: a full chunk whose rows are named in order is handed over.
func (s *Store) moveSome(c *Component, ids []entity.ID, add bool, values mem.Values) (n int) {
	at := s.archetypePlace(ids[0])
	chunk := s.chunks[at.chunk()]
	from, to := chunk.table, s.Neighbor(chunk.table, c)
	first := at
	n = commonPrefix(chunk.ids[at.row():], ids)
	switch {
	case n == len(chunk.ids) && canHandOver(chunk, to):
		s.handOver(chunk, to, c, add)
	case n >= minBatch:
		return s.moveRun(c, at, n, to, add, values)
	case !add && c.onRemove != nil:
		c.onRemove(s.idAt(at))
		first, n = s.move(c, ids[0], at, add), 1
	default:
		if together := s.batchSize(ids, from); together >= minBatch {
			first, n = s.moveBatch(ids[:together], from, to)
		} else {
			first, n = s.move(c, ids[0], at, add), 1
		}
	}
	if add {
		s.initRows(c, first, values, n)
	}
	return n
}

// commonPrefix returns the number of ids that a and b begin with alike, which must be one or more.
func commonPrefix(a, b []entity.ID) int {
	most, n := min(len(a), len(b)), 1
	if a[most-1] == b[most-1] && mem.SameIDs(a[:most], b[:most]) {
		return most
	}
	for a[n] == b[n] {
		n++
	}
	return n
}

// canHandOver reports whether a chunk can move whole. A table's last chunk leaves no hole,
// so it gives the order of single moves wherever its rows would start a chunk.
func canHandOver(chunk *Chunk, to *Table) bool {
	from, n := chunk.table, len(chunk.ids)
	if n == to.fullRows && n == from.fullRows && n > smallRows {
		return true
	}
	return n > 1 && chunk == from.last && to.rows&(to.fullRows-1) == 0 && cap(chunk.ids) <= to.fullRows
}

// handOver gives a chunk to another archetype. No row moves and no slot changes.
func (s *Store) handOver(chunk *Chunk, to *Table, c *Component, add bool) {
	if add {
		c.attach(chunk)
	} else {
		if c.onRemove != nil {
			c.onRemove(chunk.ids)
		}
		c.detach(chunk)
	}
	s.unlink(chunk)
	var before *Chunk
	if to.last != nil && len(to.last.ids) < to.fullRows {
		before = to.last
	}
	s.link(to, chunk, before)
}

// moveRun is moveSome for n rows of one chunk that lie side by side from a place on. Single moves would fill their holes
// from the table's end, backwards, until that end reaches the run; all that they move after that leaves in its turn.
func (s *Store) moveRun(c *Component, at Place, n int, to *Table, add bool, values mem.Values) int {
	chunk := s.chunks[at.chunk()]
	from, last := chunk.table, chunk.table.last
	n = min(n, len(last.ids))
	ids, holes := chunk.ids[at.row():][:n], n
	if chunk == last {
		holes = min(n, len(last.ids)-at.row()-n)
	}
	if !add && c.onRemove != nil {
		c.onRemove(ids)
	}
	for done := 0; done < n; {
		target := s.makeRoom(to, n-done)
		first, some := target.end(), min(n-done, cap(target.ids)-len(target.ids))
		s.copyRows(from, to, at+Place(done), some)
		if add {
			s.initRows(c, first, values.From(done), some)
		}
		done += some
	}
	for _, col := range from.columns {
		col.Fill(col.at(at), mem.Backwards(mem.Cell{Ptr: col.at(last.end() - 1)}, col.Size), holes)
	}
	for i := range holes {
		ids[i] = last.ids[len(last.ids)-1-i]
		s.slots[ids[i].Index()].place = at + Place(i)
		if from.withMarks != nil || s.disabled.count != 0 {
			s.summarizeRow(at + Place(i))
		}
	}
	s.truncate(from, n)
	return n
}

// copyRows appends n rows of one chunk to another archetype, whose last chunk has room, and leads their slots there.
func (s *Store) copyRows(from, to *Table, at Place, n int) {
	first := to.last.end()
	for _, col := range from.columns {
		if col.base(first) != nil {
			col.Fill(col.at(first), mem.Values{Ptr: col.at(at), Stride: col.Size}, n)
		}
	}
	for _, id := range s.chunks[at.chunk()].ids[at.row():][:n] {
		moved := to.push(id)
		s.slots[id.Index()].place = moved
		if from.withMarks != nil || s.disabled.count != 0 {
			s.summarizeMoved(from, moved)
		}
	}
}

// batchSize returns how many of ids, from the first on, are in one archetype and can move together.
// A batch includes no chunk's row 0, so whether a chunk is handed over never depends on where batches end.
func (s *Store) batchSize(ids []entity.ID, from *Table) int {
	ids = ids[:min(len(ids), maxBatch, len(from.last.ids))]
	for i, id := range ids {
		if at := s.slots[id.Index()].place; at.row() == 0 || s.chunks[at.chunk()].table != from {
			return i
		}
	}
	return len(ids)
}

// moveBatch moves ids, or as many as fit into one chunk and come before a repeat.
func (s *Store) moveBatch(ids []entity.ID, from, to *Table) (first Place, n int) {
	target, last := s.makeRoom(to, len(ids)), from.last
	room := target.ids[len(target.ids):cap(target.ids)]
	first, tail := target.end(), last.first+Place(len(last.ids)-1)

	b := &s.batch
	b.holes = slices.Grow(b.holes[:0], len(ids))
	buffer := b.holes[:len(ids)]
	for _, id := range ids[:min(len(ids), len(room))] {
		at := s.slots[id.Index()].place
		if at.chunk() == first.chunk() {
			break
		}
		filler := last.ids[tail.row()-n]
		s.chunks[at.chunk()].ids[at.row()] = filler
		s.slots[filler.Index()].place = at
		s.slots[id.Index()].place = first + Place(n)
		room[n], buffer[n] = id, at
		n++
	}
	b.columns, b.holes, b.first, b.tail = from.columns, buffer[:n], first, tail
	to.extend(n)

	s.runParallel(len(b.columns), 2*uintptr(n)*from.rowBytes, b)
	if from.withMarks != nil || s.disabled.count != 0 {
		for i, hole := range b.holes {
			s.summarizeMoved(from, first+Place(i))
			s.summarizeRow(hole)
		}
	}
	s.truncate(from, n)
	return first, n
}

// batchMove is rows whose ids have moved and whose values have not.
type batchMove struct {
	columns     []*column
	holes       []Place
	first, tail Place
}

// Run moves one column: it copies hole i to row first+i, if the new archetype has the column, and fills it from row tail-i.
func (b *batchMove) Run(_, piece int) {
	c, holes, first, tail := b.columns[piece], b.holes, b.first, b.tail
	keep := c.base(first) != nil
	for i, hole := range holes {
		dst, middle, src := (first + Place(i)).split(), hole.split(), (tail - Place(i)).split()
		switch {
		case !keep:
			c.CopyOne(middle.in(c, c.Size), src.in(c, c.Size))
		case c.RawSize == 16:
			mem.Shift[[16]byte](dst.in(c, 16), middle.in(c, 16), src.in(c, 16))
		default:
			c.ShiftOne(dst.in(c, c.Size), middle.in(c, c.Size), src.in(c, c.Size))
		}
	}
}
