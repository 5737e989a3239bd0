package registry

import (
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/history"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Role says how entities can have a type. It never changes.
type Role uint8

const (
	// Plain is the role of a type that can be a component. Like a relation, it can be a resource and an event too.
	Plain Role = iota
	// Relation is the role of a type whose values belong to links.
	Relation
	// Hierarchy is the role of the one type that stands for having a parent. Users never see its values.
	Hierarchy
)

// Type is what one world knows of one type.
type Type struct {
	// Component is nil until the type is used as one, which only a Plain type can be.
	Component *storage.Component
	// Number is the type's position in its registry's All. No order may depend on it.
	Number int
	// OnAdd and OnRemove are nil without hooks. They are replaced and never changed.
	OnAdd, OnRemove []*Hook

	Name    string
	Role    Role
	Kind    *mem.Kind
	Options Options
	// Presence is what filters on the type test: its Component, or the one that marks a source or a child.
	Presence *storage.Component
	// Links is nil unless the type is a Relation.
	Links *links.Relation
	// Resource holds one value or none.
	Resource mem.Vector
	// Events and Removals are nil until they have a reader or a writer.
	Events, Removals *Channel
	// Past is nil unless the type is tracked and entities can have it.
	Past *history.Component
	// Unseen is nil unless the type is a script. It holds the first tick whose additions RunScripts has not seen.
	Unseen *uint64
	// Holders selects all entities that have the Component. Whoever needs it first makes it.
	Holders atomic.Pointer[storage.Selector]
	// Key is the mem.TypeKey of the Go type that stands for this type alone, or 0 if none does.
	Key uintptr
	// Staging holds the values of the batch calls that are under way.
	Staging mem.Vector

	// spellings is nil until Spellings is first called, which systems may do.
	spellings atomic.Pointer[[]string]
}

// A Hook is a user's function, or none once it is cancelled. The target is zero for a component.
type Hook struct {
	Call func(id, target entity.ID, value mem.Cell)
}

// A Channel is the log of one type's events, or of its removals.
type Channel struct {
	events.Log
	// Name is unique in the world, and part of the names of counters.
	Name string
}

// Transient reports whether copies, checksums and saves leave the type's values out.
func (t *Type) Transient() bool { return t.Kind.Policy.Transient }

// Label returns the name by which people know a type: the one that they gave it, or else Go's short one.
func (t *Type) Label() string {
	if t.Options.Name != "" {
		return t.Options.Name
	}
	return t.Kind.Type.String()
}

// Defined reports whether the type is found by its name alone, and no Go type stands for it.
func (t *Type) Defined() bool { return t.Kind.Name != "" }

// String names the type in a message.
func (t *Type) String() string { return t.Kind.String() }

// registration spells, for a message, how to give the type an option.
func (t *Type) registration(option string) string {
	if t.Defined() {
		return fmt.Sprintf("pass ecs.%s() to ecs.Define", option)
	}
	return fmt.Sprintf("call ecs.Register[%v](w, ecs.%s())", t.Kind.Type, option)
}

// Traits returns how the store keeps the type as a component. A script has ticks even if nobody tracks its changes.
func (t *Type) Traits() storage.Traits {
	traits := t.Options.Traits
	traits.Tracked = t.HasTicks()
	return traits
}

// HasTicks reports whether the type's values have the ticks at which they were added.
func (t *Type) HasTicks() bool { return t.Options.Tracked || t.Unseen != nil }

// CheckPlain panics for the types that filters can name but that are no components.
func (t *Type) CheckPlain() {
	if t.Role != Plain {
		t.CheckNotHierarchy()
		panic(misuse.Mistake("%v is a relation, not a component: use ecs.Relate, ecs.Targets and their kin, or a With filter", t))
	}
}

// CheckRelation panics unless the type is a relation.
func (t *Type) CheckRelation() {
	if t.Role != Relation {
		panic(misuse.Mistake("%v is used as a relation but is not one: %s "+
			"before a query, a system or any other call names it", t, t.registration("Relation")))
	}
}

// CheckNotHierarchy panics for the hierarchy's type, whose Kind is not that of the Go type that stands for it.
func (t *Type) CheckNotHierarchy() {
	if t.Role == Hierarchy {
		panic(ChildOfMistake())
	}
}

// ChildOfMistake returns the mistake of using the hierarchy's type for values.
func ChildOfMistake() error {
	return misuse.Mistake("ecs.ChildOf is for filters only: use ecs.SetParent and ecs.Parent")
}

// CheckTracked panics unless the type is tracked, as a call needs.
func (t *Type) CheckTracked(call string) {
	if !t.Options.Tracked {
		panic(misuse.Mistake("%s[%v] needs change tracking: %s before its first use", call, t, t.registration("Tracked")))
	}
}

// CheckToggled panics unless the type is toggled, as a call needs.
func (t *Type) CheckToggled(call string) {
	if !t.Options.Toggled {
		panic(misuse.Mistake("%s[%v] needs an enable flag: %s before its first use", call, t, t.registration("Toggled")))
	}
}

// CheckValue returns an error unless a call can use v as a value of the type.
func (t *Type) CheckValue(call string, v any) error {
	if t.Kind.Fits(v) {
		return nil
	}
	return fmt.Errorf("weft: %s[%v] was given a value of type %v: pass a %v", call, t, reflect.TypeOf(v), t.Kind.Type)
}
