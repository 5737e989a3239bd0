package storage

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// walkWorld is a store that changes at random, beside a plain record of what it must hold.
// Every component's value is an int32.
type walkWorld struct {
	*rand.Rand
	store      Store
	components []*Component
	live       []entity.ID
	records    map[entity.ID]*walkRecord
	values     int32
}

type walkRecord struct {
	disabled bool
	held     map[*Component]*walkValue
}

type walkValue struct {
	value    int32
	disabled bool
	Ticks
}

func newWalkWorld(seed uint64) *walkWorld {
	w := &walkWorld{Rand: rand.New(rand.NewPCG(seed, 0)), records: map[entity.ID]*walkRecord{}}
	w.store.Init()
	for i, traits := range []Traits{
		{}, {}, {}, {}, {Tracked: true}, {Toggled: true}, {Tracked: true, Toggled: true},
		{Sparse: true}, {Sparse: true, Tracked: true, Toggled: true},
	} {
		w.components = append(w.components, w.store.NewComponent(fmt.Sprint("c", i), mem.KindOf[int32](), traits))
	}
	return w
}

func (w *walkWorld) oneIn(n int) bool { return w.IntN(n) == 0 }

func (w *walkWorld) anyComponent() *Component { return w.components[w.IntN(len(w.components))] }

// someEntities returns one live entity, a few, or a long stretch of them.
func (w *walkWorld) someEntities() []entity.ID {
	if len(w.live) == 0 {
		return nil
	}
	first := w.IntN(len(w.live))
	most := []int{1, 1, 5, 40, 3000}[w.IntN(5)]
	ids := slices.Clone(w.live[first:min(first+most, len(w.live))])
	if w.oneIn(2) {
		ids = slices.DeleteFunc(ids, func(entity.ID) bool { return w.oneIn(2) })
	}
	return ids
}

func (w *walkWorld) spawn(n int) {
	ids := make([]entity.ID, n)
	for i := range ids {
		ids[i], _ = w.store.Spawn(w.store.Archetype(nil))
		w.records[ids[i]] = &walkRecord{held: map[*Component]*walkValue{}}
	}
	w.live = append(w.live, ids...)
	for _, c := range w.components {
		if w.oneIn(2) {
			w.add(c, ids)
		}
	}
}

func (w *walkWorld) add(c *Component, ids []entity.ID) {
	values := make([]int32, len(ids))
	for i, id := range ids {
		w.values++
		values[i] = w.values
		held := w.records[id].held
		if held[c] == nil {
			held[c] = &walkValue{Ticks: Ticks{Added: w.store.Clock}}
		}
		held[c].value, held[c].Changed = w.values, w.store.Clock
	}
	vector := mem.VectorOf(c.Kind(), values)
	w.store.AddBatch(c, ids, vector.Values())
}

// change makes one random change to the store and the record.
func (w *walkWorld) change() {
	s, c, ids, on := &w.store, w.anyComponent(), w.someEntities(), w.oneIn(2)
	s.Clock++
	switch w.IntN(12) {
	case 0, 1, 2:
		w.spawn([]int{1, 1, 3, 9, 40, 1, 2, 1300}[w.IntN(8)])
	case 3, 4:
		w.add(c, ids)
	case 5:
		s.RemoveBatch(c, ids)
		for _, id := range ids {
			delete(w.records[id].held, c)
		}
	case 6, 7:
		s.DespawnPrefix(ids)
		for _, id := range ids {
			delete(w.records, id)
		}
		w.live = slices.DeleteFunc(w.live, func(id entity.ID) bool { return w.records[id] == nil })
	case 8, 9:
		for _, id := range ids {
			s.SetDisabled(id, !on)
			if r := w.records[id]; r.disabled == on {
				r.disabled = !on
				for _, v := range r.held {
					v.Changed = s.Clock
				}
			}
		}
	case 10:
		for _, id := range ids {
			if v := w.records[id].held[c]; s.SetEnabled(c, id, on, s.Clock) && v.disabled == on {
				v.disabled, v.Changed = !on, s.Clock
			}
		}
	case 11:
		if w.oneIn(4) {
			s.Shrink()
		}
	}
}

