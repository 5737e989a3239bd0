package structure

import "github.com/weft-ecs/weft/internal/links"

// Named is a copy of a value, under the name of its type.
type Named struct {
	Name     string
	Value    any
	Disabled bool
	Target   ID // This is the other end of a link.
}

// Inspect returns an entity's components and then its links, each sorted by name.
func (w *World) Inspect(id ID) (all []Named) {
	w.CheckOutsideStage("Components")
	if !w.Store.Alive(id) {
		return nil
	}
	for _, t := range w.copier.AppendTypes(nil, id) {
		c := t.Component
		at := w.Store.PlaceOf(c, id)
		all = append(all, Named{Name: t.Name, Value: t.Kind.Box(c.Cell(at)), Disabled: !c.Enabled(at)})
	}
	for _, t := range w.Types.Relations() {
		for n := t.Links.First(links.Outgoing, id); n != 0; n = t.Links.Next(links.Outgoing, n) {
			all = append(all, Named{Name: t.Name, Value: t.Kind.Box(t.Links.Value(n)), Target: t.Links.Link(n).Target()})
		}
	}
	return all
}

// Resources returns the resources, sorted by name.
func (w *World) Resources() (all []Named) {
	w.CheckOutsideStage("Resources")
	for _, t := range w.Types.Sorted() {
		if t.Resource.Len() > 0 {
			all = append(all, Named{Name: t.Name, Value: t.Kind.Box(t.Resource.At(0))})
		}
	}
	return all
}
