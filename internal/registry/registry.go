package registry

import (
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
)

// Registry holds the types that a world knows. None is ever removed. The zero value is empty.
type Registry struct {
	byKey     mem.WordMap[Type]
	byName    map[string]*Type
	all       []*Type
	sorted    []*Type
	relations []*Type
	local     []*Type
	shared    []*Type
	// byComponent has each type at the number of its Component.
	byComponent []*Type
}

// ByKey returns the type that the Go type with a mem.TypeKey stands for, or nil.
func (r *Registry) ByKey(key uintptr) *Type { return r.byKey.Get(key) }

// ByName returns the type of a name, or nil.
func (r *Registry) ByName(name string) *Type { return r.byName[name] }

// OfComponent returns the type whose Component is c, or nil if c is a part of some links.
func (r *Registry) OfComponent(c *storage.Component) *Type {
	if c.Number() < len(r.byComponent) {
		return r.byComponent[c.Number()]
	}
	return nil
}

// SetComponent gives a type its Component.
func (r *Registry) SetComponent(t *Type, c *storage.Component) {
	t.Component = c
	r.byComponent = mem.Extended(r.byComponent, c.Number()+1)
	r.byComponent[c.Number()] = t
}

// Local returns the local types in no order that may show, or nil.
func (r *Registry) Local() []*Type { return r.local }

// All returns the types in no order that may show.
func (r *Registry) All() []*Type { return r.all }

// Sorted returns the types by name. Adding a type changes the slice, unless Detach comes first.
func (r *Registry) Sorted() []*Type { return r.sorted }

// Shared is Sorted without the local types. Only these are part of the world's state.
func (r *Registry) Shared() []*Type { return r.shared }

// Relations returns the relations by name. The slice never changes, because a hook may add a relation.
func (r *Registry) Relations() []*Type { return r.relations }

// Detach keeps the slices that Sorted and Shared have returned as they are, for the loops over them that are under way.
func (r *Registry) Detach() { r.sorted, r.shared = slices.Clone(r.sorted), slices.Clone(r.shared) }

// Add makes a type without storage.
func (r *Registry) Add(name string, role Role, kind *mem.Kind, options Options) *Type {
	if other := r.byName[name]; other != nil {
		panic(misuse.Mistake("two types, %v and %v, are named %q in one world: "+
			"register one of them with ecs.Name before its first use", other.Kind.Type, kind.Type, name))
	}
	t := &Type{Name: name, Role: role, Kind: kind, Options: options, Number: len(r.all)}
	t.Resource.Kind, t.Staging.Kind = kind, kind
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
	i, _ := slices.BinarySearchFunc(types, t, Compare)
	return slices.Insert(types, i, t)
}

// Bind has the Go type with a key stand for t. Any number of Go types may stand for the hierarchy.
func (r *Registry) Bind(key uintptr, t *Type) {
	if t.Role != Hierarchy {
		t.Key = key
	}
	r.byKey.Put(key, t)
}

// Compare orders types by name.
func Compare(a, b *Type) int { return strings.Compare(a.Name, b.Name) }

// Packed returns the type of a component, or nil if parcels leave that out or it is a part of some links.
func (r *Registry) Packed(c *storage.Component) *Type {
	if t := r.OfComponent(c); t != nil && !t.Transient() {
		return t
	}
	return nil
}
