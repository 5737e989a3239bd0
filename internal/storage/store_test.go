package storage

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// numbered is a value of any size that starts with the test's number.
type numbered[Rest any] struct {
	N    int32
	Rest Rest
}

// storeTrial does the same random changes to a store and to a model.
type storeTrial struct {
	*testing.T
	*rand.Rand
	store   Store
	model   rowModel
	watched map[*Component][]entity.ID
	crowd   int
}

// lastPieceFirst stands for a pool of workers, with which large fills wait and pieces run in any order.
type lastPieceFirst struct{}

func (lastPieceFirst) RunParallel(pieces int, body Body) {
	for piece := pieces - 1; piece >= 0; piece-- {
		body.Run(0, piece)
	}
}

func newStoreTrial(t *testing.T, seed uint64) *storeTrial {
	t.Helper()
	trial := &storeTrial{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), watched: map[*Component][]entity.ID{}, crowd: 60}
	trial.store.Init()
	if seed%3 == 0 {
		trial.store.Parallel = lastPieceFirst{}
	}
	trial.model = rowModel{tables: map[uint][]entity.ID{}, entities: map[entity.ID]*modelEntity{}, lost: map[*Component][]entity.ID{}}
	kinds := []*mem.Kind{
		mem.KindOf[int32](), mem.KindOf[numbered[[2]int32]](), mem.KindOf[numbered[[3]int32]](), mem.KindOf[numbered[string]](),
		mem.KindOf[numbered[[1023]int32]](), mem.KindOf[numbered[[2047]int32]](), mem.KindOf[numbered[[8191]int32]](),
	}
	if seed%8 == 0 { // Small values need a crowd to fill their chunks.
		kinds, trial.crowd = kinds[:4], 2500
	}
	for i := range trial.IntN(2*unnotedSets + 1) {
		trial.store.NewComponent(fmt.Sprint("unused", i), kinds[0], Traits{Sparse: true})
	}
	for i := range 4 {
		traits := Traits{Sparse: i == 3 || trial.oneIn(8), Tracked: trial.oneIn(3), Toggled: trial.oneIn(3)}
		c := trial.store.NewComponent(fmt.Sprint("c", i), kinds[trial.IntN(len(kinds))], traits)
		trial.model.components = append(trial.model.components, c)
		if trial.oneIn(3) {
			trial.watched[c] = nil
			trial.store.WatchRemovals(c, func(ids []entity.ID) { trial.watched[c] = append(trial.watched[c], ids...) })
		}
	}
	return trial
}

func (t *storeTrial) oneIn(n int) bool { return t.IntN(n) == 0 }

func (t *storeTrial) someComponents() (some []*Component, archetype uint) {
	for _, c := range t.model.components {
		if c.set == nil && t.oneIn(2) {
			some, archetype = append(some, c), archetype|t.model.bit(c)
		}
	}
	return some, archetype
}

// someRows returns entities in the orders that batches treat differently: whole tables, runs, and scattered rows.
func (t *storeTrial) someRows() (ids []entity.ID) {
	for range 16 {
		rows := t.model.tables[t.UintN(16)]
		if t.oneIn(2) {
			rows = rows[t.IntN(len(rows)+1):]
		}
		if t.oneIn(2) {
			rows = rows[:t.IntN(len(rows)+1)]
		}
		rows = slices.Clone(rows)
		switch t.IntN(8) {
		case 0:
			slices.Reverse(rows)
		case 1:
			t.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		case 2:
			rows = slices.DeleteFunc(rows, func(entity.ID) bool { return t.oneIn(9) })
		}
		if ids = append(ids, rows...); len(ids) > 0 && !t.oneIn(3) {
			break
		}
	}
	return ids
}

// newValues returns n random values of a component, and their numbers.
func (t *storeTrial) newValues(c *Component, n int) (mem.Values, []int32) {
	values, numbers := mem.Vector{Kind: c.Kind()}, make([]int32, n)
	values.Zeroed(n)
	for i := range numbers {
		numbers[i] = t.Int32()
		*mem.As[int32](values.At(i)) = numbers[i]
	}
	return values.Values(), numbers
}

func (t *storeTrial) setValue(id entity.ID, c *Component) {
	n := t.Int32()
	cell, _ := t.store.Insert(c, id)
	c.Kind().Zero(cell)
	*mem.As[int32](cell) = n
	t.model.set(id, c, n, t.store.Clock)
}

