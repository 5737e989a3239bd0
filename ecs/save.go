package ecs

import (
	"io"

	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/persist"
)

// The errors of [World.Load], and of [Unpack] for a parcel.
var (
	// ErrNotSave means that the input is empty, or a file of another kind.
	ErrNotSave error
	// ErrNewerSave means that a later version of Weft wrote the save, in a format that this one does not know.
	ErrNewerSave error
	// ErrCorrupt means that the save is cut short or damaged.
	ErrCorrupt error
	// ErrMismatch means that a sound save or snapshot holds a type that the
	// world does not know, or that has changed too much. The error names it.
	ErrMismatch error
)

// Save streams all that a [Snapshot] would hold to dst, in a form that any platform can load.
// It works only between frames. dst needs no buffering, and is not closed.
//
// Unexported fields are saved too. A type with pointers, functions, channels or interfaces
// must have MarshalBinary and UnmarshalBinary methods, or be [Transient]; otherwise Save
// returns [ErrOpaque] before it writes anything.
// It also finds a marshaler's error before it writes, and for that calls MarshalBinary more than once for a value.
func (w *World) Save(dst io.Writer) error {
	if dst == nil {
		panic(misuse.Mistake("Save was given a nil writer: pass a file or a buffer"))
	}
	return w.persist.Save(&w.core, dst)
}

// Load replaces the world's state by a save's, as [World.Restore] does with a snapshot.
// It reads to the end of the save and no further, and changes nothing if it fails.
//
// Types are found by name, so the world must know each one first: from [Register], or from a
// query, system, reader or writer that names it. It drops the [Transient] types that it does not know.
// Fields are found by name too: new ones stay zero and missing ones are dropped. Other changes need [Migrate] or [DiscardOnLoad].
func (w *World) Load(src io.Reader) error {
	if src == nil {
		panic(misuse.Mistake("Load was given a nil reader: pass a file or a buffer"))
	}
	return w.restored.Around("Load", func() error { return w.persist.Load(&w.core, src) })
}

// Migrate lets [World.Load] and [Unpack] read a type that has changed. Old declares the fields as they were
// saved, and convert runs for each component, resource, event or link of that type. Its error
// fails the load. name is what the type was saved under, or "" for the name that New has now.
//
// A type may have several migrations. Load takes the first of New and the Old types that
// has exactly the saved fields, or else the first that differs only in which fields it has.
// New is a candidate only for its own name.
//
// Where a New lies inside another type, its migrations apply too, whatever their names,
// unless the outer type loads without them and loses no field.
func Migrate[Old, New any](w *World, name string, convert func(Old) (New, error)) {
	persist.Migrate(&w.persist, &w.core, name, convert)
}

// DiscardOnLoad lets [World.Load] and [Unpack] drop all that was saved under a type's name.
// The entities that had such a component stay.
func DiscardOnLoad(w *World, name string) { w.persist.DiscardOnLoad(&w.core, name) }
