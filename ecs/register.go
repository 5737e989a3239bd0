package ecs

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
)

// ComponentOption is a choice that [Register] makes for a type.
type ComponentOption struct {
	apply func(*registry.Options) error
}

// Register sets the options of T, as a component, relation, resource or event, in one world.
// A type that needs none is registered by its first use.
//
// It returns an error if T is already in use with other options, or if another type has its name.
func Register[T any](w *World, options ...ComponentOption) error {
	chosen, err := choose(options)
	if err != nil {
		return err
	}
	return w.core.Register(mem.TypeKey[T](), mem.KindOf[T](), chosen)
}

func choose(options []ComponentOption) (chosen registry.Options, err error) {
	for _, option := range options {
		if option.apply == nil {
			return chosen, errors.New("weft: an option is a zero value: make it with ecs.Sparse or its kin")
		}
		if err := option.apply(&chosen); err != nil {
			return chosen, err
		}
	}
	return chosen, nil
}

func setting(set func(*registry.Options)) ComponentOption {
	return ComponentOption{func(o *registry.Options) error { set(o); return nil }}
}

// Sparse keeps a component in a set of its own instead of in archetypes. Adding and removing it
// is several times faster and moves no other component; queries that join it with others are slower.
func Sparse() ComponentOption { return setting(func(o *registry.Options) { o.Sparse = true }) }

// Tracked records when each entity's value was added and changed, for [Added], [Changed] and [ChangesSince].
// It costs 16 bytes for each value, and a comparison for each row that a [Write] term visits.
func Tracked() ComponentOption { return setting(func(o *registry.Options) { o.Tracked = true }) }

// Toggled gives each value a flag for [SetEnabled]. It costs a byte for each value.
func Toggled() ComponentOption { return setting(func(o *registry.Options) { o.Toggled = true }) }

// Relation makes a type a relation, for [Relate]. A link is removed when either of its entities dies.
func Relation() ComponentOption { return setting(func(o *registry.Options) { o.Relation = true }) }

// DespawnWithTarget makes a type a [Relation] whose sources are despawned when one of their targets is.
func DespawnWithTarget() ComponentOption {
	return setting(func(o *registry.Options) { o.Relation, o.DespawnWithTarget = true, true })
}

// Name replaces a type's name, which is otherwise its package's path and its own name.
// Names order archetypes and find types in a save, so this keeps both the same across a rename.
func Name(name string) ComponentOption {
	return ComponentOption{func(o *registry.Options) error {
		o.Name = name
		if name == "" {
			return errors.New("weft: Name was given an empty name: pass one, or leave the option out")
		}
		return nil
	}}
}

// EventLimit sets how many events of a type, or removals of a component, wait for slow readers.
// Older ones are dropped, and the reader is told how many. The default is 1,048,576,
// or all that the latest frame has sent if that is more. A limit that is set here holds within a frame too.
func EventLimit(n int) ComponentOption {
	return ComponentOption{func(o *registry.Options) error {
		o.EventLimit = n
		if n < 1 {
			return fmt.Errorf("weft: EventLimit was given %d: pass 1 or more", n)
		}
		return nil
	}}
}

// Seal ends the world's set-up: from here on, the first use of a type that it does not know is a mistake.
// [World.Load] needs to know every type of a save. A sealed world finds one that was not registered where it is first
// used, and not when another process fails to load it.
func (w *World) Seal() {
	w.persist.RegisterMigrated(&w.core)
	w.core.Seal()
}
