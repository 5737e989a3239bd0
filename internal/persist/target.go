package persist

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/internal/value"
)

// A target says what becomes of the values saved under one name.
type target struct {
	name       string
	t          *structure.Type
	kind       *mem.Kind          // If this is nil, the values are discarded.
	component  *storage.Component // This is set if the values are components.
	renamed    bool               // Only a migration may read the values.
	migrations []migration
	unknown    *unknownType  // This is set if the world does not know the name.
	kept       *value.Column // If this is set, it gets the values as they were saved.
}

// A migration is the user's word on what becomes of the values saved under a name.
type migration struct {
	name    string            // If this is empty, it is the name of the new type.
	to      structure.TypeRef // If this is nil, the values are discarded.
	from    *mem.Kind
	convert func(dst, src mem.Cell) error
}

// Migrate has Load read what was saved under a name as an Old, and convert it.
func Migrate[Old, New any](p *State, w *core.World, name string, convert func(Old) (New, error)) {
	from := mem.KindOf[Old]()
	checkMigration(w, from, convert != nil)
	p.migrations = append(p.migrations, migration{name, structure.TypeFor[New], from, func(dst, src mem.Cell) (err error) {
		*mem.As[New](dst), err = convert(*mem.As[Old](src))
		return err
	}})
}

// MigrateNamed is Migrate for a type's entry, with values in interfaces.
func (p *State) MigrateNamed(w *core.World, t *structure.Type, name string, old reflect.Type, convert func(any) (any, error)) {
	if old == nil {
		panic(misuse.Mistake("Migrate was given a nil Go type: pass the one that %v was saved as", t))
	}
	from, t := mem.KindFor(old), w.Own(t)
	checkMigration(w, from, convert != nil)
	p.migrations = append(p.migrations, migration{name, structure.RefTo(t), from, func(dst, src mem.Cell) error {
		v, err := convert(from.Box(src))
		if err != nil {
			return err
		}
		if !t.Kind.Fits(v) {
			return fmt.Errorf("it has returned a value of type %T: return a %v", v, t.Kind.Type)
		}
		t.Kind.Unbox(dst, v)
		return nil
	}})
}

func checkMigration(w *core.World, from *mem.Kind, hasFunction bool) {
	w.CheckOutsideStage("Migrate")
	if !hasFunction {
		panic(misuse.Mistake("Migrate was given a nil function: pass one that converts a %v", from.Type))
	}
	if err := from.Plan.Opaque(); err != nil {
		panic(misuse.Mistake("Migrate cannot read a %v from a save: %w: declare it with the fields that were saved", from.Type, err))
	}
}

// DiscardOnLoad has Load pass over what was saved under a name.
func (p *State) DiscardOnLoad(w *core.World, name string) {
	w.CheckOutsideStage("DiscardOnLoad")
	if name == "" || strings.HasPrefix(name, links.HierarchyName) {
		panic(misuse.Mistake("DiscardOnLoad was given %q: pass the name under which one of your types was saved", name))
	}
	p.migrations = append(p.migrations, migration{name: name})
}

// nestedMigrations returns the migrations for values inside others. Those from a type's own name come first.
// A defined type lies inside no other, even if its Go type does.
func (p *State) nestedMigrations(w *core.World) value.Migrations {
	nested := value.Migrations{}
	for _, renaming := range []bool{false, true} {
		for _, m := range p.migrations {
			if m.to == nil {
				continue
			}
			t := m.to(&w.World)
			if renames := m.name != "" && m.name != t.Name; renames == renaming && !t.Defined() {
				nested[t.Kind.Type] = append(nested[t.Kind.Type], m.from.Migration(m.convert))
			}
		}
	}
	return nested
}

// RegisterMigrated has the world know the types that migrations lead to, which Load would otherwise register.
func (p *State) RegisterMigrated(w *core.World) {
	for _, m := range p.migrations {
		if m.to != nil {
			m.to(&w.World)
		}
	}
}

// A finder returns the target of a type's name.
type finder func(w *core.World, name string) (target, error)

// ownTarget is the finder that knows no migrations.
func ownTarget(w *core.World, name string) (target, error) {
	t := w.Types.ByName(name)
	if t == nil {
		return target{}, unknownTypeError{name}
	}
	return target{name: name, t: t, kind: t.Kind}, nil
}

// savedTarget is the finder for a save.
func (p *State) savedTarget(w *core.World, name string) (target, error) {
	var to target
	for _, m := range p.migrations {
		if m.to == nil {
			if m.name == name {
				return target{name: name}, nil
			}
			continue
		}
		t := m.to(&w.World)
		if cmp.Or(m.name, t.Name) != name {
			continue
		}
		if to.t != nil && t != to.t {
			panic(misuse.Mistake("%q has migrations to both %v and %v: keep those to one type", name, to.t, t))
		}
		to = target{name: name, t: t, kind: t.Kind, renamed: t.Name != name, migrations: append(to.migrations, m)}
	}
	var err error
	if to.t == nil {
		to, err = ownTarget(w, name)
	}
	if to.t != nil && to.t.Options.Local {
		return target{}, fmt.Errorf("%w: it holds %q, which is Local here: call ecs.DiscardOnLoad with that name", value.ErrMismatch, name)
	}
	return to, err
}

// componentTarget returns where the rows of a store's component go, be it a user's or one that holds links.
func componentTarget(w *core.World, name string, find finder) (target, error) {
	if name == links.HierarchyName || name == links.FamiliesName {
		w.ChildOf()
		if name == links.HierarchyName {
			return listTarget(name, w.Hierarchy.Siblings), nil
		}
		return listTarget(name, w.Hierarchy.Families), nil
	}
	to, err := find(w, name)
	if err != nil {
		for _, side := range links.Sides {
			if relation, ok := strings.CutSuffix(name, side.Suffix()); ok {
				return linkListTarget(w, relation, side, find)
			}
		}
	}
	switch {
	case to.t == nil:
	case to.t.Role != registry.Plain:
		err = notComponent(name)
	default:
		to.component = w.ComponentOf(to.t)
	}
	return to, err
}

// These are reasons why a target does not fit what was saved.
const (
	twoForOne  = "it holds both %q and %q, which would both become %v"
	notToggled = "%q was saved with enable flags: register it with ecs.Toggled()"
)

func notComponent(name string) error {
	return fmt.Errorf("%w: %q was saved as a component, and is now a relation", value.ErrMismatch, name)
}

// linkListTarget returns where a relation's lists on one side go.
func linkListTarget(w *core.World, relation string, side links.Side, find finder) (target, error) {
	to, err := find(w, relation)
	switch {
	case to.t == nil:
		return to, err
	case to.t.Role != registry.Relation:
		return to, notRelation(to.t)
	}
	return listTarget(relation+side.Suffix(), to.t.Links.Lists[side]), nil
}

func listTarget(name string, c *storage.Component) target {
	return target{name: name, kind: c.Kind(), component: c}
}
