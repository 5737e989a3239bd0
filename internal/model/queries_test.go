package model

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// filterSpec is a filter, and what it means in the model.
type filterSpec struct {
	text   string
	real   ecs.Filter
	passes func(r *record, since int) bool
	ticked bool
	// disabled is the kind of a Disabled filter.
	disabled *kind
}

func (f filterSpec) String() string { return f.text }

func (h *held) on() bool { return h.has && !h.off }

func (r *run) drawFilter(depth int) filterSpec {
	on := func(name string, k *kind, filter func() ecs.Filter, test func(h *held, since int) bool) filterSpec {
		passes := func(r *record, since int) bool { return test(&r.held[k.index], since) }
		return filterSpec{text: fmt.Sprintf("%s[%v]", name, k), real: filter(), passes: passes, ticked: name == "Added" || name == "Changed"}
	}
	switch choice := r.rand.IntN(12 - depth); {
	case choice < 3:
		k := r.drawKind(0)
		return on("With", k, k.with, func(h *held, _ int) bool { return h.on() })
	case choice < 6:
		k := r.drawKind(0)
		return on("Without", k, k.without, func(h *held, _ int) bool { return !h.on() })
	case choice < 8:
		k := r.drawKind(tracked)
		return on("Changed", k, k.changed, func(h *held, since int) bool { return h.on() && h.changed > since })
	case choice == 8:
		k := r.drawKind(tracked)
		return on("Added", k, k.added, func(h *held, since int) bool { return h.on() && h.added > since })
	case choice == 9:
		k := r.drawKind(toggled)
		f := on("WithDisabled", k, k.disabled, func(h *held, _ int) bool { return h.has && h.off })
		f.disabled = k
		return f
	}
	parts := make([]filterSpec, 1+r.rand.IntN(3))
	var filters []ecs.Filter
	for i := range parts {
		parts[i] = r.drawFilter(depth + 1)
		filters = append(filters, parts[i].real)
	}
	return filterSpec{
		text: fmt.Sprint("AnyOf", parts), real: ecs.AnyOf(filters...),
		ticked: slices.ContainsFunc(parts, func(f filterSpec) bool { return f.ticked }),
		passes: func(r *record, since int) bool {
			return slices.ContainsFunc(parts, func(f filterSpec) bool { return f.passes(r, since) })
		},
	}
}

// query is one query in the model and in each real world.
type query struct {
	kinds         []*kind
	terms         []termSpec
	filters       []filterSpec
	includeHidden bool
	since         int

	real [2]walker
	// reader has the same matches and writes nothing. A query with a cursor has none.
	reader *walker
}

func (q *query) String() string {
	return fmt.Sprintf("query %v %+v %v, disabled too: %v", q.kinds, q.terms, q.filters, q.includeHidden)
}

func (r *run) newQuery() *query {
	s := r.drawShape()
	q := &query{kinds: s.kinds, includeHidden: r.oneIn(4)}
	var reading []termSpec
	for range s.kinds {
		optional := r.oneIn(3)
		q.terms, reading = append(q.terms, termSpec{r.oneIn(2), optional}), append(reading, termSpec{false, optional})
	}
	var filters []ecs.Filter
	for range r.rand.IntN(3) {
		f := r.drawFilter(0)
		q.filters, filters = append(q.filters, f), append(filters, f.real)
	}
	if q.includeHidden {
		filters = append(filters, ecs.IncludeDisabled())
	}
	for i, subject := range r.subjects {
		q.real[i] = s.query(subject.w, q.terms, filters)
	}
	if !slices.ContainsFunc(q.filters, func(f filterSpec) bool { return f.ticked }) {
		reader := s.query(r.subjects[0].w, reading, filters)
		q.reader = &reader
	}
	return q
}

// match returns the row that q should hand out for an entity, if it should.
func (q *query) match(e ecs.Entity, r *record) (row, bool) {
	if r == nil || r.hidden && !q.includeHidden || slices.ContainsFunc(q.filters, func(f filterSpec) bool { return !f.passes(r, q.since) }) {
		return row{}, false
	}
	match := row{e: e}
	for i, k := range q.kinds {
		h := &r.held[k.index]
		if h.on() || slices.ContainsFunc(q.filters, func(f filterSpec) bool { return f.disabled == k }) {
			match.present[i], match.values[i] = true, h.v
		} else if !q.terms[i].optional {
			return row{}, false
		}
	}
	return match, true
}

func (q *query) matches(m *oracle, among []ecs.Entity) (rows []row) {
	for _, e := range among {
		if match, ok := q.match(e, m.entities[e]); ok {
			rows = append(rows, match)
		}
	}
	return rows
}