func (t *storeTrial) spawn() {
	components, archetype := t.someComponents()
	ids := make([]entity.ID, 1+t.IntN(t.crowd))
	for done := 0; done < len(ids); {
		if table := t.store.Archetype(components); t.oneIn(4) {
			ids[done], _ = t.store.Spawn(table)
			done++
		} else {
			_, n := t.store.SpawnRows(table, ids[done:])
			done += n
		}
	}
	t.model.tables[archetype] = append(t.model.tables[archetype], ids...)
	for _, id := range ids {
		t.model.entities[id] = &modelEntity{archetype: archetype, values: map[*Component]modelValue{}}
		for _, c := range components {
			t.setValue(id, c)
		}
	}
}

func (t *storeTrial) moveTo(id entity.ID) {
	components, archetype := t.someComponents()
	t.store.MoveTo(id, t.store.Archetype(components))
	if archetype != t.model.entities[id].archetype {
		t.model.move([]entity.ID{id}, archetype)
	}
	for _, c := range t.model.components {
		if slices.Contains(components, c) {
			t.setValue(id, c)
		} else if c.set == nil {
			t.model.lose([]entity.ID{id}, c)
		}
	}
}

func (t *storeTrial) disable(id entity.ID, c *Component) {
	e := t.model.entities[id]
	if t.store.SetEnabled(c, id, false, 0) {
		v := e.values[c]
		v.off = true
		e.values[c] = v
		return
	}
	e.disabled = !e.disabled
	t.store.SetDisabled(id, e.disabled)
	for c, v := range e.values {
		t.model.set(id, c, v.n, t.store.Clock)
	}
}

func (t *storeTrial) step() {
	s, m := &t.store, &t.model
	s.Clock++
	c, ids := m.components[t.IntN(len(m.components))], t.someRows()
	switch choice := t.IntN(16); {
	case len(ids) == 0 || choice < 2 && s.Len() < 2*t.crowd:
		t.spawn()
	case choice < 3:
		if got, want := s.DespawnPrefix(ids), m.despawnPrefix(ids); got != want {
			t.Fatalf("despawned %d, want %d", got, want)
		}
	case choice < 7:
		values, numbers := t.newValues(c, len(ids))
		s.AddBatch(c, ids, values)
		m.add(c, ids, numbers, s.Clock)
	case choice < 11:
		s.RemoveBatch(c, ids)
		m.remove(c, ids)
	case choice < 12:
		t.moveTo(ids[0])
	case choice < 13:
		s.Remove(c, ids[0])
		m.remove(c, ids[:1])
		m.add(c, ids[len(ids)-1:], []int32{0}, s.Clock)
		t.setValue(ids[len(ids)-1], c)
	case choice < 14:
		t.disable(ids[t.IntN(len(ids))], c)
	case choice < 15:
		s.ReserveEntities(t.IntN(t.crowd))
		s.Reserve(c, t.IntN(t.crowd))
	default:
		s.Shrink()
		t.checkShrunk()
	}
}

func (t *storeTrial) require(ok bool, what string, args ...any) {
	if !ok {
		t.Helper()
		t.Fatal(append([]any{"it does not hold that ", what, ": "}, args...)...)
	}
}

func (t *storeTrial) checkShrunk() {
	s := &t.store
	for _, chunk := range s.chunks[1:] {
		t.require(chunk.table != nil && cap(chunk.ids) == chunk.table.capacityFor(len(chunk.ids)), "each chunk is in use and no larger than need be")
	}
	for _, c := range s.components {
		t.require(len(c.values.byChunk) <= len(s.chunks) && c.values.SpareValues() == 0, "a column keeps nothing spare")
	}
}

