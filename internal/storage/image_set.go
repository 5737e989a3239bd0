package storage

import (
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// A SetImage is a sparse component of an image.
type SetImage[T any] struct {
	IDs    []entity.ID
	Values []T
	rows   []uint32 // These are the rows by slot index, from 1.
}

// SetOf returns the rows of a sparse component whose type is T.
func SetOf[T any](im *Image, c *Component) (set SetImage[T]) {
	members, ids := im.Members, im.IDs
	for _, t := range im.Tables {
		if t.Members == 1 && im.Components[members[0]].Source == c {
			set = NewSetImage(ids[:t.Rows], mem.Slice[T](im.Components[members[0]].Values.Values(), t.Rows), len(im.slots))
		}
		members, ids = members[t.Members:], ids[t.Rows:]
	}
	return set
}

// NewSetImage returns the set of some entities and their values, in a store of so many slots.
func NewSetImage[T any](ids []entity.ID, values []T, slots int) SetImage[T] {
	set := SetImage[T]{ids, values, make([]uint32, slots)}
	for row, id := range ids {
		set.rows[id.Index()] = uint32(row + 1)
	}
	return set
}

// Find returns an entity's value, or nil.
func (s SetImage[T]) Find(id entity.ID) *T {
	if uint64(id.Index()) < uint64(len(s.rows)) {
		if row := s.rows[id.Index()]; row > 0 && s.IDs[row-1] == id {
			return &s.Values[row-1]
		}
	}
	return nil
}
