package structure

import (
	"fmt"
)

// SetParent makes child the last child of parent, or a root if parent is zero.
func (w *World) SetParent(child, parent ID) error {
	both := []ID{child, parent}
	if parent == 0 {
		both = both[:1]
	}
	queue, err := w.checkStructural("SetParent", nil, both...)
	if err != nil {
		return err
	}
	if queue == nil {
		return w.setParent(child, parent)
	}
	if err = w.checkAcyclic(child, parent); err == nil {
		queue.SetParent(child, parent)
	}
	return err
}

func (w *World) checkAcyclic(child, parent ID) error {
	if w.Hierarchy.Contains(child, parent) {
		return fmt.Errorf("weft: SetParent: %v under %v: %w", child, parent, ErrCycle)
	}
	return nil
}

func (w *World) setParent(child, parent ID) error {
	if w.Hierarchy.Parent(child) == parent {
		return nil
	}
	if parent == 0 {
		w.Hierarchy.Detach(child)
		return nil
	}
	if err := w.checkAcyclic(child, parent); err != nil {
		return err
	}
	w.ChildOf()
	w.Hierarchy.Attach(child, parent)
	return nil
}
