package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// The functions here show a store's whole content to code that saves, hashes or compares it.
// What they return is for reading only, and is good until the next structural change.

// These are the kinds of a tracked component's ticks, and of a toggled one's flags, which are 1 where it is disabled.
var (
	TicksKind = mem.KindOf[Ticks]()
	FlagKind  = mem.KindOf[byte]()
)

// AppendFilled appends the archetypes and sparse sets that have rows, in the order of their components' names.
func (s *Store) AppendFilled(out []*Table) []*Table {
	start := len(out)
	for t := range s.filled {
		out = append(out, t)
	}
	slices.SortFunc(out[start:], compareTables)
	return out
}

// Owner returns the component of a sparse set, or nil for an archetype.
func (t *Table) Owner() *Component { return t.owner }

// FirstChunk returns the table's first chunk, or nil.
func (t *Table) FirstChunk() *Chunk { return t.first }

// Next returns the following chunk of the same table, or nil.
func (c *Chunk) Next() *Chunk { return c.next }

// IDs returns the chunk's entities.
func (c *Chunk) IDs() []entity.ID { return c.ids }

// Number returns a small number that tells the component from the store's others. No order may depend on it.
func (c *Component) Number() int { return int(c.number) }

// ValuesIn returns the component's values in a chunk that has it.
func (c *Component) ValuesIn(chunk *Chunk) mem.Values { return c.values.rows(chunk) }

// TicksIn returns a tracked component's ticks in a chunk that has it.
func (c *Component) TicksIn(chunk *Chunk) mem.Values { return c.ticks.rows(chunk) }

// FlagsIn returns a toggled component's flags in a chunk that has it.
func (c *Component) FlagsIn(chunk *Chunk) mem.Values { return c.flags.rows(chunk) }

// Slots returns the number of slots. Each is live, free or retired.
func (s *Store) Slots() int { return len(s.slots) }

// Occupant returns the live entity of a slot, or None.
func (s *Store) Occupant(index int) entity.ID {
	if index >= len(s.slots) || s.slots[index].place == 0 {
		return entity.None
	}
	return entity.New(uint32(index), s.slots[index].generation)
}

// Generation returns the generation of a slot's present or next entity, or 0 if the slot is retired.
func (s *Store) Generation(index uint32) uint32 { return s.slots[index].generation }

// FreeSlots returns the slots that spawns will use, the last one first.
func (s *Store) FreeSlots() []uint32 { return s.free }

// DisabledSlots returns the slots of the disabled entities, and their number.
func (s *Store) DisabledSlots() (mem.Bitset, int) { return s.disabled.indexes, s.disabled.count }
