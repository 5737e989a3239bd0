package storage

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// slackChunks is what a reserve adds for chunks that are partly filled, growing or idle.
const slackChunks = 8

// reserve is what has been reserved, in rows and in chunks.
type reserve struct {
	entities, chunks int
}

// ReserveEntities makes room for n more entities, and returns the number of slots that there is room for.
func (s *Store) ReserveEntities(n int) (slots int) {
	s.roomForSlots(max(0, n-len(s.free)))
	s.free = mem.RoomFor(s.free, cap(s.slots))
	s.batch.holes = mem.RoomFor(s.batch.holes, min(n, maxBatch))
	s.reserve.entities = n
	s.reserveChunks(0)
	return cap(s.slots)
}

// Reserve makes room for n more values of c.
func (s *Store) Reserve(c *Component, n int) {
	if c.set != nil {
		c.reservedRows = max(c.reservedRows, c.set.rows+min(n, MaxEntities-c.set.rows))
		s.roomForSlots(max(0, n-len(s.free)))
	}
	c.reserved = true
	for _, col := range c.columns {
		reserveBuffers(&col.Pool, n)
	}
	full := fullRows(c.Kind())
	s.reserveChunks((n + full - 1) / full)
}

// reserveChunks brings what all reserves share up to date: ids, chunks, and the tables indexed by chunk or slot.
func (s *Store) reserveChunks(atLeast int) {
	rows := s.reserve.entities
	for _, c := range s.sparse {
		rows += max(0, c.reservedRows-c.set.rows)
	}
	reserveBuffers(&s.idPool, rows)
	s.reserve.chunks = max(s.reserve.chunks, atLeast)
	s.batch.holes = mem.RoomFor(s.batch.holes, maxBatch)
	for len(s.spareChunks) < s.reserve.chunks+rows/MaxRows+slackChunks {
		s.addSpareChunk()
	}
	s.spareChunks = mem.RoomFor(s.spareChunks, len(s.chunks))
	for _, c := range s.components {
		if !c.reserved {
			continue
		}
		for _, col := range c.columns {
			col.byChunk = mem.RoomFor(col.byChunk, len(s.chunks))
		}
		if c.ticks != nil {
			c.lastChanged = mem.RoomFor(c.lastChanged, len(s.chunks))
		}
		if c.flags != nil {
			c.hasDisabled = mem.RoomFor(c.hasDisabled, len(s.chunks))
		}
		for index := 0; c.set != nil && index < cap(s.slots); index += len(emptyPage) {
			if id := entity.ID(index); !c.hasPage(id) {
				s.makePage(c, id)
			}
		}
	}
}

// reserveBuffers makes spare buffers for n values.
func reserveBuffers(p *mem.Pool, n int) {
	if p.Size == 0 || n == 0 {
		return
	}
	rows := min(fullRows(&p.Kind), 1<<bits.Len(uint(max(n, smallRows)-1)))
	want := (n+rows-1)/rows + min(slackChunks, 2+n/rows)
	for p.Spares(rows) < want {
		p.AddSlab(rows, min(want-p.Spares(rows), maxSlab))
	}
	p.ReserveHalves(rows, slackChunks)
}

// Shrink frees the memory that no row uses, reserves too, and drops empty archetypes.
// Ids, values and the order of rows stay as they are.
func (s *Store) Shrink() {
	s.dropEmptyArchetypes()
	tables := s.Archetypes() // The new buffers then lie in the order in which walks visit them.
	held := s.holding
	s.holding = nil
	for _, c := range s.sparse {
		s.freeIdle(c.set)
		tables = append(tables, c.set)
		s.dropEmptyPages(c)
	}
	for number, p := range s.holding {
		if p.noted != nil {
			*p.noted = *held[number].noted
		}
	}
	for _, t := range tables {
		// Any buffer may be a piece of a larger allocation, which it would keep alive.
		for chunk := t.first; chunk != nil; chunk = chunk.next {
			s.dropSpareBuffers(t.Components)
			s.resize(chunk, t.capacityFor(len(chunk.ids)))
		}
	}
	s.dropSpareBuffers(s.components)
	for _, c := range s.components {
		c.reserved, c.reservedRows = false, 0
	}
	s.renumberChunks()
	s.reserve, s.fills, s.batch = reserve{}, fills{}, batchMove{}
	s.slots, s.free = slices.Clone(s.slots), slices.Clone(s.free)
}

