// Package storage keeps entities and their components in memory, and walks them.
//
// Everything lives in a [Table]: a linked list of chunks, all full but the last.
// An archetype is the table of the entities that have one exact set of table
// components; a sparse set is the table of one component, with an index of its
// own. A [Place] names a row of either kind, so rows are moved, reserved, cut
// into jobs and copied by the same code.
//
// The files are these:
//
//   - store.go has the entity slots, spawning and despawning.
//   - component.go and column.go have one type's values, ticks and flags.
//   - table.go, archetypes.go and sparse*.go have the tables.
//   - move*.go move rows between archetypes: singly, in batches, in parallel, and as package replay has planned.
//   - disabled.go has the disabled entities, and memory.go reserves and frees memory.
//   - condition.go and selector*.go compile queries, and walk*.go visit their matches.
//   - chunk_access.go serves code that goes through chunks without a walk.
//   - contents.go shows the whole store to code that saves or compares it.
//   - image*.go copy the whole store, and put a copy back.
//   - footprint.go lists the memory that a walk uses first, for prefetching.
//
// The package knows nothing of hooks, systems or access rights.
// Two invariants carry most of its uses of unsafe:
//
//   - A column's entry for a chunk is nil, or points to as many values of the
//     column's type as the chunk has capacity, allocated as that type.
//   - Rows past a chunk's length, and spare buffers, hold no pointers.
package storage
