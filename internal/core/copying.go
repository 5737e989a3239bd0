package core

import (
	"fmt"

	"github.com/weft-ecs/weft/internal/storage"
)

// CheckCopyable returns an error if a copy of t's values would silently share memory with them.
func (t *Type) CheckCopyable() error {
	if o := &t.Options; o.Clone == nil && !o.Alias && !o.Omit {
		if err := t.Kind.Plan.Opaque(); err != nil {
			return fmt.Errorf("cannot copy %v: %w: register it with ecs.CloneWith, ecs.Aliased or ecs.Transient", t.Kind.Type, err)
		}
	}
	return nil
}

// Unshare completes the shallow copy in a cell. Slices and maps are copied even where pointers are aliased.
func (t *Type) Unshare(cell storage.Cell) error {
	if t.Options.Clone != nil {
		t.Options.Clone(cell)
		return nil
	}
	return t.Kind.Unshare(cell)
}
