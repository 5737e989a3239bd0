package model

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

func same[T comparable](r *run, what string, got, want T) {
	if got != want {
		r.fail("%s is %+v, want %+v", what, got, want)
	}
}

func sameList[T comparable](r *run, what string, got, want []T) {
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			r.fail("%s: %d items, want %d; from item %d on %+v, want %+v",
				what, len(got), len(want), i, got[i:min(len(got), i+3)], want[i:min(len(want), i+3)])
		}
	}
}

func sorted(es []ecs.Entity) []ecs.Entity {
	return slices.SortedFunc(slices.Values(es), ecs.Entity.Compare)
}

// checkAll compares all that the worlds hold with the model, and the order of their rows with each other.
func (r *run) checkAll() {
	m := r.model
	for _, e := range m.live {
		r.checkEntity(pick(r, r.subjects[:]).w, e)
	}
	for _, k := range kinds {
		es, runs := r.subjects[0].inOrder(k)
		twins, twinRuns := r.subjects[1].inOrder(k)
		sameList(r, "the twin's rows of "+k.String(), twins, es)
		sameList(r, "the twin's runs of "+k.String(), twinRuns, runs)
		want := slices.DeleteFunc(slices.Clone(m.live), func(e ecs.Entity) bool { return !m.entities[e].held[k.index].on() })
		sameList(r, "the holders of "+k.String(), sorted(es), sorted(want))
	}
}

// checkEntity compares what a world says of an entity, dead or alive, with the model.
func (r *run) checkEntity(w *ecs.World, e ecs.Entity) {
	want, alive := r.model.entities[e]
	if !alive {
		want = &record{hidden: true}
	}
	r.about = e
	same(r, "Alive", w.Alive(e), alive)
	same(r, "EntityEnabled", ecs.EntityEnabled(w, e), !want.hidden)
	for _, k := range components {
		h := want.held[k.index]
		if v, has, on := k.get(w, e); v != h.v || has != h.has || on != h.on() {
			r.fail("%v is %v (present: %v, enabled: %v), want %+v", k, v, has, on, h)
		}
	}
	same(r, "Parent", ecs.Parent(w, e), want.parent)
	same(r, "Has[ChildOf]", kChildOf.has(w, e), want.parent != none)
	sameList(r, "Children", slices.Collect(ecs.Children(w, e)), want.children)
	for i, k := range relations {
		var links []link
		for target := range k.targets(w, e) {
			v, _ := k.link(w, e, target)
			links = append(links, link{target, v})
		}
		sameList(r, "the links", links, want.links[i])
		sameList(r, "Sources", slices.Collect(k.sources(w, e)), want.sources[i])
		if k.byPosition != nil {
			targets, sources := k.byPosition(w, e)
			sameList(r, "TargetAt", targets, slices.Collect(k.targets(w, e)))
			sameList(r, "SourceAt", sources, want.sources[i])
		}
		same(r, "Has of a relation", k.has(w, e), len(links) > 0)
	}
	r.about = none
}

// inspect tries the less common ways to read one entity.
func (r *run) inspect() {
	e, other, m := r.drawEntity(), r.drawEntity(), r.model
	r.note("inspect %v", e)
	want := m.entities[e]
	var wantValues []string
	var descendants []ecs.Entity
	if want == nil {
		want = new(record)
	} else {
		descendants = m.descendants(e)
	}
	for _, k := range components {
		if h := want.held[k.index]; h.has {
			wantValues = append(wantValues, fmt.Sprint(k, h.v, h.off, none))
		}
	}
	for i, k := range relations {
		for _, l := range want.links[i] {
			wantValues = append(wantValues, fmt.Sprint(k, l.v, false, l.target))
		}
	}
	for _, s := range r.subjects {
		r.checkEntity(s.w, e)
		sameList(r, "Descendants", slices.Collect(ecs.Descendants(s.w, e)), descendants)
		var values []string
		for _, v := range s.w.Components(e) {
			k := kinds[slices.IndexFunc(kinds[:], func(k *kind) bool { return k.String() == v.Name })]
			values = append(values, fmt.Sprint(k, k.unbox(v.Value), v.Disabled, v.Target))
		}
		sameList(r, "Components", values, wantValues)
		for _, k := range components {
			v, has := k.lookup(s.w, e)
			same(r, "a lookup's value", v, want.held[k.index].v)
			same(r, "a lookup's success", has, want.held[k.index].has)
		}
		for _, k := range relations {
			_, linked := k.link(s.w, e, other)
			same(r, "being linked", linked, m.alive(e) && m.link(k, e, other) != nil)
		}
	}
}

func (r *run) checkShared() {
	r.note("groups")
	want := map[int32][]ecs.Entity{}
	inOrder, _ := r.subjects[0].inOrder(kShared.kind)
	var wantValues []int32
	for _, e := range inOrder {
		n := r.model.entities[e].held[kShared.index].v.N
		if want[n] = append(want[n], e); len(want[n]) == 1 {
			wantValues = append(wantValues, n)
		}
	}
	for _, s := range r.subjects {
		var values []int32
		for n, es := range ecs.Groups[int32](s.w) {
			values = append(values, n)
			sameList(r, "a group", es, want[n])
		}
		sameList(r, "the groups' values", values, wantValues)
		n := r.rand.Int32N(5)
		sameList(r, "Holders", slices.Collect(ecs.Holders(s.w, n)), want[n])
	}
}

func (r *run) checkMemory() {
	r.note("memory")
	want := map[string]int{}
	for _, e := range r.model.live {
		record := r.model.entities[e]
		for _, k := range components {
			if record.held[k.index].has {
				want[k.String()]++
			}
		}
		for i, k := range relations {
			want[k.String()] += len(record.links[i])
		}
		want["ecs.ChildOf"] += len(record.children)
	}
	for _, s := range r.subjects {
		memory, entities := s.w.Memory(), 0
		for _, a := range memory.Archetypes {
			entities += a.Entities
		}
		same(r, "the entities in archetypes", entities, len(r.model.live))
		for _, c := range memory.Components {
			same(r, "the count of "+c.Name, c.Count, want[c.Name])
		}
	}
}
