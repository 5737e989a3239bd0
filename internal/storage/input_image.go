package storage

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// savedComponent is a component as a save lists it.
type savedComponent struct {
	Target
	traits Traits
	rows   uint64
}

// Image reads and checks what Output.Store saved. find gives the target of a
// component's name, or fails the input. The image is of no use after a failure.
func (in Input) Image(find func(name string) Target) *Image {
	im := &Image{clock: Tick(in.Uint())}
	if im.clock == 0 || im.clock > MaxTick {
		in.Corrupt("its clock is %d", im.clock)
	}
	saved := in.componentList(find)
	tables, rows := in.tableList(saved)
	ids := readPlain[entity.ID](in, rows)
	if in.Err() != nil {
		return im
	}
	in.slots(im, tables, ids)
	if in.Err() != nil {
		return im
	}
	in.keepRows(im, saved, tables, ids)
	im.components = make([]componentImage, len(saved))
	for i, c := range saved {
		im.components[i] = in.componentColumns(c, im.clock)
	}
	return im
}

// MaxTick is the latest tick that a save may hold, far from where ticks would wrap.
const MaxTick = 1 << 62

func (in Input) componentList(find func(string) Target) (saved []savedComponent) {
	taken := map[*Component]string{}
	for n := in.Count(2); n > 0; n-- {
		name, flags := in.Text(), in.Uint()
		if last := len(saved) - 1; flags >= savedToggled<<1 || last >= 0 && name <= saved[last].Name {
			in.Corrupt("component %q is out of order or has unknown traits", name)
		}
		if in.Err() != nil {
			return nil
		}
		traits := Traits{flags&savedSparse != 0, flags&savedTracked != 0, flags&savedToggled != 0}
		target := find(name)
		if c := target.Component; c != nil {
			switch other, repeated := taken[c]; {
			case repeated:
				in.Mismatch("it holds both %q and %q, which would both become %v", other, name, target.Kind.Type)
			case traits.Sparse != (c.set != nil):
				in.Mismatch("%q was saved with Sparse %v: register it the same way", name, traits.Sparse)
			case traits.Toggled && c.flags == nil:
				in.Mismatch("%q was saved with enable flags: register it with ecs.Toggled()", name)
			}
			taken[c] = name
		}
		saved = append(saved, savedComponent{Target: target, traits: traits})
	}
	return saved
}

// savedTable is a table as a save lists it.
type savedTable struct {
	members []int
	rows    int
	sparse  bool
}

func (in Input) tableList(saved []savedComponent) (tables []savedTable, rows uint64) {
	for n := in.Count(2); n > 0 && in.Err() == nil; n-- {
		t := savedTable{members: make([]int, in.Count(1))}
		for i := range t.members {
			number := in.Uint()
			if number >= uint64(len(saved)) || i > 0 && int(number) <= t.members[i-1] {
				in.Corrupt("a table lists component %d, which is missing or out of order", number)
				return nil, 0
			}
			t.members[i], t.sparse = int(number), t.sparse || saved[number].traits.Sparse
		}
		count := in.Uint()
		if last := len(tables) - 1; count == 0 || count > MaxEntities || t.sparse && len(t.members) > 1 ||
			last >= 0 && slices.Compare(t.members, tables[last].members) <= 0 {
			in.Corrupt("table %d is out of order, mixes storages, or has %d rows", len(tables), count)
		}
		for _, number := range t.members {
			saved[number].rows += count
		}
		t.rows, rows = int(count), rows+count
		tables = append(tables, t)
	}
	return tables, rows
}