// visited does to the model what a visit of some rows did, and moves the cursor.
func (q *query) visited(m *oracle, rows []row, change edit, alwaysMarks bool) {
	for _, visit := range rows {
		for i, k := range q.kinds {
			if v := k.keep(change(visit.e, visit.values[i])); q.terms[i].write && visit.present[i] {
				if v != visit.values[i] || alwaysMarks || k.is(incomparable) {
					m.gain(visit.e, k, v)
				}
			}
		}
	}
	q.since = m.clock
}

func byEntity(rows []row) []row {
	return slices.SortedFunc(slices.Values(rows), func(a, b row) int { return a.e.Compare(b.e) })
}

func bySortKey(a, b row) int {
	return cmp.Compare(sortKey(a.present[0], a.values[0]), sortKey(b.present[0], b.values[0]))
}

func (r *run) visitQuery() {
	if i := r.rand.IntN(8); i >= len(r.queries) {
		r.queries = append(r.queries, r.newQuery())
	} else if r.oneIn(5) {
		r.queries[i] = r.newQuery()
	}
	q, m := pick(r, r.queries), r.model
	r.note("%v", q)
	salt := r.rand.Uint64N(6)
	change := func(e ecs.Entity, v val) val {
		if (e.Bits()+salt)%(1+salt) == 1 {
			v.N = (v.N + 1) % 1000
		}
		return v
	}
	both := func(visit func(walker) []row) []row {
		rows := visit(q.real[0])
		sameList(r, "the twin's visit", visit(q.real[1]), rows)
		return rows
	}

	want := q.matches(m, m.live)
	for i, s := range r.subjects {
		same(r, "Count", q.real[i].count(s.w), len(want))
	}
	var order []row // of Each, if it can be known beforehand
	if q.reader != nil {
		order = q.reader.each(nil)
	}
	var got []row
	mode := pick(r, []string{"Each", "Chunks", "EachWhile", "EachOf", "Shuffled", "EachSorted", "Single", "Get"})
	switch r.note("%s", mode); mode {
	case "Chunks":
		var lengths [][]int
		got = both(func(w walker) []row {
			rows, runs := w.chunks(change)
			lengths = append(lengths, runs)
			return rows
		})
		sameList(r, "the twin's runs", lengths[1], lengths[0])
		same(r, "an empty run", slices.Contains(lengths[0], 0), false)
	case "EachWhile":
		most := 1 + r.rand.IntN(len(want)+1)
		got = both(func(w walker) []row { return w.while(change, most) })
		same(r, "the number of visits", len(got), min(most, len(want)))
		want, order = q.matches(m, entitiesOf(got)), order[:min(len(order), most)]
	case "EachOf":
		seen := map[ecs.Entity]bool{}
		es := slices.DeleteFunc(r.drawBatch(), func(e ecs.Entity) (repeat bool) { repeat, seen[e] = seen[e], true; return repeat })
		got = both(func(w walker) []row { return w.of(change, slices.Values(es)) })
		want = q.matches(m, es)
		order = want
	case "Shuffled":
		seed := r.rand.Uint64()
		got = both(func(w walker) []row {
			return w.of(change, ecs.Shuffled(w.world, w.query, rand.New(rand.NewPCG(seed, 0))))
		})
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	case "Get":
		// Each call sees what the one before has marked, and none moves the cursor.
		since := q.since
		for _, e := range r.drawBatch() {
			got = both(func(w walker) []row { return w.get(change, e) })
			sameList(r, "the match", got, q.matches(m, []ecs.Entity{e}))
			q.visited(m, got, change, true)
			q.since = since
		}
		return
	case "Single":
		var wantErr error
		if len(want) != 1 {
			wantErr, want, order = map[bool]error{true: ecs.ErrNoMatch, false: ecs.ErrManyMatches}[len(want) == 0], nil, nil
		}
		got = both(func(w walker) []row {
			rows, err := w.single(change)
			same(r, fmt.Sprintf("Single's error %v being %v", err, wantErr), errors.Is(err, wantErr), true)
			return rows
		})
	case "EachSorted":
		if len(q.kinds) > 0 {
			got = both(func(w walker) []row { return w.sorted(change) })
			same(r, "being sorted", slices.IsSortedFunc(got, bySortKey), true)
			slices.SortStableFunc(order, bySortKey)
			break
		}
		fallthrough
	default:
		got = both(func(w walker) []row { return w.each(change) })
	}
	sameList(r, "the matches", byEntity(got), byEntity(want))
	if order != nil {
		sameList(r, "the order of matches", got, order)
	}
	q.visited(m, got, change, mode == "Single")
}

func entitiesOf(rows []row) (es []ecs.Entity) {
	for _, visit := range rows {
		es = append(es, visit.e)
	}
	return es
}
