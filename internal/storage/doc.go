// Package storage keeps entities and their components in memory, and walks them.
//
// Everything lives in a [Table]: a linked list of chunks, all full but the last.
// An archetype is the table of the entities that have one exact set of table
// components; a sparse set is the table of one component, with an index of its
// own. A [Place] names a row of either kind, so rows are moved, reserved, cut
// into jobs and copied by the same code.
//
// The package knows nothing of hooks, systems or access rights, and is the only
// one in the library's core that uses unsafe. Two invariants carry most uses:
//
//   - A column's entry for a chunk is nil, or points to as many values of the
//     column's type as the chunk has capacity, allocated as that type.
//   - Rows past a chunk's length, and spare buffers, hold no pointers.
package storage
