package storage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// A Difference is the first place where two worlds differ.
type Difference struct {
	Entity entity.ID // None if it concerns no entity
	Name   string    // of the component or other state; empty for the entity itself
	Field  string
	A, B   string
}

// Either returns what a Difference says of a condition in one world.
func Either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// DiffValues compares one value of each world. A zero cell is a value that is absent.
func DiffValues(id entity.ID, name string, kindA, kindB *mem.Kind, a, b mem.Cell) (*Difference, error) {
	switch {
	case a.IsZero() && b.IsZero():
		return nil, nil
	case a.IsZero() || b.IsZero():
		return &Difference{id, name, "", Either(a.IsZero(), "absent", "present"), Either(b.IsZero(), "absent", "present")}, nil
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

// DiffEntities returns the first difference in which entities live and what they
// hold, by slot and then by the component's name.
func DiffEntities(a, b *Store) (*Difference, error) {
	var inA, inB []*Component
	for index := range max(len(a.slots), len(b.slots)) {
		id, other := a.occupant(index), b.occupant(index)
		if id == entity.None && other == entity.None {
			continue
		}
		if id != other {
			id = cmp.Or(id, other)
			return &Difference{Entity: id, A: Either(a.Alive(id), "alive", "dead"), B: Either(b.Alive(id), "alive", "dead")}, nil
		}
		if a.Disabled(id) != b.Disabled(id) {
			return &Difference{Entity: id, A: Either(a.Disabled(id), "disabled", "enabled"), B: Either(b.Disabled(id), "disabled", "enabled")}, nil
		}
		inA, inB = a.ComponentsOf(inA[:0], id), b.ComponentsOf(inB[:0], id)
		if d, err := diffComponents(a, b, id, inA, inB); d != nil || err != nil {
			return d, err
		}
	}
	return nil, nil
}

func (s *Store) occupant(index int) entity.ID {
	if index >= len(s.slots) || s.slots[index].place == 0 {
		return entity.None
	}
	return entity.New(uint32(index), s.slots[index].generation)
}

func diffComponents(a, b *Store, id entity.ID, inA, inB []*Component) (*Difference, error) {
	slices.SortFunc(inA, compareComponents)
	slices.SortFunc(inB, compareComponents)
	for i := range max(len(inA), len(inB)) {
		switch {
		case i == len(inB) || i < len(inA) && inA[i].Name < inB[i].Name:
			return &Difference{id, inA[i].Name, "", "present", "absent"}, nil
		case i == len(inA) || inB[i].Name < inA[i].Name:
			return &Difference{id, inB[i].Name, "", "absent", "present"}, nil
		}
		ca, cb := inA[i], inB[i]
		atA, atB := a.PlaceOf(ca, id), b.PlaceOf(cb, id)
		if d, err := DiffValues(id, ca.Name, ca.Kind(), cb.Kind(), ca.Cell(atA), cb.Cell(atB)); d != nil || err != nil {
			return d, err
		}
		if onA, onB := ca.Enabled(atA), cb.Enabled(atB); onA != onB {
			return &Difference{id, ca.Name, "", Either(onA, "enabled", "disabled"), Either(onB, "enabled", "disabled")}, nil
		}
		if ta, tb := ca.Traits(), cb.Traits(); ta.Sparse != tb.Sparse || ta.Toggled != tb.Toggled {
			return &Difference{id, ca.Name, "", fmt.Sprintf("registered as %+v", ta), fmt.Sprintf("registered as %+v", tb)}, nil
		}
	}
	return nil, nil
}

// DiffOrder returns the first difference in the order of rows or in the ids
// that spawns will get, for stores in which DiffEntities finds none.
func DiffOrder(a, b *Store) *Difference {
	tablesB := slices.SortedFunc(b.filled, compareTables)
	for i, t := range slices.SortedFunc(a.filled, compareTables) {
		idsA, idsB := t.allIDs(), tablesB[i].allIDs()
		for row, id := range idsA {
			if id != idsB[row] {
				d := &Difference{Entity: id, A: "in row " + strconv.Itoa(row), B: "in row " + strconv.Itoa(slices.Index(idsB, id))}
				if t.owner != nil {
					d.Name = t.owner.Name
				}
				return d
			}
		}
	}
	for n := range max(len(a.free), len(b.free)) + 1 {
		if nextA, nextB := a.upcoming(n), b.upcoming(n); nextA != nextB {
			return &Difference{Name: "the ids of future spawns", Field: "[" + strconv.Itoa(n) + "]", A: nextA.String(), B: nextB.String()}
		}
	}
	return nil
}

func (t *Table) allIDs() []entity.ID {
	ids := make([]entity.ID, 0, t.rows)
	for chunk := t.first; chunk != nil; chunk = chunk.next {
		ids = append(ids, chunk.ids...)
	}
	return ids
}

// upcoming returns the id that a spawn gets after n others.
func (s *Store) upcoming(n int) entity.ID {
	if n >= len(s.free) {
		return entity.New(uint32(len(s.slots)+n-len(s.free)), 1)
	}
	index := s.free[len(s.free)-1-n]
	return entity.New(index, s.slots[index].generation)
}
