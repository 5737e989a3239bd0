package ecs

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

// Type is one of a world's types, for code that learns of it at run time: a scripting layer, a level loader, an editor.
// Get one from [World.Type], [World.Types] or [Define]. It works with == and as a map key.
//
// Its methods do what the functions of the same names do, on the type's world, and need the same declarations.
// A value that is passed in or copied out is of the type's [Type.GoType]; any other is an error, and changes nothing.
// A scope must be on the type's world. Its terms, filters and commands also serve any other world that has a type of the same name and Go type.
type Type struct {
	typeHandle
	world *World
}

type typeHandle = structure.Handle

// Define makes a type that is known by its name alone, with values of goType, which may come from [reflect.StructOf].
// It is a component, relation or resource like any other. Two of one Go type are two types, and neither is that Go type's own.
//
// Defining a type again in the same way returns it. It is an error if the name is another type's,
// if the options do not fit, or if the world is sealed.
func Define(w *World, name string, goType reflect.Type, options ...ComponentOption) (Type, error) {
	chosen, err := choose(options)
	if err != nil {
		return Type{}, err
	}
	if chosen.Name != "" && chosen.Name != name {
		return Type{}, fmt.Errorf("weft: cannot define %q with the Name %q: leave that option out", name, chosen.Name)
	}
	chosen.Name = name
	t, err := w.core.DefineNamed(goType, chosen)
	return w.typeFrom(t), err
}

func (w *World) typeFrom(t *structure.Type) Type {
	if t == nil {
		return Type{}
	}
	return Type{structure.NewHandle(&w.core.World, t), w}
}

// Type returns the type with a name, or false if the world knows none. The name is the full one, as in
// "example.com/game.Health", or else "game.Health" or "Health" if only one type fits that. Systems may call it.
func (w *World) Type(name string) (Type, bool) {
	t := w.core.Types.Find(name)
	return w.typeFrom(t), t != nil
}

// Types returns all types that the world knows, sorted by name. [ChildOf] is not among them. Systems may call it.
func (w *World) Types() (all []Type) {
	for _, t := range w.core.Types.Sorted() {
		if t.Role != registry.Hierarchy {
			all = append(all, w.typeFrom(t))
		}
	}
	return all
}

func (t Type) entry() *structure.Type {
	_, entry := structure.Resolve(t)
	return entry
}

func (t Type) in(scope Scope) core.Named { return scopeOf(scope).Named(structure.Resolve(t)) }

// Name returns the type's full name: its package's path and its own name, or the one that [Name] or [Define] gave it.
func (t Type) Name() string { return t.entry().Name }

// String returns the type's name, or "no type" for the zero Type.
func (t Type) String() string {
	if t == (Type{}) {
		return "no type"
	}
	return t.Name()
}

// GoType returns the Go type of the values.
func (t Type) GoType() reflect.Type { return t.entry().Kind.Type }

// IsRelation reports whether the type is a [Relation]. Any other can be a component, and both can be resources.
func (t Type) IsRelation() bool { return t.entry().Role == registry.Relation }

// Add is [Add].
func (t Type) Add(e Entity, v any) error {
	w, entry := structure.Resolve(t)
	return w.AddNamed(entry, e.id, v)
}

// Remove is [Remove].
func (t Type) Remove(e Entity) error {
	w, entry := structure.Resolve(t)
	return w.RemoveNamed(entry, e.id)
}

// Get is [Get]. It allocates the copy.
func (t Type) Get(scope Scope, e Entity) (any, bool) { return t.in(scope).Get(e.id) }

// Mut is [Mut]. It returns a pointer to a value of the type's Go type, or else nil.
func (t Type) Mut(scope Scope, e Entity) any { return t.in(scope).Mut(e.id) }

// Has is [Has].
func (t Type) Has(scope Scope, e Entity) bool { return t.in(scope).Has(e.id) }

// SetEnabled is [SetEnabled].
func (t Type) SetEnabled(scope Scope, e Entity, on bool) error {
	return t.in(scope).SetEnabled(e.id, on)
}

