// Package savetool prints and compares saves by their own schemas, without the program that wrote them.
//
//   - save.go: a save, indexed by entity.
//   - show.go, json.go: a save and its values as JSON.
//   - diff.go, diff_values.go, diff_text.go: where two saves and two values differ, and how that is put.
//   - diff_digest.go: how the entries of two maps are matched.
//   - leaf.go: the text of a value without parts.
package savetool

import (
	"io"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/persist"
)

// A Save is a save that has been read and checked.
type Save struct {
	*persist.Contents
	// cells lists the components of each slot in turn, by name, and starts has the position of each slot's first.
	cells  []cell
	starts []int
}

// A cell is one entity's value of a component.
type cell struct{ component, row uint32 }

// Read reads a save to its end.
func Read(src io.Reader) (*Save, error) {
	contents, err := persist.ReadContents(src)
	if err != nil {
		return nil, err
	}
	s := &Save{Contents: contents, starts: make([]int, len(contents.Generations)+1)}
	tablesOf := make([][]persist.SavedTable, len(s.Components))
	for _, t := range s.Tables {
		for _, component := range t.Members {
			tablesOf[component] = append(tablesOf[component], t)
		}
		for _, id := range t.IDs {
			s.starts[id.Index()+1] += len(t.Members)
		}
	}
	for i := range s.Generations {
		s.starts[i+1] += s.starts[i]
	}
	s.cells = make([]cell, s.starts[len(s.Generations)])
	filled := make([]int32, len(s.Generations))
	for component, tables := range tablesOf {
		row := uint32(0)
		for _, t := range tables {
			for _, id := range t.IDs {
				s.cells[s.starts[id.Index()]+int(filled[id.Index()])] = cell{uint32(component), row}
				filled[id.Index()]++
				row++
			}
		}
	}
	return s, nil
}

// occupant returns the live entity in a slot, or None.
func (s *Save) occupant(index int) entity.ID {
	if !s.Live.Has(uint32(index)) {
		return entity.None
	}
	return entity.New(uint32(index), s.Generations[index])
}

func (s *Save) cellsOf(id entity.ID) []cell {
	return s.cells[s.starts[id.Index()]:s.starts[id.Index()+1]]
}

// upcoming returns the id that a spawn gets after n others.
func (s *Save) upcoming(n int) entity.ID {
	if n >= len(s.Free) {
		return entity.New(uint32(len(s.Generations)+n-len(s.Free)), 1)
	}
	index := s.Free[len(s.Free)-1-n]
	return entity.New(index, s.Generations[index])
}

func enabled(c *persist.SavedComponent, row uint32) bool {
	return !c.Traits.Toggled || c.Disabled[row] == 0
}

// A save names each field once and JSON does so for each value, so a small file can stand for any amount of text.
// These bound that, and with it the work of a comparison.
const (
	freeText    = 64 << 20
	textPerByte = 1024
)

func mostText(saveSize int64) int64 { return freeText + textPerByte*saveSize }
