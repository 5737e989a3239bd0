package core

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// idList holds the entities of one walk over a list.
type idList struct {
	ids []ID
	// collect is a func(E) bool that appends to ids. A new closure for each walk would be garbage.
	collect any
}

// listing is a walk on the world's cursor that is collecting its entities.
type listing struct {
	query *Query
	since storage.Tick
}

// list returns the empty list of the innermost walk.
func (s *Scope) list() *idList {
	lists := &s.scratch.lists
	for len(*lists) < s.walks.Depth {
		*lists = append(*lists, new(idList))
	}
	l := (*lists)[s.walks.Depth-1]
	l.ids = l.ids[:0]
	return l
}

// BeginOver starts a walk over the matches among some entities, in their order. E must have the layout of an ID.
func BeginOver[E any](q *Query, s *Scope, entities iter.Seq[E]) *storage.Walk {
	p := q.peek(s)
	if entities == nil {
		panic(misuse.Mistake("EachOf was given no entities: pass a sequence, such as slices.Values(es)"))
	}
	if p.rows != nil {
		panic(q.splitMistake(s, "EachOf"))
	}
	q.moveCursor(&p)
	walk := q.walk(&p)
	list := p.scope.list()
	collect, ok := list.collect.(func(E) bool)
	if !ok {
		collect = collector[E](list)
		list.collect = collect
	}
	if q.hasCursor && p.use == nil {
		// The visit has moved the world's cursor already, and Shuffled must still find its matches.
		scratch := p.scope.scratch
		defer func(outer listing) { scratch.listing = outer }(scratch.listing)
		scratch.listing = listing{q, p.since}
	}
	entities(collect)
	if q.world.Store.AlivePrefix(list.ids) < len(list.ids) {
		list.ids = slices.DeleteFunc(list.ids, func(id ID) bool { return !q.world.Store.Alive(id) })
	}
	walk.Over(list.ids)
	return walk
}

func collector[E any](list *idList) func(E) bool {
	return func(e E) bool {
		list.ids = append(list.ids, *mem.As[ID](mem.CellOf(&e)))
		return true
	}
}

// Shuffled yields a query's matches in random order, and moves no cursor. E must have the layout of an ID.
func Shuffled[E any](scoped Scoped, query Access, random *rand.Rand, yield func(E) bool) {
	s := ScopeOf(scoped)
	ids := shuffledMatches(s, query, random)
	yieldAll(s.scratch, ids, yield)
}

// shuffledMatches returns a slice from the scope's scratch.
func shuffledMatches(s *Scope, query Access, random *rand.Rand) []ID {
	if query == nil {
		panic(misuse.Mistake("Shuffled was given no query: pass one from NewQuery1 or its like"))
	}
	if random == nil {
		panic(misuse.Mistake("Shuffled was given no random numbers: pass a *rand.Rand, such as job.Rand(ecs.Entity{})"))
	}
	q := query.declaration().query
	p := q.peek(s)
	if l := s.scratch.listing; l.query == q {
		p.since = l.since
	}
	ids := s.scratch.ids.Take()
	for walk := q.look(&p); walk.Next(); {
		for _, span := range walk.Spans {
			ids = append(ids, storage.Rows[ID](walk, span)...)
		}
	}
	random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	return ids
}

// Ranked is a match with its sort key and its position in the query's own order.
type Ranked struct {
	Key      mem.Cell
	id       ID
	position int
}

// Stable returns the order of two matches' keys, or if that is 0, of their positions.
func Stable(order int, a, b *Ranked) int {
	if order != 0 {
		return order
	}
	return a.position - b.position
}

// BeginSorted starts a walk over the matches in the order of a function that compares their first terms.
func (q *Query) BeginSorted(s *Scope, compare func(a, b Ranked) int) *storage.Walk {
	p := q.peek(s)
	if compare == nil {
		panic(misuse.Mistake("EachSorted was given a nil function to compare with: pass one that orders the first term's values"))
	}
	q.moveCursor(&p)
	scratch := p.scope.scratch
	matches := scratch.ranked.Take()
	for walk := q.look(&p); walk.Next(); {
		for j, span := range walk.Spans {
			keys := walk.Values(0, j)
			for i, id := range storage.Rows[ID](walk, span) {
				matches = append(matches, Ranked{keys.At(i), id, len(matches)})
			}
		}
	}

	walk := q.walk(&p) // This freezes the structure before compare runs.
	slices.SortFunc(matches, compare)
	list := p.scope.list()
	for _, m := range matches {
		list.ids = append(list.ids, m.id)
	}
	clear(matches)
	scratch.ranked.Give(matches)
	walk.Over(list.ids)
	return walk
}
