package structure

import (
	"slices"
	"strings"
	"sync/atomic"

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
	Number   int
	onAdd    []*hook
	onRemove []*hook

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

	// key is the mem.TypeKey of the Go type that stands for this type alone, or 0 if none does.
	key     uintptr
	staging mem.Vector // This holds the values of the batch calls that are under way.
	// spellings is nil until Spellings is first called, which systems may do.
	spellings atomic.Pointer[[]string]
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

func compareTypes(a, b *Type) int { return strings.Compare(a.Name, b.Name) }

// Registry holds the types that a world knows. None is ever removed. The zero value is empty.
type Registry struct {
	byKey     mem.WordMap[Type]
	byName    map[string]*Type
	all       []*Type
	sorted    []*Type
	relations []*Type
	local     []*Type
	shared    []*Type
	childOf   *Type
	// byComponent has each type at the number of its Component.
	byComponent []*Type
}

// ByKey returns the type that the Go type with a mem.TypeKey stands for, or nil.
func (r *Registry) ByKey(key uintptr) *Type { return r.byKey.Get(key) }

// ByName returns the type of a name, or nil.
func (r *Registry) ByName(name string) *Type { return r.byName[name] }

// ofComponent returns the type whose Component is c, or nil if c is a part of some links.
func (r *Registry) ofComponent(c *storage.Component) *Type {
	if c.Number() < len(r.byComponent) {
		return r.byComponent[c.Number()]
	}
	return nil
}

// All returns the types in no order that may show.
func (r *Registry) All() []*Type { return r.all }

// Sorted returns the types by name. The slice is good until the next type is added.
func (r *Registry) Sorted() []*Type { return r.sorted }

// Shared is Sorted without the local types. Only these are part of the world's state.
func (r *Registry) Shared() []*Type { return r.shared }

// Relations returns the relations by name. The slice never changes, because a hook may add a relation.
func (r *Registry) Relations() []*Type { return r.relations }

// add makes a type without storage.
func (r *Registry) add(name string, role Role, kind *mem.Kind, options Options) *Type {
	if other := r.byName[name]; other != nil {
		panic(misuse.Mistake("two types, %v and %v, are named %q in one world: "+
			"register one of them with ecs.Name before its first use", other.Kind.Type, kind.Type, name))
	}
	t := &Type{Name: name, Role: role, Kind: kind, Options: options, Number: len(r.all)}
	t.Resource.Kind, t.staging.Kind = kind, kind
	if r.byName == nil {
		r.byName = map[string]*Type{}
	}
	r.byName[name] = t
	r.all = append(r.all, t)
	r.sorted = insertByName(r.sorted, t)
	if options.Local {
		r.local = append(r.local, t)
	} else {
		r.shared = insertByName(r.shared, t)
	}
	if role == Relation {
		r.relations = insertByName(slices.Clone(r.relations), t)
	}
	return t
}

func insertByName(types []*Type, t *Type) []*Type {
	i, _ := slices.BinarySearchFunc(types, t, compareTypes)
	return slices.Insert(types, i, t)
}

// bind has the Go type with a key stand for t.
func (r *Registry) bind(key uintptr, t *Type) {
	t.key = key
	r.byKey.Put(key, t)
}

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
