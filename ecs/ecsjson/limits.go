package ecsjson

import (
	"fmt"
	"strings"

	"github.com/weft-ecs/weft/internal/jsonvalue"
)

// Prefabs within prefabs multiply, so a short file can ask for any amount. It is measured before anything is made.
const (
	maxEntities   = 2_000_000
	maxValueBytes = 1 << 30
	// maxPrefabDepth is how many prefabs and children may lie within each other.
	maxPrefabDepth = jsonvalue.MaxDepth
	// overheadBytes is what an entity, a component or a link counts as, beside its text and its value.
	overheadBytes = 64
)

// A cost is what it takes to make one copy of a spec. Its bytes count text too, since that is read for each copy.
type cost struct {
	entities, bytes int64
	depth           int
}

func (c cost) plus(other cost) cost {
	return cost{c.entities + other.entities, c.bytes + other.bytes, max(c.depth, other.depth)}
}

func (c cost) check(n node) error {
	switch {
	case c.entities > maxEntities:
		return n.Errorf("with this, the file passes the limit of %d entities, counting those in its prefabs and in each instance", maxEntities)
	case c.bytes > maxValueBytes:
		return n.Errorf("with this, the file passes the limit of %d MiB of values, counting those in its prefabs and in each instance", maxValueBytes>>20)
	case c.depth > maxPrefabDepth:
		return n.Errorf("prefabs and children are nested deeper than the limit of %d", maxPrefabDepth)
	}
	return nil
}

func (g given) bytes() int64 {
	bytes := overheadBytes + int64(g.t.Kind.Size)
	if !g.node.IsZero() {
		bytes += int64(len(g.node.Raw()))
	}
	return bytes
}

// ownBytes returns what a spec costs without its prefab and its children.
func (s *spec) ownBytes() int64 {
	bytes := overheadBytes * int64(1+len(s.disabledComponents))
	if !s.id.IsZero() {
		bytes += int64(len(s.id.Raw()))
	}
	for _, c := range s.components {
		bytes += c.bytes()
	}
	for _, l := range s.links {
		bytes += l.bytes() + int64(len(l.target.Raw()))
	}
	return bytes
}

// measure returns the cost of the whole file. It refuses one that passes a limit, or has a cycle of prefabs.
func (f *file) measure() (total cost, err error) {
	add := func(n node, c cost, err error) error {
		if err != nil {
			return err
		}
		total = total.plus(c)
		return total.check(n)
	}
	var m measurer
	for _, p := range f.prefabs {
		c, err := m.prefabCost(p, p.key, 0)
		if err := add(p.key, c, err); err != nil {
			return total, err
		}
	}
	for _, s := range f.entities {
		c, err := m.specCost(s, 0)
		if err := add(s.node, c, err); err != nil {
			return total, err
		}
	}
	for _, r := range f.resources {
		if err := add(r.node, cost{bytes: r.bytes()}, nil); err != nil {
			return total, err
		}
	}
	return total, nil
}

// A measurer knows the prefabs whose cost it is working out, from the outermost on.
type measurer struct{ open []*prefab }

func (m *measurer) prefabCost(p *prefab, usedAt node, depth int) (_ cost, err error) {
	if p.measuring {
		return cost{}, usedAt.Errorf("prefabs contain or extend each other in a cycle: %s", m.cycleTo(p))
	}
	if p.cost.entities == 0 {
		p.measuring, m.open = true, append(m.open, p)
		p.cost, err = m.specCost(p.spec, depth)
		p.measuring, m.open = false, m.open[:len(m.open)-1]
	}
	return p.cost, err
}

func (m *measurer) cycleTo(p *prefab) string {
	var cycle strings.Builder
	for _, each := range m.open {
		if each == p || cycle.Len() > 0 {
			fmt.Fprintf(&cycle, "%s uses ", each.key)
		}
	}
	return cycle.String() + p.key.String()
}

// specCost is given the depth of the spec, so that a long chain of prefabs ends before the stack does.
func (m *measurer) specCost(s *spec, depth int) (c cost, err error) {
	if err := (cost{depth: depth}).check(s.node); err != nil {
		return c, err
	}
	c.entities = 1
	if s.base != nil {
		c, err = m.prefabCost(s.base, s.baseName, depth+1)
		if err != nil {
			return c, err
		}
	}
	c.bytes += s.ownBytes()
	for _, child := range s.children {
		inner, err := m.specCost(child, depth+1)
		if err != nil {
			return c, err
		}
		c = c.plus(inner)
		if err := c.check(child.node); err != nil {
			return c, err
		}
	}
	c.depth++
	return c, c.check(s.node)
}
