package model

import (
	"cmp"
	"iter"

	"github.com/weft-ecs/weft/ecs"
)

type termSpec struct{ write, optional bool }

// row is a match, with the values that its terms had before the visit.
type row struct {
	e       ecs.Entity
	present [3]bool
	values  [3]val
}

// edit returns what a visit writes through each Write term. It leaves some rows as they are.
type edit func(ecs.Entity, val) val

// walker is a real query of any arity. Each function returns the rows that it visited.
type walker struct {
	query  ecs.Query
	world  *ecs.World
	count  func(ecs.Scope) int
	each   func(edit) []row
	while  func(change edit, most int) []row
	of     func(edit, iter.Seq[ecs.Entity]) []row
	sorted func(edit) []row // nil without terms
	chunks func(edit) (rows []row, lengths []int)
	single func(edit) ([]row, error)
	get    func(edit, ecs.Entity) []row
}

func term[T any](spec termSpec) ecs.Term[T] {
	t := ecs.Read[T]()
	if spec.write {
		t = ecs.Write[T]()
	}
	if spec.optional {
		return ecs.Optional(t)
	}
	return t
}

func (k typed[T]) visit(r *row, i int, p *T, specs []termSpec, change edit) {
	if p == nil {
		return
	}
	if r.present[i], r.values[i] = true, k.read(p); specs[i].write {
		*p = k.make(change(r.e, r.values[i]))
	}
}

// sortKey has many ties, so that stability shows.
func sortKey(present bool, v val) int32 {
	if !present {
		return -1
	}
	return v.N % 5
}

func (k typed[T]) compare(x, y *T) int {
	key := func(p *T) int32 {
		if p == nil {
			return sortKey(false, val{})
		}
		return sortKey(true, k.read(p))
	}
	return cmp.Compare(key(x), key(y))
}

func at[T any](column []T, rows, i int) *T {
	if column == nil {
		return nil
	}
	if len(column) != rows {
		panic("the slices of a chunk differ in length")
	}
	return &column[i]
}

// trail collects the rows of one visit.
type trail struct {
	rows    []row
	lengths []int
	change  edit
}

func (t *trail) next(e ecs.Entity) *row {
	t.rows = append(t.rows, row{e: e})
	return &t.rows[len(t.rows)-1]
}

// run returns the rows that visit collects.
func (t *trail) run(change edit, visit func()) []row {
	*t = trail{change: change}
	visit()
	return t.rows
}

func walker0(w *ecs.World, _ []termSpec, filters []ecs.Filter) walker {
	q, t := ecs.NewQuery0(w, filters...), new(trail)
	see := func(e ecs.Entity) { t.next(e) }
	return walker{
		query: q, world: w,
		count: q.Count,
		each:  func(change edit) []row { return t.run(change, func() { q.Each(w, see) }) },
		of: func(change edit, es iter.Seq[ecs.Entity]) []row {
			return t.run(change, func() { q.EachOf(w, es, see) })
		},
		while: func(change edit, most int) []row {
			return t.run(change, func() { q.EachWhile(w, func(e ecs.Entity) bool { see(e); return len(t.rows) < most }) })
		},
		chunks: func(change edit) ([]row, []int) {
			*t = trail{change: change}
			q.Chunks(w, func(es []ecs.Entity) {
				t.lengths = append(t.lengths, len(es))
				for _, e := range es {
					see(e)
				}
			})
			return t.rows, t.lengths
		},
		single: func(change edit) ([]row, error) {
			e, err := q.Single(w)
			if err != nil {
				return nil, err
			}
			return t.run(change, func() { see(e) }), nil
		},
		get: func(change edit, e ecs.Entity) []row {
			if !q.Get(w, e) {
				return nil
			}
			return t.run(change, func() { see(e) })
		},
	}
}

func walker1[A any](w *ecs.World, a typed[A], specs []termSpec, filters []ecs.Filter) walker {
	q, t := ecs.NewQuery1(w, term[A](specs[0]), filters...), new(trail)
	see := func(e ecs.Entity, p *A) { a.visit(t.next(e), 0, p, specs, t.change) }
	return walker{
		query: q, world: w,
		count: q.Count,
		each:  func(change edit) []row { return t.run(change, func() { q.Each(w, see) }) },
		of: func(change edit, es iter.Seq[ecs.Entity]) []row {
			return t.run(change, func() { q.EachOf(w, es, see) })
		},
		sorted: func(change edit) []row { return t.run(change, func() { q.EachSorted(w, a.compare, see) }) },
		while: func(change edit, most int) []row {
			return t.run(change, func() { q.EachWhile(w, func(e ecs.Entity, p *A) bool { see(e, p); return len(t.rows) < most }) })
		},
		chunks: func(change edit) ([]row, []int) {
			*t = trail{change: change}
			q.Chunks(w, func(es []ecs.Entity, as []A) {
				t.lengths = append(t.lengths, len(es))
				for i, e := range es {
					see(e, at(as, len(es), i))
				}
			})
			return t.rows, t.lengths
		},
		single: func(change edit) ([]row, error) {
			e, p, err := q.Single(w)
			if err != nil {
				return nil, err
			}
			return t.run(change, func() { see(e, p) }), nil
		},
		get: func(change edit, e ecs.Entity) []row {
			p, ok := q.Get(w, e)
			if !ok && p == nil {
				return nil
			}
			return t.run(change, func() { see(e, p) })
		},
	}
}

func walker3[A, B, C any](w *ecs.World, a typed[A], b typed[B], c typed[C], specs []termSpec, filters []ecs.Filter) walker {
	q, t := ecs.NewQuery3(w, term[A](specs[0]), term[B](specs[1]), term[C](specs[2]), filters...), new(trail)
	see := func(e ecs.Entity, pa *A, pb *B, pc *C) {
		r := t.next(e)
		a.visit(r, 0, pa, specs, t.change)
		b.visit(r, 1, pb, specs, t.change)
		c.visit(r, 2, pc, specs, t.change)
	}
	return walker{
		query: q, world: w,
		count: q.Count,
		each:  func(change edit) []row { return t.run(change, func() { q.Each(w, see) }) },
		of: func(change edit, es iter.Seq[ecs.Entity]) []row {
			return t.run(change, func() { q.EachOf(w, es, see) })
		},
		sorted: func(change edit) []row { return t.run(change, func() { q.EachSorted(w, a.compare, see) }) },
		while: func(change edit, most int) []row {
			return t.run(change, func() {
				q.EachWhile(w, func(e ecs.Entity, pa *A, pb *B, pc *C) bool { see(e, pa, pb, pc); return len(t.rows) < most })
			})
		},
		chunks: func(change edit) ([]row, []int) {
			*t = trail{change: change}
			q.Chunks(w, func(es []ecs.Entity, as []A, bs []B, cs []C) {
				t.lengths = append(t.lengths, len(es))
				for i, e := range es {
					see(e, at(as, len(es), i), at(bs, len(es), i), at(cs, len(es), i))
				}
			})
			return t.rows, t.lengths
		},
		single: func(change edit) ([]row, error) {
			e, pa, pb, pc, err := q.Single(w)
			if err != nil {
				return nil, err
			}
			return t.run(change, func() { see(e, pa, pb, pc) }), nil
		},
		get: func(change edit, e ecs.Entity) []row {
			pa, pb, pc, ok := q.Get(w, e)
			if !ok && pa == nil && pb == nil && pc == nil {
				return nil
			}
			return t.run(change, func() { see(e, pa, pb, pc) })
		},
	}
}
