package core

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// HierarchyMarker makes the type that embeds it stand for having a parent, in filters.
type HierarchyMarker struct{}

func (HierarchyMarker) marksHierarchy() {}

func isHierarchyMarker[T any]() bool {
	_, is := any((*T)(nil)).(interface{ marksHierarchy() })
	return is
}

// The names of the hierarchy's components. They, and the fields of Sibling and Family, are part of the save format.
const (
	hierarchyName  = "ecs.ChildOf"
	familiesSuffix = "/children"
)

// Sibling is a child's place among the children of its parent.
type Sibling struct{ Parent, Prev, Next ID }

// Family is the ends of a parent's list of children.
type Family struct{ First, Last ID }

// Hierarchy is two sparse components: Siblings, which exactly the children have, and Families,
// which exactly the parents have. Its methods work on nil, which is a world without parents.
type Hierarchy struct {
	store              *storage.Store
	ChildOf            *Type
	Siblings, Families *storage.Component
}

// Hierarchy returns the hierarchy, and makes it if need be.
func (w *World) Hierarchy() *Hierarchy {
	if w.hierarchy == nil {
		tracked := storage.Traits{Sparse: true, Tracked: true}
		t := w.newType(mem.KindOf[Sibling](), Options{Settings: Settings{Name: hierarchyName, Traits: tracked}})
		w.setPresence(t, w.Store.NewComponent(t.Name, t.Kind, tracked))
		families := w.Store.NewComponent(t.Name+familiesSuffix, mem.KindOf[Family](), storage.Traits{Sparse: true})
		w.hierarchy = &Hierarchy{&w.Store, t, t.Presence, families}
		w.findEntangled()
	}
	return w.hierarchy
}

func (h *Hierarchy) sibling(id ID) *Sibling {
	if h == nil {
		return nil
	}
	return storage.Find[Sibling](h.store, h.Siblings, id)
}

func (h *Hierarchy) family(id ID) *Family {
	if h == nil {
		return nil
	}
	return storage.Find[Family](h.store, h.Families, id)
}

func (h *Hierarchy) parent(id ID) ID {
	if s := h.sibling(id); s != nil {
		return s.Parent
	}
	return 0
}

func (h *Hierarchy) firstChild(id ID) ID {
	if f := h.family(id); f != nil {
		return f.First
	}
	return 0
}

// following returns the descendant of root that comes after id, parents before children, or zero.
func (h *Hierarchy) following(root, id ID) ID {
	if child := h.firstChild(id); child != 0 {
		return child
	}
	for id != root {
		s := h.sibling(id)
		if s.Next != 0 {
			return s.Next
		}
		id = s.Parent
	}
	return 0
}

// contains reports whether id is root or descends from it. It climbs from id no further than
// root has descendants, so that neither a deep chain nor a large family makes it slow.
func (h *Hierarchy) contains(root, id ID) bool {
	for down := root; id != 0 && down != 0; id, down = h.parent(id), h.following(root, down) {
		if id == root {
			return true
		}
	}
	return false
}

// unlink takes a child out of its parent's list, and leaves its own entry as it is.
func (h *Hierarchy) unlink(s Sibling) {
	f := h.family(s.Parent)
	if s.Prev == 0 {
		f.First = s.Next
	} else {
		h.sibling(s.Prev).Next = s.Next
	}
	if s.Next == 0 {
		f.Last = s.Prev
	} else {
		h.sibling(s.Next).Prev = s.Prev
	}
	if f.First == 0 {
		h.store.Remove(h.Families, s.Parent)
	}
}

func (h *Hierarchy) detach(child ID) {
	if s := h.sibling(child); s != nil {
		h.unlink(*s)
		h.store.Remove(h.Siblings, child)
	}
}

// attach makes child the last child of parent. Both must be alive, and no cycle may result.
func (h *Hierarchy) attach(child, parent ID) {
	if s := h.sibling(child); s != nil {
		h.unlink(*s)
	}
	cell, added := h.store.Insert(h.Families, parent)
	f := mem.As[Family](cell)
	if added {
		*f = Family{First: child}
	} else {
		h.sibling(f.Last).Next = child
	}
	cell, _ = h.store.Insert(h.Siblings, child)
	*mem.As[Sibling](cell) = Sibling{Parent: parent, Prev: f.Last}
	f.Last = child
}

// SetParent makes child the last child of parent, or a root if parent is zero.
func (w *World) SetParent(child, parent ID) error {
	both := []ID{child, parent}
	if parent == 0 {
		both = both[:1]
	}
	queue, err := w.admit("SetParent", nil, both...)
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
	if w.hierarchy.contains(child, parent) {
		return fmt.Errorf("weft: SetParent: %v under %v: %w", child, parent, ErrCycle)
	}
	return nil
}

func (w *World) setParent(child, parent ID) error {
	if w.hierarchy.parent(child) == parent {
		return nil
	}
	if parent == 0 {
		w.hierarchy.detach(child)
		return nil
	}
	if err := w.checkAcyclic(child, parent); err != nil {
		return err
	}
	w.Hierarchy().attach(child, parent)
	return nil
}

// Parent returns an entity's parent, or zero.
func (s *Scope) Parent(id ID) ID {
	s.CheckOpen()
	return s.world.hierarchy.parent(id)
}

// Children yields an entity's children in order.
func Children[E any](scoped Scoped, id ID, yield func(E) bool) {
	s := ScopeOf(scoped)
	s.CheckOpen()
	h := s.world.hierarchy
	child := h.firstChild(id)
	if child == 0 {
		return
	}
	ids := s.scratch.ids.take()
	for ; child != 0; child = h.sibling(child).Next {
		ids = append(ids, child)
	}
	yieldAll(s.scratch, ids, yield)
}

// Descendants yields an entity's descendants, each parent just before its children.
func Descendants[E any](scoped Scoped, root ID, yield func(E) bool) {
	s := ScopeOf(scoped)
	s.CheckOpen()
	yieldAll(s.scratch, s.world.hierarchy.appendDescendants(s.scratch.ids.take(), root), yield)
}

func (h *Hierarchy) appendDescendants(ids []ID, root ID) []ID {
	for id := h.following(root, root); id != 0; id = h.following(root, id) {
		ids = append(ids, id)
	}
	return ids
}
