package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// copying is the state of the copy that is being made, kept in the world so that it is no garbage.
type copying struct {
	prefab *Prefab
	copies []ID // There is one for each member.
	mapID  func(ID) ID

	spare        *Prefab // Clone borrows this.
	searches     []linkSearch
	openSearches []int
}

// extras is a value of a bundle for the root of a copy. The zero extras is none.
type extras struct {
	bundle *Bundle
	value  mem.Cell
}

// Clone copies an entity and its descendants. The copy has the same parent.
func (w *World) Clone(original ID) (ID, error) {
	var p *Prefab
	switch {
	case !w.Mutable():
		w.mustQueue("Clone", nil)
		p = &Prefab{world: w}
	case w.copying.spare == nil:
		p = &Prefab{world: w, borrows: true}
	default:
		p, w.copying.spare = w.copying.spare, nil
	}
	if err := p.capture("Clone", original); err != nil {
		return 0, err
	}
	root := p.instantiate(w.Hierarchy.Parent(original), extras{})
	if p.borrows && !p.deep {
		p.empty()
		w.copying.spare = p
	}
	return root, nil
}

// Instantiate spawns a copy of a prefab, and returns its root.
func (w *World) Instantiate(p *Prefab) ID {
	p.checkWorld(w)
	if root := &p.members[0]; p.oneRow && w.Mutable() && (w.hooks.onAdd == 0 || !root.hasHooksOnAdding()) {
		id, at := w.Store.Spawn(root.archetype(w))
		storage.SetRow(root.plain, at)
		return id
	}
	return p.instantiate(0, extras{})
}

// InstantiateWith is Instantiate with the fields of a struct on the root.
func InstantiateWith[B any](w *World, p *Prefab, values B) ID {
	b := w.beginInstantiateWith(p, mem.GoTypeOf[B]())
	*mem.As[B](b.single) = values
	return p.instantiateWithSingle(b)
}

func (w *World) beginInstantiateWith(p *Prefab, g mem.GoType) *Bundle {
	p.checkWorld(w)
	if !w.Mutable() {
		w.mustQueue("InstantiateWith", nil)
	}
	return w.bundleOf(g)
}

func (p *Prefab) instantiateWithSingle(b *Bundle) ID {
	b.clearBlanks(b.single)
	return p.instantiate(0, extras{b, b.single})
}

// instantiate makes a copy now, or queues it if a hook is running. Extras that are queued must be their bundle's single value.
func (p *Prefab) instantiate(parent ID, with extras) ID {
	w := p.world
	if w.Mutable() {
		w.hooks.countItems("Instantiate", len(p.members)-1+p.links)
		return p.build(0, parent, with)
	}
	queue := w.mustQueue("Instantiate", nil)
	w.hooks.countItems("Instantiate", len(p.members)-1+p.links)
	root := w.spawnUnfilled()
	if with.bundle == nil {
		queue.note(opBuild, root)
		queue.others = append(queue.others, parent)
	} else {
		with.bundle.queueSingle(queue, opBuildWith, root)
	}
	queue.extras = append(queue.extras, p)
	return root
}

func (c *copying) copyOf(id ID) ID {
	if n, inside := c.prefab.numberOf(id); inside {
		return c.copies[n]
	}
	return id
}

// build makes a copy of a prefab and returns its root. That is a new entity, unless one is given that a hook has spawned.
// Clone functions and marshalers run before anything changes, and hooks when the whole family stands.
func (p *Prefab) build(unfilled, parent ID, with extras) (root ID) {
	w, c := p.world, &p.world.copying
	c.prefab = p
	if c.mapID == nil {
		c.mapID = c.copyOf
	}
	if p.deep {
		p.copyDeepValues(unfilled)
	}
	root = unfilled
	if root == 0 {
		table := p.members[0].archetype(w)
		if with.bundle != nil {
			table = with.bundle.addedTo(w, table)
		}
		root, _ = w.Store.Spawn(table)
	}
	c.copies = append(c.copies[:0], root)
	for i := 1; i < len(p.members); i++ {
		id, _ := w.Store.Spawn(p.members[i].archetype(w))
		c.copies = append(c.copies, id)
	}
	if w.Store.Alive(parent) && !w.Hierarchy.Contains(root, parent) {
		w.Hierarchy.Attach(root, parent)
	}
	for i, id := range c.copies {
		m := &p.members[i]
		if i > 0 {
			w.Hierarchy.Attach(id, c.copies[m.parent])
		}
		m.populate(w, id, id != unfilled)
	}
	c.reorder()
	if with.bundle != nil {
		with.bundle.give(w, root, with.value)
	}
	if unfilled != 0 {
		w.hooks.filled = unfilled
	}
	if w.hooks.onAdd > 0 {
		w.operate(func() { p.announce(with.bundle) })
	}
	c.prefab = nil
	return root
}

