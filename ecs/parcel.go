package ecs

import "github.com/weft-ecs/weft/internal/mem"

// Pack appends a parcel to dst, and returns the result. It holds some entities and their descendants, with their components,
// enable flags and the links among them, for [Unpack] in any world and any process. The world does not change.
//
// Values are written as by [World.Save], and a type that it refuses gives [ErrOpaque]. [Local] and [Transient] types are left out.
// A dead root gives [ErrDead]. After an error, Pack returns dst as it was.
// A repeated root is packed once, no roots make an empty parcel, and equal entities give equal bytes.
func Pack(w *World, dst []byte, roots ...Entity) ([]byte, error) {
	return w.persist.Pack(&w.core, dst, mem.IDs(roots))
}

// Unpack spawns copies of the entities in a parcel, and returns one for each root that [Pack] was given, in that order.
// A root has no parent unless it descends from another. Children, sources and targets keep their order.
// Entities in values that referred to those in the parcel refer to the copies, and all others are zero;
// behind pointers that needs [TranslateWith]. Hooks fire when all copies stand.
// Of the keys of a map that become zero, one stays. The copies get the ids of as many single spawns, root by root and
// parents first, so equal parcels give equal worlds the same ids and order of rows.
//
// Types and fields are found as by [World.Load], which has the same errors, and [Migrate] and [DiscardOnLoad] apply.
// After an error nothing has changed. Unpack keeps no reference to the parcel. It cannot be called from a hook.
//
// A migration sees the entities of the world that packed. Unlike in a save, [Sparse] may differ, and so may [Toggled]
// unless a packed value is disabled. A type that is [Transient] only here is dropped.
func Unpack(w *World, parcel []byte) (roots []Entity, err error) {
	ids, err := w.persist.Unpack(&w.core, parcel)
	return mem.Wrapped[Entity](ids), err
}