// renumberChunks gives the chunks in use the lowest numbers, and cuts down all that is indexed by those.
func (s *Store) renumberChunks() {
	used := make([]*Chunk, 1)
	for _, chunk := range s.chunks[1:] {
		if chunk.table == nil {
			continue
		}
		if first := Place(len(used)) << rowBits; first != chunk.first {
			for _, c := range chunk.table.Components {
				c.renumber(chunk.first.chunk(), first.chunk())
			}
			chunk.first = first
			s.locate(chunk.table, chunk.ids, first)
		}
		used = append(used, chunk)
	}
	s.chunks, s.spareChunks = used, nil
	for _, c := range s.components {
		for _, col := range c.columns {
			col.byChunk = mem.Trimmed(col.byChunk)
		}
		c.lastChanged, c.hasDisabled = mem.Front(c.lastChanged, len(c.values.byChunk)), mem.Front(c.hasDisabled, len(c.values.byChunk))
	}
	disabled := mem.Trimmed(s.disabled.indexes)
	s.disabled = disabledSet{epoch: s.disabled.epoch}
	s.replaceDisabled(disabled)
}

// renumber moves what c has for a chunk to a lower number, which no chunk has.
func (c *Component) renumber(from, to uint32) {
	for _, col := range c.columns {
		col.byChunk[to], col.byChunk[from] = col.byChunk[from], nil
	}
	if c.ticks != nil {
		c.lastChanged[to].Store(c.lastChanged[from].Load())
	}
	if c.flags != nil {
		c.hasDisabled[to].Store(c.hasDisabled[from].Load())
	}
}

func (s *Store) dropSpareBuffers(components []*Component) {
	s.idPool.DropSpares()
	for _, c := range components {
		for _, col := range c.columns {
			col.DropSpares()
		}
	}
}

func (s *Store) dropEmptyPages(c *Component) {
	pages := c.pages
	c.pages = nil
	for number, p := range pages {
		if *p != emptyPage {
			s.putPage(c, uint(number), p)
		}
	}
}

// Usage is the memory of a table or a component.
type Usage struct{ Rows, Chunks, Bytes int }

// capacity returns the number of t's chunks and the rows that they have room for.
func (t *Table) capacity() (chunks, rows int) {
	for chunk := t.first; chunk != nil; chunk = chunk.next {
		chunks, rows = chunks+1, rows+cap(chunk.ids)
	}
	if t.idle != nil {
		rows += cap(t.idle.ids)
	}
	return chunks, rows
}

const idBytes = int(unsafe.Sizeof(entity.None))

// Usage returns the memory of t's ids and columns.
func (t *Table) Usage() Usage {
	chunks, rows := t.capacity()
	return Usage{t.rows, chunks, rows * (idBytes + int(t.rowBytes))}
}

// Usages returns the memory of each component: its columns, spare ones too, and a sparse set's ids and index.
func (s *Store) Usages() map[*Component]Usage {
	usages := make(map[*Component]Usage, len(s.components))
	count := func(t *Table) {
		chunks, rows := t.capacity()
		for _, c := range t.Components {
			u := usages[c]
			u.Rows, u.Chunks = u.Rows+t.rows, u.Chunks+chunks
			for _, col := range c.columns {
				u.Bytes += rows * int(col.Size)
			}
			if t.owner != nil {
				u.Bytes += rows * idBytes
			}
			usages[c] = u
		}
	}
	for _, t := range s.tables {
		count(t)
	}
	for _, c := range s.components {
		if c.set != nil {
			count(c.set)
		}
		u := usages[c]
		for _, col := range c.columns {
			u.Bytes += col.SpareValues() * int(col.Size)
		}
		for _, p := range c.pages {
			if p != &emptyPage {
				u.Bytes += int(unsafe.Sizeof(*p))
			}
		}
		usages[c] = u
	}
	return usages
}

// EntityBytes returns the memory of an image's slots and ids.
func (im *Image) EntityBytes() int {
	return cap(im.IDs)*idBytes + cap(im.slots)*int(unsafe.Sizeof(slot{})) + cap(im.Free)*4
}

// EntityBytes returns the memory of the slots and of the archetypes' ids.
func (s *Store) EntityBytes() int {
	rows := s.idPool.SpareValues()
	for _, t := range s.tables {
		_, capacity := t.capacity()
		rows += capacity
	}
	return rows*idBytes + cap(s.slots)*int(unsafe.Sizeof(slot{})) + cap(s.free)*4
}
