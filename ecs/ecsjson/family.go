package ecsjson

import (
	"maps"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/structure"
)

// A family is entities that are made together: those of the level, or those of one prefab.
type family struct {
	members []member
	ids     []structure.ID // There is one for each member, once all have been placed.
}

type member struct {
	spec *spec
	// outer has the ids that the spec itself can see, and inner those that its prefabs can.
	outer, inner *scope
	parent       int // This is the number of a member, or noParent.
}

const noParent = -1

// A scope is the ids of the level, or those of one instance of a prefab with all that it extends.
type scope struct {
	family  *family
	members map[string]int
}

// layers calls visit for each spec that says something of the member, from the first prefab that it extends to its own.
func (m member) layers(visit func(*spec, *scope) error) error {
	if m.spec.base != nil {
		if err := (member{spec: m.spec.base.spec, outer: m.inner, inner: m.inner}).layers(visit); err != nil {
			return err
		}
	}
	return visit(m.spec, m.outer)
}

// place adds a member for a spec and one for each of its descendants, and notes their ids.
func (f *family) place(s *spec, outer *scope, parent int) error {
	number, m := len(f.members), member{spec: s, outer: outer, parent: parent}
	if s.base != nil {
		m.inner = &scope{family: f}
	}
	f.members = append(f.members, m)
	return m.layers(func(layer *spec, in *scope) error {
		if err := in.declare(layer.id, number); err != nil {
			return err
		}
		for _, child := range layer.children {
			if err := f.place(child, in, number); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *scope) declare(id node, number int) error {
	if id.IsZero() {
		return nil
	}
	name := id.Text()
	if other, taken := s.members[name]; taken && other != number {
		return id.Errorf("the id %s is repeated: the entity on line %d has it too", id, s.family.members[other].spec.node.Line())
	}
	if s.members == nil {
		s.members = map[string]int{}
	}
	s.members[name] = number
	return nil
}

// find returns the entity with an id in the scope, or else in that of the level. If none has it, "none" is no entity.
func (s *scope) find(id node, level *scope) (structure.ID, error) {
	name := id.Text()
	for _, each := range []*scope{s, level} {
		if number, ok := each.members[name]; ok {
			return each.family.ids[number], nil
		}
	}
	if name == entity.None.String() {
		return entity.None, nil
	}
	return entity.None, id.Unknown("id", slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(s.members)), maps.Keys(level.members))))
}

// adopt gives the members that name a parent that one. The scope is the level's.
func (f *family) adopt(level *scope) error {
	for i := range f.members {
		if id := f.members[i].spec.parent; !id.IsZero() {
			parent, ok := level.members[id.Text()]
			if !ok {
				return id.Unknown("id", maps.Keys(level.members))
			}
			f.members[i].parent = parent
		}
	}
	return f.checkAcyclic()
}

// checkAcyclic climbs from each member until it meets a root, or a member that a climb has passed.
func (f *family) checkAcyclic() error {
	climbs := make([]int, len(f.members)) // Each is one more than the member from which that one was first reached.
	for start := range f.members {
		at := start
		for at != noParent && climbs[at] == 0 {
			climbs[at], at = start+1, f.members[at].parent
		}
		if at == noParent || climbs[at] != start+1 {
			continue
		}
		for f.members[at].spec.parent.IsZero() {
			at = f.members[at].parent
		}
		return f.members[at].spec.parent.Errorf("%w", structure.ErrCycle)
	}
	return nil
}
