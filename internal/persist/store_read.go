package persist

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// savedComponent is a component as a save lists it.
type savedComponent struct {
	target
	traits storage.Traits
	rows   uint64
}

// savedStore is what output.store saved.
type savedStore struct {
	image      *storage.Image // It has no tables yet.
	components []savedComponent
	tables     []savedTable
	ids        []entity.ID // These are the rows of each table in turn.
	slots      liveSlots
}

// store reads and checks what output.store saved. find gives the target of a
// component's name, or fails the input. The result is of no use after a failure.
func (in input) store(find func(name string) target) (s savedStore) {
	s.image = &storage.Image{Clock: storage.Tick(in.Uint())}
	if s.image.Clock == 0 || s.image.Clock > maxTick {
		in.Corrupt("its clock is %d", s.image.Clock)
	}
	s.components = in.componentList(find)
	var rows uint64
	s.tables, rows = in.tableList(s.components)
	s.ids = readPlain[entity.ID](in, idKind, rows)
	if in.Err() != nil {
		return s
	}
	s.slots = in.slots(s.image, s.tables, s.ids)
	if in.Err() != nil {
		return s
	}
	in.checkSets(s)
	s.image.Components = make([]storage.ComponentImage, len(s.components))
	for i, c := range s.components {
		s.image.Components[i] = in.componentColumns(c, s.image.Clock)
	}
	return s
}

// image is store for a world that is about to be loaded.
func (in input) image(find func(name string) target) *storage.Image {
	s := in.store(find)
	if in.Err() == nil {
		s.keepRows()
	}
	return s.image
}

// maxTick is the latest tick that a save may hold, far from where ticks would wrap.
const maxTick = 1 << 62

func (in input) componentList(find func(string) target) (saved []savedComponent) {
	taken := map[*storage.Component]string{}
	for n := in.Count(2); n > 0; n-- {
		name, flags := in.Text(), in.Uint()
		if last := len(saved) - 1; flags > allSavedTraits || last >= 0 && name <= saved[last].name {
			in.Corrupt("component %q is out of order or has unknown traits", name)
		}
		if in.Err() != nil {
			return nil
		}
		traits := storage.Traits{Sparse: flags&savedSparse != 0, Tracked: flags&savedTracked != 0, Toggled: flags&savedToggled != 0}
		to := find(name)
		if c := to.component; c != nil {
			switch other, repeated := taken[c]; {
			case repeated:
				in.mismatch(twoForOne, other, name, to.kind.Type)
			case traits.Sparse != c.Traits().Sparse:
				in.mismatch("%q was saved with Sparse %v: register it the same way", name, traits.Sparse)
			case traits.Toggled && !c.Traits().Toggled:
				in.mismatch(notToggled, name)
			}
			taken[c] = name
		}
		saved = append(saved, savedComponent{target: to, traits: traits})
	}
	return saved
}

// savedTable is a table as a save lists it.
type savedTable struct {
	members []int
	rows    int
	sparse  bool
}

