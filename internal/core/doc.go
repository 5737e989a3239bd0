// Package core is the world behind packages ecs, commands and scheduler: all that
// they share and that users must not reach.
//
// The world and its types:
//   - world.go, world_memory.go, inspect.go: the world's parts, when its structure may change, and its memory.
//   - registry.go, register.go: the types that a world knows, and how it comes to know them.
//   - counters.go: named numbers that belong to the world's state.
//   - bridge.go, errors.go: how the public packages hold this one's types, and the errors that they pass on.
//
// Who may touch what, and when:
//   - scope.go, scope_rights.go, scratch.go: where a call is made from, what it may do, and the memory that it borrows.
//   - declare.go, grant*.go: what a system declares, its cursors, its runs and its conflicts.
//   - schedule.go: a scheduler's hold on the world, and its frames.
//
// Reading and writing:
//   - query*.go: queries, over the walks of package storage.
//   - access.go, enable.go, resource.go: single values.
//   - channel.go, writer.go, reader*.go: events, over package events.
//   - versions.go: changes since a version, over package history.
//
// Structural changes:
//   - components.go, spawn.go, despawn.go, prefab.go, hooks.go: direct calls, and the hooks that they fire.
//   - hierarchy.go, relation.go: links, over package links.
//   - command_*.go: recorded commands, which also serve as the hooks' queue.
package core
