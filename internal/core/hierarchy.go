package core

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

// Parent returns an entity's parent, or zero.
func (s *Scope) Parent(id ID) ID {
	s.checkOpen()
	return s.world.Hierarchy.Parent(id)
}

// Children yields an entity's children in order.
func Children[E any](scoped Scoped, id ID, yield func(E) bool) {
	s := ScopeOf(scoped)
	s.checkOpen()
	h := s.world.Hierarchy
	child := h.FirstChild(id)
	if child == 0 {
		return
	}
	ids := s.scratch.ids.take()
	for ; child != 0; child = h.NextSibling(child) {
		ids = append(ids, child)
	}
	yieldAll(s.scratch, ids, yield)
}

// Descendants yields an entity's descendants, each parent just before its children.
func Descendants[E any](scoped Scoped, root ID, yield func(E) bool) {
	s := ScopeOf(scoped)
	s.checkOpen()
	yieldAll(s.scratch, s.world.Hierarchy.AppendDescendants(s.scratch.ids.take(), root), yield)
}