func (in input) tableList(saved []savedComponent) (tables []savedTable, rows uint64) {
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
		if last := len(tables) - 1; count == 0 || count > storage.MaxEntities || t.sparse && len(t.members) > 1 ||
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

// liveSlots are the generations of a save's slots, and which of them are those of live entities.
type liveSlots struct {
	generations []uint32
	live        mem.Bitset
}

func (l liveSlots) holds(id entity.ID) bool {
	return l.live.Has(id.Index()) && l.generations[id.Index()] == id.Generation()
}

// slots reads the image's slots. Each must be live, free or retired, once.
func (in input) slots(im *storage.Image, tables []savedTable, ids []entity.ID) (l liveSlots) {
	type unusedSlot struct{ index, generation uint64 }
	var unused []unusedSlot
	for n := in.Count(2); n > 0 && in.Err() == nil; n-- {
		unused = append(unused, unusedSlot{in.Uint(), in.Uint()})
	}
	im.Free = make([]uint32, len(unused))
	for n := in.Count(1); n > 0 && in.Err() == nil; n-- {
		unused = append(unused, unusedSlot{index: in.Uint()})
	}
	var alive uint64
	for _, t := range tables {
		if !t.sparse {
			alive += uint64(t.rows)
		}
	}
	if alive+uint64(len(unused)) > storage.MaxEntities {
		in.Corrupt("it holds too many entities")
		return l
	}
	im.Alive = int(alive)
	l.generations = make([]uint32, im.Alive+len(unused))

	var seen mem.Bitset
	fill := func(index, generation uint64, retired bool) bool {
		inRange := index < uint64(len(l.generations)) && generation <= entity.MaxGeneration
		if !inRange || seen.Has(uint32(index)) || retired != (generation == 0) {
			in.Corrupt("entity %dv%d is repeated or out of range", index, generation)
			return false
		}
		seen.Add(uint32(index))
		l.generations[index] = uint32(generation)
		return true
	}
	for _, t := range tables {
		for i := 0; i < t.rows && !t.sparse; i++ {
			if !fill(uint64(ids[i].Index()), uint64(ids[i].Generation()), false) {
				return l
			}
		}
		ids = ids[t.rows:]
	}
	l.live = slices.Clone(seen)
	for i, u := range unused {
		free := i < len(im.Free)
		if !fill(u.index, u.generation, !free) {
			return l
		}
		if free {
			im.Free[i] = uint32(u.index)
		}
	}
	im.SetGenerations(l.generations)
	for n := in.Count(1); n > 0 && in.Err() == nil; n-- {
		if index := in.Uint(); index > storage.MaxEntities || !l.live.Has(uint32(index)) {
			in.Corrupt("the disabled entity in slot %d is not alive", index)
		} else {
			im.Disabled.Add(uint32(index))
		}
	}
	return l
}

// checkSets fails the input unless each sparse set holds live entities, once each.
func (in input) checkSets(s savedStore) {
	var seen mem.Bitset
	ids := s.ids
	for _, t := range s.tables {
		own := ids[:t.rows]
		ids = ids[t.rows:]
		if !t.sparse {
			continue
		}
		for _, id := range own {
			if !s.slots.holds(id) || seen.Has(id.Index()) {
				in.Corrupt("entity %v has %q twice, or is not alive", id, s.components[t.members[0]].name)
				return
			}
			seen.Add(id.Index())
		}
		for _, id := range own {
			seen.Remove(id.Index())
		}
	}
}

// keepRows gives the image its tables without the components that are discarded. It uses up the tables and the ids.
func (s savedStore) keepRows() {
	im, ids := s.image, s.ids
	im.IDs = ids[:0]
	for _, t := range s.tables {
		own := ids[:t.rows]
		ids = ids[t.rows:]
		kept := slices.DeleteFunc(t.members, func(number int) bool { return s.components[number].component == nil })
		if len(kept) > 0 || !t.sparse {
			im.Tables = append(im.Tables, storage.TableImage{Members: len(kept), Rows: t.rows})
			im.Members, im.IDs = append(im.Members, kept...), append(im.IDs, own...)
		}
	}
}

func (in input) componentColumns(c savedComponent, clock storage.Tick) storage.ComponentImage {
	ci := storage.ComponentImage{Source: c.component, Values: in.column(c.target, c.rows)}
	if c.component != nil {
		ci.Rows = int(c.rows)
	}
	if c.traits.Tracked {
		ticks := readPlain[storage.Ticks](in, storage.TicksKind, c.rows)
		if slices.ContainsFunc(ticks, func(t storage.Ticks) bool { return max(t.Added, t.Changed) > clock }) {
			in.Corrupt("a tick of %q is in the future", c.name)
		}
		ci.Ticks = mem.VectorOf(storage.TicksKind, ticks)
	}
	if c.traits.Toggled {
		flags := readPlain[byte](in, storage.FlagKind, c.rows)
		if slices.ContainsFunc(flags, func(flag byte) bool { return flag > 1 }) {
			in.Corrupt("an enable flag of %q is neither 0 nor 1", c.name)
		}
		ci.Flags = mem.VectorOf(storage.FlagKind, flags)
	}
	return ci
}
