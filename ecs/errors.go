package ecs

import "github.com/weft-ecs/weft/internal/structure"

// Errors that data can cause. Test for them with [errors.Is].
var (
	// ErrDead means that an entity was despawned, or never existed.
	ErrDead = structure.ErrDead
	// ErrPlaceholder means that the placeholder of a recorded spawn was used outside its list, or after the list was applied.
	ErrPlaceholder = structure.ErrPlaceholder
	// ErrCycle means that an entity would become its own ancestor.
	ErrCycle = structure.ErrCycle
	// ErrMissing means that an entity lacks the component that a call needs.
	ErrMissing = structure.ErrMissing
	// ErrNoMatch means that Single found no entity.
	ErrNoMatch = structure.ErrNoMatch
	// ErrManyMatches means that Single found more than one entity.
	ErrManyMatches = structure.ErrManyMatches
	// ErrVersion means that the world no longer knows a version, or never had it.
	ErrVersion = structure.ErrVersion
)
