package ecs

import "github.com/weft-ecs/weft/internal/core"

// Errors that data can cause. Test for them with [errors.Is].
var (
	// ErrDead means that an entity was despawned, or never existed.
	ErrDead = core.ErrDead
	// ErrPlaceholder means that the placeholder of a recorded spawn was used outside its list, or after the list was applied.
	ErrPlaceholder = core.ErrPlaceholder
	// ErrCycle means that an entity would become its own ancestor.
	ErrCycle = core.ErrCycle
	// ErrMissing means that an entity lacks the component that a call needs.
	ErrMissing = core.ErrMissing
	// ErrNoMatch means that Single found no entity.
	ErrNoMatch = core.ErrNoMatch
	// ErrManyMatches means that Single found more than one entity.
	ErrManyMatches = core.ErrManyMatches
	// ErrVersion means that the world no longer knows a version, or never had it.
	ErrVersion = core.ErrVersion
)
