package storage

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// An Image is a copy of a store's content. The zero Image is ready, and reuse keeps its memory.
type Image struct {
	clock    Tick
	alive    int
	slots    []slot // their places are those at capture, or 0
	free     []uint32
	disabled mem.Bitset
	live     mem.Bitset // only when read from a save

	tables     []tableImage
	members    []int       // of each table in turn, as indexes of components
	ids        []entity.ID // of each table in turn
	components []componentImage
}

// A tableImage is a run of rows of an archetype, or all of a sparse set.
type tableImage struct{ members, rows int }

// A componentImage holds a component's columns in the order of the image's tables.
type componentImage struct {
	source               *Component
	rows                 int
	values, ticks, flags mem.Vector // empty if the component has no such column, or is left out
}

// Capture copies the store into im. After an error, im holds nothing that can be restored.
func (s *Store) Capture(im *Image) error {
	im.clock, im.alive = s.Clock, s.alive
	im.slots, im.free = append(im.slots[:0], s.slots...), append(im.free[:0], s.free...)
	im.disabled = im.disabled[:0]
	if s.disabled.count > 0 {
		im.disabled = append(im.disabled, s.disabled.indexes...)
	}

	im.tables, im.members = im.tables[:0], im.members[:0]
	im.components = mem.Extended(im.components[:min(len(im.components), len(s.components))], len(s.components))
	for i, c := range s.components {
		im.components[i].source, im.components[i].rows = c, 0
	}
	rows := 0
	for t := range s.filled {
		rows += t.rows
		im.tables = append(im.tables, tableImage{len(t.Components), t.rows})
		for _, c := range t.Components {
			im.members = append(im.members, int(c.number-1))
			im.components[c.number-1].rows += t.rows
		}
	}
	im.ids = mem.RoomFor(im.ids[:0], rows)
	for i := range im.components {
		im.components[i].makeRoom()
	}

	for t := range s.filled {
		for chunk := t.first; chunk != nil; chunk = chunk.next {
			im.ids = append(im.ids, chunk.ids...)
			for _, c := range t.Components {
				im.components[c.number-1].appendRows(chunk)
			}
		}
	}
	for i := range im.components {
		if err := im.components[i].values.Separate(); err != nil {
			return err
		}
	}
	return nil
}

// Clock returns the store's clock at the capture.
func (im *Image) Clock() Tick { return im.clock }

// EachAbsentFrom calls f for each live entity that was not alive when im was captured.
func (s *Store) EachAbsentFrom(im *Image, f func(entity.ID)) {
	for i, now := range s.slots {
		if now.place != 0 && (i >= len(im.slots) || im.slots[i].place == 0 || im.slots[i].generation != now.generation) {
			f(entity.ID(now.generation)<<32 | entity.ID(i))
		}
	}
}

// filled yields the archetypes and sparse sets that have rows, in no order that may show.
func (s *Store) filled(yield func(*Table) bool) {
	for _, t := range s.tables {
		if t.rows > 0 && !yield(t) {
			return
		}
	}
	for _, c := range s.sparse {
		if c.set.rows > 0 && !yield(c.set) {
			return
		}
	}
}

var ticksKind, flagKind = mem.KindOf[Ticks](), mem.KindOf[byte]()

func (ci *componentImage) makeRoom() {
	c := ci.source
	ci.values.Reset(c.Kind())
	ci.ticks.Reset(ticksKind)
	ci.flags.Reset(flagKind)
	if !c.values.Policy.Transient {
		ci.values.Reserve(ci.rows)
	}
	if c.ticks != nil {
		ci.ticks.Reserve(ci.rows)
	}
	if c.flags != nil {
		ci.flags.Reserve(ci.rows)
	}
}

func (ci *componentImage) appendRows(chunk *Chunk) {
	c, n := ci.source, len(chunk.ids)
	if !c.values.Policy.Transient {
		ci.values.Append(c.values.rows(chunk), n)
	}
	if c.ticks != nil {
		ci.ticks.Append(c.ticks.rows(chunk), n)
	}
	if c.flags != nil {
		ci.flags.Append(c.flags.rows(chunk), n)
	}
}

// rows returns the column's values in a chunk that has it.
func (c *column) rows(chunk *Chunk) mem.Values {
	return mem.Values{Ptr: c.base(chunk.first), Stride: c.Size}
}
