package ecs

import (
	"cmp"

	"github.com/weft-ecs/weft/internal/entity"
)

// Entity identifies one entity of a world. It takes 8 bytes, and works with == and as a map key.
// Once despawned it never becomes alive again. The zero value is no entity.
//
// As text and in JSON it is a string: an index and a generation, as in "12v3", or "none".
type Entity struct{ id entity.ID }

// EntityFromBits is the inverse of [Entity.Bits].
func EntityFromBits(bits uint64) Entity { return Entity{entity.ID(bits)} }

// Bits returns e as a number, which is zero for no entity.
func (e Entity) Bits() uint64 { return uint64(e.id) }

// IsZero reports whether e is no entity.
func (e Entity) IsZero() bool { return e.id == entity.None }

// Compare orders entities by index and then by generation, as [slices.SortFunc] wants.
func (e Entity) Compare(other Entity) int {
	return cmp.Or(cmp.Compare(e.id.Index(), other.id.Index()), cmp.Compare(e.id, other.id))
}

// String returns e as text.
func (e Entity) String() string { return e.id.String() }

// MarshalText implements [encoding.TextMarshaler].
func (e Entity) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. Its error wraps [strconv.ErrSyntax].
func (e *Entity) UnmarshalText(text []byte) error {
	id, err := entity.Parse(string(text))
	if err == nil {
		e.id = id
	}
	return err
}
