package structure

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
func (w *World) Describe(id ID, spare Draft) Draft {
	d := Draft{id, w.Hierarchy.Parent(id), w.Store.Disabled(id), spare.Components[:0], spare.Links[:0]}
	var few [16]*registry.Type
	for _, t := range w.appendTypes(few[:0], id) {
		if at := w.Store.Locate(t.Component, id); !t.Transient() {
			d.Components = append(d.Components, DraftValue{Type: t, Value: t.Component.Cell(at), Disabled: !t.Component.Enabled(at)})
		}
	}
	for _, t := range w.Types.Relations() {
		for n := t.Links.First(links.Outgoing, id); n != 0 && !t.Transient(); n = t.Links.Next(links.Outgoing, n) {
			d.Links = append(d.Links, DraftValue{Type: t, Value: t.Links.Value(n), Target: t.Links.Link(n).Target()})
		}
	}
	return d
}

// FreezeForDrafts checks that a call may spawn drafts, and freezes the world while it makes them.
func (w *World) FreezeForDrafts(call string) Freeze {
	w.checkMutable(call)
	return w.Freeze(call)
}

// NextIDs returns the entities that the next n spawns will make.
func (w *World) NextIDs(n int) []ID { return w.appendNextIDs(make([]ID, 0, n), n) }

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

// SpawnDrafts spawns drafts whose IDs are from NextIDs, and whose links lead to each other. It takes over their values.
// Hooks fire when all stand, in the order of the drafts.
func (w *World) SpawnDrafts(drafts []Draft) {
	var shape member
	for i := range drafts {
		shape.values = shape.values[:0]
		for _, c := range drafts[i].Components {
			w.ComponentOf(c.Type)
			shape.values = append(shape.values, savedValue{t: c.Type})
		}
		shape.findArchetype(w)
		w.Store.Spawn(shape.table)
	}
	for i := range drafts {
		w.fillDraft(&drafts[i])
	}
	for _, link := range orderedLinks(drafts) {
		link.t.Links.MoveLast(links.Incoming, link.t.Links.Find(drafts[link.member].ID, link.target))
	}
	if w.hooks.onAdd > 0 {
		w.operate(func() {
			for i := range drafts {
				w.announceDraft(&drafts[i])
			}
		})
	}
}

func (w *World) fillDraft(d *Draft) {
	for _, c := range d.Components {
		cell, _ := w.Store.Insert(c.Type.Component, d.ID)
		c.Type.Kind.Assign(cell, c.Value)
		if c.Disabled {
			w.Store.SetEnabled(c.Type.Component, d.ID, false, w.Store.Clock)
		}
	}
	if d.Parent != 0 {
		w.ChildOf()
		w.Hierarchy.Attach(d.ID, d.Parent)
	}
	for _, link := range d.Links {
		cell, _ := link.Type.Links.Insert(d.ID, link.Target)
		link.Type.Kind.Assign(cell, link.Value)
	}
	if d.Disabled {
		w.Store.SetDisabled(d.ID, true)
	}
}

func (w *World) announceDraft(d *Draft) {
	for _, c := range d.Components {
		w.announceComponent(c.Type, d.ID)
	}
	for _, link := range d.Links {
		t := link.Type
		w.hooks.fire(t.OnAdd, d.ID, link.Target, t.Links.Value(t.Links.Find(d.ID, link.Target)))
	}
}

// PrefabOfDrafts makes a prefab, and spawns nothing. The first draft is the root, and parents come before their children.
// Their IDs must be no entity's. Like NewPrefab, it leaves out transient values.
func (w *World) PrefabOfDrafts(drafts []Draft) (*Prefab, error) {
	p := &Prefab{world: w, members: make([]member, len(drafts)), numbers: map[ID]int{}}
	for i, d := range drafts {
		m := &p.members[i]
		m.original, m.disabled = d.ID, d.Disabled
		if i > 0 {
			w.ChildOf()
			p.numbers[d.ID] = i
			m.parent, _ = p.numberOf(d.Parent)
		}
		if err := p.saveDraft(m, d); err != nil {
			return nil, err
		}
	}
	p.reordered = orderedLinks(drafts)
	return p, nil
}

func (p *Prefab) saveDraft(m *member, d Draft) error {
	for _, c := range d.Components {
		if c.Type.Transient() {
			continue
		}
		p.world.ComponentOf(c.Type)
		if err := p.saveComponent(m, c.Type, c.Value, c.Disabled); err != nil {
			return err
		}
	}
	for _, link := range d.Links {
		if link.Type.Transient() {
			continue
		}
		m.links = append(m.links, savedValue{t: link.Type, target: link.Target})
		if err := p.save(&m.links[len(m.links)-1], link.Value); err != nil {
			return err
		}
	}
	p.links += len(m.links)
	return nil
}
