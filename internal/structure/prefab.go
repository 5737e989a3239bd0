package structure

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// Prefab is a copy of an entity and its descendants, kept outside the world. What it holds never changes.
type Prefab struct {
	world   *World
	members []member   // Parents come before their children, and so the root is first.
	numbers map[ID]int // These number the members after the root, by the entities that they were copied from.
	links   int        // This counts the links of all members.
	// reordered are the links that must move to the end of their targets' lists, in turn, once all members have theirs.
	reordered []memberLink
	deep      bool // Copying some value takes more than assignment.
	oneRow    bool // A copy is one enabled entity, all of whose values are plain.
	// borrows says that values which assignment copies are read from the originals. Such a prefab is used at once.
	borrows bool
}

type member struct {
	original ID
	parent   int
	disabled bool
	values   []savedValue // They are sorted by name.
	// plain has those of the values that are in the archetype, are enabled and need only assignment, and others has the rest.
	plain   []storage.Source
	others  []int
	links   []savedValue
	table   *storage.Table
	dropped uint64 // This was the store's count when the table was found.
}

// savedValue is a component, or the value of a link.
type savedValue struct {
	t     *Type
	value mem.Cell // This is zero if it is borrowed.
	// next is zero unless the value needs a deep copy. It then holds that of the instance that is being made.
	next     mem.Cell
	disabled bool
	target   ID
	link     links.Number // This is the original's, and good until a link is removed.
}

func (p *Prefab) check() {
	if p == nil || p.world == nil {
		panic(misuse.Mistake("the prefab is nil or a zero value: make it with ecs.NewPrefab"))
	}
}

func (p *Prefab) checkWorld(w *World) {
	p.check()
	if p.world != w {
		panic(misuse.Mistake("the prefab belongs to another world: make one with this world"))
	}
}

// numberOf returns the number of the member that was copied from an entity, if there is one.
func (p *Prefab) numberOf(id ID) (n int, inside bool) {
	if id == p.members[0].original {
		return 0, true
	}
	n, inside = p.numbers[id]
	return n, inside
}

// NewPrefab copies an entity and its descendants.
func (w *World) NewPrefab(call string, root ID) (*Prefab, error) {
	w.CheckOutsideStage(call)
	p := &Prefab{world: w}
	if err := p.capture(call, root); err != nil {
		return nil, err
	}
	return p, nil
}

// capture fills an empty prefab, in the memory that it has.
func (p *Prefab) capture(call string, root ID) error {
	w := p.world
	if !w.Store.Alive(root) {
		return notAlive(call, root)
	}
	defer w.Thaw(w.Freeze(call))
	for id := root; id != 0; id = w.Hierarchy.NextDescendant(root, id) {
		n := len(p.members)
		p.members = slices.Grow(p.members, 1)[:n+1]
		m := &p.members[n]
		*m = member{original: id, values: m.values[:0], others: m.others[:0], links: m.links[:0]}
		if n > 0 {
			if p.numbers == nil {
				p.numbers = map[ID]int{}
			}
			p.numbers[id] = n
			m.parent, _ = p.numberOf(w.Hierarchy.Parent(id))
		}
		if err := p.captureMember(m); err != nil {
			return fmt.Errorf("weft: %s: %v: %w", call, id, err)
		}
	}
	p.findReordered()
	p.oneRow = len(p.members) == 1 && p.links == 0 && len(p.members[0].others) == 0 && !p.members[0].disabled
	return nil
}

// empty makes a prefab ready for another capture.
func (p *Prefab) empty() {
	for i := 1; i < len(p.members); i++ {
		delete(p.numbers, p.members[i].original) // Clearing the map would take as long as its largest family did.
	}
	p.members, p.links, p.reordered = p.members[:0], 0, p.reordered[:0]
}

// appendTypes appends the types of a live entity's components, by name.
func (w *World) appendTypes(types []*Type, id ID) []*Type {
	var few [16]*storage.Component
	start, anySparse := len(types), false
	for _, c := range w.Store.ComponentsOf(few[:0], id) {
		if t := w.Types.OfComponent(c); t != nil {
			types, anySparse = append(types, t), t.Options.Sparse
		}
	}
	if anySparse {
		slices.SortFunc(types[start:], registry.Compare)
	}
	return types
}

func (p *Prefab) captureMember(m *member) error {
	w, id := p.world, m.original
	m.disabled = w.Store.Disabled(id)
	m.table, m.dropped = w.Store.ArchetypeOf(id), w.Store.Dropped()
	var few [16]*Type
	for _, t := range w.appendTypes(few[:0], id) {
		if t.Transient() {
			m.table = nil
			continue
		}
		at := w.Store.Locate(t.Component, id)
		if err := p.saveComponent(m, t, t.Component.Cell(at), !t.Component.Enabled(at)); err != nil {
			return err
		}
	}
	for _, t := range w.Types.Relations() {
		r := t.Links
		for n := r.First(links.Outgoing, id); n != 0 && !t.Transient(); n = r.Next(links.Outgoing, n) {
			m.links = append(m.links, savedValue{t: t, target: r.Link(n).Target(), link: n})
			if err := p.save(&m.links[len(m.links)-1], r.Value(n)); err != nil {
				return err
			}
		}
	}
	p.links += len(m.links)
	return nil
}

// saveComponent gives a member a component whose name is after those of its others.
func (p *Prefab) saveComponent(m *member, t *registry.Type, value mem.Cell, disabled bool) error {
	m.values = append(m.values, savedValue{t: t, disabled: disabled})
	saved := &m.values[len(m.values)-1]
	if err := p.save(saved, value); err != nil {
		return err
	}
	if p.borrows || t.Options.Sparse || disabled || !saved.next.IsZero() || t.Kind.Plan.HasEntities() {
		m.others = append(m.others, len(m.values)-1)
	} else {
		m.plain = append(m.plain, storage.Source{Component: t.Component, Value: saved.value})
	}
	return nil
}

func (p *Prefab) save(saved *savedValue, value mem.Cell) error {
	kind := saved.t.Kind
	if !kind.Shallow() {
		saved.next, p.deep = mem.Cell{Ptr: kind.Alloc(1)}, true
	} else if p.borrows {
		return nil
	}
	saved.value = mem.Cell{Ptr: kind.Alloc(1)}
	kind.Assign(saved.value, value)
	return kind.Separate(saved.value, 1)
}

func (m *member) hasHooksOnAdding() bool {
	for i := range m.values {
		if m.values[i].t.OnAdd != nil {
			return true
		}
	}
	return false
}

// archetype returns the table of the member's copies.
func (m *member) archetype(w *World) *storage.Table {
	if m.table == nil || m.dropped != w.Store.Dropped() {
		m.findArchetype(w)
	}
	return m.table
}

func (m *member) findArchetype(w *World) {
	var few [16]*storage.Component
	components := few[:0]
	for i := range m.values {
		components = append(components, m.values[i].t.Component)
	}
	m.table, m.dropped = w.Store.Archetype(components), w.Store.Dropped()
}
