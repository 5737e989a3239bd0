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
