package storage

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/storage/value"
)

// Policy is the user's choice of how a type's values are copied. The zero Policy copies deeply.
type Policy struct {
	// Clone, if set, replaces a shallow copy by a full one.
	Clone func(Cell)
	// Aliased lets copies share what is behind pointers, functions, channels and interfaces.
	Aliased bool
	// LeftOut keeps the values out of copies, checksums and saves.
	LeftOut bool
}

// Copyable returns ErrOpaque if the kind needs a policy and has none.
func (k *Kind) Copyable() error {
	if err := k.Plan.Opaque(); err != nil && k.Policy.Clone == nil && !k.Policy.Aliased && !k.Policy.LeftOut {
		return fmt.Errorf("%w: %w: register %v with ecs.CloneWith, ecs.Aliased or ecs.Transient", value.ErrOpaque, err, k.Type)
	}
	return nil
}

// Savable returns ErrOpaque if a save would lose a part of the kind's values unasked.
func (k *Kind) Savable() error {
	if err := k.Plan.Opaque(); err != nil && !k.Policy.LeftOut {
		return fmt.Errorf("%w: %w: give the type that holds it MarshalBinary and UnmarshalBinary methods, or register %v with ecs.Transient",
			value.ErrOpaque, err, k.Type)
	}
	return nil
}

// shallow reports whether assignment is all that the policy asks of a copy.
func (k *Kind) shallow() bool {
	return !k.Policy.LeftOut && k.Policy.Clone == nil && k.Plan.Flat()
}

// Separate completes shallow copies of n consecutive values as the policy says.
// Values that are left out become zero.
func (k *Kind) Separate(first Cell, n int) error {
	switch {
	case n == 0 || k.shallow():
	case k.Policy.LeftOut:
		k.typed.clear(first.p, n)
	case k.Policy.Clone != nil:
		for i := range n {
			k.Policy.Clone(Cell{k.offset(first.p, i)})
		}
	default:
		if err := k.Copyable(); err != nil {
			return err
		}
		if err := k.Plan.UnshareAll(first.p, n); err != nil {
			return fmt.Errorf("cannot copy %v: %w: register it with ecs.CloneWith", k.Type, err)
		}
	}
	return nil
}

// Reset empties v for values of a kind. It keeps its memory if the type stays the same.
func (v *Vector) Reset(k *Kind) {
	if v.Kind == nil || v.Kind.Type != k.Type {
		*v = Vector{}
	}
	v.Truncate(0)
	v.Kind = k
}

// Separate completes shallow copies of all values as their policy says.
func (v *Vector) Separate() error { return v.Kind.Separate(Cell{v.data}, v.len) }

// CopyFrom makes v a copy, by the policy of k, of src's values of that kind.
func (v *Vector) CopyFrom(k *Kind, src *Vector) error {
	v.Reset(k)
	if src.len == 0 {
		return nil
	}
	v.Append(src.Values(), src.len)
	return v.Separate()
}

// Take moves src's values to the end of v.
func (v *Vector) Take(src *Vector) {
	if src.len > 0 {
		v.Append(src.Values(), src.len)
		src.Truncate(0)
	}
}

// Tail returns a view of the values from i on, for reading.
func (v *Vector) Tail(i int) Vector {
	if i == v.len {
		return Vector{Kind: v.Kind}
	}
	return Vector{v.At(i).p, v.len - i, v.len - i, v.Kind}
}

// Diff returns the first difference between two values, or nil. Values that are left out have none.
func (k *Kind) Diff(a, b Cell) (*value.Difference, error) {
	if k.Policy.LeftOut {
		return nil, nil
	}
	d, err := k.Plan.Diff(a.p, b.p)
	if err != nil {
		return nil, fmt.Errorf("cannot compare %v: %w", k.Type, err)
	}
	return d, nil
}
