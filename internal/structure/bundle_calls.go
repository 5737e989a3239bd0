package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
)

// AddBundle gives an entity the fields of a struct in one move.
func AddBundle[B any](w *World, id ID, values B) error {
	b, queue, err := w.beginAddBundle(mem.GoTypeOf[B](), id)
	if err == nil {
		*mem.As[B](b.single) = values
		b.addSingle(w, queue, id)
	}
	return err
}

func (w *World) beginAddBundle(g mem.GoType, id ID) (b *Bundle, queue *Buffer, err error) {
	if queue, err = w.checkTyped("AddBundle", g, []ID{id}); err != nil {
		return nil, nil, err
	}
	return w.bundleOf(g), queue, nil
}

// addSingle gives a live entity the single value, or else records that in a queue.
func (b *Bundle) addSingle(w *World, queue *Buffer, id ID) {
	if queue != nil {
		b.queueSingle(queue, opAddBundle, id)
		return
	}
	b.clearBlanks(b.single)
	b.add(w, id, b.single)
}

func (b *Bundle) queueSingle(queue *Buffer, o op, id ID) {
	b.staging.Kind.Assign(queue.record(o, b.goType, id), b.single)
	b.release(b.single)
}

// add gives a live entity a value of the bundle, which it uses up. Then it fires the hooks of the components that are new.
func (b *Bundle) add(w *World, id ID, value mem.Cell) {
	if w.hooks.onAdd == 0 || !b.hasHooksOnAdding() {
		b.give(w, id, value)
		return
	}
	gained := w.parts.Take()
	for _, part := range b.parts {
		if w.Store.PlaceOf(part.c, id) == 0 {
			gained = append(gained, part)
		}
	}
	b.give(w, id, value)
	w.announceParts(gained, id)
	w.parts.Give(gained)
}

// give is add without hooks.
func (b *Bundle) give(w *World, id ID, value mem.Cell) {
	at := w.Store.MoveTo(id, b.addedTo(w, w.Store.ArchetypeOf(id)))
	for i := range b.parts {
		part := &b.parts[i]
		part.c.Kind().Assign(part.cell(w, id, at), part.in(value))
		if part.c.Set() == nil {
			part.c.MarkChanged(at, w.Store.Clock)
		}
	}
	b.release(value)
}

// announceParts fires the hooks of components that an entity has gained, in their order.
// Inlined, its closure would be compiled again for each spawn of a program.
//
//go:noinline
func (w *World) announceParts(parts []bundlePart, id ID) {
	w.operate(func() {
		for i := range parts {
			w.announceComponent(parts[i].t, id)
		}
	})
}

// RemoveBundle takes from an entity the types of a struct's fields that it has, in one move.
func (w *World) RemoveBundle(g mem.GoType, id ID) error {
	queue, err := w.checkTyped("RemoveBundle", g, []ID{id})
	if err != nil {
		return err
	}
	if b := w.knownPartOf(g); queue == nil {
		b.remove(w, id)
	} else {
		queue.noteType(opRemoveBundle, g, id)
	}
	return nil
}

// remove takes the bundle from a live entity, after the hooks of all its components.
func (b *Bundle) remove(w *World, id ID) {
	parts := b.parts
	if !slices.ContainsFunc(parts, func(part bundlePart) bool { return part.t.OnRemove != nil }) {
		b.take(w, id)
		return
	}
	w.operate(func() {
		for _, part := range parts {
			if at := w.Store.PlaceOf(part.c, id); at != 0 {
				w.hooks.fire(part.t.OnRemove, id, 0, part.c.Cell(at))
			}
		}
		b.take(w, id)
	})
}

// take is remove without hooks.
func (b *Bundle) take(w *World, id ID) {
	w.Store.MoveTo(id, b.removedFrom(w, w.Store.ArchetypeOf(id)))
	for i := 0; !b.dense && i < len(b.parts); i++ {
		w.Store.Remove(b.parts[i].c, id)
	}
}
