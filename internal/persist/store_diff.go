package persist

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// A Difference is the first place where two worlds differ.
type Difference struct {
	Entity entity.ID // This is None if the difference concerns no entity.
	Name   string    // This names the component or other state, and is empty for the entity itself.
	Field  string
	A, B   string
}

// FutureIDs is the Name of a Difference in the free slots.
const FutureIDs = "the ids of future spawns"

// either returns what a Difference says of a condition in one world.
func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// diffValues compares one value of each world. A zero cell is a value that is absent.
func diffValues(id entity.ID, name string, kindA, kindB *mem.Kind, a, b mem.Cell) (*Difference, error) {
	switch {
	case a.IsZero() && b.IsZero():
		return nil, nil
	case a.IsZero() || b.IsZero():
		return &Difference{id, name, "", either(a.IsZero(), "absent", "present"), either(b.IsZero(), "absent", "present")}, nil
	case kindA.Type != kindB.Type:
		return &Difference{id, name, "", "of type " + kindA.Type.String(), "of type " + kindB.Type.String()}, nil
	}
	if err := cmp.Or(kindA.Copyable(), kindB.Copyable()); err != nil {
		return nil, err
	}
	d, err := kindA.Diff(a, b)
	if d == nil {
		return nil, err
	}
	return &Difference{id, name, strings.TrimPrefix(d.Path, "."), d.A, d.B}, nil
}

// diffEntities returns the first difference in which entities live and what they
// hold, by slot and then by the component's name.
func diffEntities(a, b *storage.Store) (*Difference, error) {
	var inA, inB []*storage.Component
	for index := range max(a.Slots(), b.Slots()) {
		id, other := a.Occupant(index), b.Occupant(index)
		if id == entity.None && other == entity.None {
			continue
		}
		if id != other {
			id = cmp.Or(id, other)
			return &Difference{Entity: id, A: either(a.Alive(id), "alive", "dead"), B: either(b.Alive(id), "alive", "dead")}, nil
		}
		if a.Disabled(id) != b.Disabled(id) {
			return &Difference{Entity: id, A: either(a.Disabled(id), "disabled", "enabled"), B: either(b.Disabled(id), "disabled", "enabled")}, nil
		}
		inA, inB = sharedComponents(inA[:0], a, id), sharedComponents(inB[:0], b, id)
		if d, err := diffComponents(a, b, id, inA, inB); d != nil || err != nil {
			return d, err
		}
	}
	return nil, nil
}

func sharedComponents(out []*storage.Component, s *storage.Store, id entity.ID) []*storage.Component {
	return slices.DeleteFunc(s.ComponentsOf(out, id), func(c *storage.Component) bool { return c.Local })
}

func diffComponents(a, b *storage.Store, id entity.ID, inA, inB []*storage.Component) (*Difference, error) {
	slices.SortFunc(inA, storage.CompareComponents)
	slices.SortFunc(inB, storage.CompareComponents)
	for i := range max(len(inA), len(inB)) {
		switch {
		case i == len(inB) || i < len(inA) && inA[i].Name < inB[i].Name:
			return &Difference{id, inA[i].Name, "", "present", "absent"}, nil
		case i == len(inA) || inB[i].Name < inA[i].Name:
			return &Difference{id, inB[i].Name, "", "absent", "present"}, nil
		}
		ca, cb := inA[i], inB[i]
		atA, atB := a.PlaceOf(ca, id), b.PlaceOf(cb, id)
		if d, err := diffValues(id, ca.Name, ca.Kind(), cb.Kind(), ca.Cell(atA), cb.Cell(atB)); d != nil || err != nil {
			return d, err
		}
		if onA, onB := ca.Enabled(atA), cb.Enabled(atB); onA != onB {
			return &Difference{id, ca.Name, "", either(onA, "enabled", "disabled"), either(onB, "enabled", "disabled")}, nil
		}
		if ta, tb := ca.Traits(), cb.Traits(); ta.Sparse != tb.Sparse || ta.Toggled != tb.Toggled {
			return &Difference{id, ca.Name, "", fmt.Sprintf("registered as %+v", ta), fmt.Sprintf("registered as %+v", tb)}, nil
		}
	}
	return nil, nil
}

// diffRowOrder returns the first difference in the order of rows or in the ids
// that spawns will get, for stores in which diffEntities finds none.
func diffRowOrder(a, b *storage.Store) *Difference {
	tablesB := b.AppendFilled(nil)
	for i, t := range a.AppendFilled(nil) {
		idsA, idsB := allIDs(t), allIDs(tablesB[i])
		for row, id := range idsA {
			if id != idsB[row] {
				d := &Difference{Entity: id, A: "in row " + strconv.Itoa(row), B: "in row " + strconv.Itoa(slices.Index(idsB, id))}
				if t.Owner() != nil {
					d.Name = t.Owner().Name
				}
				return d
			}
		}
	}
	for n := range max(len(a.FreeSlots()), len(b.FreeSlots())) + 1 {
		if nextA, nextB := upcoming(a, n), upcoming(b, n); nextA != nextB {
			return &Difference{Name: FutureIDs, Field: "[" + strconv.Itoa(n) + "]", A: nextA.String(), B: nextB.String()}
		}
	}
	return nil
}

func allIDs(t *storage.Table) []entity.ID {
	ids := make([]entity.ID, 0, t.Len())
	for chunk := t.FirstChunk(); chunk != nil; chunk = chunk.Next() {
		ids = append(ids, chunk.IDs()...)
	}
	return ids
}

// upcoming returns the id that a spawn gets after n others.
func upcoming(s *storage.Store, n int) entity.ID {
	free := s.FreeSlots()
	if n >= len(free) {
		return entity.New(uint32(s.Slots()+n-len(free)), 1)
	}
	index := free[len(free)-1-n]
	return entity.New(index, s.Generation(index))
}
