package storage

import (
	"sync/atomic"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// Tick is a point in a world's logical time. Zero is before everything.
type Tick uint64

// Ticks are the times at which a tracked value was added and last changed.
type Ticks struct{ Added, Changed Tick }

// Traits choose how a component is stored.
type Traits struct{ Sparse, Tracked, Toggled bool }

// Component is the storage of one component type.
type Component struct {
	values column
	set    *Table  // set is the sparse set, and nil for a table component.
	pages  index   // pages finds the row of each entity in set.
	ticks  *column // ticks has the Ticks of each row, and is nil unless the component is tracked.
	flags  *column // flags has a byte for each row, 1 where it is disabled, and is nil unless the component is toggled.
	// lastChanged bounds from above the Changed ticks of each chunk of a tracked component.
	// Jobs that share a chunk raise it at the same time.
	lastChanged []atomic.Uint64
	// hasDisabled says for each chunk of a toggled component whether a row may be disabled.
	// A walk that finds none clears it.
	hasDisabled []atomic.Bool
	columns     []*column // columns lists values, ticks and flags, as far as they exist.
	sized       []*column // sized lists the columns that take memory.
	number      uintptr   // number counts from 1, and no order may depend on it.
	bare        bool      // bare says that the component is sparse, and has no ticks, flags or onRemove.
	noted       bool      // noted says that Store.holding notes the entities of the set, by setBit.
	setBit      uint32
	reserved    bool
	// reservedRows is the length up to which the sparse set has been reserved.
	reservedRows int
	// edge is the pair of archetypes between which a row last moved, either way, on gaining or losing the component.
	edge     struct{ from, to *Table }
	onRemove func(ids []entity.ID)

	// Name is unique in the store, and orders components.
	Name string
	// Local keeps a sparse component out of images and of AppendFilled. A restore leaves its rows alone.
	Local bool
}

// NewComponent adds a component to the store.
func (s *Store) NewComponent(name string, kind *mem.Kind, traits Traits) *Component {
	c := &Component{Name: name, number: uintptr(len(s.components) + 1), values: *newColumn(kind)}
	c.columns = []*column{&c.values}
	if traits.Tracked {
		c.ticks = newColumn(mem.KindOf[Ticks]())
		c.columns = append(c.columns, c.ticks)
	}
	if traits.Toggled {
		c.flags = newColumn(mem.KindOf[byte]())
		c.columns = append(c.columns, c.flags)
	}
	c.sized = c.columns
	if kind.Size == 0 {
		c.sized = c.columns[1:]
	}
	if traits.Sparse {
		c.bare = len(c.columns) == 1
		c.set = newTable([]*Component{c})
		c.set.owner = c
		c.setBit, c.noted = 1<<(len(s.sparse)%32), len(s.sparse) >= unnotedSets
		s.sparse = append(s.sparse, c)
	}
	s.components = append(s.components, c)
	return c
}

// Kind returns the kind of the component's values.
func (c *Component) Kind() *mem.Kind { return &c.values.Kind }

// Traits returns how the component is stored.
func (c *Component) Traits() Traits { return Traits{c.set != nil, c.ticks != nil, c.flags != nil} }

// Tracked reports whether the component has ticks.
func (c *Component) Tracked() bool { return c.ticks != nil }

// Set returns the table of a sparse component, or nil.
func (c *Component) Set() *Table { return c.set }

// Cell returns the value at a place that has one.
func (c *Component) Cell(at Place) mem.Cell { return mem.Cell{Ptr: c.values.at(at)} }

// WatchRemovals has the store call f just before entities lose c, by removal or despawn.
func (s *Store) WatchRemovals(c *Component, f func(ids []entity.ID)) {
	if c.onRemove == nil && c.set == nil {
		s.watched = append(s.watched, c)
	}
	c.onRemove, c.bare = f, false
}

// PlaceOf returns where id's value of c is, or 0 if id is dead or has none.
func (s *Store) PlaceOf(c *Component, id entity.ID) Place {
	at := s.archetypePlace(id)
	if c.set != nil && at != 0 {
		return c.indexed(id)
	}
	if c.values.base(at) == nil {
		return 0
	}
	return at
}

// Find returns id's value of c, whose type is T, or nil if id is dead or has none.
func Find[T any](s *Store, c *Component, id entity.ID) *T {
	if s.Current(id) {
		if p, ok := Value[T](c, s.Locate(c, id)); ok {
			return p
		}
	}
	return nil
}

// Current reports whether id has its slot's generation, as every live entity does.
// With Locate and Value it is Find, in pieces that are small enough to be inlined.
func (s *Store) Current(id entity.ID) bool {
	index := uint(uint32(id))
	return index < uint(len(s.slots)) && s.slots[index].generation == uint32(id>>32)
}

// Locate returns the place where a Current id has its value of c, if it has one.
func (s *Store) Locate(c *Component, id entity.ID) Place {
	if c.set == nil {
		return s.slots[uint(uint32(id))].place
	}
	return c.indexed(id)
}

// Value returns the value of c, whose type is T, at a place, if there is one.
func Value[T any](c *Component, at Place) (*T, bool) {
	if columns, chunk := c.values.byChunk, uint(at>>rowBits); chunk < uint(len(columns)) && columns[chunk] != nil {
		// SAFETY: The chunk has the column, and an entity's row is within its chunk.
		var zero T
		return (*T)(unsafe.Add(columns[chunk], uintptr(at&(MaxRows-1))*unsafe.Sizeof(zero))), true
	}
	return nil, false
}

// Ticks returns the ticks at a place of a tracked component.
func (c *Component) Ticks(at Place) *Ticks { return (*Ticks)(c.ticks.at(at)) } // SAFETY: The column holds Ticks.

// MarkChanged records that the value at a place changed, if c is tracked.
func (c *Component) MarkChanged(at Place, now Tick) {
	if c.ticks != nil {
		ticks := c.Ticks(at)
		ticks.Changed = max(ticks.Changed, now)
		c.noteChanged(at, now)
	}
}

// noteChanged makes the bound of at's chunk cover a tick.
func (c *Component) noteChanged(at Place, tick Tick) {
	latest := &c.lastChanged[at.chunk()]
	for old := latest.Load(); old < uint64(tick) && !latest.CompareAndSwap(old, uint64(tick)); {
		old = latest.Load()
	}
}

// touchedSince reports whether a row of at's chunk may have changed after a tick.
func (c *Component) touchedSince(at Place, since Tick) bool {
	return Tick(c.lastChanged[at.chunk()].Load()) > since
}

func (c *Component) noteDisabled(at Place) {
	if flag := &c.hasDisabled[at.chunk()]; !flag.Load() {
		flag.Store(true)
	}
}

// summarize makes the summaries of at's chunk cover the row that has just moved there.
func (c *Component) summarize(at Place) {
	if c.ticks != nil {
		c.noteChanged(at, c.Ticks(at).Changed)
	}
	if !c.Enabled(at) {
		c.noteDisabled(at)
	}
}

// Enabled reports whether the value at a place is enabled, as all are that are not toggled.
func (c *Component) Enabled(at Place) bool {
	return c.flags == nil || *(*byte)(c.flags.at(at)) == 0 // SAFETY: The column holds bytes.
}

// SetEnabled flips id's value of c, and reports whether it has one with a flag. A flip is a change.
// Each row has a byte of its own, so jobs that share a chunk need no atomics.
func (s *Store) SetEnabled(c *Component, id entity.ID, on bool, now Tick) bool {
	if c.flags == nil || !s.Current(id) {
		return false
	}
	at := s.Locate(c, id)
	flags := c.flags.base(at)
	if flags == nil {
		return false
	}
	disabled := (*byte)(unsafe.Add(flags, at.row())) // SAFETY: The column holds bytes, and the row is within the chunk.
	if wasOn := *disabled == 0; wasOn != on {
		*disabled ^= 1
		if !on {
			c.noteDisabled(at)
		}
		if c.ticks != nil {
			c.MarkChanged(at, now)
		}
	}
	return true
}

// initMarks sets the ticks and flags of n rows that have just gained c.
func (c *Component) initMarks(at Place, n int, now Tick) {
	// SAFETY: The columns hold Ticks and bytes, and the rows are in one chunk.
	if c.ticks != nil {
		ticks := unsafe.Slice(c.Ticks(at), n)
		for i := range ticks {
			ticks[i] = Ticks{now, now}
		}
		c.noteChanged(at, now)
	}
	if c.flags != nil {
		clear(unsafe.Slice((*byte)(c.flags.at(at)), n))
	}
}

// attach gives a chunk buffers for c.
func (c *Component) attach(chunk *Chunk) {
	number := int(chunk.first.chunk())
	for _, col := range c.columns {
		col.byChunk = mem.Extended(col.byChunk, number+1)
		col.byChunk[number] = col.Take(cap(chunk.ids))
	}
	if c.ticks != nil {
		c.lastChanged = mem.Extended(c.lastChanged, number+1)
		c.lastChanged[number].Store(0)
	}
	if c.flags != nil {
		c.hasDisabled = mem.Extended(c.hasDisabled, number+1)
	}
}

// detach takes c's buffers from a chunk, with whatever rows it has.
func (c *Component) detach(chunk *Chunk) {
	for _, col := range c.columns {
		buffer := &col.byChunk[chunk.first.chunk()]
		col.Release(*buffer, len(chunk.ids))
		col.Give(*buffer, cap(chunk.ids))
		*buffer = nil
	}
}

// A Source is a table component and a value for it.
type Source struct {
	Component *Component
	Value     mem.Cell
}

// SetRow copies each of some values to a row that has their columns.
func SetRow(sources []Source, at Place) {
	r := at.split()
	for _, source := range sources {
		if c := &source.Component.values; c.RawSize == 16 {
			*(*[16]byte)(r.in(c, 16)) = *mem.As[[16]byte](source.Value) // SAFETY: The values are 16 plain bytes.
		} else {
			c.CopyOne(r.in(c, c.Size), source.Value.Ptr)
		}
	}
}

// SetRows is SetRow for n rows of one chunk.
func SetRows(sources []Source, at Place, n int) {
	r := at.split()
	for _, source := range sources {
		if c := &source.Component.values; c.RawSize == 16 {
			value, rows := *mem.As[[16]byte](source.Value), unsafe.Slice((*[16]byte)(r.in(c, 16)), n) // SAFETY: As in SetRow.
			for i := range rows {
				rows[i] = value
			}
		} else {
			c.Fill(r.in(c, c.Size), mem.Repeat(source.Value), n)
		}
	}
}
