package commands

import (
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/structure"
)

// Pack records [ecs.Pack]. When the list is applied, done gets the result, so the parcel has the effects of the
// commands before it and none of those after it. done may keep the parcel, and cannot change the world's structure.
func Pack(list *List, done func(parcel []byte, err error), roots ...ecs.Entity) {
	if done == nil {
		panic(misuse.Mistake("Pack was given a nil function: pass one that takes the parcel"))
	}
	list.buffer().Pack(mem.IDs(roots), func(w *structure.World, roots []structure.ID) {
		parcel, err := ecs.Pack(w.Outer.(*ecs.World), nil, mem.Wrapped[ecs.Entity](roots)...)
		defer w.Thaw(w.Freeze("the function given to commands.Pack"))
		done(parcel, err)
	})
}

// Unpack records [ecs.Unpack] of a copy of the parcel, and returns placeholders for its roots.
// For a damaged parcel it returns an error and records nothing. A parcel that the world refuses,
// as for an unknown type, is an error of applying the list, and the commands on its roots are skipped.
func Unpack(list *List, parcel []byte) (roots []ecs.Entity, err error) {
	n, err := persist.CountRoots(parcel)
	if err != nil {
		return nil, err
	}
	parcel = slices.Clone(parcel)
	return mem.Wrapped[ecs.Entity](list.buffer().Unpack(n, func(w *structure.World) ([]structure.ID, error) {
		roots, err := ecs.Unpack(w.Outer.(*ecs.World), parcel)
		return mem.IDs(roots), err
	})), nil
}
