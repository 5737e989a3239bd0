package persist

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// storeSurvey lists the tables and components of a store that have rows, each sorted by name.
type storeSurvey struct {
	tables     []*storage.Table
	components []*storage.Component
	uses       []componentUse // The index is a component's number.
}

type componentUse struct {
	position int // This is the component's index in the survey's list.
	tables   []*storage.Table
}

// These are the bits of a saved component's traits.
const (
	savedSparse = 1 << iota
	savedTracked
	savedToggled
	allSavedTraits = savedSparse | savedTracked | savedToggled
)

// surveyStore must precede store. It returns the components that have rows.
func (o *storeSurvey) surveyStore(s *storage.Store) []*storage.Component {
	o.tables, o.components = s.AppendFilled(o.tables[:0]), o.components[:0]
	for i := range o.uses {
		o.uses[i].tables = o.uses[i].tables[:0]
	}
	for _, t := range o.tables {
		for _, c := range t.Components {
			o.uses = mem.Extended(o.uses, c.Number()+1)
			use := &o.uses[c.Number()]
			if len(use.tables) == 0 {
				o.components = append(o.components, c)
			}
			use.tables = append(use.tables, t)
		}
	}
	slices.SortFunc(o.components, storage.CompareComponents)
	for i, c := range o.components {
		o.uses[c.Number()].position = i
	}
	return o.components
}

// store writes the store that was surveyed.
func (o *output) store(s *storage.Store) {
	if o.saving {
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
			o.Uint(uint64(o.uses[c.Number()].position))
		}
		o.Uint(uint64(t.Len()))
	}
	for _, t := range o.tables {
		for chunk := t.FirstChunk(); chunk != nil; chunk = chunk.Next() {
			ids := mem.VectorOf(idKind, chunk.IDs())
			o.values(idKind, ids.Values(), ids.Len())
		}
	}
	o.unusedSlots(s)
	disabled, count := s.DisabledSlots()
	o.Uint(uint64(count))
	for index := range disabled.All {
		o.Uint(uint64(index))
	}
	for _, c := range o.components {
		o.describe(c.Kind())
		o.rows(c, c.Kind(), (*storage.Component).ValuesIn)
		if c.Traits().Tracked && o.saving {
			o.rows(c, storage.TicksKind, (*storage.Component).TicksIn)
		}
		if c.Traits().Toggled {
			o.rows(c, storage.FlagKind, (*storage.Component).FlagsIn)
		}
	}
}

func (o *output) traits(t storage.Traits) {
	var flags uint64
	if t.Sparse {
		flags |= savedSparse
	}
	if t.Tracked && o.saving {
		flags |= savedTracked
	}
	if t.Toggled {
		flags |= savedToggled
	}
	o.Uint(flags)
}

// unusedSlots writes the free slots and then the retired ones.
func (o *output) unusedSlots(s *storage.Store) {
	free := s.FreeSlots()
	o.Uint(uint64(len(free)))
	for _, index := range free {
		o.Uint(uint64(index))
		o.Uint(uint64(s.Generation(index)))
	}
	retired := s.Slots() - s.Len() - len(free)
	o.Uint(uint64(retired))
	for index := uint32(0); retired > 0; index++ {
		if s.Generation(index) == 0 {
			o.Uint(uint64(index))
			retired--
		}
	}
}

// rows writes one of a component's columns, in the order of the tables.
func (o *output) rows(c *storage.Component, k *mem.Kind, column func(*storage.Component, *storage.Chunk) mem.Values) {
	for _, t := range o.uses[c.Number()].tables {
		for chunk := t.FirstChunk(); chunk != nil; chunk = chunk.Next() {
			o.values(k, column(c, chunk), len(chunk.IDs()))
		}
	}
}
