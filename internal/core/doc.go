// Package core is the world behind packages ecs, commands and scheduler: all that
// they share and that users must not reach.
//
//   - world.go, types.go, errors.go: the world's state, its registry of Go types, and its errors.
//   - scope.go, access.go, grant.go, conflict.go, exclusive.go: who may touch what, and when.
//   - scheduling.go, scratch.go: what schedulers keep in a world, and the memory that they lend to scopes.
//   - query.go, ordered.go, shared.go: queries, over the walks of package storage.
//   - components.go, spawn.go, despawn.go, hooks.go: structural changes and their hooks.
//   - buffer.go, apply.go: recorded commands, which also serve as the hooks' queue.
//   - hierarchy.go, prefab.go, resource.go, enable.go, inspect.go: one feature each.
//   - relation.go, events.go, versions.go: likewise, with links.go, channel.go and rewind.go beneath them.
//   - snapshot.go, save.go, load.go, load_links.go, diff.go: the whole state, copied, hashed, stored and compared.
package core
