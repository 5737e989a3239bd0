// Package persist works on the whole state of a world: it copies, hashes, stores and compares it.
// The state is the store, the sections of each type, and the counters, in that order.
//
//   - state.go: what a world keeps for this package, and the commit that ends a restore or a load.
//   - section.go and section_*.go: each kind of state that a type has outside the store.
//   - snapshot.go, snapshot_size.go: copies in memory, and how much of it they take.
//   - restore_hooks.go: who is told of a restore or a load.
//   - save.go, store_write.go, column_write.go: saves and checksums.
//   - load.go, load_unknown.go, store_read.go, column_read.go: reading and checking a save.
//   - contents.go: a save that is read without a world.
//   - target.go: which type takes what was saved under a name, migrations included.
//   - parcel.go, parcel_pack.go, parcel_read.go, parcel_build.go: some entities as bytes, and back in any world.
//   - diff.go, store_diff.go: the first difference between two worlds.
package persist
