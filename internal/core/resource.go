package core

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// SetResource adds or replaces a resource, for a scope that may write it.
func SetResource[T any](scoped Scoped, v T) {
	s := ScopeOf(scoped)
	t := known[T](s, mayWriteResource)
	if t == nil {
		t = structure.TypeFor[T](&s.world.World)
	}
	*resourceSlot[T](t) = v
}

// resourceSlot returns the resource of a type, which is first added as a zero value if it is missing.
// The caller answers for its right to write it.
func resourceSlot[T any](t *structure.Type) *T {
	if t.Resource.Len() == 0 {
		t.CheckNotHierarchy()
		t.Kind.Zero(t.Resource.Extend())
	}
	return mem.As[T](t.Resource.At(0))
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
	s := ScopeOf(scoped)
	if t := known[T](s, need); t != nil && t.Resource.Len() > 0 {
		return mem.As[T](t.Resource.At(0))
	}
	s.world.noteMissingResource(mem.GoTypeOf[T]())
	return nil
}

func (w *World) noteMissingResource(g mem.GoType) {
	if w.OnMissingResource != nil {
		w.OnMissingResource(g.Reflect())
	}
}

// Result is the resource that a reducer writes when its system's jobs have ended.
type Result[T any] struct {
	world *World
	t     *structure.Type
}

// NewResult returns the result of type T.
func NewResult[T any](w *World) Result[T] {
	w.CheckOutsideStage("making a reducer")
	return Result[T]{w, structure.TypeFor[T](&w.World)}
}

// Declaration returns a claim to write the resource that gives jobs no right to it, so a split system may make it.
func (r Result[T]) Declaration() Declaration {
	return Declare(func(g *Grant) error {
		if err := g.checkWorld(r.world, "a reducer of "+r.t.Label()); err != nil {
			return err
		}
		g.claim(claim{t: r.t, use: asResource, write: true, reduced: true})
		return nil
	})
}

// Set adds or replaces the resource.
func (r Result[T]) Set(v T) { *resourceSlot[T](r.t) = v }

// Remove removes the resource.
func (r Result[T]) Remove() { r.t.Resource.Truncate(0) }
