package mem

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/value"
)

// CopyPolicy is the user's choice of how a type's values are copied. The zero CopyPolicy copies deeply.
type CopyPolicy struct {
	// Clone, if set, replaces a shallow copy by a full one.
	Clone func(Cell)
	// Translate, if set, replaces the entities behind the pointers of a value that Clone has made.
	Translate func(Cell, func(entity.ID) entity.ID)
	// Aliased lets copies share what is behind pointers, functions, channels and interfaces.
	Aliased bool
	// Transient keeps the values out of copies, checksums and saves.
	Transient bool
}

// Copyable returns ErrOpaque if the kind needs a policy and has none.
func (k *Kind) Copyable() error {
	if err := k.Ruled().Uncopyable(); err != nil && !k.Policy.decided() {
		return fmt.Errorf("%w: %w: register %v, or the type within it that holds that, with ecs.CloneWith, ecs.Aliased or ecs.Transient",
			value.ErrOpaque, err, k)
	}
	return nil
}

// Savable returns ErrOpaque if a save would lose a part of the kind's values unasked, or cannot describe their type.
func (k *Kind) Savable() error {
	if k.Policy.Transient {
		return nil
	}
	if err := k.Ruled().Opaque(); err != nil {
		return fmt.Errorf("%w: %w: give the type that holds it MarshalBinary and UnmarshalBinary methods, or register %v with ecs.Transient",
			value.ErrOpaque, err, k)
	}
	return k.Ruled().Describable()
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
		if err := k.Ruled().UnshareAll(first.Ptr, n); err != nil {
			return fmt.Errorf("cannot copy %v: %w: register it with ecs.CloneWith", k, err)
		}
	}
	return nil
}

// Translate replaces each entity in a value that Separate has completed, also behind its pointers where a policy says how.
func (k *Kind) Translate(c Cell, f func(entity.ID) entity.ID) {
	if plan := k.Ruled(); plan.HasEntities() {
		plan.MapEntities(c.Ptr, f)
	}
}

// HasTransient reports whether copies lack the kind's values or a part of them.
func (k *Kind) HasTransient() bool { return k.Policy.Transient || k.Ruled().HasTransient() }

// KeepTransient gives a restored value what copies lack of the current one.
func (k *Kind) KeepTransient(restored, current Cell) {
	if k.Policy.Transient {
		k.Assign(restored, current)
	} else {
		k.Ruled().KeepTransient(restored.Ptr, current.Ptr)
	}
}

// Separate completes shallow copies of all values as their policy says.
func (v *Vector) Separate() error { return v.Kind.Separate(Cell{v.data}, v.len) }

// Translate is Kind.Translate for all values.
func (v *Vector) Translate(f func(entity.ID) entity.ID) {
	if plan := v.Kind.Ruled(); plan.HasEntities() {
		plan.MapEntitiesOfAll(v.data, v.len, f)
	}
}

// CopyFrom makes v a copy, by the policy of k, of src's values of that kind.
func (v *Vector) CopyFrom(k *Kind, src *Vector) error {
	v.Reset(k)
	if src.len == 0 {
		return nil
	}
	v.Append(src.Values(), src.len)
	return v.Separate()
}

// CopyInto is CopyFrom, but puts the slices of a single value into a room if they fit one.
func (v *Vector) CopyInto(room *value.Room, k *Kind, src *Vector) error {
	if src.len != 1 || k.Shallow() || k.Policy.decided() || k.Copyable() != nil {
		return v.CopyFrom(k, src)
	}
	v.Reset(k)
	v.Append(src.Values(), 1)
	if k.Ruled().UnshareInto(v.data, room) {
		return nil
	}
	return v.Separate()
}

// Diff returns the first difference between two values, or nil. Transient values have none.
func (k *Kind) Diff(a, b Cell) (*value.Difference, error) {
	if k.Policy.Transient {
		return nil, nil
	}
	d, err := k.Ruled().Diff(a.Ptr, b.Ptr)
	if err != nil {
		return nil, fmt.Errorf("cannot compare %v: %w", k, err)
	}
	return d, nil
}
