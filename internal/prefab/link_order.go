package prefab

import (
	"cmp"
	"slices"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/registry"
)

// A copy makes its links member by member, which keeps the order of each member's targets.
// The code here gives each target its sources in their original order too.

// A memberLink is a link of a prefab's member.
type memberLink struct {
	t      *registry.Type
	target ID
	member int
}

// A linkSearch looks for the family's next link in the list of a link's target.
type linkSearch struct {
	memberLink
	at      links.Number
	next    int  // This is the index of the next link among those to the target, or -1 while none is known.
	follows bool // Another link has this one as its next.
}

// findReordered notes the links to each target whose sources are not in the order of the members.
func (p *Prefab) findReordered() {
	if len(p.members) < 2 || p.links < 2 {
		return
	}
	c := p.copier
	all := c.searches[:0]
	for i := range p.members {
		for _, saved := range p.members[i].Links {
			all = append(all, linkSearch{memberLink: memberLink{saved.Type, saved.Target, i}, at: saved.link, next: -1})
		}
	}
	c.searches = all
	slices.SortFunc(all, func(a, b linkSearch) int {
		return cmp.Or(cmp.Compare(a.t.Number, b.t.Number), cmp.Compare(a.target, b.target), cmp.Compare(a.member, b.member))
	})
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].t == all[0].t && all[n].target == all[0].target {
			n++
		}
		p.appendInOrder(all[:n])
		all = all[n:]
	}
}

// appendInOrder notes the links to one target in the order of its list, unless that is the order that they are in.
func (p *Prefab) appendInOrder(group []linkSearch) {
	p.findFollowers(group)
	start := len(p.reordered)
	for i := slices.IndexFunc(group, func(s linkSearch) bool { return !s.follows }); i >= 0; i = group[i].next {
		p.reordered = append(p.reordered, group[i].memberLink)
	}
	if slices.IsSortedFunc(p.reordered[start:], func(a, b memberLink) int { return cmp.Compare(a.member, b.member) }) {
		p.reordered = p.reordered[:start]
	}
}

// findFollowers sets next for all but the last of the links to one target. The searches take turns,
// so that they cover little more than the gaps between those links, however many other sources the target has.
func (p *Prefab) findFollowers(group []linkSearch) {
	c, r := p.copier, group[0].t.Links
	open := c.openSearches[:0]
	for i := range group {
		open = append(open, i)
	}
	c.openSearches = open
	for missing := len(group) - 1; missing > 0; {
		stillOpen := open[:0]
		for _, i := range open {
			search := &group[i]
			search.at = r.Next(links.Incoming, search.at)
			if search.at == 0 {
				continue
			}
			member, inside := p.numberOf(r.Link(search.at).Source())
			if !inside {
				stillOpen = append(stillOpen, i)
				continue
			}
			search.next, _ = slices.BinarySearchFunc(group, member, func(s linkSearch, member int) int { return cmp.Compare(s.member, member) })
			group[search.next].follows = true
			missing--
		}
		open = stillOpen
	}
}

// reorder puts the links of a new copy into the order of the original's.
func (c *Copier) reorder() {
	for _, link := range c.prefab.reordered {
		if n := link.t.Links.Find(c.copies[link.member], c.CopyOf(link.target)); n != 0 {
			link.t.Links.MoveLast(links.Incoming, n)
		}
	}
}
