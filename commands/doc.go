// Package commands records structural changes to apply later, when the world is not frozen.
// A system gets its [List] from job.Commands(), and the scheduler applies it after the stage.
// Other code uses a List of its own and calls [List.Apply].
//
// Each structural call of package ecs has a twin of the same name here:
//
//   - Entities: [Spawn1] to [Spawn8], [List.Spawn], [Instantiate], [Clone], [List.Despawn], [List.SetEntityEnabled].
//   - Components: [Add], [Remove], [SetEnabled].
//   - Batches: [SpawnBatch1] to [SpawnBatch8], [AddBatch], [RemoveBatch], [List.DespawnBatch].
//   - Parcels: [Pack], [Unpack].
//   - Bundles: [SpawnBundle], [SpawnBundleBatch], [AddBundle], [RemoveBundle], [InstantiateWith].
//   - Links: [SetParent], [Relate], [Unrelate].
//   - Resources: [SetResource], [RemoveResource].
//   - Types by name: [List.Add], [List.Remove], [List.SetEnabled], [List.Relate], [List.Unrelate], [List.SetResource], [List.RemoveResource].
//
// # Placeholders
//
// A recorded spawn gets its entity when it is applied. Until then a placeholder stands for it, in the same list only:
// as the subject, parent or target of a later command, or as an [ecs.Entity] in a later command's value,
// also inside its slices and maps, which are rewritten in place. Anywhere else it is never alive,
// and using it gives [ecs.ErrPlaceholder].
//
// A placeholder behind a pointer is not replaced, and that of a skipped spawn becomes the zero entity.
// If keys of a map become equal so, the entry of the latest spawn stays.
package commands
