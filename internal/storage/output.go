package storage

import (
	"slices"
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/value"
)

// An Output writes a store's content in an order that depends on nothing else,
// for a save or for a checksum. It keeps its working memory between uses.
type Output struct {
	*value.Encoder
	// Saving adds what a checksum leaves out: ticks and the descriptions of types.
	Saving bool

	tables     []*Table
	components []*Component
	uses       []componentUse // by number
}

type componentUse struct {
	position int // among the components that have rows
	tables   []*Table
}

// The bits of a saved component's traits.
const (
	savedSparse = 1 << iota
	savedTracked
	savedToggled
)

var idKind = mem.KindOf[entity.ID]()

// Survey finds the components that have rows, and returns them sorted by name. It must precede Store.
func (o *Output) Survey(s *Store) []*Component {
	o.tables, o.components = o.tables[:0], o.components[:0]
	for t := range s.filled {
		o.tables = append(o.tables, t)
	}
	slices.SortFunc(o.tables, compareTables)
	o.uses = mem.Extended(o.uses, len(s.components)+1)
	for i := range o.uses {
		o.uses[i].tables = o.uses[i].tables[:0]
	}
	for _, t := range o.tables {
		for _, c := range t.Components {
			use := &o.uses[c.number]
			use.tables = append(use.tables, t)
			if len(use.tables) == 1 {
				o.components = append(o.components, c)
			}
		}
	}
	slices.SortFunc(o.components, compareComponents)
	for i, c := range o.components {
		o.uses[c.number].position = i
	}
	return o.components
}

// Store writes the store that was surveyed.
func (o *Output) Store(s *Store) {
	if o.Saving {
		o.Uint(uint64(s.Clock))
	}
	o.Uint(uint64(len(o.components)))
	for _, c := range o.components {
		o.Text(c.Name)
		o.traits(c.Traits())
	}
	o.Uint(uint64(len(o.tables)))
	for _, t := range o.tables {
		o.Uint(uint64(len(t.Components)))
		for _, c := range t.Components {
			o.Uint(uint64(o.uses[c.number].position))
		}
		o.Uint(uint64(t.rows))
	}
	for _, t := range o.tables {
		for chunk := t.first; chunk != nil; chunk = chunk.next {
			o.ids(chunk.ids)
		}
	}
	o.unusedSlots(s)
	o.Uint(uint64(s.disabled.count))
	for index := range s.disabled.indexes.All {
		o.Uint(uint64(index))
	}
	for _, c := range o.components {
		tables := o.uses[c.number].tables
		o.describe(c.Kind())
		o.eachChunk(tables, &c.values)
		if c.ticks != nil && o.Saving {
			o.eachChunk(tables, c.ticks)
		}
		if c.flags != nil {
			o.eachChunk(tables, c.flags)
		}
	}
	clear(o.tables) // Shrink may drop them
}

func (o *Output) traits(t Traits) {
	var flags uint64
	if t.Sparse {
		flags |= savedSparse
	}
	if t.Tracked && o.Saving {
		flags |= savedTracked
	}
	if t.Toggled {
		flags |= savedToggled
	}
	o.Uint(flags)
}

func (o *Output) unusedSlots(s *Store) {
	o.Uint(uint64(len(s.free)))
	for _, index := range s.free {
		o.Uint(uint64(index))
		o.Uint(uint64(s.slots[index].generation))
	}
	retired := len(s.slots) - s.alive - len(s.free)
	o.Uint(uint64(retired))
	for index := 0; retired > 0; index++ {
		if s.slots[index].generation == 0 {
			o.Uint(uint64(index))
			retired--
		}
	}
}

func (o *Output) eachChunk(tables []*Table, col *column) {
	for _, t := range tables {
		for chunk := t.first; chunk != nil; chunk = chunk.next {
			o.values(&col.Kind, col.base(chunk.first), len(chunk.ids))
		}
	}
}

func (o *Output) ids(ids []entity.ID) {
	o.values(idKind, unsafe.Pointer(unsafe.SliceData(ids)), len(ids)) // SAFETY: idKind's type.
}

// Flag writes a bool.
func (o *Output) Flag(set bool) {
	if set {
		o.Uint(1)
	} else {
		o.Uint(0)
	}
}

// Column writes the description of a vector's kind and its values, but not their number.
func (o *Output) Column(v *mem.Vector) {
	o.describe(v.Kind)
	o.values(v.Kind, v.Values().Ptr, v.Len())
}

func (o *Output) describe(k *mem.Kind) {
	if o.Saving && k.Policy.Transient {
		o.Describe(nil)
	} else if o.Saving {
		o.Describe(k.Plan)
	}
}

func (o *Output) values(k *mem.Kind, first unsafe.Pointer, n int) {
	switch {
	case !k.Policy.Transient && !k.Plan.Empty():
		o.Values(k.Plan, first, n)
	case o.Saving:
		// A byte for each value keeps every count in proportion to the file.
		o.Pad(n)
	}
}
