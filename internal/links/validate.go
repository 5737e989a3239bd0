package links

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/storage"
)

// ValidIn reports whether an image's parents and children form trees, which the hierarchy's code takes for granted.
func (h *Hierarchy) ValidIn(image *storage.Image) bool {
	return ValidTrees(storage.SetOf[Sibling](image, h.Siblings), storage.SetOf[Family](image, h.Families))
}

// ValidTrees reports whether walking down from the roots finds every child.
// No list can loop, because each child must name the one before it.
func ValidTrees(siblings storage.SetImage[Sibling], families storage.SetImage[Family]) bool {
	var parents []entity.ID
	for _, id := range families.IDs {
		if siblings.Find(id) == nil {
			parents = append(parents, id)
		}
	}
	children := 0
	for i := 0; i < len(parents); i++ {
		family := families.Find(parents[i])
		previous := entity.None
		for child := family.First; child != entity.None; children++ {
			s := siblings.Find(child)
			if s == nil || s.Parent != parents[i] || s.Prev != previous {
				return false
			}
			if families.Find(child) != nil {
				parents = append(parents, child)
			}
			previous, child = child, s.Next
		}
		if previous == entity.None || previous != family.Last {
			return false
		}
	}
	return children == len(siblings.IDs)
}

// ValidIn reports whether some links agree with an image's lists, which the relation's code takes for granted.
func (r *Relation) ValidIn(image *storage.Image, links []Link) bool {
	for _, side := range Sides {
		if !ValidLists(links, side, storage.SetOf[List](image, r.Lists[side])) {
			return false
		}
	}
	return true
}

// ValidLists reports whether each link is in the list of its entity on one side, and no pair is linked twice.
func ValidLists(links []Link, side Side, lists storage.SetImage[List]) bool {
	listed := 0
	lastSource := map[entity.ID]entity.ID{}
	for row, id := range lists.IDs {
		var previous Number
		for n := lists.Values[row].First; n != 0; listed++ {
			if uint64(n) > uint64(len(links)) {
				return false
			}
			link := &links[n-1]
			if link.Entities[side] != id || link.Prev[side] != previous {
				return false
			}
			if side == Outgoing {
				if lastSource[link.Target()] == id {
					return false
				}
				lastSource[link.Target()] = id
			}
			previous, n = n, link.Next[side]
		}
		if previous == 0 || previous != lists.Values[row].Last {
			return false
		}
	}
	return listed == len(links)
}
