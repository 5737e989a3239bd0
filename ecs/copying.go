package ecs

import (
	"fmt"
	"reflect"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
)

// CloneWith has snapshots, prefabs and [Clone] copy a T by calling clone, whose result must
// share no changing memory with its argument. The checksum does not look behind T's pointers,
// and copies do not translate the entities there without [TranslateWith].
//
// Like [Aliased] and [Transient], it also applies where a T that needs it lies inside a type without such an option.
func CloneWith[T any](clone func(T) T) ComponentOption {
	return ComponentOption{func(o *registry.Options) error {
		if clone == nil {
			return fmt.Errorf("weft: CloneWith was given a nil function: pass one that copies a %v", reflect.TypeFor[T]())
		}
		o.CloneOf = reflect.TypeFor[T]()
		o.Clone = func(cell mem.Cell) {
			v := mem.As[T](cell)
			*v = clone(*v)
		}
		return nil
	}}
}

// TranslateWith has prefabs, [Clone] and [Unpack] call visit on each new copy of a T, which needs [CloneWith] too.
// visit replaces each entity behind the copy's pointers by what translate returns for it, so that references
// to the original's family lead to the copy's. Entities elsewhere in T are translated without it.
func TranslateWith[T any](visit func(v *T, translate func(Entity) Entity)) ComponentOption {
	return ComponentOption{func(o *registry.Options) error {
		if visit == nil {
			return fmt.Errorf("weft: TranslateWith was given a nil function: pass one that visits a %v", reflect.TypeFor[T]())
		}
		o.TranslateOf = reflect.TypeFor[T]()
		o.Translate = func(cell mem.Cell, translate func(entity.ID) entity.ID) {
			visit(mem.As[T](cell), func(e Entity) Entity { return Entity{translate(e.id)} })
		}
		return nil
	}}
}

// Aliased lets copies of a value share what its pointers, functions, channels and interfaces
// refer to, which suits things that never change, such as a mesh. Slices and maps are still copied.
// What is shared is neither rolled back nor part of the checksum.
func Aliased() ComponentOption { return setting(func(o *registry.Options) { o.Aliased = true }) }

// Transient keeps a type's values out of snapshots, checksums and saves, which suits
// handles to windows, connections and caches. Prefabs, [Clone] and [Pack] skip the type.
//
// A transient resource is untouched by [World.Restore] and [World.Load]. Which entities have a
// transient component or link is still part of the state, because it decides the order of rows:
// Restore leaves an entity the value that it has now, or zero if it has none, and Load gives zero.
// Unread transient events are dropped, and count as missed.
//
// Inside another type, a transient type with pointers is left out likewise. In a slice or a map, Restore makes it zero.
// So it does in an event, where the running hash of events still counts its fields other than pointers.
// It cannot be part of a map's key.
func Transient() ComponentOption { return setting(func(o *registry.Options) { o.Transient = true }) }
