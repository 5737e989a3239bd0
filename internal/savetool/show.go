package savetool

import (
	"io"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/value"
)

// Show writes a save as JSON, with a line for each entity. If it fails, the text is cut short.
func (s *Save) Show(dst io.Writer) error {
	d := document{Save: s, printer: printer{dst: dst, room: mostText(int64(s.Size)), flushAt: 64 << 10, numbers: map[value.Saved]int{}}}
	d.put("{\n  \"clock\": ")
	d.uint(uint64(s.Clock))
	d.member("components", "{}", d.components)
	d.member("entities", "[]", d.entities)
	d.member("resources", "{}", d.resources)
	d.member("events", "{}", d.events)
	d.member("removals", "{}", d.removals)
	d.member("counters", "{}", func() { d.counters(true) })
	d.member("cursors", "{}", func() { d.counters(false) })
	d.member("tables", "[]", d.tables)
	d.member("free", "[]", d.free)
	d.member("retired", "[]", d.retired)
	d.member("shared", "[]", d.sharedValues)
	d.put("\n}\n")
	d.flush()
	return d.err
}

// A document is a save that is being printed.
type document struct {
	*Save
	printer
	// lines counts those of the member that is being printed.
	lines int
	// own is the cells of the entity that is being printed, and chosen those of one of its members.
	own, chosen []cell
}

// member writes a member of the outermost object, whose brackets hold the lines that content writes.
func (d *document) member(name, brackets string, content func()) {
	d.put(",\n  ")
	d.key(name)
	d.put(brackets[:1])
	d.lines = 0
	content()
	if d.lines > 0 {
		d.put("\n  ")
	}
	d.put(brackets[1:])
}

func (d *document) line() {
	if d.lines > 0 {
		d.put(",")
	}
	d.lines++
	d.put("\n    ")
}

// isUsers reports whether a component is not one of those that hold the hierarchy and the links.
func isUsers(c *persist.SavedComponent) bool {
	return c.Relation == nil && c.Name != links.HierarchyName && c.Name != links.FamiliesName
}

func (d *document) components() {
	for _, c := range d.Components {
		d.line()
		d.key(c.Name)
		d.put(`{"count": `)
		d.uint(uint64(c.Values.Len()))
		d.flag("sparse", c.Traits.Sparse)
		d.flag("tracked", c.Traits.Tracked)
		d.flag("toggled", c.Traits.Toggled)
		d.flag("transient", c.Values.Transient())
		d.put("}")
	}
}

// flag adds a member to an object if it is true.
func (d *document) flag(name string, set bool) {
	if set {
		d.put(", ")
		d.key(name)
		d.put("true")
	}
}

func (d *document) entities() {
	for index := 0; index < len(d.Generations) && d.err == nil; index++ {
		id := d.occupant(index)
		if id == entity.None {
			continue
		}
		d.line()
		d.put(`{"id": `)
		d.entity(id)
		d.flag("disabled", d.Disabled.Has(id.Index()))
		d.family(id)
		d.own = d.cellsOf(id)
		d.values()
		d.links()
		d.ticks()
		d.put("}")
	}
}

func (d *document) family(id entity.ID) {
	if sibling := d.Siblings.Find(id); sibling != nil {
		d.put(`, "parent": `)
		d.entity(sibling.Parent)
	}
	if family := d.Families.Find(id); family != nil {
		d.put(`, "children": [`)
		for i, child := 0, family.First; child != entity.None; i, child = i+1, d.Siblings.Find(child).Next {
			d.comma(i)
			d.entity(child)
		}
		d.put("]")
	}
}

// cellMember adds a member to an entity that has an item for each cell that is wanted, unless there is none.
func (d *document) cellMember(name, brackets string, wanted func(*persist.SavedComponent, uint32) bool, item func(*persist.SavedComponent, uint32)) {
	d.chosen = slices.DeleteFunc(append(d.chosen[:0], d.own...), func(c cell) bool { return !wanted(d.Components[c.component], c.row) })
	if len(d.chosen) == 0 {
		return
	}
	d.put(", ")
	d.key(name)
	d.put(brackets[:1])
	for i := 0; i < len(d.chosen) && d.err == nil; i++ {
		d.comma(i)
		item(d.Components[d.chosen[i].component], d.chosen[i].row)
	}
	d.put(brackets[1:])
}

