package core

import "github.com/weft-ecs/weft/internal/storage"

// checkLinks fails the input unless the hierarchy and the relations that were
// read are ones that a world can have. Their code follows links unchecked.
func (w *World) checkLinks(in storage.Input, image *storage.Image, types []typeState) {
	if h := w.hierarchy; h != nil && !soundHierarchy(storage.SetOf[Sibling](image, h.Siblings), storage.SetOf[Family](image, h.Families)) {
		in.Corrupt("its parents and children do not form trees")
	}
	links := map[*Type][]Link{}
	for i := range types {
		links[types[i].t] = types[i].links
	}
	for _, r := range w.relations {
		for side, c := range r.Ends {
			if !soundLists(links[r.Type], side, storage.SetOf[LinkList](image, c)) {
				in.Corrupt("the links of %q contradict each other", r.Type.Name)
			}
		}
	}
}

// soundHierarchy reports whether walking down from the roots finds every family and every child.
// No list can loop, because each child must name the one before it.
func soundHierarchy(siblings storage.SetImage[Sibling], families storage.SetImage[Family]) bool {
	var parents []ID
	for _, id := range families.IDs {
		if siblings.Find(id) == nil {
			parents = append(parents, id)
		}
	}
	children := 0
	for i := 0; i < len(parents); i++ {
		family := families.Find(parents[i])
		var previous ID
		for child := family.First; child != 0; children++ {
			s := siblings.Find(child)
			if s == nil || s.Parent != parents[i] || s.Prev != previous {
				return false
			}
			if families.Find(child) != nil {
				parents = append(parents, child)
			}
			previous, child = child, s.Next
		}
		if previous == 0 || previous != family.Last {
			return false
		}
	}
	return children == len(siblings.IDs)
}

// soundLists reports whether each link is in the list of its entity on one side, and no pair is linked twice.
func soundLists(links []Link, side int, lists storage.SetImage[LinkList]) bool {
	listed := 0
	lastPartner := map[ID]ID{}
	for row, id := range lists.IDs {
		var previous LinkNumber
		for n := lists.Values[row].First; n != 0; listed++ {
			if uint64(n) > uint64(len(links)) {
				return false
			}
			link := &links[n-1]
			if link.Entities[side] != id || link.Prev[side] != previous {
				return false
			}
			if target := link.Entities[incoming]; side == outgoing {
				if lastPartner[target] == id {
					return false
				}
				lastPartner[target] = id
			}
			previous, n = n, link.Next[side]
		}
		if previous == 0 || previous != lists.Values[row].Last {
			return false
		}
	}
	return listed == len(links)
}
