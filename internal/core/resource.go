package core

import "github.com/weft-ecs/weft/internal/mem"

// SetResource adds or replaces a resource, for a scope that may write it.
func SetResource[T any](scoped Scoped, v T) {
	s := ScopeOf(scoped)
	t := known[T](s, mayWriteResource)
	if t == nil {
		t = TypeFor[T](s.world)
	}
	*ResourceSlot[T](t) = v
}

// ResourceSlot returns the resource of a type, which is first added as a zero value if it is missing.
// The caller answers for its right to write it.
func ResourceSlot[T any](t *Type) *T {
	if t.Resource.Len() == 0 {
		t.checkNotHierarchy()
		t.Kind.Zero(t.Resource.Extend())
	}
	return mem.As[T](t.Resource.At(0))
}

func (t *Type) setResource(value mem.Cell) {
	t.Resource.Truncate(0)
	t.Resource.Append(mem.Repeat(value), 1)
}

// RemoveResource removes a resource, for a scope that may write it, and reports whether it was there.
func RemoveResource[T any](scoped Scoped) bool {
	t := known[T](ScopeOf(scoped), mayWriteResource)
	if t == nil || t.Resource.Len() == 0 {
		return false
	}
	t.Resource.Truncate(0)
	return true
}

// FindResource returns a resource, or nil. The caller may change it only if write is set.
func FindResource[T any](scoped Scoped, write bool) *T {
	need := mayReadResource
	if write {
		need = mayWriteResource
	}
	if t := known[T](ScopeOf(scoped), need); t != nil && t.Resource.Len() > 0 {
		return mem.As[T](t.Resource.At(0))
	}
	return nil
}