// copyDeepValues makes the next copy of each value that needs more than assignment, for the entities that are about to be spawned.
func (p *Prefab) copyDeepValues(unfilled ID) {
	w, c := p.world, &p.world.copying
	c.copies = c.copies[:0]
	if unfilled != 0 {
		c.copies = append(c.copies, unfilled)
	}
	c.copies = w.appendNextIDs(c.copies, len(p.members)-len(c.copies))
	defer w.Thaw(w.Freeze("Instantiate or Clone"))
	for i := range p.members {
		c.copyDeeply(p.members[i].values)
		c.copyDeeply(p.members[i].links)
	}
}

// appendNextIDs appends the entities that the next n spawns will make.
func (w *World) appendNextIDs(ids []ID, n int) []ID {
	free := w.Store.FreeSlots()
	for i := range n {
		if i < len(free) {
			index := free[len(free)-1-i]
			ids = append(ids, entity.New(index, w.Store.Generation(index)))
		} else {
			ids = append(ids, entity.New(uint32(w.Store.Slots()+i-len(free)), 1))
		}
	}
	return ids
}

func (c *copying) copyDeeply(values []savedValue) {
	for i := range values {
		saved := &values[i]
		if saved.next.IsZero() {
			continue
		}
		kind := saved.t.Kind
		kind.Assign(saved.next, saved.value)
		if err := kind.Separate(saved.next, 1); err != nil {
			panic(misuse.Mistake("%v could be copied into a prefab, but not out of it: make its binary marshalling repeatable: %w", kind, err))
		}
		kind.Translate(saved.next, c.mapID)
	}
}

// populate gives an entity the member's values, links and flags. One that is placed is in the member's archetype, or a larger one.
func (m *member) populate(w *World, id ID, placed bool) {
	if !placed {
		for i := range m.values {
			m.insert(w, id, &m.values[i])
		}
	} else {
		storage.SetRow(m.plain, w.Store.Home(id))
		for _, i := range m.others {
			m.insert(w, id, &m.values[i])
		}
	}
	for i := range m.links {
		saved := &m.links[i]
		if target := w.copying.copyOf(saved.target); w.Store.Alive(target) {
			cell, _ := saved.t.Links.Insert(id, target)
			m.restore(w, cell, saved)
		}
	}
	if m.disabled || !placed {
		w.Store.SetDisabled(id, m.disabled)
	}
}

func (m *member) insert(w *World, id ID, saved *savedValue) {
	cell, _ := w.Store.Insert(saved.t.Component, id)
	m.restore(w, cell, saved)
	if saved.disabled {
		w.Store.SetEnabled(saved.t.Component, id, false, w.Store.Clock)
	}
}

// restore sets a cell to a copy of a saved value, whose references into the family lead to the copies.
func (m *member) restore(w *World, cell mem.Cell, saved *savedValue) {
	t := saved.t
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
		t.Kind.Assign(cell, t.Component.Cell(w.Store.Locate(t.Component, m.original)))
	}
	if t.Kind.Plan.HasEntities() {
		t.Kind.MapEntities(cell, w.copying.mapID)
	}
}

// announce fires the hooks of a new copy, member by member: of its components, of those that only a bundle has, and of its links.
func (p *Prefab) announce(with *Bundle) {
	w, c := p.world, &p.world.copying
	for i, id := range c.copies {
		m := &p.members[i]
		for j := range m.values {
			w.announceComponent(m.values[j].t, id)
		}
		for j := 0; i == 0 && with != nil && j < len(with.parts); j++ {
			if t := with.parts[j].t; t.OnAdd != nil && !slices.ContainsFunc(m.values, func(saved savedValue) bool { return saved.t == t }) {
				w.announceComponent(t, id)
			}
		}
		for j := range m.links {
			t, target := m.links[j].t, c.copyOf(m.links[j].target)
			if n := t.Links.Find(id, target); n != 0 {
				w.hooks.fire(t.OnAdd, id, target, t.Links.Value(n))
			}
		}
	}
}
