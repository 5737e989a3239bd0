package structure

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// recentType is the component of the last call of some kind. Such calls come in loops,
// and this spares them the look-up, on which all their other loads would wait.
type recentType struct {
	witness   any // This is a nil *T, whose type tells T.
	component *storage.Component
}

// recall makes a type the recent one for single adds and removes, and reports whether it can be.
func (w *World) recall(g mem.GoType) bool {
	t := w.Types.ByKey(g.Key())
	if t == nil || t.Component == nil || t.OnAdd != nil || t.OnRemove != nil {
		return false
	}
	w.recent = recentType{g.Witness, t.Component}
	return true
}

// Add gives an entity a T, or replaces the one it has.
func Add[T any](w *World, id ID, v T) error {
	if _, same := w.recent.witness.(*T); !same || !w.unhindered() {
		return addAnother(w, id, v)
	}
	if p, ok := storage.QuickInsert[T](&w.Store, w.recent.component, id); ok {
		*p = v
		return nil
	}
	cell, _ := w.Store.Insert(w.recent.component, id)
	if cell.IsZero() {
		return w.recent.notAlive("Add", id)
	}
	*mem.As[T](cell) = v
	return nil
}

func addAnother[T any](w *World, id ID, v T) error {
	if w.Mutable() && w.recall(mem.GoTypeOf[T]()) {
		return Add(w, id, v)
	}
	return AddBatch(w, "Add", []ID{id}, v)
}

// Remove takes an entity's T, if it has one.
func Remove[T any](w *World, id ID) error {
	if _, same := w.recent.witness.(*T); !same || !w.unhindered() {
		return w.removeAnother(mem.GoTypeOf[T](), id)
	}
	if storage.QuickRemove[T](&w.Store, w.recent.component, id) || w.Store.Remove(w.recent.component, id) {
		return nil
	}
	return w.recent.notAlive("Remove", id)
}

func (w *World) removeAnother(g mem.GoType, id ID) error {
	if w.Mutable() && w.recall(g) && w.Store.Remove(w.recent.component, id) {
		return nil
	}
	return w.RemoveBatch("Remove", g, []ID{id})
}

func (r *recentType) notAlive(call string, id ID) error {
	return notAlive(callOf(call, r.component.Kind().Type), id)
}

// checkTyped is checkStructural for a call with a type, which it leaves to the caller to check if all else is well.
func (w *World) checkTyped(call string, g mem.GoType, ids []ID) (queue *Buffer, err error) {
	if w.Mutable() && w.Store.AlivePrefix(ids) == len(ids) {
		return nil, nil
	}
	return w.checkStructural(call, g.Reflect(), ids...)
}

// announceComponent fires the hooks of a component that an entity has gained. It must be called from within operate.
func (w *World) announceComponent(t *Type, id ID) {
	if c := t.Component; t.OnAdd != nil {
		w.hooks.fire(t.OnAdd, id, 0, c.Cell(w.Store.Locate(c, id)))
	}
}

// AddBatch is Add for many entities. If one is dead, nothing changes.
func AddBatch[T any](w *World, call string, ids []ID, v T) error {
	t, queue, err := w.beginAdd(call, mem.GoTypeOf[T](), ids)
	if err == nil {
		*mem.As[T](t.Staging.Top()) = v
		w.addStaged(t, mem.GoTypeOf[T](), queue, ids)
	}
	return err
}

// beginAdd checks a call of AddBatch, and stages a value for it to set. A value that went through a pointer would be allocated.
func (w *World) beginAdd(call string, g mem.GoType, ids []ID) (t *Type, queue *Buffer, err error) {
	queue, err = w.checkTyped(call, g, ids)
	if err != nil {
		return nil, nil, err
	}
	t = w.TypeOf(g)
	w.ComponentOf(t)
	t.Staging.Extend()
	return t, queue, nil
}

// addStaged gives live entities the last staged value of a type, or else records that in a queue.
func (w *World) addStaged(t *Type, g mem.GoType, queue *Buffer, ids []ID) {
	defer t.Staging.Truncate(t.Staging.Len() - 1)
	if queue == nil {
		w.addAll(t, ids, mem.Repeat(t.Staging.Top()))
		return
	}
	for _, id := range ids {
		t.Kind.Assign(queue.record(opAdd, g, id), t.Staging.Top())
	}
}

// addAll gives live entities their values. A hook may despawn some of them before their turn.
func (w *World) addAll(t *Type, ids []ID, values mem.Values) {
	if t.OnAdd == nil {
		w.Store.AddBatch(t.Component, ids, values)
		return
	}
	for i, id := range ids {
		cell, added := w.Store.Insert(t.Component, id)
		if !cell.IsZero() {
			t.Kind.Assign(cell, values.At(i))
		}
		if added {
			w.operate(func() { w.hooks.fire(t.OnAdd, id, 0, cell) })
		}
	}
}

// RemoveBatch is Remove for many entities. If one is dead, nothing changes.
func (w *World) RemoveBatch(call string, g mem.GoType, ids []ID) error {
	queue, err := w.checkTyped(call, g, ids)
	if err != nil {
		return err
	}
	t := w.Types.ByKey(g.Key())
	if t == nil || t.Component == nil {
		w.checkComponent(g)
	}
	if queue != nil {
		for _, id := range ids {
			queue.noteType(opRemove, g, id)
		}
	} else if t != nil && t.Component != nil {
		w.removeAll(t, ids)
	}
	return nil
}

// removeAll takes a component from live entities. A hook may despawn some of them before their turn.
func (w *World) removeAll(t *Type, ids []ID) {
	c := t.Component
	if t.OnRemove == nil {
		w.Store.RemoveBatch(c, ids)
		return
	}
	for _, id := range ids {
		if at := w.Store.PlaceOf(c, id); at != 0 {
			w.operate(func() {
				w.hooks.fire(t.OnRemove, id, 0, c.Cell(at))
				w.Store.Remove(c, id)
			})
		}
	}
}
