package storage

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/mem"
)

// CompareComponents orders components by name, the same in every process.
func CompareComponents(a, b *Component) int {
	if a == b {
		return 0
	}
	return strings.Compare(a.Name, b.Name)
}

// compareTables orders archetypes by their components' names, the same in every process.
func compareTables(a, b *Table) int {
	return slices.CompareFunc(a.Components, b.Components, CompareComponents)
}

// Archetype returns the table for the table components among some distinct components.
// The result is good until Dropped changes.
func (s *Store) Archetype(components []*Component) *Table {
	var few [16]*Component
	sorted := few[:0]
	for _, c := range components {
		if c.set == nil {
			sorted = append(sorted, c)
		}
	}
	slices.SortFunc(sorted, CompareComponents)

	var short [64]byte
	key := appendKey(short[:0], sorted)
	t := s.byKey[string(key)]
	if t == nil {
		t = newTable(slices.Clone(sorted))
		t.number = len(s.tables)
		s.tables = append(s.tables, t)
		s.byKey[string(key)] = t
		s.layout.note(t)
	}
	return t
}

func appendKey(key []byte, sorted []*Component) []byte {
	for _, c := range sorted {
		key = binary.AppendUvarint(key, uint64(c.number))
	}
	return key
}

// Dropped counts the times that the store has dropped archetypes.
func (s *Store) Dropped() uint64 { return s.dropped }

// Archetypes returns all archetypes, empty ones too, in the order of their components' names.
func (s *Store) Archetypes() []*Table {
	return slices.SortedFunc(slices.Values(s.tables), compareTables)
}

// Neighbor returns the archetype that differs from t in c alone.
func (s *Store) Neighbor(t *Table, c *Component) *Table {
	if other := t.edges.Get(c.number); other != nil {
		return other
	}
	return s.Reshaped(t, c.number, []*Component{c}, !t.has(c))
}

// Reshaped returns the archetype that t becomes when it gains some components, or else loses them.
// The key stands for that change, and is a component's number only for a change of that component.
func (s *Store) Reshaped(t *Table, key uintptr, changed []*Component, add bool) *Table {
	other := t.edges.Get(key)
	if other == nil {
		components := slices.DeleteFunc(slices.Clone(t.Components), func(c *Component) bool { return slices.Contains(changed, c) })
		if add {
			components = append(components, changed...)
		}
		other = s.Archetype(components)
		t.edges.Put(key, other)
	}
	return other
}

// Number returns a small number that tells an archetype from the others until Dropped changes. No order may depend on it.
func (t *Table) Number() int { return t.number }

func (t *Table) has(c *Component) bool { return slices.Contains(t.Components, c) }

// dropEmptyArchetypes forgets the archetypes without rows, and every cached edge.
func (s *Store) dropEmptyArchetypes() {
	all := s.tables
	s.tables, s.byKey = nil, map[string]*Table{}
	for _, t := range all {
		s.freeIdle(t)
		t.edges = mem.WordMap[Table]{}
		if t.rows > 0 {
			t.number = len(s.tables)
			s.tables = append(s.tables, t)
			s.byKey[string(appendKey(nil, t.Components))] = t
		} else {
			*t = Table{} // A cache may hold on to it until its next use.
		}
	}
	for _, c := range s.components {
		c.edge.from, c.edge.to = nil, nil
	}
	s.dropped++
	s.layout.count++
}
