// Package structure is a world's entities and types, and all the ways in which they change.
// It knows when the structure is frozen, but nothing of systems or their rights.
//
//   - world.go, freeze.go, world_memory.go, inspect.go: the world's parts, when they may change, and their memory.
//   - register.go, arrivals.go: how a world comes to know a type.
//   - components.go, spawn.go, despawn*.go, enable.go: direct structural calls.
//   - bundle*.go: structs whose fields are components. prefab.go: copies of families, over package prefab.
//   - parcel.go: what package persist needs to pack and unpack families, and the commands for that.
//   - hierarchy.go, relation.go: direct calls on links, over package links.
//   - draft.go: entities as a file describes them, which are spawned together or become a prefab.
//   - named.go, named_calls.go: types that are found or defined by name, and the calls and commands that take one.
//   - hooks*.go, channel.go: who is told of a change, and what hooks call for in turn.
//   - command_*.go: recorded commands, which also serve as the hooks' queue. command_ops.go has their table.
//   - command_queue.go, command_replay*.go: applying a stage's lists through package replay.
//   - local.go, seal.go: types that belong to one process, and the end of new types.
//   - bridge.go, errors.go: how the public packages hold this one's types, and the errors that they pass on.
package structure
