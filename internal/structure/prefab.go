package structure

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Prefab is a copy of an entity and its descendants, kept outside the world. It never changes.
type Prefab struct {
	world   *World
	members []member   // Parents come before their children, and so the root is first.
	numbers map[ID]int // These number the members, by the entities that they were copied from.
}

type member struct {
	parent     int
	disabled   bool
	components []*storage.Component
	values     []savedValue // They are sorted by name.
	links      []savedValue
}

// savedValue is a component, or the value of a link.
type savedValue struct {
	t        *Type
	value    mem.Vector // This holds one value.
	disabled bool
	target   ID
}

func (p *Prefab) check() {
	if p == nil || p.world == nil {
		panic(misuse.Mistake("the prefab is nil or a zero value: make it with ecs.NewPrefab"))
	}
}

// NewPrefab copies an entity and its descendants.
func (w *World) NewPrefab(call string, root ID) (*Prefab, error) {
	w.CheckOutsideStage(call)
	if !w.Store.Alive(root) {
		return nil, notAlive(call, root)
	}
	ids := w.Hierarchy.AppendDescendants([]ID{root}, root)
	p := &Prefab{world: w, members: make([]member, len(ids)), numbers: make(map[ID]int, len(ids))}
	for i, id := range ids {
		p.numbers[id] = i
		p.members[i].parent = p.numbers[w.Hierarchy.Parent(id)]
		if err := p.members[i].capture(w, id); err != nil {
			return nil, fmt.Errorf("weft: %s: %v: %w", call, id, err)
		}
	}
	return p, nil
}

// typesOf returns the types of a live entity's components, by name.
func (w *World) typesOf(id ID) (types []*Type) {
	for _, c := range w.Store.ComponentsOf(nil, id) {
		if t := w.Types.ByName(c.Name); t != nil && t.Component == c {
			types = append(types, t)
		}
	}
	slices.SortFunc(types, compareTypes)
	return types
}

func (m *member) capture(w *World, id ID) error {
	m.disabled = w.Store.Disabled(id)
	for _, t := range w.typesOf(id) {
		if t.Transient() {
			continue
		}
		at := w.Store.PlaceOf(t.Component, id)
		saved, err := save(t, t.Component.Cell(at))
		if err != nil {
			return err
		}
		saved.disabled = !t.Component.Enabled(at)
		m.values, m.components = append(m.values, saved), append(m.components, t.Component)
	}
	for _, t := range w.Types.Relations() {
		r := t.Links
		for n := r.First(links.Outgoing, id); n != 0 && !t.Transient(); n = r.Next(links.Outgoing, n) {
			saved, err := save(t, r.Value(n))
			if err != nil {
				return err
			}
			saved.target = r.Link(n).Target()
			m.links = append(m.links, saved)
		}
	}
	return nil
}

func save(t *Type, value mem.Cell) (savedValue, error) {
	saved := savedValue{t: t, value: mem.Vector{Kind: t.Kind}}
	saved.value.Append(mem.Repeat(value), 1)
	return saved, saved.value.Separate()
}

// Clone copies an entity and its descendants. The copy has the same parent.
func (w *World) Clone(original ID) (ID, error) {
	if !w.Mutable() {
		w.mustQueue("Clone", nil)
	}
	p, err := w.NewPrefab("Clone", original)
	if err != nil {
		return 0, err
	}
	return p.instantiate(w.Hierarchy.Parent(original)), nil
}

// Instantiate spawns a copy of a prefab, and returns its root.
func (w *World) Instantiate(p *Prefab) ID {
	p.check()
	if p.world != w {
		panic(misuse.Mistake("the prefab belongs to another world: make one with this world"))
	}
	return p.instantiate(0)
}

func (p *Prefab) instantiate(parent ID) ID {
	w := p.world
	if !w.Mutable() {
		queue := w.mustQueue("Instantiate", nil)
		root, _ := w.Store.Spawn(w.Store.Archetype(nil))
		queue.note(opBuild, root)
		queue.others, queue.extras = append(queue.others, parent), append(queue.extras, p)
		return root
	}
	root, _ := w.Store.Spawn(w.Store.Archetype(p.members[0].components))
	p.build(root, parent)
	return root
}

// copying is the state of one build, kept in the world so that its function is no garbage.
type copying struct {
	prefab *Prefab
	copies []ID
	mapID  func(ID) ID
}

func (c *copying) copyOf(id ID) ID {
	if n, inside := c.prefab.numbers[id]; inside {
		return c.copies[n]
	}
	return id
}

// restore sets a cell to a copy of a saved value, whose references into the family lead to the copies.
func (c *copying) restore(cell mem.Cell, saved *savedValue) {
	t := saved.t
	t.Kind.Assign(cell, saved.value.At(0))
	if err := t.Kind.Separate(cell, 1); err != nil {
		panic(misuse.Mistake("%v could be copied into a prefab, but not out of it: make its binary marshalling repeatable: %w", t.Kind.Type, err))
	}
	t.Kind.Translate(cell, c.mapID)
}

// build makes root, which has just been spawned, and new entities into a copy of a prefab.
// Hooks fire when the whole family stands.
func (p *Prefab) build(root, parent ID) {
	w := p.world
	if !w.Store.Alive(root) {
		return
	}
	copies := append(w.ids.Take(), root)
	for i := 1; i < len(p.members); i++ {
		id, _ := w.Store.Spawn(w.Store.Archetype(p.members[i].components))
		copies = append(copies, id)
	}
	c := &w.copying
	c.prefab, c.copies = p, copies
	if c.mapID == nil {
		c.mapID = c.copyOf
	}
	if w.Store.Alive(parent) {
		w.Hierarchy.Attach(root, parent)
	}
	for i, id := range copies {
		if i > 0 {
			w.ChildOf()
			w.Hierarchy.Attach(id, copies[p.members[i].parent])
		}
		p.members[i].populate(w, id)
	}
	if w.hooks.onAdd > 0 {
		w.operate(func() {
			for i, id := range copies {
				p.members[i].announce(w, id)
			}
		})
	}
	c.prefab = nil
	w.ids.Give(copies)
}

func (m *member) populate(w *World, id ID) {
	for i := range m.values {
		saved := &m.values[i]
		cell, _ := w.Store.Insert(saved.t.Component, id)
		w.copying.restore(cell, saved)
		if saved.disabled {
			w.Store.SetEnabled(saved.t.Component, id, false, w.Store.Clock)
		}
	}
	for i := range m.links {
		saved := &m.links[i]
		if target := w.copying.copyOf(saved.target); w.Store.Alive(target) {
			cell, _ := saved.t.Links.Insert(id, target)
			w.copying.restore(cell, saved)
		}
	}
	w.Store.SetDisabled(id, m.disabled)
}

func (m *member) announce(w *World, id ID) {
	for _, saved := range m.values {
		c := saved.t.Component
		w.hooks.fire(saved.t.onAdd, id, 0, c.Cell(w.Store.PlaceOf(c, id)))
	}
	for _, saved := range m.links {
		r, target := saved.t.Links, w.copying.copyOf(saved.target)
		if n := r.Find(id, target); n != 0 {
			w.hooks.fire(saved.t.onAdd, id, target, r.Value(n))
		}
	}
}
