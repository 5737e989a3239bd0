package core

import (
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Parent returns an entity's parent, or zero.
func (s *Scope) Parent(id ID) ID {
	s.checkOpen()
	return s.world.Hierarchy.Parent(id)
}

// Children yields an entity's children in order.
func Children[E any](scoped Scoped, id ID, yield func(E) bool) {
	s := ScopeOf(scoped)
	s.checkOpen()
	var few fewChildren
	if n, all := few.copy(s.world.Hierarchy, id); all {
		for i := range n {
			if !yield(*mem.As[E](mem.CellOf(&few[i]))) {
				break
			}
		}
		return
	}
	loop := s.scratch.takeLoop()
	loop.BeginChildren(s.world.Hierarchy, id)
	yieldLoop(s.scratch, loop, yield)
}

// fewChildren is a copy of a short list, which costs less than a links.Loop.
type fewChildren [4]ID

func (few *fewChildren) copy(h *links.Hierarchy, parent ID) (n int, all bool) {
	child := h.FirstChild(parent)
	for ; child != 0 && n < len(few); n++ {
		few[n], child = child, h.NextSibling(child)
	}
	return n, child == 0
}

// Descendants yields an entity's descendants, each parent just before its children.
func Descendants[E any](scoped Scoped, root ID, yield func(E) bool) {
	s := ScopeOf(scoped)
	s.checkOpen()
	loop := s.scratch.takeLoop()
	loop.BeginDescendants(s.world.Hierarchy, root)
	yieldLoop(s.scratch, loop, yield)
}

// relation returns R's links, or nil if it has never had any. It panics unless the scope has a right to R.
func relation[R any](s *Scope, need rights) *links.Relation {
	t := known[R](s, need)
	if t == nil {
		return nil
	}
	t.CheckRelation()
	return t.Links
}

// FindRelation returns the value of a link, or nil. If write is set, it marks the source as changed.
func FindRelation[R any](scoped Scoped, source, target ID, write bool) *R {
	s, need := ScopeOf(scoped), mayRead
	if write {
		need = mayWrite
	}
	r := relation[R](s, need)
	if r == nil {
		return nil
	}
	n := r.Find(source, target)
	if n == 0 {
		return nil
	}
	if write {
		r.MarkChanged(source, s.now())
	}
	return mem.As[R](r.Value(n))
}

// Linked yields the entities that one has links with on a side, oldest link first.
func Linked[E, R any](scoped Scoped, id ID, side links.Side, yield func(E) bool) {
	s := ScopeOf(scoped)
	r := relation[R](s, mayAsk)
	if r == nil {
		return
	}
	loop := s.scratch.takeLoop()
	loop.BeginLinks(r, side, id)
	yieldLoop(s.scratch, loop, yield)
}

// LinkCount returns the number of an entity's links on a side.
func LinkCount[R any](scoped Scoped, id ID, side links.Side) int {
	if r := relation[R](ScopeOf(scoped), mayAsk); r != nil {
		return r.Count(side, id)
	}
	return 0
}

// LinkedAt returns the entity that Linked yields at position k. It panics if there is none.
func LinkedAt[R any](scoped Scoped, id ID, side links.Side, k int) ID {
	if r := relation[R](ScopeOf(scoped), mayAsk); r != nil {
		if partner := r.PartnerAt(side, id, k); partner != 0 {
			return partner
		}
	}
	panic(noSuchLink(mem.GoTypeOf[R](), id, side, k, LinkCount[R](scoped, id, side)))
}

func noSuchLink(relation mem.GoType, id ID, side links.Side, k, count int) error {
	end := "Target"
	if side == links.Incoming {
		end = "Source"
	}
	return misuse.Mistake("%sAt was asked for link %d of %v, which has %d of type %v: pass a number from 0 to below %sCount",
		end, k, id, count, relation.Reflect(), end)
}
