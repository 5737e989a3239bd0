package core

import "slices"

// Named is a copy of a value, under the name of its type.
type Named struct {
	Name     string
	Value    any
	Disabled bool
	Target   ID // of a link
}

// Inspect returns an entity's components and then its links, each sorted by name.
func (w *World) Inspect(id ID) (all []Named) {
	w.CheckOutsideStage("Components")
	if !w.Store.Alive(id) {
		return nil
	}
	for _, t := range w.typesOf(id) {
		c := t.Component
		at := w.Store.PlaceOf(c, id)
		all = append(all, Named{Name: t.Name, Value: t.Kind.Box(c.Cell(at)), Disabled: !c.Enabled(at)})
	}
	for _, r := range w.relations {
		for n := r.first(outgoing, id); n != 0; n = r.link(n).Next[outgoing] {
			all = append(all, Named{Name: r.Type.Name, Value: r.Type.Kind.Box(r.value(n)), Target: r.link(n).Entities[incoming]})
		}
	}
	return all
}

// Resources returns the resources, sorted by name.
func (w *World) Resources() (all []Named) {
	w.CheckOutsideStage("Resources")
	for _, t := range w.SortedTypes() {
		if t.Resource.Len() > 0 {
			all = append(all, Named{Name: t.Name, Value: t.Kind.Box(t.Resource.At(0))})
		}
	}
	return all
}

// SortedTypes returns the types by name.
func (w *World) SortedTypes() []*Type { return slices.SortedFunc(slices.Values(w.Types), compareTypes) }

// TypeUsage is the memory of a component, a relation or the hierarchy.
type TypeUsage struct {
	Type         *Type
	Count, Bytes int
}

// Usages returns the memory of each type that entities can have, by name.
func (w *World) Usages() (all []TypeUsage) {
	const linkBytes, numberBytes = 32, 4
	byComponent := w.Store.Usages()
	for _, t := range w.SortedTypes() {
		if t.Presence == nil {
			continue
		}
		u := TypeUsage{t, byComponent[t.Presence].Rows, byComponent[t.Presence].Bytes}
		if r := t.Relation; r != nil {
			u.Count = len(r.Links)
			u.Bytes += byComponent[r.Ends[incoming]].Bytes + r.Values.Bytes() +
				cap(r.Links)*linkBytes + (cap(r.chains)+cap(r.buckets))*numberBytes
		} else if t.Component == nil {
			u.Bytes += byComponent[w.hierarchy.Families].Bytes
		}
		all = append(all, u)
	}
	return all
}
