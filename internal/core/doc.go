// Package core is the world behind packages ecs, commands and scheduler: all that
// they share and that users must not reach.
//
//   - world.go, types.go: the world's state, and its registry of Go types.
//   - scope.go, access.go, grant.go, conflict.go, exclusive.go: who may touch what, and when.
//   - query.go, ordered.go, shared.go: queries, over the walks of package storage.
//   - components.go, spawn.go, despawn.go, hooks.go: structural changes and their hooks.
//   - buffer.go, apply.go: recorded commands, which also serve as the hooks' queue.
//   - hierarchy.go, relation.go, prefab.go, resource.go, events.go, versions.go: one feature each.
//   - snapshot.go, save.go, load.go, diff.go: the whole state, copied, hashed, stored and compared.
package core
