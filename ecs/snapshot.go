package ecs

import (
	"fmt"
	"strings"
	"sync"

	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/persist"
)

var (
	// ErrOpaque means that a type holds a pointer, function, channel or interface, which
	// cannot be copied or saved without a choice: see [CloneWith], [Aliased] and [Transient].
	// The error names the field. A slice or map that contains itself gives it too.
	ErrOpaque error
	// ErrEmptySnapshot means that a [Snapshot] was never taken, or that taking it failed.
	ErrEmptySnapshot error
)

// A Snapshot is a copy of all that a world's next frame depends on: entities and
// the order of their rows, components, hierarchy, relations, resources, events,
// change ticks, and the state of its schedulers.
//
// The zero Snapshot is ready. Reusing one keeps its memory, so that a ring of them
// allocates nothing for data without slices and maps. Do not copy one by assignment.
// It also reuses the memory of a resource's slices, if their elements hold no pointers or strings.
type Snapshot struct {
	_ [0]sync.Mutex // This makes go vet report copies.

	snapshotHolder //nolint:unused // package persist calls its method
}

type snapshotHolder = persist.Holder //nolint:unused // see Snapshot

// OnRestore has fn called after each [World.Restore] and [World.Load] that succeeds, until cancel is called.
// Those fire no other hook, and tell only the removal readers of [Local] types. So this is where to rebuild what is kept
// outside the world, such as an index or the sounds that are playing. If fn changes the world, a rollback changes the result.
func OnRestore(w *World, fn func()) (cancel func()) {
	if fn == nil {
		panic(nilHookMistake())
	}
	return w.restored.Add(&w.core, fn)
}

// Snapshot copies the world into s, slices and maps deeply. It works only between frames.
// If a value cannot be copied, it returns an error such as [ErrOpaque] and leaves s empty.
func (w *World) Snapshot(s *Snapshot) error { return s.inner("Snapshot").Take(&w.core) }

// Restore puts the world back into the state that s holds. It works only between
// frames, fires no hooks but [OnRestore], and changes nothing if it fails. Afterwards, pointers to
// components are stale, and a query on the world sees everything as changed.
//
// s stays as it is, and several worlds may restore it at once. A world other than
// the one that it came from registers the types that it lacks, with the same options.
func (w *World) Restore(s *Snapshot) error {
	return w.restored.Around("Restore", func() error { return w.persist.Restore(&w.core, s.inner("Restore")) })
}

func (s *Snapshot) inner(call string) *persist.Snapshot {
	if s == nil {
		panic(misuse.Mistake("%s was given a nil snapshot: pass the address of an ecs.Snapshot", call))
	}
	return persist.SnapshotOf(s)
}

// Checksum returns a hash of the world's state, which is equal for equal worlds in any
// process and on any platform. It is no defence against someone who forges a state.
//
// It covers what a [Snapshot] holds, except change ticks, readers' cursors, and whatever is
// behind the pointers of a [CloneWith] or [Aliased] type. It fails while systems run in parallel.
func (w *World) Checksum() (uint64, error) { return w.persist.Checksum(&w.core) }

// A Difference is a place where two worlds disagree.
type Difference struct {
	// Entity is zero if the place is in no entity.
	Entity Entity
	// Component is the name of a component, relation or resource, or of other state such as
	// a scheduler's frame number. It is empty if the entity itself differs.
	Component string
	// Field is the path within the value, as in "Items[2].Count", or empty for all of it.
	// For a relation it starts with the target, as in "[7v1].Weight".
	Field string
	// A and B say what each world has there.
	A, B string
}

// String returns the difference in a line, as in "entity 3v1 main.Health.Points: 10 != 9".
func (d Difference) String() string {
	place := d.Component
	if d.Field != "" && d.Field[0] != '[' {
		place += "."
	}
	place += d.Field
	if d.Entity != (Entity{}) {
		place = fmt.Sprintf("entity %v %s", d.Entity, place)
	}
	return fmt.Sprintf("%s: %s != %s", strings.TrimSpace(place), d.A, d.B)
}

// Diff returns the first difference between two worlds, or nil if they have none that
// [World.Checksum] would see. It goes through the entities by index and their components
// by name, then relations, resources, the order of rows, and the schedulers' state.
func Diff(a, b *World) (*Difference, error) {
	d, err := persist.Diff(&a.core, &b.core)
	if d == nil {
		return nil, err
	}
	return &Difference{Entity{d.Entity}, d.Name, d.Field, d.A, d.B}, nil
}
