package replay

import (
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/storage"
)

// A Verb stands for a kind of command and its types.
type Verb uint16

const (
	// OtherVerb is that of the commands which the caller does itself.
	OtherVerb Verb = iota
	// DespawnVerb is that of all despawns.
	DespawnVerb
)

type verbKind uint8

const (
	otherKind verbKind = iota
	despawnKind
	spawnKind
	addKind
	removeKind
)

// A Part is one component of a spawn, and where its value is among the spawn's values.
type Part struct {
	Component *storage.Component
	Offset    uintptr
}

type verb struct {
	// These are the change that the verb last made: a row of one shape got another, in a table.
	// A spawn has no shape before. Nor has a verb at the start of a window.
	before, after shapeNumber
	table         *table

	kind      verbKind
	route     route
	component *storage.Component // This is set for an add or a remove.
	parts     []Part             // These are a spawn's.
	sparse    []Part             // These are its sparse ones.
}

// A shapeNumber is an index of catalog.shapes. Zero is no shape.
type shapeNumber uint32

// A shape says what has happened to a row in a window, and so how to make it in its new place.
type shape struct {
	from, to *table               // from is nil for a spawned row.
	kept     []*storage.Component // These are copied from the old row.
	// written has the parts that are set from the value of each step that the row has had, the latest first.
	written [][]Part
	changes int
	// closesCycles says that the row has changed, and has no more components than before. Rows can wait for each other's
	// places in a circle only if one is such: the others go to a lower row of their table, or gain components.
	closesCycles bool
}

const (
	// maxChanges is the most adds and removes of one row in a window.
	maxChanges = 8
	// maxShapes bounds the memory of a program that keeps finding new sequences of changes.
	maxShapes = 1 << 14
)

// catalog is what a replay keeps from one window to the next.
type catalog struct {
	verbs   []verb
	shapes  []shape
	changes map[change]shapeNumber
	tables  map[*storage.Table]*table
	nowhere table // This has no room, so a verb that has not been used needs no check of its own.
}

type change struct {
	shape shapeNumber
	verb  Verb
}

func (c *catalog) initCatalog() {
	c.verbs, c.shapes = []verb{OtherVerb: {kind: otherKind}, DespawnVerb: {kind: despawnKind, route: despawning}}, []shape{{}}
	c.changes, c.tables = map[change]shapeNumber{}, map[*storage.Table]*table{}
}

// Full reports whether the replay should be replaced by a new one before the next window.
func (c *catalog) Full() bool { return len(c.shapes) > maxShapes || !c.HasRoomForVerbs() }

// HasRoomForVerbs reports whether a call may make verbs.
func (c *catalog) HasRoomForVerbs() bool { return len(c.verbs) < math.MaxUint16-1 }

func (c *catalog) newVerb(v verb) Verb {
	v.table = &c.nowhere
	c.verbs = append(c.verbs, v)
	return Verb(len(c.verbs) - 1)
}

// NewChanges returns the verbs for adding and for removing a component.
func (c *catalog) NewChanges(component *storage.Component) (add, remove Verb) {
	return c.newVerb(verb{kind: addKind, route: moving, component: component}), c.newVerb(verb{kind: removeKind, route: moving, component: component})
}

// NewSpawn returns the verb for spawning with some components.
func (c *catalog) NewSpawn(parts []Part) Verb {
	v := verb{kind: spawnKind, route: spawning}
	for _, part := range parts {
		if part.Component.Set() == nil {
			v.parts = append(v.parts, part)
		} else {
			v.sparse = append(v.sparse, part)
		}
	}
	return c.newVerb(v)
}

func (c *catalog) newShape(s shape) shapeNumber {
	c.shapes = append(c.shapes, s)
	return shapeNumber(len(c.shapes) - 1)
}

func (c *catalog) tableFor(stored *storage.Table) *table {
	t := c.tables[stored]
	if t == nil {
		t = &table{stored: stored}
		t.unchanged = c.newShape(shape{from: t, to: t, kept: stored.Components})
		c.tables[stored] = t
	}
	return t
}

// spawnShape returns the shape of a row that a verb has just spawned.
func (r *Replay) spawnShape(v *verb) shapeNumber {
	if v.after == 0 {
		components := make([]*storage.Component, len(v.parts))
		for i, part := range v.parts {
			components[i] = part.Component
		}
		v.after = r.newShape(shape{to: r.tableFor(r.store.Archetype(components)), written: [][]Part{v.parts}})
	}
	return v.after
}

// shapeAfter returns the shape of a row after an add, or after the removal of a component that it has.
func (r *Replay) shapeAfter(before shapeNumber, v Verb) shapeNumber {
	if after, known := r.changes[change{before, v}]; known {
		return after
	}
	old, c, adds := r.shapes[before], r.verbs[v].component, r.verbs[v].kind == addKind
	s := shape{from: old.from, to: old.to, written: [][]Part{nil}, changes: old.changes + 1}
	if adds != slices.Contains(old.to.stored.Components, c) {
		s.to = r.tableFor(r.store.Neighbor(old.to.stored, c))
	}
	if adds {
		s.written[0] = []Part{{Component: c}}
	}
	s.kept = slices.DeleteFunc(slices.Clone(old.kept), func(kept *storage.Component) bool { return kept == c })
	for _, parts := range old.written {
		s.written = append(s.written, slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return p.Component == c }))
	}
	s.closesCycles = s.from != nil && len(s.to.stored.Components) <= len(s.from.stored.Components)
	after := r.newShape(s)
	r.changes[change{before, v}] = after
	return after
}
