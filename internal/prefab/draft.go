package prefab

import (
	"cmp"
	"slices"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
)

// A Draft is an entity as a file describes it. Some drafts together can be spawned, or become a prefab.
type Draft struct {
	// ID stands for the entity in the values and links of all the drafts.
	ID ID
	// Parent is zero or another draft's ID. Children are in the order of their drafts.
	Parent   ID
	Disabled bool
	// Components are sorted by name. No two are of one type, and no two links have one type and target.
	Components, Links []DraftValue
}

// A DraftValue is a component or a link of a draft.
type DraftValue struct {
	Type     *registry.Type
	Value    mem.Cell
	Disabled bool
	Target   ID
	// Order is a link's rank among those to its target. Links of one rank are in the order of their drafts.
	Order int
}

// Describe returns the draft of a live entity, in the memory of another. Its values are the world's own, and none is transient.
func (c *Copier) Describe(id ID, spare Draft) Draft {
	d := Draft{id, c.Hierarchy.Parent(id), c.Store.Disabled(id), spare.Components[:0], spare.Links[:0]}
	var few [16]*registry.Type
	for _, t := range c.AppendTypes(few[:0], id) {
		if at := c.Store.Locate(t.Component, id); !t.Transient() {
			d.Components = append(d.Components, DraftValue{Type: t, Value: t.Component.Cell(at), Disabled: !t.Component.Enabled(at)})
		}
	}
	for _, t := range c.Types.Relations() {
		for n := t.Links.First(links.Outgoing, id); n != 0 && !t.Transient(); n = t.Links.Next(links.Outgoing, n) {
			d.Links = append(d.Links, DraftValue{Type: t, Value: t.Links.Value(n), Target: t.Links.Link(n).Target()})
		}
	}
	return d
}

// orderedLinks returns the links that must move to the end of their targets' lists, in turn, once all are made.
func orderedLinks(drafts []Draft) []memberLink {
	type ranked struct {
		memberLink
		order int
	}
	var all []ranked
	for i := range drafts {
		for _, link := range drafts[i].Links {
			if link.Order > 0 {
				all = append(all, ranked{memberLink{link.Type, link.Target, i}, link.Order})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(a.order, b.order) })
	ordered := make([]memberLink, len(all))
	for i := range all {
		ordered[i] = all[i].memberLink
	}
	return ordered
}

// SpawnDrafts spawns drafts whose IDs are from AppendNextIDs, and whose links lead to each other. It takes over their values.
func (c *Copier) SpawnDrafts(drafts []Draft) {
	var shape Member
	for i := range drafts {
		shape.Values = shape.Values[:0]
		for _, v := range drafts[i].Components {
			shape.Values = append(shape.Values, Value{Type: v.Type})
		}
		shape.findArchetype(c)
		c.Store.Spawn(shape.table)
	}
	for i := range drafts {
		c.fillDraft(&drafts[i])
	}
	for _, link := range orderedLinks(drafts) {
		link.t.Links.MoveLast(links.Incoming, link.t.Links.Find(drafts[link.member].ID, link.target))
	}
}

func (c *Copier) fillDraft(d *Draft) {
	for _, v := range d.Components {
		cell, _ := c.Store.Insert(v.Type.Component, d.ID)
		v.Type.Kind.Assign(cell, v.Value)
		if v.Disabled {
			c.Store.SetEnabled(v.Type.Component, d.ID, false, c.Store.Clock)
		}
	}
	if d.Parent != 0 {
		c.Hierarchy.Attach(d.ID, d.Parent)
	}
	for _, link := range d.Links {
		cell, _ := link.Type.Links.Insert(d.ID, link.Target)
		link.Type.Kind.Assign(cell, link.Value)
	}
	if d.Disabled {
		c.Store.SetDisabled(d.ID, true)
	}
}

// PrefabOfDrafts makes a prefab, and spawns nothing. The first draft is the root, and parents come before their children.
// Their IDs must be no entity's. Like Capture, it leaves out transient values.
func (c *Copier) PrefabOfDrafts(drafts []Draft) (*Prefab, error) {
	p := &Prefab{copier: c, members: make([]Member, len(drafts)), numbers: map[ID]int{}}
	for i, d := range drafts {
		m := &p.members[i]
		m.original, m.disabled = d.ID, d.Disabled
		if i > 0 {
			p.numbers[d.ID] = i
			m.parent, _ = p.numberOf(d.Parent)
		}
		if err := p.saveDraft(m, d); err != nil {
			return nil, err
		}
	}
	p.reordered = orderedLinks(drafts)
	p.findOneRow()
	return p, nil
}

func (p *Prefab) saveDraft(m *Member, d Draft) error {
	for _, v := range d.Components {
		if v.Type.Transient() {
			continue
		}
		if err := p.saveComponent(m, v.Type, v.Value, v.Disabled); err != nil {
			return err
		}
	}
	for _, link := range d.Links {
		if link.Type.Transient() {
			continue
		}
		m.Links = append(m.Links, Value{Type: link.Type, Target: link.Target})
		if err := p.save(&m.Links[len(m.Links)-1], link.Value); err != nil {
			return err
		}
	}
	p.links += len(m.Links)
	return nil
}
