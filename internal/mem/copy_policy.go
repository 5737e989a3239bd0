package mem

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/value"
)

// CopyPolicy is the user's choice of how a type's values are copied. The zero CopyPolicy copies deeply.
type CopyPolicy struct {
	// Clone, if set, replaces a shallow copy by a full one.
	Clone func(Cell)
	// Aliased lets copies share what is behind pointers, functions, channels and interfaces.
	Aliased bool
	// Transient keeps the values out of copies, checksums and saves.
	Transient bool
}

// Copyable returns ErrOpaque if the kind needs a policy and has none.
func (k *Kind) Copyable() error {
	if err := k.Plan.Opaque(); err != nil && k.Policy.Clone == nil && !k.Policy.Aliased && !k.Policy.Transient {
		return fmt.Errorf("%w: %w: register %v with ecs.CloneWith, ecs.Aliased or ecs.Transient", value.ErrOpaque, err, k.Type)
	}
	return nil
}

// Savable returns ErrOpaque if a save would lose a part of the kind's values unasked.
func (k *Kind) Savable() error {
	if err := k.Plan.Opaque(); err != nil && !k.Policy.Transient {
		return fmt.Errorf("%w: %w: give the type that holds it MarshalBinary and UnmarshalBinary methods, or register %v with ecs.Transient",
			value.ErrOpaque, err, k.Type)
	}
	return nil
}

// Shallow reports whether assignment is all that the policy asks of a copy.
func (k *Kind) Shallow() bool {
	return !k.Policy.Transient && k.Policy.Clone == nil && k.Plan.Flat()
}

// Separate completes shallow copies of n consecutive values as the policy says.
// Transient values become zero.
func (k *Kind) Separate(first Cell, n int) error {
	switch {
	case n == 0 || k.Shallow():
	case k.Policy.Transient:
		k.Clear(first.Ptr, n)
	case k.Policy.Clone != nil:
		for i := range n {
			k.Policy.Clone(Cell{k.Offset(first.Ptr, i)})
		}
	default:
		if err := k.Copyable(); err != nil {
			return err
		}
		if err := k.Plan.UnshareAll(first.Ptr, n); err != nil {
			return fmt.Errorf("cannot copy %v: %w: register it with ecs.CloneWith", k.Type, err)
		}
	}
	return nil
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

// Diff returns the first difference between two values, or nil. Transient values have none.
func (k *Kind) Diff(a, b Cell) (*value.Difference, error) {
	if k.Policy.Transient {
		return nil, nil
	}
	d, err := k.Plan.Diff(a.Ptr, b.Ptr)
	if err != nil {
		return nil, fmt.Errorf("cannot compare %v: %w", k.Type, err)
	}
	return d, nil
}
