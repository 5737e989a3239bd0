package storage

import (
	"cmp"
	"slices"
	"sync"
	"testing"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// checkQueries changes some worlds step by step, and checks one of a few lasting queries after most steps.
// So a query's cache falls behind by anything from one change to many.
func checkQueries(t *testing.T, check func(w *walkWorld, q walkQuery, since Tick, walks *Walks) (ok bool)) {
	t.Helper()
	seeds := uint64(6)
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		w, walks := newWalkWorld(seed), new(Walks)
		queries := []walkQuery{w.newQuery(), w.newQuery(), w.newQuery()}
		for step := range 150 {
			w.change()
			i := w.IntN(len(queries))
			if w.oneIn(6) {
				queries[i] = w.newQuery()
			}
			if !check(w, queries[i], Tick(w.Uint64N(uint64(w.store.Clock))), walks) || walks.Depth != 0 {
				t.Fatalf("seed %d, step %d: wrong for terms %+v and conditions %+v", seed, step, queries[i].Terms(), queries[i].conditions)
			}
		}
	}
}

func sameRowsInAnyOrder(a, b []walkRow) bool {
	byID := func(x, y walkRow) int { return cmp.Compare(x.id, y.id) }
	return slices.Equal(slices.SortedFunc(slices.Values(a), byID), slices.SortedFunc(slices.Values(b), byID))
}

func TestWalksVisitEachMatchOnce(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, walks *Walks) bool {
		want := w.expectedAmong(q, w.live, since)
		return sameRowsInAnyOrder(walkedRows(walks.Begin(q.Selector, nil, since)), want) &&
			walks.Begin(q.Selector, nil, since).Count() == len(want) &&
			walks.Begin(q.Selector, nil, since).Any() == (len(want) > 0)
	})
}

func TestALastingSelectorWalksLikeANewOne(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, walks *Walks) bool {
		fresh := w.store.NewSelector(q.Terms(), slices.Clone(q.conditions), q.includeDisabled)
		return slices.Equal(walkedRows(walks.Begin(q.Selector, nil, since)), walkedRows(new(Walks).Begin(fresh, nil, since)))
	})
}

func TestAWalkOverAListKeepsItsOrder(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, walks *Walks) bool {
		ids := slices.Concat(w.someEntities(), w.someEntities())
		walk := walks.Begin(q.Selector, nil, since)
		walk.Over(ids)
		return slices.Equal(walkedRows(walk), w.expectedAmong(q, ids, since))
	})
}

func TestFindAgreesWithTheRecord(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, _ *Walks) bool {
		var found []walkRow
		ids := w.someEntities()
		for _, id := range ids {
			row, cells := walkRow{id: id}, make([]mem.Cell, len(q.Terms()))
			if q.Find(id+1<<32, since, cells) {
				return false // That is the slot's next generation.
			}
			if !q.Find(id, since, cells) {
				continue
			}
			for i, cell := range cells {
				if !cell.IsZero() {
					row.values[i] = *mem.As[int32](cell)
				}
			}
			found = append(found, row)
		}
		return slices.Equal(found, w.expectedAmong(q, ids, since))
	})
}

func TestCutRangesDivideTheWalk(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, walks *Walks) bool {
		grain := []int{3, 50, 1000, 1024, allRows}[w.IntN(5)]
		parts := q.Cut(nil, grain, since, walks)
		var all []walkRow
		for i := range parts {
			rows := walkedRows(walks.Begin(q.Selector, &parts[i], since))
			if len(rows) == 0 || len(rows) > grain {
				return false
			}
			other := w.IntN(len(parts))
			for _, row := range rows {
				if !q.Covers(&parts[i], row.id) || q.writesFlags && other != i && q.Covers(&parts[other], row.id) {
					return false
				}
			}
			all = append(all, rows...)
		}
		return slices.Equal(all, walkedRows(walks.Begin(q.Selector, nil, since)))
	})
}

