package ecs

import "github.com/weft-ecs/weft/internal/registry"

// Local makes a component, resource or event belong to one process, as a selection, a sprite or a sound does.
// Snapshots, saves, parcels, checksums and [Diff] leave it out, and no id and no order of a query that does not name it depends on it.
// It may hold pointers. A local component is [Sparse], and its hooks may change only local types.
// A command on it may be applied ahead of the like commands that surround it. A relation cannot be local.
//
// A despawn first runs the [OnRemove] hooks of local components and takes those away, and a batch may do so for all its entities
// before any dies. If a hook then panics, the survivors stay without them, so that a second try does not repeat their hooks.
//
// [World.Restore] leaves a local component on the entities that stay alive. [World.Load] and another world's snapshot
// take it from all. Its removal readers are told of both, and its hooks of neither. Prefabs and [Clone] skip it.
// A local resource and local events are untouched by all of these.
//
// Nothing stops a system that all peers run from reading a local type. What it then writes to others differs between them.
func Local() ComponentOption {
	return setting(func(o *registry.Options) { o.Local, o.Sparse = true, true })
}
