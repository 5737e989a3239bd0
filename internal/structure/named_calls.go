package structure

import (
	"reflect"

	"github.com/weft-ecs/weft/internal/mem"
)

// The calls here are given a type's entry where their twins have a type parameter, and values in interfaces.

// checkNamed is checkStructural for a call with a type's entry.
func (w *World) checkNamed(call string, t *Type, ids ...ID) (queue *Buffer, err error) {
	if !w.Mutable() {
		if w.frozenBy != "" || w.InStage() || w.Walks.Depth > 0 {
			w.checkNotFrozen(callOf(call, t), nil) // The name is garbage, which a hook's call should not make.
		}
		if w.localOnly && !t.Options.Local {
			panic(NotLocalMistake(w.localActor, "calls "+callOf(call, t)))
		}
		queue = w.hooks.queueIfRunning()
	}
	if n := w.Store.AlivePrefix(ids); n < len(ids) {
		return nil, notAlive(callOf(call, t), ids[n])
	}
	return queue, nil
}

// AddNamed gives an entity a component, or replaces the one it has.
func (w *World) AddNamed(t *Type, id ID, v any) error {
	t.CheckPlain()
	queue, err := w.checkNamed("Add", t, id)
	if err != nil {
		return err
	}
	if queue != nil {
		return queue.AddNamed(t, id, v)
	}
	if err := t.CheckValue("Add", v); err != nil {
		return err
	}
	cell, added := w.Store.Insert(w.ComponentOf(t), id)
	t.Kind.Unbox(cell, v)
	if added && t.OnAdd != nil {
		w.operate(func() { w.hooks.fire(t.OnAdd, id, 0, cell) })
	}
	return nil
}

// RemoveNamed takes an entity's component, if it has it.
func (w *World) RemoveNamed(t *Type, id ID) error {
	t.CheckPlain()
	queue, err := w.checkNamed("Remove", t, id)
	switch {
	case err != nil:
	case queue != nil:
		queue.RemoveNamed(t, id)
	case t.Component == nil:
	case t.OnRemove == nil:
		w.Store.Remove(t.Component, id)
	default:
		w.removeAll(t, []ID{id})
	}
	return err
}

// RelateNamed links source to target, or replaces the link's value.
func (w *World) RelateNamed(t *Type, source, target ID, v any) error {
	t.CheckRelation()
	queue, err := w.checkNamed("Relate", t, source, target)
	if err != nil {
		return err
	}
	if queue != nil {
		return queue.RelateNamed(t, source, target, v)
	}
	if err := t.CheckValue("Relate", v); err != nil {
		return err
	}
	cell, added := t.Links.Insert(source, target)
	t.Kind.Unbox(cell, v)
	if added {
		w.announceLink(t, source, target, cell)
	}
	return nil
}

// UnrelateNamed removes the link from source to target, if there is one.
func (w *World) UnrelateNamed(t *Type, source, target ID) error {
	t.CheckRelation()
	queue, err := w.checkNamed("Unrelate", t, source, target)
	switch {
	case err != nil:
	case queue != nil:
		queue.UnrelateNamed(t, source, target)
	default:
		w.unrelate(t, source, target)
	}
	return err
}

// noteNamed is noteType for a type's entry. The address of that is the key, and the column keeps it from being used again.
// A Go type's commands share a key with the typed ones, so that both make the same batches.
func (b *Buffer) noteNamed(o op, t *Type, id ID) {
	key := t.Key
	if t.Defined() {
		key = reflect.ValueOf(t).Pointer()
	}
	if b.lastKey != key+uintptr(o) {
		column := b.columnsByKey.Get(key)
		if column == nil {
			column = newNamedColumn(o, t)
			b.columnsByKey.Put(key, column)
			b.columns = append(b.columns, column)
		}
		b.open(o, key, column)
		column.ops |= 1 << o
	}
	b.targets = append(b.targets, id)
}

func newNamedColumn(o op, t *Type) *valueColumn {
	column := newValueColumn(o, mem.GoTypeFor(t.Kind.Type))
	if t.Defined() {
		column.defined = t
	}
	return column
}

// recordNamed records a command with a value, unless that is of another type.
func (b *Buffer) recordNamed(o op, t *Type, id ID, v any) error {
	err := t.CheckValue(ops[o].name, v)
	if err == nil {
		b.noteNamed(o, t, id)
		t.Kind.Unbox(b.lastColumn.values.Extend(), v)
	}
	return err
}

// AddNamed records an add.
func (b *Buffer) AddNamed(t *Type, id ID, v any) error { return b.recordNamed(opAdd, t, id, v) }

// RemoveNamed records a removal.
func (b *Buffer) RemoveNamed(t *Type, id ID) { b.noteNamed(opRemove, t, id) }

// SetEnabledNamed records a flip of a toggled component.
func (b *Buffer) SetEnabledNamed(t *Type, id ID, on bool) {
	b.noteNamed(either(on, opEnable, opDisable), t, id)
}

// RelateNamed records a link.
func (b *Buffer) RelateNamed(t *Type, source, target ID, v any) error {
	err := b.recordNamed(opRelate, t, source, v)
	if err == nil {
		b.others = append(b.others, target)
	}
	return err
}

// UnrelateNamed records the removal of a link.
func (b *Buffer) UnrelateNamed(t *Type, source, target ID) {
	b.noteNamed(opUnrelate, t, source)
	b.others = append(b.others, target)
}

// SetResourceNamed records setting a resource.
func (b *Buffer) SetResourceNamed(t *Type, v any) error { return b.recordNamed(opSetResource, t, 0, v) }

// RemoveResourceNamed records removing a resource.
func (b *Buffer) RemoveResourceNamed(t *Type) { b.noteNamed(opRemoveResource, t, 0) }