// walkQuery is a selector, and what it was made from.
type walkQuery struct {
	*Selector
	conditions      []Condition
	includeDisabled bool
}

func (w *walkWorld) newQuery() walkQuery {
	q := walkQuery{includeDisabled: w.oneIn(4)}
	var terms []Term
	// Half of the queries are plain, because those take the most shortcuts.
	among := len(w.components)
	if w.oneIn(2) {
		among = 4
	}
	for _, i := range w.Perm(among)[:w.IntN(4)] {
		t := Term{Component: w.components[i], Write: w.oneIn(2), Optional: w.oneIn(3)}
		terms = append(terms, t)
		if !t.Optional {
			q.conditions = append(q.conditions, Condition{Test: Has, Component: t.Component})
		}
		if !t.Optional && t.Component.Traits().Toggled {
			q.conditions = append(q.conditions, Condition{Test: On, Component: t.Component})
		}
	}
	for range w.IntN(2) {
		q.conditions = append(q.conditions, w.newCondition(among, 0))
	}
	q.Selector = w.store.NewSelector(terms, slices.Clone(q.conditions), q.includeDisabled)
	return q
}

func (w *walkWorld) newCondition(among, nesting int) Condition {
	if nesting < 2 && w.oneIn(5) {
		return Condition{Test: []Test{AnyOf, AllOf}[w.IntN(2)], Parts: []Condition{w.newCondition(among, nesting+1), w.newCondition(among, nesting+1)}}
	}
	c, tests := w.components[w.IntN(among)], []Test{Has, Lacks}
	if c.Traits().Toggled {
		tests = append(tests, On, NotOn)
	}
	if c.Tracked() {
		tests = append(tests, Added, Changed)
	}
	return Condition{Test: tests[w.IntN(len(tests))], Component: c}
}

func (r *walkRecord) meets(c Condition, since Tick) bool {
	v := r.held[c.Component]
	switch c.Test {
	case Has:
		return v != nil
	case Lacks:
		return v == nil
	case On:
		return v != nil && !v.disabled
	case NotOn:
		return v == nil || v.disabled
	case Added:
		return v != nil && v.Added > since
	case Changed:
		return v != nil && v.Changed > since
	case AnyOf:
		return slices.ContainsFunc(c.Parts, func(part Condition) bool { return r.meets(part, since) })
	}
	return !slices.ContainsFunc(c.Parts, func(part Condition) bool { return !r.meets(part, since) })
}

// walkRow is a match and its terms' values, which are zero for absent ones.
type walkRow struct {
	id     entity.ID
	values [3]int32
}

// expected returns the row that a query must give for a live entity, if it must give one.
func (w *walkWorld) expected(q walkQuery, id entity.ID, since Tick) (walkRow, bool) {
	r, row := w.records[id], walkRow{id: id}
	if r.disabled && !q.includeDisabled || !r.meets(Condition{Test: AllOf, Parts: q.conditions}, since) {
		return walkRow{}, false
	}
	for i, t := range q.Terms() {
		if v := r.held[t.Component]; v != nil && !v.disabled {
			row.values[i] = v.value
		}
	}
	return row, true
}

func (w *walkWorld) expectedAmong(q walkQuery, ids []entity.ID, since Tick) (rows []walkRow) {
	for _, id := range ids {
		if row, ok := w.expected(q, id, since); ok {
			rows = append(rows, row)
		}
	}
	return rows
}

// eachWalked calls f for each row of a walk. The value of an absent term is nil.
func eachWalked(walk *Walk, f func(id entity.ID, values []*int32)) {
	values := make([]*int32, len(walk.terms))
	for walk.Next() {
		for j, span := range walk.Spans {
			for row, id := range Rows[entity.ID](walk, span) {
				for i := range values {
					values[i] = mem.As[int32](walk.Values(i, j).At(row))
				}
				f(id, values)
			}
		}
	}
}

func walkedRows(walk *Walk) (rows []walkRow) {
	eachWalked(walk, func(id entity.ID, values []*int32) {
		row := walkRow{id: id}
		for i, v := range values {
			if v != nil {
				row.values[i] = *v
			}
		}
		rows = append(rows, row)
	})
	return rows
}
