package prefab

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// Prefab is a copy of an entity and its descendants, kept outside the world. What it holds never changes.
type Prefab struct {
	copier  *Copier
	members []Member   // Parents come before their children, and so the root is first.
	numbers map[ID]int // These number the members after the root, by the entities that they were copied from.
	links   int        // This counts the links of all members.
	// reordered are the links that must move to the end of their targets' lists, in turn, once all members have theirs.
	reordered []memberLink
	deep      bool // Copying some value takes more than assignment.
	oneRow    bool // A copy is one enabled entity, all of whose values are plain.
	// borrows says that values which assignment copies are read from the originals. Such a prefab is used at once.
	borrows bool
}

// A Member is one entity of a prefab.
type Member struct {
	original ID
	parent   int
	disabled bool
	Values   []Value // They are sorted by name.
	// plain has those of the values that are in the archetype, are enabled and need only assignment, and others has the rest.
	plain   []storage.Source
	others  []int
	Links   []Value
	table   *storage.Table
	dropped uint64 // This was the store's count when the table was found.
}

// Value is a component, or the value of a link.
type Value struct {
	Type  *registry.Type
	value mem.Cell // This is zero if it is borrowed.
	// next is zero unless the value needs a deep copy. It then holds that of the instance that is being made.
	next     mem.Cell
	disabled bool
	Target   ID
	link     links.Number // This is the original's, and good until a link is removed.
}

// numberOf returns the number of the member that was copied from an entity, if there is one.
func (p *Prefab) numberOf(id ID) (n int, inside bool) {
	if id == p.members[0].original {
		return 0, true
	}
	n, inside = p.numbers[id]
	return n, inside
}

// Members returns the members. Parents come before their children.
func (p *Prefab) Members() []Member { return p.members }

// Size returns the number of members and links.
func (p *Prefab) Size() int { return len(p.members) + p.links }

// Deep reports whether copies need [Prefab.CopyDeepValues].
func (p *Prefab) Deep() bool { return p.deep }

// Owner returns the copier that made the prefab, or nil for a zero one.
func (p *Prefab) Owner() *Copier { return p.copier }

// Capture fills an empty prefab with a live entity and its descendants. It runs clone functions and marshalers.
func (p *Prefab) Capture(call string, root ID) error {
	c := p.copier
	for id := root; id != 0; id = c.Hierarchy.NextDescendant(root, id) {
		n := len(p.members)
		p.members = slices.Grow(p.members, 1)[:n+1]
		m := &p.members[n]
		*m = Member{original: id, Values: m.Values[:0], others: m.others[:0], Links: m.Links[:0]}
		if n > 0 {
			if p.numbers == nil {
				p.numbers = map[ID]int{}
			}
			p.numbers[id] = n
			m.parent, _ = p.numberOf(c.Hierarchy.Parent(id))
		}
		if err := p.captureMember(m); err != nil {
			return fmt.Errorf("weft: %s: %v: %w", call, id, err)
		}
	}
	p.findReordered()
	p.findOneRow()
	return nil
}

func (p *Prefab) findOneRow() {
	p.oneRow = len(p.members) == 1 && p.links == 0 && len(p.members[0].others) == 0 && !p.members[0].disabled
}

func (p *Prefab) captureMember(m *Member) error {
	c, id := p.copier, m.original
	m.disabled = c.Store.Disabled(id)
	m.table, m.dropped = c.Store.ArchetypeOf(id), c.Store.Dropped()
	var few [16]*registry.Type
	for _, t := range c.AppendTypes(few[:0], id) {
		if t.Transient() {
			m.table = nil
			continue
		}
		at := c.Store.Locate(t.Component, id)
		if err := p.saveComponent(m, t, t.Component.Cell(at), !t.Component.Enabled(at)); err != nil {
			return err
		}
	}
	for _, t := range c.Types.Relations() {
		r := t.Links
		for n := r.First(links.Outgoing, id); n != 0 && !t.Transient(); n = r.Next(links.Outgoing, n) {
			m.Links = append(m.Links, Value{Type: t, Target: r.Link(n).Target(), link: n})
			if err := p.save(&m.Links[len(m.Links)-1], r.Value(n)); err != nil {
				return err
			}
		}
	}
	p.links += len(m.Links)
	return nil
}

// saveComponent gives a member a component whose name is after those of its others.
func (p *Prefab) saveComponent(m *Member, t *registry.Type, value mem.Cell, disabled bool) error {
	m.Values = append(m.Values, Value{Type: t, disabled: disabled})
	saved := &m.Values[len(m.Values)-1]
	if err := p.save(saved, value); err != nil {
		return err
	}
	if p.borrows || t.Options.Sparse || disabled || !saved.next.IsZero() || t.Kind.Plan.HasEntities() {
		m.others = append(m.others, len(m.Values)-1)
	} else {
		m.plain = append(m.plain, storage.Source{Component: t.Component, Value: saved.value})
	}
	return nil
}

func (p *Prefab) save(saved *Value, value mem.Cell) error {
	kind := saved.Type.Kind
	if !kind.Shallow() {
		saved.next, p.deep = mem.Cell{Ptr: kind.Alloc(1)}, true
	} else if p.borrows {
		return nil
	}
	saved.value = mem.Cell{Ptr: kind.Alloc(1)}
	kind.Assign(saved.value, value)
	return kind.Separate(saved.value, 1)
}

// archetype returns the table of the member's copies.
func (m *Member) archetype(c *Copier) *storage.Table {
	if m.table == nil || m.dropped != c.Store.Dropped() {
		m.findArchetype(c)
	}
	return m.table
}

func (m *Member) findArchetype(c *Copier) {
	var few [16]*storage.Component
	components := few[:0]
	for i := range m.Values {
		components = append(components, m.Values[i].Type.Component)
	}
	m.table, m.dropped = c.Store.Archetype(components), c.Store.Dropped()
}
