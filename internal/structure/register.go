package structure

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// Type is what one world knows of one type.
type Type = registry.Type

// TypeRef finds or registers a type in a world.
type TypeRef = func(*World) *Type

// TypeFor returns T's entry, and registers T without options if it has none.
func TypeFor[T any](w *World) *Type { return w.TypeOf(mem.GoTypeOf[T]()) }

// TypeOf is TypeFor for code that is not generic.
func (w *World) TypeOf(g mem.GoType) *Type {
	if t := w.Types.ByKey(g.Key()); t != nil {
		return t
	}
	return w.register(g.Key(), g.NewKind(), registry.Options{})
}

// RelationFor returns R's entry, and registers R as a relation without options if it has none.
func RelationFor[R any](w *World) *Type { return w.relationOf(mem.GoTypeOf[R]()) }

func (w *World) relationOf(g mem.GoType) *Type {
	t := w.Types.ByKey(g.Key())
	if t == nil {
		t = w.register(g.Key(), g.NewKind(), registry.Options{Settings: registry.Settings{Relation: true}})
	}
	t.CheckRelation()
	return t
}

// Register gives the Go type with a key its options. They must be the same if the type is already known.
func (w *World) Register(key uintptr, kind *mem.Kind, options registry.Options) (err error) {
	w.CheckOutsideStage(callOf("Register", kind.Type))
	defer misuse.Catch(&err)
	options.Check(kind)
	t := w.Types.ByKey(key)
	if t == nil {
		t = w.register(key, kind, options)
	}
	if t.Options.Settings != options.Settings {
		return fmt.Errorf("weft: %v was first registered or used with other options: register it once, before any other call names it", t.Kind.Type)
	}
	return nil
}

// register makes the type that a Go type stands for.
func (w *World) register(key uintptr, kind *mem.Kind, options registry.Options) *Type {
	w.CheckOutsideStage(fmt.Sprintf("a function that first uses %v", kind.Type))
	if MarksHierarchy(kind.Type) {
		t := w.ChildOf()
		w.Types.Bind(key, t)
		return t
	}
	t := w.Define(kind, options)
	w.countArrivals(t)
	w.Types.Bind(key, t)
	w.policies.Decide(t.Kind)
	return t
}

// Define makes a type that is found by its name alone. Any number of those may have values of one Go type.
// The kind must be new, because it takes the options' copy policy.
func (w *World) Define(kind *mem.Kind, options registry.Options) *Type {
	CheckNotPointer(kind.Type)
	w.CheckUnsealed(kind.Type)
	options.Check(kind)
	kind.Policy = mem.CopyPolicy{Clone: options.Clone, Translate: options.Translate, Aliased: options.Aliased, Transient: options.Transient || options.Local}
	w.policies.Follow(kind)
	name := cmp.Or(options.Name, qualifiedName(kind.Type))
	if !options.Relation {
		return w.addType(name, registry.Plain, kind, options)
	}
	t := w.addType(name, registry.Relation, kind, options)
	t.Links = links.NewRelation(&w.Store, name, kind, options.Tracked)
	w.setPresence(t, t.Links.Lists[links.Outgoing])
	w.findDespawnWatched()
	return t
}

// addType makes a type without storage. Users' code may be the first to use one in the middle of
// a call that has frozen the world and is going through its types, such as a snapshot.
func (w *World) addType(name string, role registry.Role, kind *mem.Kind, options registry.Options) *Type {
	if w.frozenBy != "" {
		w.Types.Detach()
	}
	return w.Types.Add(name, role, kind, options)
}

// ChildOf returns the hierarchy's type, and makes the hierarchy if need be.
func (w *World) ChildOf() *Type {
	if w.Hierarchy == nil {
		settings := registry.Settings{Name: links.HierarchyName, Traits: storage.Traits{Sparse: true, Tracked: true}}
		w.childOf = w.addType(settings.Name, registry.Hierarchy, mem.KindOf[links.Sibling](), registry.Options{Settings: settings})
		w.Hierarchy = links.NewHierarchy(&w.Store)
		w.copier.Hierarchy = w.Hierarchy
		w.setPresence(w.childOf, w.Hierarchy.Siblings)
		w.findDespawnWatched()
	}
	return w.childOf
}

// TypeLike returns the world's entry for a type that may be another world's, and makes it with the same options
// if need be. It returns nil if the world knows that name or that Go type in another way, or is sealed.
func (w *World) TypeLike(other *Type) *Type {
	t := w.Types.ByName(other.Name)
	switch {
	case t == other:
		return t
	case t != nil:
		if t.Role != other.Role || t.Kind.Type != other.Kind.Type || t.Options.Settings != other.Options.Settings {
			return nil
		}
		return t
	case other.Role == registry.Hierarchy:
		return w.ChildOf()
	case w.sealed:
	case other.Key == 0:
		return w.Define(new(*other.Kind), other.Options)
	case w.Types.ByKey(other.Key) == nil:
		return w.register(other.Key, new(*other.Kind), other.Options)
	}
	return nil
}

// MarksHierarchy reports whether a Go type stands for having a parent.
func MarksHierarchy(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.Implements(reflect.TypeFor[hierarchyMarked]())
}

// CheckNotPointer panics for an unnamed pointer type, which is a slip for the type that it points to.
func CheckNotPointer(t reflect.Type) {
	if t.Kind() == reflect.Pointer && t.Name() == "" {
		panic(misuse.Mistake("%v is a pointer type, which cannot be a component, resource or event: "+
			"pass the %v itself, without & or *, or keep the pointer in a struct", t, t.Elem()))
	}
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
		t.CheckPlain()
		w.CheckOutsideStage(fmt.Sprintf("a function that first uses %v as a component", t))
		w.Types.SetComponent(t, w.Store.NewComponent(t.Name, t.Kind, t.Traits()))
		t.Component.Local = t.Options.Local
		w.setPresence(t, t.Component)
	}
	return t.Component
}

func (w *World) setPresence(t *Type, c *storage.Component) {
	t.Presence = c
	if t.Options.Tracked {
		t.Past = w.History.Track(&w.Store, c)
	}
	w.watchRemovals(t)
}

// PresenceOf returns the component that filters on t test.
func (w *World) PresenceOf(t *Type) *storage.Component {
	if t.Presence == nil {
		return w.ComponentOf(t)
	}
	return t.Presence
}