func (t *storeTrial) check() {
	s, m, rows := &t.store, &t.model, 0
	for table := range s.filled {
		var key uint
		for _, c := range table.Components {
			key |= m.bit(c)
		}
		var ids []entity.ID
		for chunk := table.first; chunk != nil; chunk = chunk.next {
			ids = append(ids, chunk.ids...)
			t.checkChunk(table, chunk)
		}
		t.require(slices.Equal(ids, m.tables[key]) && table.rows == len(ids), "the rows are in the model's order", ids, m.tables[key])
		rows += len(ids)
	}
	for _, ids := range m.tables {
		rows -= len(ids)
	}
	t.require(rows == 0 && s.Len() == len(m.entities), "the store has all of the model's rows")
	for id, e := range m.entities {
		t.require(len(s.ComponentsOf(nil, id)) == len(e.values) && s.Disabled(id) == e.disabled, "an entity has the model's components")
	}
	for c, ids := range t.watched {
		t.require(slices.Equal(ids, m.lost[c]), "a watcher is told of each removal in order", ids, m.lost[c])
		t.watched[c], m.lost[c] = nil, nil
	}
}

func (t *storeTrial) checkChunk(table *Table, chunk *Chunk) {
	s, n := &t.store, len(chunk.ids)
	t.require(chunk.table == table && s.chunks[chunk.first.chunk()] == chunk, "a chunk is its table's, at its number")
	t.require(n > 0 && cap(chunk.ids) <= table.fullRows, "a chunk is neither empty nor too large")
	t.require(chunk == table.last || n == table.fullRows && chunk.next.prev == chunk, "all chunks but the last are full")
	for row, id := range chunk.ids {
		at, e := chunk.first+Place(row), t.model.entities[id]
		t.require(e != nil, "a row is of a live entity")
		if table.owner == nil && e.disabled {
			t.require(chunk.disabledEpoch == s.disabled.epoch && s.disabled.places.Has(uint32(at)), "a disabled row is marked")
		}
		for _, c := range table.Components {
			want := e.values[c]
			t.require(s.PlaceOf(c, id) == at && *mem.As[int32](c.Cell(at)) == want.n, "an entity leads to its row and value")
			t.require(c.Enabled(at) != want.off && (!want.off || c.hasDisabled[at.chunk()].Load()), "a flag and its summary are right")
			if c.Tracked() {
				t.require(*c.Ticks(at) == want.ticks && c.touchedSince(at, want.ticks.Changed-1), "ticks and their summary are right")
			}
		}
	}
	for _, c := range table.Components {
		for row := n; c.values.HasPointers && row < cap(chunk.ids); row++ {
			t.require(*mem.As[numbered[string]](c.Cell(chunk.first + Place(row))) == numbered[string]{}, "rows past the end are cleared")
		}
	}
}

func TestRowsMoveAsInAPlainModel(t *testing.T) {
	seeds := uint64(64)
	if testing.Short() {
		seeds = 16
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			trial := newStoreTrial(t, seed)
			steps := 150
			if trial.crowd > MaxRows {
				steps = 30
			}
			for range steps {
				trial.step()
				trial.check()
			}
		})
	}
}

func TestALastChunkIsHandedOverWithoutCopying(t *testing.T) {
	var s Store
	s.Init()
	a, b := s.NewComponent("a", mem.KindOf[int32](), Traits{}), s.NewComponent("b", mem.KindOf[int32](), Traits{})
	ids := make([]entity.ID, 100)
	s.SpawnRows(s.Archetype([]*Component{a}), ids)
	before := a.Cell(s.PlaceOf(a, ids[0]))
	s.AddBatch(b, ids, mem.Repeat(mem.CellOf(new(int32))))
	if after := a.Cell(s.PlaceOf(a, ids[0])); after != before {
		t.Errorf("the first value moved from %v to %v", before, after)
	}
}

func TestADespawnProbesFewSetsButItsOwn(t *testing.T) {
	var s Store
	s.Init()
	holder, _ := s.Spawn(s.Archetype(nil))
	other, _ := s.Spawn(s.Archetype(nil))
	for i := range 70 {
		s.Insert(s.NewComponent(fmt.Sprint(i), mem.KindOf[int32](), Traits{Sparse: true}), holder)
	}
	s.Insert(s.sparse[20], other)
	s.Shrink()
	if near := slices.Collect(s.SetsNear(other)); len(near) > 3*(unnotedSets+1) || !slices.Contains(near, s.sparse[20]) {
		t.Errorf("%d sets are near an entity that is in one", len(near))
	}
	s.Despawn(holder)
	if filled := slices.Collect(s.filled); len(filled) != 2 {
		t.Errorf("%d tables have rows, want the other entity's two", len(filled))
	}
}