// Enabled is [Enabled].
func (t Type) Enabled(scope Scope, e Entity) bool { return t.in(scope).Enabled(e.id) }

// Relate is [Relate].
func (t Type) Relate(source, target Entity, v any) error {
	w, entry := structure.Resolve(t)
	return w.RelateNamed(entry, source.id, target.id, v)
}

// Unrelate is [Unrelate].
func (t Type) Unrelate(source, target Entity) error {
	w, entry := structure.Resolve(t)
	return w.UnrelateNamed(entry, source.id, target.id)
}

// GetRelation is [GetRelation].
func (t Type) GetRelation(scope Scope, source, target Entity) (any, bool) {
	return t.in(scope).GetRelation(source.id, target.id)
}

// MutRelation is [MutRelation]. It returns a pointer to a value of the type's Go type, or else nil.
func (t Type) MutRelation(scope Scope, source, target Entity) any {
	return t.in(scope).MutRelation(source.id, target.id)
}

// Targets is [Targets].
func (t Type) Targets(scope Scope, source Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { core.LinkedNamed(t.in(scope), source.id, links.Outgoing, yield) }
}

// Sources is [Sources].
func (t Type) Sources(scope Scope, target Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { core.LinkedNamed(t.in(scope), target.id, links.Incoming, yield) }
}

// GetResource is [GetResource].
func (t Type) GetResource(scope Scope) (any, bool) { return t.in(scope).GetResource() }

// SetResource is [SetResource].
func (t Type) SetResource(scope Scope, v any) error { return t.in(scope).SetResource(v) }

// RemoveResource is [RemoveResource].
func (t Type) RemoveResource(scope Scope) bool { return t.in(scope).RemoveResource() }

// ChangesSince is [ChangesSince].
func (t Type) ChangesSince(scope Scope, v Version, fn func(Entity, Change)) error {
	return core.EachChangeNamed(t.in(scope), uint64(v), fn)
}

// Migrate is [Migrate] to this type. Convert gets each value as one of the Go type old.
func (t Type) Migrate(name string, old reflect.Type, convert func(any) (any, error)) {
	entry := t.entry()
	t.world.persist.MigrateNamed(&t.world.core, entry, name, old, convert)
}

// NewRemovalReader is [NewRemovalReader].
func (t Type) NewRemovalReader() *EventReader[Entity] {
	entry := t.entry()
	reader := core.NewReader(&t.world.core, structure.RefTo(entry), true)
	return &EventReader[Entity]{reader.Declaration(), reader}
}

// OnAdd is [OnAdd]. Like the other hooks of a type, fn gets a pointer to the value.
func (t Type) OnAdd(fn func(Entity, any)) (cancel func()) { return t.hook(true, fn) }

// OnRemove is [OnRemove].
func (t Type) OnRemove(fn func(Entity, any)) (cancel func()) { return t.hook(false, fn) }

// OnRelate is [OnRelate].
func (t Type) OnRelate(fn func(source, target Entity, v any)) (cancel func()) {
	return t.linkHook(true, fn)
}

// OnUnrelate is [OnUnrelate].
func (t Type) OnUnrelate(fn func(source, target Entity, v any)) (cancel func()) {
	return t.linkHook(false, fn)
}

func (t Type) hook(onAdd bool, fn func(Entity, any)) func() {
	if fn == nil {
		panic(nilHookMistake())
	}
	entry := t.entry()
	return t.world.core.AddHook(structure.RefTo(entry), false, onAdd, func(id, _ core.ID, value mem.Cell) {
		fn(Entity{id}, entry.Kind.Pointer(value))
	})
}

func (t Type) linkHook(onAdd bool, fn func(source, target Entity, v any)) func() {
	if fn == nil {
		panic(nilHookMistake())
	}
	entry := t.entry()
	entry.CheckRelation()
	return t.world.core.AddHook(structure.RefTo(entry), true, onAdd, func(source, target core.ID, value mem.Cell) {
		fn(Entity{source}, Entity{target}, entry.Kind.Pointer(value))
	})
}
