package replay

import (
	"slices"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

const chunkRows = storage.MaxRows

// A table is an archetype as the steps so far leave it. The stored one only grows until the commit.
type table struct {
	// The table ends before end, in the chunk whose rows are those from first up to limit. All are zero unless it is open.
	first, end, limit storage.Place
	unchanged         shapeNumber // This is the shape of a row that has only changed its place in the table.
	departures        uint32      // This counts the records that start here.
	guarded           bool        // Despawning its entities is a barrier.
	setsAside         bool        // Some of those records may close a cycle.
	open              bool
	stored            *storage.Table

	// Rows that may close a cycle wait in borrowed chunks.
	borrowed     []storage.Place
	borrowedRows int // This is the room in each.
	waiting      atomic.Int32
}

// A chunk is what a window knows of one of the store's chunks.
type chunk struct {
	table *table // This is nil until a step or the table's end has come to the chunk.
	// nearEnd says that the table's end may come as far as the chunk. If not, nobody asks who has filled the place of a dead row.
	nearEnd bool
	words   [chunkRows / 64]word
}

// A word has two bits for each of 64 places.
type word struct {
	// changed says that the place does not hold the row that it held at the start.
	changed uint64
	// source says that the row which it held at the start has a record, and is alive.
	source uint64
}

// A cell has the records of one place. Its word says which of them count.
type cell struct {
	left     uint32 // This is the record of the row that was there.
	occupant uint32 // This is the record of the row that is there.
}

func bitOf(at storage.Place) uint64 { return 1 << (at % 64) }

func (p *plan) wordOf(at storage.Place) *word {
	return &p.chunks[at/chunkRows].words[at%chunkRows/64]
}

// fitChunks makes room for the chunks that the store has now.
func (r *Replay) fitChunks() {
	n := r.store.ChunkNumbers()
	r.chunks, r.cells = mem.Extended(r.chunks, n), mem.Extended(r.cells, n*chunkRows)
}

// visit returns the open table of at's chunk.
func (r *Replay) visit(at storage.Place) *table {
	if t := r.chunks[at/chunkRows].table; t != nil {
		return t
	}
	t := r.tableFor(r.store.TableAt(at))
	r.open(t)
	r.noteChunk(t, at)
	return t
}

func (r *Replay) noteChunk(t *table, at storage.Place) {
	if c := &r.chunks[at/chunkRows]; c.table == nil {
		c.table = t
		r.visited = append(r.visited, at)
	}
}

func (r *Replay) open(t *table) {
	if t.open {
		return
	}
	t.open = true
	t.guarded = slices.ContainsFunc(r.guarded, func(c *storage.Component) bool {
		return c.Set() == nil && slices.Contains(t.stored.Components, c)
	})
	r.opened = append(r.opened, t)
	if last := t.stored.LastChunk(); last != 0 {
		r.enter(t, last)
		t.end = t.limit
	}
	for at, covered := t.first, 0; at != 0 && covered <= r.stepCount; {
		rows, prev, _ := r.store.ChunkAt(at)
		r.noteChunk(t, at)
		r.chunks[at/chunkRows].nearEnd = true
		at, covered = prev, covered+rows
	}
}

// enter moves t's end to the start of one of its chunks.
func (r *Replay) enter(t *table, first storage.Place) {
	rows, _, _ := r.store.ChunkAt(first)
	t.first, t.end, t.limit = first, first, first+storage.Place(rows)
	r.noteChunk(t, first)
	r.chunks[first/chunkRows].nearEnd = true
}

// makeRoom opens t, and sees to it that the place at its end exists.
func (r *Replay) makeRoom(t *table) {
	r.open(t)
	if t.end != t.limit {
		return
	}
	if t.first != t.stored.LastChunk() {
		_, _, next := r.store.ChunkAt(t.first)
		r.enter(t, next)
		return
	}
	r.store.Extend(t.stored)
	r.fitChunks()
	first, end := t.first, t.end
	r.enter(t, t.stored.LastChunk())
	if t.first == first {
		t.end = end
	}
}

// findLastRow sees to it that the last row of a table with rows is just before its end.
func (r *Replay) findLastRow(t *table) {
	if t.end == t.first {
		_, prev, _ := r.store.ChunkAt(t.first)
		r.enter(t, prev)
		t.end = t.limit
	}
}

// borrow gets room for all the rows that have left their places in t.
func (t *table) borrow(store *storage.Store) {
	for len(t.borrowed)*t.borrowedRows < int(t.departures) {
		var first storage.Place
		first, t.borrowedRows = store.BorrowChunk(t.stored, int(t.departures))
		t.borrowed = append(t.borrowed, first)
	}
}

// takeBorrowed fills out with places in the borrowed chunks. Any goroutine may call it.
func (t *table) takeBorrowed(out []storage.Place) {
	next := int(t.waiting.Add(int32(len(out)))) - len(out)
	chunk, row := next/t.borrowedRows, next%t.borrowedRows
	for i := range out {
		if row == t.borrowedRows {
			chunk, row = chunk+1, 0
		}
		out[i] = t.borrowed[chunk] + storage.Place(row)
		row++
	}
}

// close makes the stored table end where t does.
func (t *table) close(store *storage.Store) {
	used := int(t.waiting.Load())
	for i, first := range slices.Backward(t.borrowed) {
		store.ReturnChunk(first, min(max(used-i*t.borrowedRows, 0), t.borrowedRows))
	}
	if t.first != 0 {
		store.Truncate(t.stored, t.first, int(t.end-t.first))
	}
	*t = table{unchanged: t.unchanged, stored: t.stored, borrowed: t.borrowed[:0]}
}
