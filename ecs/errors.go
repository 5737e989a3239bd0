package ecs

import (
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/internal/value"
)

// Errors that data can cause. Test for them with [errors.Is].
var (
	// ErrDead means that an entity was despawned, or never existed.
	ErrDead error
	// ErrPlaceholder means that the placeholder of a recorded spawn was used outside its list, or after the list was applied.
	ErrPlaceholder error
	// ErrCycle means that an entity would become its own ancestor.
	ErrCycle error
	// ErrMissing means that an entity lacks the component that a call needs.
	ErrMissing error
	// ErrNoMatch means that Single found no entity.
	ErrNoMatch error
	// ErrManyMatches means that Single found more than one entity.
	ErrManyMatches error
	// ErrVersion means that the world no longer knows a version, or never had it.
	ErrVersion error
)

// The errors are made where they are returned. They are set here, so that the documentation names no internal package.
func init() {
	ErrDead = structure.ErrDead
	ErrPlaceholder = structure.ErrPlaceholder
	ErrCycle = structure.ErrCycle
	ErrMissing = structure.ErrMissing
	ErrNoMatch = structure.ErrNoMatch
	ErrManyMatches = structure.ErrManyMatches
	ErrVersion = structure.ErrVersion
	ErrNotSave = stream.ErrNotSave
	ErrNewerSave = stream.ErrVersion
	ErrCorrupt = stream.ErrCorrupt
	ErrMismatch = value.ErrMismatch
	ErrOpaque = value.ErrOpaque
	ErrEmptySnapshot = persist.ErrEmptySnapshot
}
