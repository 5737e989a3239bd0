package ecs

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/structure"
)

// SetResource makes v the world's one value of type T, which belongs to no entity.
// A system declares [WriteResource] for it.
func SetResource[T any](scope Scope, v T) { core.SetResource(scope, v) }

// RemoveResource removes the resource T, and reports whether there was one. A system declares [WriteResource] for it.
func RemoveResource[T any](scope Scope) bool { return core.RemoveResource[T](scope) }

// GetResource returns a copy of the resource T, or false if there is none.
// A system declares [ReadResource] or [WriteResource] for it.
func GetResource[T any](scope Scope) (v T, ok bool) {
	if p := core.FindResource[T](scope, false); p != nil {
		return *p, true
	}
	return v, false
}

// MutResource returns the resource T, or nil if there is none. The pointer is good until the resource
// is removed or the world is restored or loaded. A system declares [WriteResource] for it.
func MutResource[T any](scope Scope) *T { return core.FindResource[T](scope, true) }

// ReadResource declares that a system reads the resource T.
func ReadResource[T any]() Access { return core.DeclareResource(structure.TypeFor[T], false) }

// WriteResource declares that a system reads and writes the resource T.
func WriteResource[T any]() Access { return core.DeclareResource(structure.TypeFor[T], true) }
