package structure

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
)

// listed is a pointer to one of Values0 to Values8, whose fields may have any type that a component can.
type listed interface{ fields() []mem.GoType }

// Bundle is a struct whose fields are components, resolved in one world. It is a user's, or one of Values0 to Values8.
type Bundle struct {
	key   uintptr
	parts []bundlePart
	dense bool // No part is sparse.

	// These are right while epoch is the world's.
	epoch  uint64
	table  *storage.Table // This is the archetype of a spawn.
	hooked bool           // A part has a hook on adding.

	goType     mem.GoType
	components []*storage.Component
	blanks     []bundlePart // These are the parts named _, whose bytes Go leaves undefined.
	unknown    []mem.GoType // These are the fields that a bundle for removing leaves out, because no entity can have them.

	// A value that a caller passed by its address would be allocated, so it is copied here.
	single  mem.Cell         // This holds that of a user's bundle in a call on one entity, until any hook runs.
	sources []storage.Source // These are the table components of single.
	staging mem.Vector       // This holds those of the batch calls that are under way.
}

type bundlePart struct {
	t      *Type
	c      *storage.Component
	offset uintptr
}

// in returns the part's value in one of the bundle.
func (p *bundlePart) in(value mem.Cell) mem.Cell { return mem.Repeat(value).Field(p.offset).At(0) }

// ecsPackage is the path of the package that declares Entity and Shared, whose fields are no components.
var ecsPackage = PublicPackage("ecs")

// fieldsOf returns the types of a bundle's fields. It panics for what is a mistake in any world.
func fieldsOf(g mem.GoType) (fields []mem.GoType) {
	if values, ok := g.Witness.(listed); ok {
		fields = values.fields()
		for _, field := range fields {
			CheckNotPointer(field.Reflect())
		}
		return fields
	}
	bundle := g.Reflect()
	if bundle.Kind() != reflect.Struct {
		panic(misuse.Mistake("%v cannot be a bundle: pass a struct whose fields are components, and no pointer to it", bundle))
	}
	for field := range bundle.Fields() {
		t := field.Type
		switch {
		case field.PkgPath == ecsPackage:
			panic(misuse.Mistake("%v is one value, and no bundle: make it a field of a struct, or use Spawn1, Add or Remove", bundle))
		case t.Kind() == reflect.Pointer && t.Name() == "":
			panic(misuse.Mistake("field %s of bundle %v is a pointer, which cannot be a component: "+
				"hold the %v itself, or keep the pointer in a struct", field.Name, bundle, t.Elem()))
		case t.PkgPath() == "":
			panic(misuse.Mistake("field %s of bundle %v has the type %v, but each field is a component and needs a type of its own: "+
				"define one for it; if %[2]v is itself the component, use Spawn1, Add or Remove", field.Name, bundle, t))
		case slices.ContainsFunc(fields, func(earlier mem.GoType) bool { return earlier.Reflect() == t }):
			panic(misuse.Mistake("bundle %v has two fields of type %v: an entity has one of each; define a type for field %s", bundle, t, field.Name))
		}
		fields = append(fields, mem.GoTypeFor(t))
	}
	return fields
}

// newBundleKind checks a bundle, and returns a kind that takes its values field by field.
// The methods that it has from embedded fields, such as MarshalBinary, would otherwise hide the entities in it.
func newBundleKind(g mem.GoType) *mem.Kind {
	fields, kind := fieldsOf(g), g.NewKind()
	if _, ok := g.Witness.(listed); !ok {
		named := make([]reflect.StructField, len(fields))
		for i, field := range fields {
			named[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: field.Reflect()}
		}
		kind.Plan = mem.KindFor(reflect.StructOf(named)).Plan
	}
	return kind
}

// bundleOf resolves a bundle, and registers the types in it that are new.
func (w *World) bundleOf(g mem.GoType) *Bundle {
	b := w.bundles.Get(g.Key())
	if b == nil {
		b = w.newBundle(g, true)
		w.bundles.Put(g.Key(), b)
	}
	return b
}

