package prefab

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// OneRow reports whether a copy is a single row that fires no hook, so that SpawnRow can make it.
func (p *Prefab) OneRow(anyHooks bool) bool {
	return p.oneRow && (!anyHooks || !p.members[0].hasHooksOnAdding())
}

func (m *Member) hasHooksOnAdding() bool {
	for i := range m.Values {
		if m.Values[i].Type.OnAdd != nil {
			return true
		}
	}
	return false
}

// SpawnRow makes a copy of a prefab that is one row.
func (p *Prefab) SpawnRow() ID {
	root := &p.members[0]
	id, at := p.copier.Store.Spawn(root.archetype(p.copier))
	storage.SetRow(root.plain, at)
	return id
}

// RootArchetype returns the table of the root's copies.
func (p *Prefab) RootArchetype() *storage.Table { return p.members[0].archetype(p.copier) }

// Build makes a copy around a root that has been spawned, and fires no hook. A root that is placed is in
// RootArchetype or a larger one. It returns the copy of each member, which is good until the next Build.
func (p *Prefab) Build(root, parent ID, placed bool) []ID {
	c := p.copier
	c.prefab, c.copies = p, append(c.copies[:0], root)
	for i := 1; i < len(p.members); i++ {
		id, _ := c.Store.Spawn(p.members[i].archetype(c))
		c.copies = append(c.copies, id)
	}
	if c.Store.Alive(parent) && !c.Hierarchy.Contains(root, parent) {
		c.Hierarchy.Attach(root, parent)
	}
	for i, id := range c.copies {
		m := &p.members[i]
		if i > 0 {
			c.Hierarchy.Attach(id, c.copies[m.parent])
		}
		m.populate(c, id, placed || i > 0)
	}
	c.reorder()
	return c.copies
}

// EndBuild lets go of the prefab that was last built.
func (c *Copier) EndBuild() { c.prefab = nil }

// CopyOf returns what an entity has become in the copy that is being built. One outside the family stays as it is.
func (c *Copier) CopyOf(id ID) ID {
	if n, inside := c.prefab.numberOf(id); inside {
		return c.copies[n]
	}
	return id
}

// CopyDeepValues makes the next copy of each value that needs more than assignment, for the entities that are about
// to be spawned. Unfilled is the root if that exists already. It runs clone functions and marshalers, and changes no entity.
func (p *Prefab) CopyDeepValues(unfilled ID) {
	c := p.copier
	c.prefab, c.copies = p, c.copies[:0]
	if unfilled != 0 {
		c.copies = append(c.copies, unfilled)
	}
	c.copies = c.AppendNextIDs(c.copies, len(p.members)-len(c.copies))
	for i := range p.members {
		c.copyDeeply(p.members[i].Values)
		c.copyDeeply(p.members[i].Links)
	}
}

func (c *Copier) copyDeeply(values []Value) {
	for i := range values {
		saved := &values[i]
		if saved.next.IsZero() {
			continue
		}
		kind := saved.Type.Kind
		kind.Assign(saved.next, saved.value)
		if err := kind.Separate(saved.next, 1); err != nil {
			panic(misuse.Mistake("%v could be copied into a prefab, but not out of it: make its binary marshalling repeatable: %w", kind, err))
		}
		kind.Translate(saved.next, c.mapper())
	}
}

// populate gives an entity the member's values, links and flags. One that is placed is in the member's archetype, or a larger one.
func (m *Member) populate(c *Copier, id ID, placed bool) {
	if !placed {
		for i := range m.Values {
			m.insert(c, id, &m.Values[i])
		}
	} else {
		storage.SetRow(m.plain, c.Store.Home(id))
		for _, i := range m.others {
			m.insert(c, id, &m.Values[i])
		}
	}
	for i := range m.Links {
		saved := &m.Links[i]
		if target := c.CopyOf(saved.Target); c.Store.Alive(target) {
			cell, _ := saved.Type.Links.Insert(id, target)
			m.restore(c, cell, saved)
		}
	}
	if m.disabled || !placed {
		c.Store.SetDisabled(id, m.disabled)
	}
}

func (m *Member) insert(c *Copier, id ID, saved *Value) {
	cell, _ := c.Store.Insert(saved.Type.Component, id)
	m.restore(c, cell, saved)
	if saved.disabled {
		c.Store.SetEnabled(saved.Type.Component, id, false, c.Store.Clock)
	}
}

// restore sets a cell to a copy of a saved value, whose references into the family lead to the copies.
func (m *Member) restore(c *Copier, cell mem.Cell, saved *Value) {
	t := saved.Type
	switch {
	case !saved.next.IsZero():
		t.Kind.Assign(cell, saved.next)
		t.Kind.Zero(saved.next)
		return
	case !saved.value.IsZero():
		t.Kind.Assign(cell, saved.value)
	case t.Role == registry.Relation:
		t.Kind.Assign(cell, t.Links.Value(saved.link))
	default:
		t.Kind.Assign(cell, t.Component.Cell(c.Store.Locate(t.Component, m.original)))
	}
	if t.Kind.Plan.HasEntities() {
		t.Kind.MapEntities(cell, c.mapper())
	}
}

// mapper returns CopyOf as a function, which is allocated once.
func (c *Copier) mapper() func(ID) ID {
	if c.mapID == nil {
		c.mapID = c.CopyOf
	}
	return c.mapID
}
