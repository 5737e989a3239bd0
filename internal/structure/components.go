package structure

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// recentType is the component of the last call of some kind. Such calls come in loops,
// and this spares them the look-up, on which all their other loads would wait.
type recentType struct {
	witness   any // This is a nil *T, whose type tells T.
	component *storage.Component
}

// recall makes T the recent one for single adds and removes, and reports whether it can be.
func recall[T any](w *World) bool {
	t := w.Types.ByKey(mem.TypeKey[T]())
	if t == nil || t.Component == nil || t.onAdd != nil || t.onRemove != nil {
		return false
	}
	w.recent = recentType{(*T)(nil), t.Component}
	return true
}

// Add gives an entity a T, or replaces the one it has.
func Add[T any](w *World, id ID, v T) error {
	if _, same := w.recent.witness.(*T); !same || !w.Mutable() {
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
	if w.Mutable() && recall[T](w) {
		return Add(w, id, v)
	}
	return AddBatch(w, "Add", []ID{id}, v)
}

// Remove takes an entity's T, if it has one.
func Remove[T any](w *World, id ID) error {
	if _, same := w.recent.witness.(*T); !same || !w.Mutable() {
		return removeAnother[T](w, id)
	}
	if storage.QuickRemove[T](&w.Store, w.recent.component, id) || w.Store.Remove(w.recent.component, id) {
		return nil
	}
	return w.recent.notAlive("Remove", id)
}

func removeAnother[T any](w *World, id ID) error {
	if w.Mutable() && recall[T](w) {
		return Remove[T](w, id)
	}
	return RemoveBatch[T](w, "Remove", []ID{id})
}

func (r *recentType) notAlive(call string, id ID) error {
	return notAlive(callOf(call, r.component.Kind().Type), id)
}

// AddBatch is Add for many entities. If one is dead, nothing changes.
func AddBatch[T any](w *World, call string, ids []ID, v T) error {
	queue, err := w.checkStructural(call, reflect.TypeFor[T](), ids...)
	if err != nil {
		return err
	}
	t := TypeFor[T](w)
	w.ComponentOf(t)
	if queue != nil {
		for _, id := range ids {
			*RecordAdd[T](queue, id) = v
		}
		return nil
	}
	mem.Push(&t.staging, v)
	defer t.staging.Truncate(t.staging.Len() - 1)
	w.addAll(t, ids, mem.Repeat(t.staging.At(t.staging.Len()-1)))
	return nil
}

// addAll gives live entities their values. A hook may despawn some of them before their turn.
func (w *World) addAll(t *Type, ids []ID, values mem.Values) {
	if t.onAdd == nil {
		w.Store.AddBatch(t.Component, ids, values)
		return
	}
	for i, id := range ids {
		cell, added := w.Store.Insert(t.Component, id)
		if !cell.IsZero() {
			t.Kind.Assign(cell, values.At(i))
		}
		if added {
			w.operate(func() { w.hooks.fire(t.onAdd, id, 0, cell) })
		}
	}
}

// RemoveBatch is Remove for many entities. If one is dead, nothing changes.
func RemoveBatch[T any](w *World, call string, ids []ID) error {
	queue, err := w.checkStructural(call, reflect.TypeFor[T](), ids...)
	if err != nil {
		return err
	}
	t := w.Types.ByKey(mem.TypeKey[T]())
	if t != nil {
		t.CheckPlain()
	} else if MarksHierarchy(reflect.TypeFor[T]()) {
		panic(ChildOfMistake())
	}
	if queue != nil {
		for _, id := range ids {
			RecordRemove[T](queue, id)
		}
	} else if t != nil && t.Component != nil {
		w.removeAll(t, ids)
	}
	return nil
}

// removeAll takes a component from live entities. A hook may despawn some of them before their turn.
func (w *World) removeAll(t *Type, ids []ID) {
	c := t.Component
	if t.onRemove == nil {
		w.Store.RemoveBatch(c, ids)
		return
	}
	for _, id := range ids {
		if at := w.Store.PlaceOf(c, id); at != 0 {
			w.operate(func() {
				w.hooks.fire(t.onRemove, id, 0, c.Cell(at))
				w.Store.Remove(c, id)
			})
		}
	}
}
