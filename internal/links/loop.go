package links

import (
	"math"
	"slices"
	"sync"

	"github.com/weft-ecs/weft/internal/entity"
)

// firstCopy is how many entities a loop copies at its start. Each later copy is twice as large.
const firstCopy = 16

// A Loop yields a list as it was when the loop began, however the links change meanwhile.
// It copies only a little ahead, so that a loop which stops early costs little however long the list is.
// Just before a change that could reach the rest, it copies all of that. The zero value is ready for a Begin.
type Loop struct {
	copied []entity.ID
	at     int // This many of the copied have been yielded.

	// These say what is left to copy. Nothing is, if open is nil.
	open      *openLoops
	list      listKind
	owner     entity.ID
	hierarchy *Hierarchy
	relation  *Relation
	side      Side

	nextChild, lastChild entity.ID
	nextLink, lastLink   Number
}

type listKind uint8

const (
	childList listKind = iota
	descendantList
	linkList
)

// openLoops are the loops over a hierarchy or a relation that have something left to copy.
type openLoops struct {
	mu    sync.Mutex // Loops may begin and end on many goroutines at once, but not while links change.
	loops []*Loop
}

// BeginChildren starts the loop over an entity's children.
func (l *Loop) BeginChildren(h *Hierarchy, parent entity.ID) {
	*l = Loop{copied: l.copied[:0], list: childList, owner: parent, hierarchy: h}
	if f := h.family(parent); f != nil {
		l.nextChild, l.lastChild = f.First, f.Last
		l.begin(&h.open)
	}
}

// BeginDescendants starts the loop over an entity's descendants, each parent just before its children.
func (l *Loop) BeginDescendants(h *Hierarchy, root entity.ID) {
	*l = Loop{copied: l.copied[:0], list: descendantList, owner: root, hierarchy: h}
	if f := h.family(root); f != nil {
		l.nextChild = f.First
		l.begin(&h.open)
	}
}

// BeginLinks starts the loop over the entities that one has links with on a side, oldest link first.
func (l *Loop) BeginLinks(r *Relation, side Side, id entity.ID) {
	*l = Loop{copied: l.copied[:0], list: linkList, owner: id, relation: r, side: side}
	if list := r.list(side, id); list != nil {
		l.nextLink, l.lastLink = list.First, list.Last
		l.begin(&r.open)
	}
}

func (l *Loop) begin(open *openLoops) {
	if more := l.copy(firstCopy); more {
		open.mu.Lock()
		defer open.mu.Unlock()
		l.open, open.loops = open, append(open.loops, l)
	}
}

// Next returns the next entity, or None.
func (l *Loop) Next() entity.ID {
	if l.at == len(l.copied) && !l.copyAhead() {
		return entity.None
	}
	l.at++
	return l.copied[l.at-1]
}

// End must be called when the loop is left. It may be called more than once.
func (l *Loop) End() {
	if open := l.open; open != nil {
		open.mu.Lock()
		defer open.mu.Unlock()
		i := slices.Index(open.loops, l)
		l.open, open.loops = nil, slices.Delete(open.loops, i, i+1)
	}
}

// copyAhead copies as many entities again as it has, and reports whether any were left.
func (l *Loop) copyAhead() bool {
	if l.open == nil {
		return false
	}
	if more := l.copy(len(l.copied)); !more {
		l.End()
	}
	return true
}

// copy copies at most n entities, at least one, and reports whether more are left.
func (l *Loop) copy(n int) (more bool) {
	for more = true; more && n > 0; n-- {
		switch l.list {
		case childList:
			l.copied = append(l.copied, l.nextChild)
			more = l.nextChild != l.lastChild
			l.nextChild = l.hierarchy.NextSibling(l.nextChild)
		case descendantList:
			l.copied = append(l.copied, l.nextChild)
			l.nextChild = l.hierarchy.NextDescendant(l.owner, l.nextChild)
			more = l.nextChild != entity.None
		case linkList:
			link := l.relation.Link(l.nextLink)
			l.copied = append(l.copied, link.Partner(l.side))
			more = l.nextLink != l.lastLink
			l.nextLink = link.Next[l.side]
		}
	}
	return more
}

// justYielded reports whether an entity is among the last few that the loop has yielded.
func (l *Loop) justYielded(id entity.ID) bool {
	return slices.Contains(l.copied[max(0, l.at-firstCopy):l.at], id)
}

// copyRest has the loops that a change would disturb copy all that they have left.
func (open *openLoops) copyRest(disturbed func(*Loop) bool) {
	for i := len(open.loops) - 1; i >= 0; i-- {
		if l := open.loops[i]; disturbed(l) {
			l.copy(math.MaxInt)
			l.End()
		}
	}
}

// beforeMove must precede a change of a child's parent. Either parent may be None.
// A new last child lies past the end of a loop over children, and so does not disturb it.
func (h *Hierarchy) beforeMove(child, to entity.ID) {
	if len(h.open.loops) == 0 {
		return
	}
	from := h.Parent(child)
	h.open.copyRest(func(l *Loop) bool {
		if l.list == childList {
			return l.owner == from && !l.justYielded(child)
		}
		return to != entity.None || h.family(child) != nil || !l.justYielded(child)
	})
}

// leavingDisturbs reports whether the loop may have yet to reach a link that leaves its place in the list on the loop's side.
func (l *Loop) leavingDisturbs(link *Link) bool {
	return link.Entities[l.side] == l.owner && !l.justYielded(link.Partner(l.side))
}

// beforeMoveLast must precede the move of a link to the end of its list on one side.
func (r *Relation) beforeMoveLast(side Side, link *Link) {
	r.open.copyRest(func(l *Loop) bool { return l.side == side && l.leavingDisturbs(link) })
}

// beforeRemove must precede the removal of a link, which gives its number to the last one.
func (r *Relation) beforeRemove(n Number) {
	if len(r.open.loops) == 0 {
		return
	}
	link, last := r.Link(n), Number(len(r.links))
	r.open.copyRest(func(l *Loop) bool { return l.leavingDisturbs(link) })
	for _, l := range r.open.loops {
		if l.nextLink == last {
			l.nextLink = n
		}
		if l.lastLink == last {
			l.lastLink = n
		}
	}
}

// BeforeReplace must precede a change of the store that does not go through the hierarchy, such as a restore.
func (h *Hierarchy) BeforeReplace() {
	if h != nil {
		h.open.copyRest(func(*Loop) bool { return true })
	}
}

// BeforeReplace must precede Replace, and the change of the store that goes with it.
func (r *Relation) BeforeReplace() { r.open.copyRest(func(*Loop) bool { return true }) }