// slots rebuilds the slots. Each must be live, free or retired, once.
func (in Input) slots(im *Image, tables []savedTable, ids []entity.ID) {
	type unused struct{ index, generation uint64 }
	var idle []unused
	for n := in.Count(2); n > 0 && in.Err() == nil; n-- {
		idle = append(idle, unused{in.Uint(), in.Uint()})
	}
	im.free = make([]uint32, len(idle))
	for n := in.Count(1); n > 0 && in.Err() == nil; n-- {
		idle = append(idle, unused{index: in.Uint()})
	}
	var alive uint64
	for _, t := range tables {
		if !t.sparse {
			alive += uint64(t.rows)
		}
	}
	if alive+uint64(len(idle)) > MaxEntities {
		in.Corrupt("it holds too many entities")
		return
	}
	im.alive = int(alive)
	im.slots = make([]slot, im.alive+len(idle))

	var seen mem.Bitset
	fill := func(index, generation uint64, retired bool) bool {
		if index >= uint64(len(im.slots)) || seen.Has(uint32(index)) || generation > entity.MaxGeneration || generation == 0 != retired {
			in.Corrupt("entity %dv%d is repeated or out of range", index, generation)
			return false
		}
		seen.Add(uint32(index))
		im.slots[index].generation = uint32(generation)
		return true
	}
	for _, t := range tables {
		for i := 0; i < t.rows && !t.sparse; i++ {
			if !fill(uint64(ids[i].Index()), uint64(ids[i].Generation()), false) {
				return
			}
		}
		ids = ids[t.rows:]
	}
	im.live = slices.Clone(seen)
	for i, u := range idle {
		if !fill(u.index, u.generation, i >= len(im.free)) {
			return
		}
		if i < len(im.free) {
			im.free[i] = uint32(u.index)
		}
	}
	for n := in.Count(1); n > 0 && in.Err() == nil; n-- {
		if index := in.Uint(); index > MaxEntities || !im.live.Has(uint32(index)) {
			in.Corrupt("the disabled entity in slot %d is not alive", index)
		} else {
			im.disabled.Add(uint32(index))
		}
	}
}

// holds reports whether an entity is alive in an image that was read from a save.
func (im *Image) holds(id entity.ID) bool {
	return im.live.Has(id.Index()) && im.slots[id.Index()].generation == id.Generation()
}

// A SetImage is a sparse component of an image that was read from a save.
type SetImage[T any] struct {
	IDs    []entity.ID
	Values []T
	rows   []uint32 // by slot index, from 1
}

// SetOf returns the rows of a sparse component whose type is T.
func SetOf[T any](im *Image, c *Component) (set SetImage[T]) {
	members, ids := im.members, im.ids
	for _, t := range im.tables {
		if t.members == 1 && im.components[members[0]].source == c {
			set = SetImage[T]{ids[:t.rows], mem.Slice[T](im.components[members[0]].values.Values(), t.rows), make([]uint32, len(im.slots))}
		}
		members, ids = members[t.members:], ids[t.rows:]
	}
	for row, id := range set.IDs {
		set.rows[id.Index()] = uint32(row + 1)
	}
	return set
}

// Find returns an entity's value, or nil.
func (s SetImage[T]) Find(id entity.ID) *T {
	if uint64(id.Index()) < uint64(len(s.rows)) {
		if row := s.rows[id.Index()]; row > 0 && s.IDs[row-1] == id {
			return &s.Values[row-1]
		}
	}
	return nil
}

// keepRows checks the sparse sets, and gives the image its tables without the components that are discarded.
func (in Input) keepRows(im *Image, saved []savedComponent, tables []savedTable, ids []entity.ID) {
	var seen mem.Bitset
	im.ids = ids[:0]
	for _, t := range tables {
		own := ids[:t.rows]
		ids = ids[t.rows:]
		if t.sparse {
			for _, id := range own {
				if !im.holds(id) || seen.Has(id.Index()) {
					in.Corrupt("entity %v has %q twice, or is not alive", id, saved[t.members[0]].Name)
					return
				}
				seen.Add(id.Index())
			}
			for _, id := range own {
				seen.Remove(id.Index())
			}
		}
		kept := slices.DeleteFunc(t.members, func(number int) bool { return saved[number].Component == nil })
		if len(kept) > 0 || !t.sparse {
			im.tables = append(im.tables, tableImage{len(kept), t.rows})
			im.members, im.ids = append(im.members, kept...), append(im.ids, own...)
		}
	}
}

func (in Input) componentColumns(c savedComponent, clock Tick) componentImage {
	ci := componentImage{source: c.Component, values: in.Column(c.Target, c.rows)}
	if c.Component != nil {
		ci.rows = int(c.rows)
	}
	if c.traits.Tracked {
		ticks := readPlain[Ticks](in, c.rows)
		if slices.ContainsFunc(ticks, func(t Ticks) bool { return max(t.Added, t.Changed) > clock }) {
			in.Corrupt("a tick of %q is in the future", c.Name)
		}
		ci.ticks = mem.VectorOf(ticksKind, ticks)
	}
	if c.traits.Toggled {
		off := readPlain[byte](in, c.rows)
		if slices.ContainsFunc(off, func(flag byte) bool { return flag > 1 }) {
			in.Corrupt("an enable flag of %q is neither 0 nor 1", c.Name)
		}
		ci.flags = mem.VectorOf(flagKind, off)
	}
	return ci
}
