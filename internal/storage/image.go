package storage

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// An Image is a copy of a store's content. The zero Image is ready, and reuse keeps its memory.
// Capture fills it. Code that fills it in another way answers for its being one that a store can have.
type Image struct {
	Clock    Tick
	Alive    int
	Free     []uint32   // These are the free slots.
	Disabled mem.Bitset // These are the slots of the disabled entities.
	slots    []slot     // Their places are those at the capture, or 0.

	Tables     []TableImage
	Members    []int       // These are the components of each table in turn, as indexes of Components.
	IDs        []entity.ID // These are the rows of each table in turn.
	Components []ComponentImage
}

// A TableImage counts the components and rows of a run of an archetype, or of all of a sparse set.
type TableImage struct{ Members, Rows int }

// A ComponentImage holds a component's columns in the order of the image's tables.
// A vector is empty if the component has no such column, and Values is if it is transient.
type ComponentImage struct {
	Source               *Component
	Rows                 int
	Values, Ticks, Flags mem.Vector
}

// Capture copies the store into im. After an error, im holds nothing that can be restored.
func (s *Store) Capture(im *Image) error {
	im.Clock, im.Alive = s.Clock, s.alive
	im.slots, im.Free = append(im.slots[:0], s.slots...), append(im.Free[:0], s.free...)
	im.Disabled = im.Disabled[:0]
	if s.disabled.count > 0 {
		im.Disabled = append(im.Disabled, s.disabled.indexes...)
	}

	im.Tables, im.Members = im.Tables[:0], im.Members[:0]
	im.Components = mem.Extended(im.Components[:min(len(im.Components), len(s.components))], len(s.components))
	for i, c := range s.components {
		im.Components[i].Source, im.Components[i].Rows = c, 0
	}
	rows := 0
	for t := range s.filled {
		rows += t.rows
		im.Tables = append(im.Tables, TableImage{len(t.Components), t.rows})
		for _, c := range t.Components {
			im.Members = append(im.Members, int(c.number-1))
			im.Components[c.number-1].Rows += t.rows
		}
	}
	im.IDs = mem.RoomFor(im.IDs[:0], rows)
	for i := range im.Components {
		im.Components[i].makeRoom()
	}

	for t := range s.filled {
		for chunk := t.first; chunk != nil; chunk = chunk.next {
			im.IDs = append(im.IDs, chunk.ids...)
			for _, c := range t.Components {
				im.Components[c.number-1].appendRows(chunk)
			}
		}
	}
	for i := range im.Components {
		if err := im.Components[i].Values.Separate(); err != nil {
			return err
		}
	}
	return nil
}

// SetGenerations gives an image that was not captured its slots.
func (im *Image) SetGenerations(generations []uint32) {
	im.slots = make([]slot, len(generations))
	for i, generation := range generations {
		im.slots[i].generation = generation
	}
}

// Holds reports whether an entity was alive when im was captured.
func (im *Image) Holds(id entity.ID) bool {
	i := int(id.Index())
	return i < len(im.slots) && im.slots[i].place != 0 && im.slots[i].generation == id.Generation()
}

// EachAbsentFrom calls f for each live entity that was not alive when im was captured.
func (s *Store) EachAbsentFrom(im *Image, f func(entity.ID)) {
	for i, now := range s.slots {
		if id := entity.New(uint32(i), now.generation); now.place != 0 && !im.Holds(id) {
			f(id)
		}
	}
}

// filled yields the archetypes and sparse sets that have rows, but for local ones, in no order that may show.
func (s *Store) filled(yield func(*Table) bool) {
	for _, t := range s.tables {
		if t.rows > 0 && !yield(t) {
			return
		}
	}
	for _, c := range s.sparse {
		if c.set.rows > 0 && !c.Local && !yield(c.set) {
			return
		}
	}
}

func (ci *ComponentImage) makeRoom() {
	c := ci.Source
	ci.Values.Reset(c.Kind())
	ci.Ticks.Reset(TicksKind)
	ci.Flags.Reset(FlagKind)
	if !c.values.Policy.Transient {
		ci.Values.Reserve(ci.Rows)
	}
	if c.ticks != nil {
		ci.Ticks.Reserve(ci.Rows)
	}
	if c.flags != nil {
		ci.Flags.Reserve(ci.Rows)
	}
}

func (ci *ComponentImage) appendRows(chunk *Chunk) {
	c, n := ci.Source, len(chunk.ids)
	if !c.values.Policy.Transient {
		ci.Values.Append(c.values.rows(chunk), n)
	}
	if c.ticks != nil {
		ci.Ticks.Append(c.ticks.rows(chunk), n)
	}
	if c.flags != nil {
		ci.Flags.Append(c.flags.rows(chunk), n)
	}
}

// rows returns the column's values in a chunk that has it.
func (c *column) rows(chunk *Chunk) mem.Values {
	return mem.Values{Ptr: c.base(chunk.first), Stride: c.Size}
}
