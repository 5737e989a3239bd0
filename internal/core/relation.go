package core

import (
	"reflect"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// RelationFor returns R's entry, and registers R as a plain relation if it has none.
func RelationFor[R any](w *World) *Type {
	t := w.types.Get(mem.TypeKey[R]())
	if t == nil {
		t = register[R](w, Options{Settings: Settings{Relation: true}})
	}
	t.checkRelation()
	return t
}

func (t *Type) checkRelation() {
	if t.Relation == nil {
		panic(misuse.Mistake("%v is used as a relation but is not one: call ecs.Register[%[1]v](w, ecs.Relation()) "+
			"before a query, a system or any other call names it", t.Kind.Type))
	}
}

// endSuffixes name a relation's Ends. They, and the fields of Link and LinkList, are part of the save format.
var endSuffixes = [...]string{outgoing: "/targets", incoming: "/sources"}

func (w *World) newRelation(t *Type) {
	r := &Relation{world: w, Type: t, Values: mem.Vector{Kind: t.Kind}}
	kind := mem.KindOf[LinkList]()
	r.Ends[outgoing] = w.Store.NewComponent(t.Name+endSuffixes[outgoing], kind, storage.Traits{Sparse: true, Tracked: t.Options.Tracked})
	r.Ends[incoming] = w.Store.NewComponent(t.Name+endSuffixes[incoming], kind, storage.Traits{Sparse: true})
	t.Relation = r
	w.setPresence(t, r.Ends[outgoing])
	// A hook may be ranging over the old list.
	w.relations = append(slices.Clone(w.relations), r)
	slices.SortFunc(w.relations, func(a, b *Relation) int { return compareTypes(a.Type, b.Type) })
	w.findEntangled()
}

// Relate links source to target, or replaces the link's value.
func Relate[R any](w *World, source, target ID, v R) error {
	queue, err := w.admit("Relate", reflect.TypeFor[R](), source, target)
	if err != nil {
		return err
	}
	r := RelationFor[R](w).Relation
	if queue != nil {
		RecordRelate(queue, source, target, v)
		return nil
	}
	cell, added := r.insert(source, target)
	*mem.As[R](cell) = v
	if added {
		r.announce(source, target, cell)
	}
	return nil
}

// Unrelate removes the link from source to target, if there is one.
func Unrelate[R any](w *World, source, target ID) error {
	queue, err := w.admit("Unrelate", reflect.TypeFor[R](), source, target)
	if err != nil {
		return err
	}
	if r := RelationFor[R](w).Relation; queue == nil {
		r.unrelate(source, target)
	} else {
		RecordUnrelate[R](queue, source, target)
	}
	return nil
}

func (r *Relation) relate(source, target ID, value mem.Cell) {
	cell, added := r.insert(source, target)
	r.Type.Kind.Assign(cell, value)
	if added {
		r.announce(source, target, cell)
	}
}

func (r *Relation) announce(source, target ID, value mem.Cell) {
	if r.Type.onAdd != nil {
		r.world.operate(func() { r.world.fire(r.Type.onAdd, source, target, value) })
	}
}

func (r *Relation) unrelate(source, target ID) {
	switch n := r.find(source, target); {
	case n == 0:
	case r.Type.onRemove == nil:
		r.remove(n)
	default:
		r.world.operate(func() { r.drop(n) })
	}
}

// drop removes a link after its hooks.
func (r *Relation) drop(n LinkNumber) {
	ends := r.link(n).Entities
	r.world.fire(r.Type.onRemove, ends[outgoing], ends[incoming], r.value(n))
	r.remove(n)
}

// sever removes all links of an entity that is dying, and appends the sources that must die with it.
func (r *Relation) sever(id ID, doomed []ID) []ID {
	for side := range r.Ends {
		for n := r.first(side, id); n != 0; n = r.first(side, id) {
			if side == incoming && r.Type.Options.DespawnWithTarget {
				doomed = append(doomed, r.link(n).Entities[outgoing])
			}
			r.drop(n)
		}
	}
	return doomed
}

// relation returns R's links, or nil if it has never had any. It panics unless the scope has a right to R.
func relation[R any](s *Scope, need rights) *Relation {
	t := known[R](s, need)
	if t == nil {
		return nil
	}
	t.checkRelation()
	return t.Relation
}

// FindRelation returns the value of a link, or nil. If write is set, it marks the source as changed.
func FindRelation[R any](scoped Scoped, source, target ID, write bool) *R {
	s, need := ScopeOf(scoped), mayRead
	if write {
		need = mayWrite
	}
	r := relation[R](s, need)
	if r == nil {
		return nil
	}
	n := r.find(source, target)
	if n == 0 {
		return nil
	}
	if write {
		r.markChanged(source, s.now())
	}
	return mem.As[R](r.value(n))
}

// Linked yields the targets of a source, or else the sources of a target, oldest link first.
func Linked[E, R any](scoped Scoped, id ID, targets bool, yield func(E) bool) {
	s := ScopeOf(scoped)
	r, side := relation[R](s, mayAsk), incoming
	if r == nil {
		return
	}
	if targets {
		side = outgoing
	}
	ids := s.scratch.ids.take()
	for n := r.first(side, id); n != 0; n = r.link(n).Next[side] {
		ids = append(ids, r.link(n).Entities[1-side])
	}
	yieldAll(s.scratch, ids, yield)
}
