package links

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// The names of the hierarchy's components. They, and the fields of Sibling and Family, are part of the save format.
const (
	HierarchyName = "ecs.ChildOf"
	FamiliesName  = HierarchyName + "/children"
)

// Sibling is a child's place among the children of its parent.
type Sibling struct{ Parent, Prev, Next entity.ID }

// Family is the ends of a parent's list of children.
type Family struct{ First, Last entity.ID }

// Hierarchy is two sparse components: Siblings, which exactly the children have, and Families,
// which exactly the parents have. All methods but Attach work on nil, which is a store without parents.
type Hierarchy struct {
	store              *storage.Store
	Siblings, Families *storage.Component
	open               openLoops
}

// NewHierarchy adds the hierarchy's components to a store. A new parent counts as a change of Siblings.
func NewHierarchy(store *storage.Store) *Hierarchy {
	return &Hierarchy{
		store:    store,
		Siblings: store.NewComponent(HierarchyName, mem.KindOf[Sibling](), storage.Traits{Sparse: true, Tracked: true}),
		Families: store.NewComponent(FamiliesName, mem.KindOf[Family](), storage.Traits{Sparse: true}),
	}
}

func (h *Hierarchy) sibling(id entity.ID) *Sibling {
	if h == nil {
		return nil
	}
	return storage.Find[Sibling](h.store, h.Siblings, id)
}

func (h *Hierarchy) family(id entity.ID) *Family {
	if h == nil {
		return nil
	}
	return storage.Find[Family](h.store, h.Families, id)
}

// Parent returns an entity's parent, or None.
func (h *Hierarchy) Parent(id entity.ID) entity.ID {
	if s := h.sibling(id); s != nil {
		return s.Parent
	}
	return entity.None
}

// FirstChild returns an entity's oldest child, or None.
func (h *Hierarchy) FirstChild(id entity.ID) entity.ID {
	if f := h.family(id); f != nil {
		return f.First
	}
	return entity.None
}

// NextSibling returns the child that comes after one of the same parent, or None.
func (h *Hierarchy) NextSibling(child entity.ID) entity.ID { return h.sibling(child).Next }

// NextDescendant returns the descendant of root that comes after id, parents before children, or None.
func (h *Hierarchy) NextDescendant(root, id entity.ID) entity.ID {
	if child := h.FirstChild(id); child != entity.None {
		return child
	}
	for id != root {
		s := h.sibling(id)
		if s.Next != entity.None {
			return s.Next
		}
		id = s.Parent
	}
	return entity.None
}

// Contains reports whether id is root or descends from it. It climbs from id no further than
// root has descendants, so that neither a deep chain nor a large family makes it slow.
func (h *Hierarchy) Contains(root, id entity.ID) bool {
	for up, down := id, root; up != entity.None && down != entity.None; {
		if up == root {
			return true
		}
		up, down = h.Parent(up), h.NextDescendant(root, down)
	}
	return false
}

// after returns the field that holds the child after prev, which is None for the start of the family.
func (h *Hierarchy) after(f *Family, prev entity.ID) *entity.ID {
	if prev == entity.None {
		return &f.First
	}
	return &h.sibling(prev).Next
}

// before returns the field that holds the child before next, which is None for the end of the family.
func (h *Hierarchy) before(f *Family, next entity.ID) *entity.ID {
	if next == entity.None {
		return &f.Last
	}
	return &h.sibling(next).Prev
}

// unlink takes a child out of its parent's list, and leaves its own entry as it is.
func (h *Hierarchy) unlink(s Sibling) {
	f := h.family(s.Parent)
	*h.after(f, s.Prev) = s.Next
	*h.before(f, s.Next) = s.Prev
	if f.First == entity.None {
		h.store.Remove(h.Families, s.Parent)
	}
}

// Detach makes an entity a root.
func (h *Hierarchy) Detach(child entity.ID) {
	if s := h.sibling(child); s != nil {
		h.beforeMove(child, entity.None)
		h.unlink(*s)
		h.store.Remove(h.Siblings, child)
	}
}

// Attach makes child the last child of parent. No cycle may result.
func (h *Hierarchy) Attach(child, parent entity.ID) {
	h.beforeMove(child, parent)
	if s := h.sibling(child); s != nil {
		h.unlink(*s)
	}
	cell, added := h.store.Insert(h.Families, parent)
	f := mem.As[Family](cell)
	if added {
		*f = Family{}
	}
	*h.after(f, f.Last) = child
	cell, _ = h.store.Insert(h.Siblings, child)
	*mem.As[Sibling](cell) = Sibling{Parent: parent, Prev: f.Last}
	f.Last = child
}