func (d *document) values() {
	d.cellMember("components", "{}", func(c *persist.SavedComponent, _ uint32) bool { return isUsers(c) }, func(c *persist.SavedComponent, row uint32) {
		d.key(c.Name)
		d.row(&c.Values, int(row))
	})
	d.cellMember("disabled_components", "[]", func(c *persist.SavedComponent, row uint32) bool { return !enabled(c, row) },
		func(c *persist.SavedComponent, _ uint32) { d.quoted(c.Name) })
}

func (d *document) links() {
	for side, name := range [...]string{links.Outgoing: "targets", links.Incoming: "sources"} {
		onSide := func(c *persist.SavedComponent, _ uint32) bool { return c.Relation != nil && c.Side == links.Side(side) }
		d.cellMember(name, "{}", onSide, d.linkList)
	}
}

func (d *document) linkList(c *persist.SavedComponent, row uint32) {
	d.key(c.Relation.Name)
	d.put("[")
	for i, n := 0, c.Lists[row].First; n != 0 && d.err == nil; i++ {
		link := &c.Relation.Links[n-1]
		d.comma(i)
		if c.Side == links.Incoming {
			d.entity(link.Source())
		} else {
			d.put(`{"target": `)
			d.entity(link.Target())
			d.put(`, "value": `)
			d.row(&c.Relation.LinkValues, int(n-1))
			d.put("}")
		}
		n = link.Next[c.Side]
	}
	d.put("]")
}

func (d *document) ticks() {
	d.cellMember("ticks", "{}", func(c *persist.SavedComponent, _ uint32) bool { return c.Traits.Tracked }, func(c *persist.SavedComponent, row uint32) {
		d.key(c.Name)
		d.put(`{"added": `)
		d.uint(uint64(c.Ticks[row].Added))
		d.put(`, "changed": `)
		d.uint(uint64(c.Ticks[row].Changed))
		d.put("}")
	})
}

func (d *document) resources() {
	for _, t := range d.Types {
		if t.Resource.Len() > 0 {
			d.line()
			d.key(t.Name)
			d.row(&t.Resource, 0)
		}
	}
}

func (d *document) events() {
	for _, t := range d.Types {
		d.channel(t.Name, t.FirstEvent, t.Events.Len(), func(i int) { d.row(&t.Events, i) })
	}
}

func (d *document) removals() {
	for _, t := range d.Types {
		d.channel(t.Name, t.FirstRemoval, len(t.Removals), func(i int) { d.entity(t.Removals[i]) })
	}
}

func (d *document) channel(name string, first uint64, kept int, item func(i int)) {
	if first == 0 && kept == 0 {
		return
	}
	d.line()
	d.key(name)
	d.put(`{"first": `)
	d.uint(first)
	d.put(`, "kept": `)
	d.list(kept, item)
	d.put("}")
}

func (d *document) list(n int, item func(i int)) {
	d.put("[")
	for i := 0; i < n && d.err == nil; i++ {
		d.comma(i)
		item(i)
	}
	d.put("]")
}

func (d *document) counters(checksummed bool) {
	for _, c := range d.Counters {
		if c.Checksummed == checksummed {
			d.line()
			d.key(c.Name)
			d.uint(c.Value)
		}
	}
}

func (d *document) tables() {
	for _, t := range d.Tables {
		d.line()
		d.put(`{"components": `)
		d.list(len(t.Members), func(i int) { d.quoted(d.Components[t.Members[i]].Name) })
		d.put(`, "rows": `)
		d.list(len(t.IDs), func(i int) { d.entity(t.IDs[i]) })
		d.put("}")
	}
}

func (d *document) free() {
	for n := range d.Free {
		d.line()
		d.entity(d.upcoming(n))
	}
}

func (d *document) retired() {
	for index, generation := range d.Generations {
		if generation == 0 {
			d.line()
			d.uint(uint64(index))
		}
	}
}

// sharedValues writes the long Shared values. One may refer to others, so the list grows meanwhile.
func (d *document) sharedValues() {
	for i := 0; i < len(d.shared) && d.err == nil; i++ {
		d.line()
		d.value(d.shared[i])
	}
}
