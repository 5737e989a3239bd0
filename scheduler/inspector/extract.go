package inspector

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// An extract holds all that the page would show of some entities, so that a search can look at it while frames run.
// Printing is most of a search's time. So values that stand alone are only copied, and printed later,
// and those in which no word can occur are left out.
type extract struct {
	*criteria
	rows    []extractRow
	printed printer  // printed has the text of each row in turn.
	copies  []copied // copies has the copies of each row in turn.
	columns []*column

	pending []pendingCopy
	held    []*storage.Component
	line    printer
}

// An extractRow has an entity, and says where its text and its copies end.
type extractRow struct {
	id           ecs.Entity
	text, copies int
}

type copied struct{ column, row int32 }

type pendingCopy struct {
	to   *mem.Vector
	from mem.Cell
}

// A column has the copies of one component. Its position is that component's number.
type column struct {
	source *storage.Component
	t      *structure.Type // t is nil for a component that holds links.
	shape  *shape
	label  string
	values mem.Vector
	count  int  // count includes the values that are pending.
	needed bool // needed says that a word can occur in it.
}

func (x *extract) reset() {
	x.rows, x.printed.text, x.copies = x.rows[:0], x.printed.text[:0], x.copies[:0]
	for _, c := range x.columns {
		if c != nil {
			c.values.Truncate(0)
			c.count = 0
		}
	}
}

// add takes a live entity out of the world. The caller must call flush before the world changes.
func (x *extract) add(v view, names labels, e ecs.Entity) {
	if len(x.words) > 0 {
		x.addComponents(v, names, e)
		x.addLinks(v, names, e)
		if !ecs.EntityEnabled(v.World, e) {
			x.printed.write(" disabled")
		}
	}
	x.rows = append(x.rows, extractRow{e, len(x.printed.text), len(x.copies)})
}

// flush makes the pending copies. They lie all over memory, and in a short loop the processor waits for many at once.
func (x *extract) flush() {
	for _, p := range x.pending {
		p.to.Kind.Assign(p.to.Extend(), p.from)
	}
	x.pending = x.pending[:0]
}

func (x *extract) addComponents(v view, names labels, e ecs.Entity) {
	store := &v.core.Store
	x.held = store.ComponentsOf(x.held[:0], idOf(e))
	for _, component := range x.held {
		c := x.columnOf(v, names, component)
		if c.t == nil {
			continue
		}
		at := store.PlaceOf(component, idOf(e))
		switch {
		case !c.needed:
		case c.shape.standalone && !v.unrecorded(c.t):
			x.copies = append(x.copies, copied{int32(component.Number()), int32(c.count)})
			x.pending = append(x.pending, pendingCopy{&c.values, component.Cell(at)})
			c.count++
		default:
			x.print(v, c.label, part{Type: c.t, cell: component.Cell(at)})
		}
		if !component.Enabled(at) {
			x.printed.write(" disabled")
		}
	}
}

func (x *extract) addLinks(v view, names labels, e ecs.Entity) {
	v.eachLink(e, func(p part) bool {
		x.print(v, x.labelOf(p.Name, names), p)
		return true
	})
	family := v.core.Hierarchy
	if parent := family.Parent(idOf(e)); parent != 0 {
		x.printed.write(" Parent", x.labelOf(links.HierarchyName, names), "→")
		x.printed.entity(entityOf(parent))
	}
	if family.FirstChild(idOf(e)) != 0 {
		x.printed.write(" Children")
		for _, w := range x.words {
			if family.Parent(idOf(w.id)) == idOf(e) {
				x.printed.write(" ", string(w.text))
			}
		}
	}
}

func (x *extract) print(v view, label string, p part) {
	x.printed.write(label)
	if !p.target.IsZero() {
		x.printed.write("→")
		x.printed.entity(p.target)
	}
	if !v.unrecorded(p.Type) {
		x.printed.afterLabel(p.reflected(), shapeOf(p.Kind.Type))
	}
}

func (x *extract) columnOf(v view, names labels, component *storage.Component) *column {
	n := component.Number()
	if n < len(x.columns) && x.columns[n] != nil && x.columns[n].source == component {
		return x.columns[n]
	}
	c := &column{source: component}
	if t := v.core.Types.ByName(component.Name); t != nil && t.Component == component {
		c.t, c.shape, c.label, c.values.Kind = t, shapeOf(t.Kind.Type), x.labelOf(t.Name, names), t.Kind
		c.needed = x.canOccurIn(c.label, c.shape)
	}
	x.columns = mem.Extended(x.columns, n+1)
	x.columns[n] = c
	return c
}

// labelOf returns a type's label after a space, and before that its full name if a word has a package.
func (x *extract) labelOf(name string, names labels) string {
	if x.qualified {
		return " " + name + " " + names.of(name)
	}
	return " " + names.of(name)
}

// matches reports whether a row has all words. It does not touch the world.
func (x *extract) matches(i int) bool {
	var start extractRow
	if i > 0 {
		start = x.rows[i-1]
	}
	row, line := x.rows[i], &x.line
	line.text = line.text[:0]
	line.entity(row.id)
	line.text = append(line.text, x.printed.text[start.text:row.text]...)
	for _, at := range x.copies[start.copies:row.copies] {
		c := x.columns[at.column]
		line.write(c.label)
		line.afterLabel(c.t.Kind.Reflected(c.values.At(int(at.row))), c.shape)
	}
	return x.occurIn(line.text)
}
