package core

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// holdersOf selects all entities that have a component, disabled or not.
// Systems may call it at the same time, because each would build the same selector.
func (w *World) holdersOf(t *structure.Type) *storage.Selector {
	selector := t.Holders.Load()
	if selector == nil {
		conditions := []storage.Condition{{Test: storage.Has, Component: t.Component}}
		selector = w.Store.NewSelector([]storage.Term{{Component: t.Component}}, conditions, true)
		t.Holders.Store(selector)
	}
	return selector
}

// eachHolder calls f with all entities that have an H, and their values, run by run.
func eachHolder[H any](s *Scope, f func([]ID, []H)) {
	t := known[H](s, mayRead)
	if t == nil || t.Component == nil {
		return
	}
	for walk := s.walks.Begin(s.world.holdersOf(t), nil, 0); walk.Next(); {
		for j, span := range walk.Spans {
			ids := storage.Rows[ID](walk, span)
			f(ids, mem.Slice[H](walk.Values(0, j), len(ids)))
		}
	}
}

// Holders yields the entities whose H equals want.
func Holders[E any, H comparable](scoped Scoped, want H, yield func(E) bool) {
	s := ScopeOf(scoped)
	s.checkOpen()
	found := s.scratch.ids.Take()
	eachHolder(s, func(ids []ID, held []H) {
		for i := range held {
			if held[i] == want {
				found = append(found, ids[i])
			}
		}
	})
	yieldAll(s.scratch, found, yield)
}

// grouping is the memory for one sort of entities into groups.
type grouping struct {
	numbers map[uintptr]int // These number the groups, by their value.
	ends    []int           // Each group has first its size here, and then how far it is filled.
	sorted  []ID
	values  mem.Vector
}

// Groups yields each value of H, which must be one pointer, with its holders, in the order of first appearance.
func Groups[E, H any](scoped Scoped, yield func(H, []E) bool) {
	s := ScopeOf(scoped)
	t := known[H](s, mayRead)
	if t == nil {
		return
	}
	g := s.scratch.takeGrouping(t)
	lastWord, lastGroup := uintptr(0), -1
	groupOf := func(h *H) int {
		if word := mem.CellOf(h).Word(); word != lastWord || lastGroup < 0 {
			group, seen := g.numbers[word]
			if !seen {
				group = len(g.ends)
				g.numbers[word], g.ends = group, append(g.ends, 0)
				mem.Push(&g.values, *h)
			}
			lastWord, lastGroup = word, group
		}
		return lastGroup
	}
	eachHolder(s, func(_ []ID, held []H) {
		for i := range held {
			group := groupOf(&held[i])
			g.ends[group]++
		}
	})
	total := 0
	for group, size := range g.ends {
		g.ends[group], total = total, total+size
	}
	g.sorted = slices.Grow(g.sorted[:0], total)[:total]
	eachHolder(s, func(ids []ID, held []H) {
		for i := range held {
			end := &g.ends[groupOf(&held[i])]
			g.sorted[*end] = ids[i]
			*end++
		}
	})

	start := 0
	for group, end := range g.ends {
		if !yield(*mem.As[H](g.values.At(group)), mem.Wrapped[E](g.sorted[start:end:end])) {
			break
		}
		start = end
	}
	clear(g.numbers)
	g.values.Truncate(0)
	g.ends = g.ends[:0]
	s.scratch.groups = append(s.scratch.groups, g)
}

func (s *Scratch) takeGrouping(t *structure.Type) *grouping {
	for i, g := range s.groups {
		if g.values.Kind.Type == t.Kind.Type {
			s.groups = slices.Delete(s.groups, i, i+1)
			return g
		}
	}
	return &grouping{numbers: map[uintptr]int{}, values: mem.Vector{Kind: t.Kind}}
}