func TestAWatchedWalkMarksWhatDiffers(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, walks *Walks) bool {
		w.store.Clock++
		walk, rarity := walks.Begin(q.Selector, nil, since), []int{1, 2, 100}[w.IntN(3)]
		walk.Watch(w.store.Clock)
		eachWalked(walk, func(id entity.ID, values []*int32) {
			for i, term := range q.Terms() {
				if held := w.records[id].held[term.Component]; term.Write && values[i] != nil && w.oneIn(rarity) {
					*values[i], held.value, held.Changed = -held.value, -held.value, w.store.Clock
				}
			}
		})
		for id, record := range w.records {
			for _, term := range q.Terms() {
				c := term.Component
				if held := record.held[c]; held != nil && c.Tracked() {
					if at := w.store.PlaceOf(c, id); *c.Ticks(at) != held.Ticks || !c.touchedSince(at, held.Changed-1) {
						return false
					}
				}
			}
		}
		return true
	})
}

func TestExclusiveSelectorsShareNoMatch(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, _ *Walks) bool {
		other := w.newQuery()
		return !q.Excludes(other.Selector, true) || !slices.ContainsFunc(w.expectedAmong(q, w.live, since), func(row walkRow) bool {
			_, shared := w.expected(other, row.id, since)
			return shared
		})
	})
}

func TestGoroutinesShareAnOutdatedSelector(t *testing.T) {
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, _ *Walks) bool {
		var counts [3]int
		var walkers sync.WaitGroup
		for i := range counts {
			walkers.Go(func() { counts[i] = len(walkedRows(new(Walks).Begin(q.Selector, nil, since))) })
		}
		walkers.Wait()
		n := len(w.expectedAmong(q, w.live, since))
		return counts == [...]int{n, n, n}
	})
}

// The cache may hold chunks that have since been freed, renumbered or given to another table.
func TestCoveringAnOutdatedSelectorChangesNothing(t *testing.T) {
	var f mem.Footprint
	checkQueries(t, func(w *walkWorld, q walkQuery, since Tick, walks *Walks) bool {
		before := q.matches.layout.Load()
		f.Rebuild(func(f *mem.Footprint) {
			q.Cover(f)
			walks.Cover(f)
		})
		f.Prefetch()
		return q.matches.layout.Load() == before &&
			walks.Begin(q.Selector, nil, since).Count() == len(w.expectedAmong(q, w.live, since))
	})
}

// manyArchetypes returns a world of 64 archetypes of one entity each, and a selector of those with the first component.
func manyArchetypes() (*walkWorld, *Selector) {
	w := newWalkWorld(0)
	w.components = w.components[:6]
	for mask := range 64 {
		var components []*Component
		for i, c := range w.components {
			if mask>>i&1 != 0 {
				components = append(components, c)
			}
		}
		id, _ := w.store.Spawn(w.store.Archetype(components))
		w.live = append(w.live, id)
	}
	c := w.components[0]
	return w, w.store.NewSelector([]Term{{Component: c}}, []Condition{{Test: Has, Component: c}}, false)
}

func TestOnlyItsOwnArchetypesOutdateASelector(t *testing.T) {
	w, sel := manyArchetypes()
	sel.refresh()
	for i, want := range []bool{false, true} {
		before := w.store.layout.count
		w.store.Despawn(w.live[i])
		if got := w.store.layout.touches(sel.matches.numbers, before); got != want {
			t.Errorf("emptying archetype %d outdates the selector: got %v, want %v", i, got, want)
		}
	}
}

func TestOnlyItsOwnDisabledEntitiesSlowAWalk(t *testing.T) {
	w, sel := manyArchetypes()
	w.store.SetDisabled(w.live[0], true)
	w.store.SetDisabled(w.live[1], true)
	w.store.SetDisabled(w.live[1], false)
	batches, walk := 0, new(Walks).Begin(sel, nil, 0)
	for walk.Next() {
		batches++
	}
	if !walk.plain || batches != 2 {
		t.Errorf("got %d batches, plain %v; want 2 plain ones", batches, walk.plain)
	}
}

func TestAnAbandonedWalkHandsOutNoMore(t *testing.T) {
	_, sel := manyArchetypes()
	var walks Walks
	walk := walks.Begin(sel, nil, 0)
	walk.Next()
	walks.Unwind(0)
	if len(walk.Spans) != 0 || walks.Begin(sel, nil, 0) == walk {
		t.Errorf("the walk still has %d spans, or was used again", len(walk.Spans))
	}
}