// knownPartOf resolves the components of a bundle that an entity can have. Like Remove, it registers nothing.
func (w *World) knownPartOf(g mem.GoType) *Bundle {
	key := g.Key() + 1
	b := w.bundles.Get(key)
	if b == nil {
		b = w.newBundle(g, false)
		w.bundles.Put(key, b)
	} else if slices.ContainsFunc(b.unknown, w.isComponent) {
		*b = *w.newBundle(g, false)
	}
	return b
}

// isComponent reports whether a type is in use as a component. It panics if the type cannot be one.
func (w *World) isComponent(g mem.GoType) bool {
	t := w.Types.ByKey(g.Key())
	if t == nil {
		return false
	}
	t.CheckPlain()
	return t.Component != nil
}

// checkComponent panics unless a type, which the world may never have seen, can be a component.
func (w *World) checkComponent(g mem.GoType) {
	if t := w.Types.ByKey(g.Key()); t != nil {
		t.CheckPlain()
		return
	}
	CheckNotPointer(g.Reflect())
	if MarksHierarchy(g.Reflect()) {
		panic(registry.ChildOfMistake())
	}
	w.CheckUnsealed(g.Reflect())
}

func (w *World) newBundle(g mem.GoType, register bool) *Bundle {
	fields := fieldsOf(g)
	for i, field := range fields {
		w.checkComponent(field)
		if slices.ContainsFunc(fields[:i], func(earlier mem.GoType) bool { return earlier.Key() == field.Key() }) {
			panic(misuse.Mistake("a spawn has two values of type %v: an entity has one of each; define a type for the second", field.Reflect()))
		}
	}
	b := &Bundle{key: g.Key(), goType: g, dense: true, staging: mem.Vector{Kind: g.NewKind()}}
	b.parts, b.components = make([]bundlePart, 0, len(fields)), make([]*storage.Component, 0, len(fields))
	if _, ok := g.Witness.(listed); !ok && register {
		b.single = mem.Cell{Ptr: b.staging.Kind.Alloc(1)}
	}
	for i, field := range fields {
		if !register && !w.isComponent(field) {
			b.unknown = append(b.unknown, field)
			continue
		}
		t, declared := w.TypeOf(field), g.Reflect().Field(i)
		part := bundlePart{t, w.ComponentOf(t), declared.Offset}
		b.parts, b.components, b.dense = append(b.parts, part), append(b.components, part.c), b.dense && !t.Options.Sparse
		if !b.single.IsZero() && !t.Options.Sparse {
			b.sources = append(b.sources, storage.Source{Component: part.c, Value: part.in(b.single)})
		}
		if declared.Name == "_" && t.Kind.Size > 0 {
			b.blanks = append(b.blanks, part)
		}
	}
	return b
}

// archetype returns the table of a spawn, and brings all that depends on the world's epoch up to date.
func (b *Bundle) archetype(w *World) *storage.Table {
	if b.epoch != w.epoch {
		b.refresh(w)
	}
	return b.table
}

func (b *Bundle) refresh(w *World) {
	b.epoch, b.table, b.hooked = w.epoch, w.Store.Archetype(b.components), b.hasHooksOnAdding()
}

func (b *Bundle) hasHooksOnAdding() bool {
	return slices.ContainsFunc(b.parts, func(part bundlePart) bool { return part.t.OnAdd != nil })
}

// addedTo returns the archetype of a table's entity that gains the bundle. No component has the number that is its key.
func (b *Bundle) addedTo(w *World, t *storage.Table) *storage.Table {
	return w.Store.Reshaped(t, ^b.key, b.components, true)
}

// removedFrom is addedTo for an entity that loses the bundle.
func (b *Bundle) removedFrom(w *World, t *storage.Table) *storage.Table {
	return w.Store.Reshaped(t, ^(b.key + 1), b.components, false)
}

// clearBlanks makes the blank fields of a value zero.
func (b *Bundle) clearBlanks(value mem.Cell) {
	for i := range b.blanks {
		b.blanks[i].t.Kind.Zero(b.blanks[i].in(value))
	}
}

// release lets the collector free what a value of the bundle points to, once it has been used.
func (b *Bundle) release(value mem.Cell) { b.staging.Kind.Release(value.Ptr, 1) }
