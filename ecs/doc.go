// Package ecs holds a world of entities and their components, and queries it.
// It works on its own and starts no goroutine; package scheduler runs systems over it in parallel.
//
// Any Go value but an unnamed pointer can be a component.
//
// # From task to function
//
//   - Make a world: [NewWorld]. Choose how a type is stored: [Register]. Keep it to one process: [Local]. End the set-up: [World.Seal].
//   - Make and end entities: [Spawn1] to [Spawn8], [SpawnBatch1], [World.Despawn], [World.DespawnBatch].
//   - Change what an entity has: [Add], [Remove], [AddBatch], [RemoveBatch].
//   - Many components at once, as the fields of a struct: [SpawnBundle], [SpawnBundleBatch], [AddBundle], [RemoveBundle].
//   - Reach one entity: [Get], [Mut], [Has], [NewLookup].
//   - Visit many: [NewQuery1] to [NewQuery8], with [Read], [Write], [Optional], [With], [Without] and [AnyOf]. In random order: [Shuffled].
//   - Notice changes: [Added], [Changed], [NewRemovalReader], [OnAdd], [OnRemove]; for clients, [ChangesSince].
//   - Switch things off: [SetEnabled], [World.SetEntityEnabled].
//   - Link entities: [SetParent], [Children], [Relate], [Sources], [Targets]. Pick a neighbor in a network: [TargetCount], [TargetAt].
//   - Copy entities: [Clone], [NewPrefab], [Instantiate], [InstantiateWith]. To another world or process: [Pack], [Unpack].
//   - Hold other data: [SetResource], [NewEventWriter], [NewEventReader], [Share].
//   - Turn time back: [World.Snapshot], [World.Restore], [OnRestore]. Compare worlds: [World.Checksum], [Diff].
//   - Keep a world: [World.Save], [World.Load], [Migrate]. For types with pointers: [CloneWith], [Aliased], [Transient].
//   - Control memory: [World.ReserveEntities], [Reserve], [World.Shrink].
//   - Use types by name: [World.Type], [World.Types], [Define], [NewTypeQuery]. Read levels from JSON: package ecsjson.
//   - Look inside: [World.Components], [World.Resources], [World.Memory].
//
// # Scopes
//
// Functions that take a [Scope] work both on a world and inside a system, which passes its job.
// Functions that take a [World] change its structure or its set-up. Structure is frozen while
// systems run and while a query is iterated; record changes with package commands then.
//
// # Errors and panics
//
// What data can cause, such as a dead entity, is an error that [errors.Is] recognises, and changes nothing.
// A mistake in the program panics, with a message that gives the cure.
//
// # Your code inside a copy
//
// Snapshot, Restore, Save, Load, Pack, Unpack, Checksum and Diff call your clone functions, marshalers, migrations, readers and writers.
// Such code may read the world and use its resources. The structure is frozen meanwhile: a spawn panics, and Run, Snapshot,
// Restore, Save and Load return an error. If the code panics or ends its goroutine, the world is as it was,
// and a snapshot that was being taken is empty.
package ecs
