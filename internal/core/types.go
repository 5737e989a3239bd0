package core

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Options are a type's settings in one world.
type Options struct {
	Settings
	// Clone, if set, replaces the shallow copy in a cell by a deep one.
	Clone func(mem.Cell)
}

// Settings are the options that can be compared.
type Settings struct {
	storage.Traits
	Name              string
	CloneOf           reflect.Type // the type that Options.Clone takes
	Relation          bool
	DespawnWithTarget bool
	EventLimit        int  // 0: the default
	Aliased           bool // copies share what the value points to
	Transient         bool // copies leave the type out
}

// Type is what one world knows of one Go type, in every role that it plays.
type Type struct {
	// Component is nil until the type is used as one, and always for relations and the hierarchy.
	Component *storage.Component
	number    int
	key       uintptr // in World.types; 0 for the hierarchy
	onAdd     []*hook
	onRemove  []*hook

	Name    string
	Kind    *mem.Kind
	Options Options
	// Presence is what filters on the type test: its Component, or the one that marks a source or a child.
	Presence *storage.Component
	Relation *Relation
	// Resource holds one value or none.
	Resource mem.Vector
	// Events and Removals are nil until they have a reader or a writer.
	Events, Removals *Channel

	removed []removal  // for versions
	undone  []removal  // likewise: changes that a restore took back
	staging mem.Vector // the value of a batch call
	holders atomic.Pointer[storage.Selector]
	changes atomic.Pointer[storage.Selector]
}

// TypeRef finds or registers a type in a world.
type TypeRef = func(*World) *Type

// TypeFor returns T's entry, and registers T without options if it has none.
func TypeFor[T any](w *World) *Type {
	if t := w.types.Get(mem.TypeKey[T]()); t != nil {
		return t
	}
	return register[T](w, Options{})
}

// Register gives T its options. They must be the same if T is already known.
func Register[T any](w *World, options Options) (err error) {
	w.CheckOutsideStage(callOf("Register", reflect.TypeFor[T]()))
	defer misuse.Catch(&err)
	options.checkCopying(reflect.TypeFor[T]())
	t := w.types.Get(mem.TypeKey[T]())
	if t == nil {
		t = register[T](w, options)
	}
	if t.Options.Settings != options.Settings {
		return fmt.Errorf("weft: %v was first registered or used with other options: register it once, before any other call names it", t.Kind.Type)
	}
	return nil
}

func (o *Options) checkCopying(t reflect.Type) {
	if o.CloneOf != nil && o.CloneOf != t {
		panic(misuse.Mistake("%v is registered with a function that clones a %v: pass CloneWith a func(%[1]v) %[1]v", t, o.CloneOf))
	}
	if o.Aliased && o.Transient || o.Clone != nil && (o.Aliased || o.Transient) {
		panic(misuse.Mistake("%v is registered with more than one of CloneWith, Aliased and Transient: keep one", t))
	}
}

func register[T any](w *World, options Options) *Type {
	w.CheckOutsideStage(fmt.Sprintf("a function that first uses %v", reflect.TypeFor[T]()))
	var t *Type
	if isHierarchyMarker[T]() {
		t = w.Hierarchy().ChildOf
	} else {
		checkNotPointer(reflect.TypeFor[T]())
		kind := mem.KindOf[T]()
		kind.Policy = mem.CopyPolicy{Clone: options.Clone, Aliased: options.Aliased, Transient: options.Transient}
		t = w.newType(kind, options)
		t.key = mem.TypeKey[T]()
	}
	w.types.Put(mem.TypeKey[T](), t)
	return t
}

func checkNotPointer(t reflect.Type) {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		panic(misuse.Mistake("%v is a pointer type, which cannot be a component, resource or event: "+
			"pass the %v itself, without & or *, or keep the pointer in a struct", t, t.Elem()))
	}
}

func (w *World) newType(kind *mem.Kind, options Options) *Type {
	name := options.Name
	if name == "" {
		name = qualifiedName(kind.Type)
	}
	if other := w.named[name]; other != nil {
		panic(misuse.Mistake("two types, %v and %v, are named %q in one world: "+
			"register one of them with ecs.Name before its first use", other.Kind.Type, kind.Type, name))
	}
	if options.Relation && options.Toggled {
		panic(misuse.Mistake("relation %v cannot be Toggled: unrelate and relate instead, or keep a flag in its value", kind.Type))
	}
	t := &Type{Name: name, Kind: kind, Options: options, number: len(w.Types)}
	t.Resource.Kind, t.staging.Kind = kind, kind
	w.named[name] = t
	w.Types = append(w.Types, t)
	if options.Relation {
		w.newRelation(t)
	}
	return t
}

func qualifiedName(t reflect.Type) string {
	if t.PkgPath() == "" {
		return t.String()
	}
	return t.PkgPath() + "." + t.Name()
}

// ComponentOf returns t's storage as a component, and makes it if need be.
func (w *World) ComponentOf(t *Type) *storage.Component {
	if t.Component == nil {
		t.checkHoldsValues()
		w.CheckOutsideStage(fmt.Sprintf("a function that first uses %v as a component", t.Kind.Type))
		t.Component = w.Store.NewComponent(t.Name, t.Kind, t.Options.Traits)
		w.setPresence(t, t.Component)
	}
	return t.Component
}

func (w *World) setPresence(t *Type, c *storage.Component) {
	t.Presence = c
	w.watchRemovals(t)
}

// presenceOf returns the component that filters on t test.
func (w *World) presenceOf(t *Type) *storage.Component {
	if t.Presence == nil {
		return w.ComponentOf(t)
	}
	return t.Presence
}

// checkHoldsValues panics for the types that filters can name but that are no components.
func (t *Type) checkHoldsValues() {
	switch {
	case t.Relation != nil:
		panic(misuse.Mistake("%v is a relation, not a component: use ecs.Relate, ecs.Targets and their kin, or a With filter", t.Kind.Type))
	case t.Presence != t.Component:
		panic(childOfMistake())
	}
}

func childOfMistake() error {
	return misuse.Mistake("ecs.ChildOf is for filters only: use ecs.SetParent and ecs.Parent")
}

// checkNotHierarchy panics for the hierarchy's type, whose Kind is not that of the Go type that stands for it.
func (t *Type) checkNotHierarchy() {
	if t.key == 0 {
		panic(childOfMistake())
	}
}

func (t *Type) checkTracked(call string) {
	if !t.Options.Tracked {
		panic(misuse.Mistake("%s[%v] needs change tracking: call ecs.Register[%[2]v](w, ecs.Tracked()) before its first use", call, t.Kind.Type))
	}
}

func (t *Type) checkToggled(call string) {
	if !t.Options.Toggled {
		panic(misuse.Mistake("%s[%v] needs an enable flag: call ecs.Register[%[2]v](w, ecs.Toggled()) before its first use", call, t.Kind.Type))
	}
}
