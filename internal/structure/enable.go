package structure

import "fmt"

// SetEntityEnabled flips a whole entity. Every query reads that flag, so it counts as structure.
func (w *World) SetEntityEnabled(id ID, on bool) error {
	if w.Mutable() && w.Store.SetDisabled(id, !on) {
		return nil
	}
	queue, err := w.checkStructural("SetEntityEnabled", nil, id)
	if err == nil {
		queue.SetEntityEnabled(id, on)
	}
	return err
}

// CannotFlip says why the store could not flip an entity's t.
func (w *World) CannotFlip(t *Type, id ID) error {
	t.CheckToggled("SetEnabled")
	call := callOf("SetEnabled", t)
	if !w.Store.Alive(id) {
		return notAlive(call, id)
	}
	return fmt.Errorf("weft: %s: %v: %w", call, id, ErrMissing)
}
