package structure

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
)

// Relate links source to target, or replaces the link's value.
func Relate[R any](w *World, source, target ID, v R) error {
	queue, err := w.checkStructural("Relate", reflect.TypeFor[R](), source, target)
	if err != nil {
		return err
	}
	t := RelationFor[R](w)
	if queue != nil {
		RecordRelate(queue, source, target, v)
		return nil
	}
	cell, added := t.Links.Insert(source, target)
	*mem.As[R](cell) = v
	if added {
		w.announceLink(t, source, target, cell)
	}
	return nil
}

// Unrelate removes the link from source to target, if there is one.
func Unrelate[R any](w *World, source, target ID) error {
	queue, err := w.checkStructural("Unrelate", reflect.TypeFor[R](), source, target)
	if err != nil {
		return err
	}
	if t := RelationFor[R](w); queue == nil {
		w.unrelate(t, source, target)
	} else {
		RecordUnrelate[R](queue, source, target)
	}
	return nil
}

// announceLink fires the hooks of a new link.
func (w *World) announceLink(t *Type, source, target ID, value mem.Cell) {
	if t.OnAdd != nil {
		w.operate(func() { w.hooks.fire(t.OnAdd, source, target, value) })
	}
}

func (w *World) unrelate(t *Type, source, target ID) {
	switch n := t.Links.Find(source, target); {
	case n == 0:
	case t.OnRemove == nil:
		t.Links.Remove(n)
	default:
		w.operate(func() { w.removeLink(t, n) })
	}
}

// removeLink removes a link after its hooks.
func (w *World) removeLink(t *Type, n links.Number) {
	link := t.Links.Link(n)
	w.hooks.fire(t.OnRemove, link.Source(), link.Target(), t.Links.Value(n))
	t.Links.Remove(n)
}

// removeLinksOf removes a dying entity's links of a relation, and notes the sources that must die with it.
func (w *World) removeLinksOf(t *Type, id ID) {
	d := &w.despawning
	for _, side := range links.Sides {
		for n := t.Links.First(side, id); n != 0; n = t.Links.First(side, id) {
			if side == links.Incoming && t.Options.DespawnWithTarget {
				d.roots = append(d.roots, t.Links.Link(n).Source())
			}
			w.removeLink(t, n)
			d.begun = true
		}
	}
}
