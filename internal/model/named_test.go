package model

import (
	"iter"
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// in returns the kind's type in a world, which is the only scope that the model uses.
func (k *kind) in(scope ecs.Scope) ecs.Type {
	t, _ := scope.(*ecs.World).Type(k.String())
	return t
}

// defined returns a kind that no Go type stands for, and that is used by name alone. Its values are of the Go type of another kind.
func defined(index int, t traits, like *kind, options ...ecs.ComponentOption) *kind {
	k := &kind{index: index, traits: t, keep: like.keep, box: like.box, unbox: like.unbox, reserve: func(*ecs.World, int) {}}
	k.register = func(w *ecs.World) error {
		_, err := ecs.Define(w, k.String(), reflect.TypeOf(k.box(val{})), append(t.options(), options...)...)
		return err
	}
	// Filters and commands serve any world with a like type.
	elsewhere := ecs.NewWorld()
	if err := k.register(elsewhere); err != nil {
		panic(err)
	}
	foreign := k.in(elsewhere)
	k.with, k.without, k.added, k.changed, k.disabled = foreign.With, foreign.Without, foreign.Added, foreign.Changed, foreign.WithDisabled
	k.removals = func(w *ecs.World) *ecs.EventReader[ecs.Entity] { return k.in(w).NewRemovalReader() }
	k.record = func(list *commands.List, c command) { k.recordNamed(list, foreign, c) }
	k.recordBatch = func(list *commands.List, c command, es []ecs.Entity) {
		for _, c.e = range es {
			k.record(list, c)
		}
	}
	k.hook = func(w *ecs.World, onAdd bool, fn func(e, target ecs.Entity, v val)) func() {
		if foreign.IsRelation() {
			return k.hookLinks(w, onAdd, fn)
		}
		call := func(e ecs.Entity, p any) { fn(e, none, k.load(p)) }
		if onAdd {
			return k.in(w).OnAdd(call)
		}
		return k.in(w).OnRemove(call)
	}
	k.do, k.batch = k.doNamed, k.batchNamed
	k.readByName()
	return k
}

func (k *kind) hookLinks(w *ecs.World, onAdd bool, fn func(e, target ecs.Entity, v val)) func() {
	call := func(source, target ecs.Entity, p any) { fn(source, target, k.load(p)) }
	if onAdd {
		return k.in(w).OnRelate(call)
	}
	return k.in(w).OnUnrelate(call)
}

func (k *kind) readByName() {
	found := func(v any, ok bool) (val, bool) {
		if !ok {
			return val{}, false
		}
		return k.unbox(v), true
	}
	k.has = func(s ecs.Scope, e ecs.Entity) bool { return k.in(s).Has(s, e) }
	k.lookup = func(w *ecs.World, e ecs.Entity) (val, bool) { return found(k.in(w).Get(w, e)) }
	k.get = func(w *ecs.World, e ecs.Entity) (val, bool, bool) {
		v, _ := k.lookup(w, e)
		return v, k.has(w, e), k.in(w).Enabled(w, e)
	}
	k.link = func(w *ecs.World, source, target ecs.Entity) (val, bool) {
		return found(k.in(w).GetRelation(w, source, target))
	}
	k.targets = func(s ecs.Scope, e ecs.Entity) iter.Seq[ecs.Entity] { return k.in(s).Targets(s, e) }
	k.sources = func(s ecs.Scope, e ecs.Entity) iter.Seq[ecs.Entity] { return k.in(s).Sources(s, e) }
	k.changesSince = func(s ecs.Scope, v ecs.Version, fn func(ecs.Entity, ecs.Change)) error {
		return k.in(s).ChangesSince(s, v, fn)
	}
}

// load and store go through a pointer that a call by name has returned.
func (k *kind) load(p any) val { return k.unbox(reflect.ValueOf(p).Elem().Interface()) }

func (k *kind) store(p any, v val) outcome {
	if p != nil {
		reflect.ValueOf(p).Elem().Set(reflect.ValueOf(k.box(v)))
	}
	return outcome{ok: p != nil}
}

func (k *kind) doNamed(w *ecs.World, c command) outcome {
	switch t := k.in(w); c.op {
	case opAdd:
		return failed(t.Add(c.e, k.box(c.v)))
	case opRemove:
		return failed(t.Remove(c.e))
	case opSetEnabled:
		return failed(t.SetEnabled(w, c.e, c.on))
	case opRelate:
		return failed(t.Relate(c.e, c.other, k.box(c.v)))
	case opUnrelate:
		return failed(t.Unrelate(c.e, c.other))
	case opMutRelation:
		return k.store(t.MutRelation(w, c.e, c.other), c.v)
	default:
		return k.store(t.Mut(w, c.e), c.v)
	}
}

// batchNamed does with single calls what a batch does, since there are none by name.
func (k *kind) batchNamed(w *ecs.World, c command, es []ecs.Entity) error {
	if dead := slices.IndexFunc(es, func(e ecs.Entity) bool { return !w.Alive(e) }); dead >= 0 {
		return k.in(w).Remove(es[dead])
	}
	for _, c.e = range es {
		k.doNamed(w, c)
	}
	return nil
}

func (k *kind) recordNamed(list *commands.List, t ecs.Type, c command) {
	var err error
	switch c.op {
	case opAdd:
		err = list.Add(t, c.e, k.box(c.v))
	case opRemove:
		list.Remove(t, c.e)
	case opRelate:
		err = list.Relate(t, c.e, c.other, k.box(c.v))
	case opUnrelate:
		list.Unrelate(t, c.e, c.other)
	default:
		list.SetEnabled(t, c.e, c.on)
	}
	if err != nil {
		panic(err)
	}
}

// visitTypeQuery visits a new query by name, over defined types and Go types alike.
func (r *run) visitTypeQuery() {
	q := &query{filters: []filterSpec{r.drawFilter(0)}}
	for range r.rand.IntN(4) {
		if k := r.drawComponent(); !slices.Contains(q.kinds, k) {
			q.kinds, q.terms = append(q.kinds, k), append(q.terms, termSpec{r.oneIn(2), r.oneIn(2)})
		}
	}
	r.note("by name: %v", q)
	change := func(e ecs.Entity, v val) val { return val{(v.N + int32(e.Bits()%2)) % 1000, v.Ref} }
	got := r.walkByName(r.subjects[0].w, q, change)
	sameList(r, "the twin's visit", r.walkByName(r.subjects[1].w, q, change), got)
	sameList(r, "the matches", byEntity(got), byEntity(q.matches(r.model, r.model.live)))
	q.visited(r.model, got, change, false)
}

func (r *run) walkByName(w *ecs.World, q *query, change edit) (rows []row) {
	var terms []ecs.TypeTerm
	for i, k := range q.kinds {
		term := k.in(w).Read()
		if q.terms[i].write {
			term = k.in(w).Write()
		}
		if q.terms[i].optional {
			term = term.Optional()
		}
		terms = append(terms, term)
	}
	byName, err := ecs.NewTypeQuery(w, terms, q.filters[0].real)
	same(r, "the error of NewTypeQuery", err, nil)
	byName.Chunks(w, func(es []ecs.Entity, columns []ecs.Column) {
		for n, e := range es {
			match := row{e: e}
			for i, k := range q.kinds {
				if columns[i].Len() == 0 {
					continue
				}
				match.present[i], match.values[i] = true, k.load(columns[i].At(n))
				if q.terms[i].write {
					k.store(columns[i].At(n), change(e, match.values[i]))
				}
			}
			rows = append(rows, match)
		}
	})
	return rows
}
