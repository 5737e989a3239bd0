package replica

import (
	"reflect"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Schema lists the types that are replicated. Parents and enable flags always are.
//
// A server and its clients must list types of the same names and fields, in any order. A type's name is that in
// its world, which [ecs.Name] can set. Any number of servers and clients may be made from a schema, also at once.
// Types that are listed later do not affect them.
type Schema struct{ listings []listing }

// A role is the way in which a type is replicated. The numbers are part of the wire format.
type role uint8

const (
	roleHead role = iota // This is an entity's parent and enable flag.
	roleComponent
	roleRelation
	roleResource
)

func (r role) String() string { return [...]string{"head", "component", "relation", "resource"}[r] }

// A listing is one type in one role, with the calls that need its type parameter.
type listing struct {
	role      role
	goType    mem.GoType
	ownerOnly bool
	register  func(*ecs.World, ...ecs.ComponentOption) error
	// set gives a world a component, a link or a resource.
	set func(w *ecs.World, e, target ecs.Entity, v mem.Cell) error
}

// Option is a choice for a replicated component or relation.
type Option struct{ ownerOnly bool }

// OwnerOnly sends a component, or a source's links, only to the clients that own the entity. See [Peer.SetOwned].
func OwnerOnly() Option { return Option{ownerOnly: true} }

// NewSchema returns an empty schema.
func NewSchema() *Schema { return new(Schema) }

// Component adds the component T to a schema.
func Component[T any](schema *Schema, options ...Option) {
	set := func(w *ecs.World, e, _ ecs.Entity, v mem.Cell) error { return ecs.Add(w, e, *mem.As[T](v)) }
	schema.add(listing{role: roleComponent, goType: mem.GoTypeOf[T](), register: ecs.Register[T], set: set}, options)
}

// Relation adds the relation R to a schema. A client has a link while it has both of its entities.
func Relation[R any](schema *Schema, options ...Option) {
	set := func(w *ecs.World, e, target ecs.Entity, v mem.Cell) error {
		return ecs.Relate(w, e, target, *mem.As[R](v))
	}
	schema.add(listing{role: roleRelation, goType: mem.GoTypeOf[R](), register: ecs.Register[R], set: set}, options)
}

// Resource adds the resource T to a schema. Every client gets it.
// Resources are not tracked, so each [Server.Update] encodes it to see whether it has changed.
func Resource[T any](schema *Schema) {
	set := func(w *ecs.World, _, _ ecs.Entity, v mem.Cell) error { ecs.SetResource(w, *mem.As[T](v)); return nil }
	schema.add(listing{role: roleResource, goType: mem.GoTypeOf[T](), register: ecs.Register[T], set: set}, nil)
}

func (s *Schema) add(l listing, options []Option) {
	s.check()
	goType := l.goType.Reflect()
	if goType == reflect.TypeFor[ecs.ChildOf]() {
		panic(misuse.Mistake("ecs.ChildOf is listed in a schema: leave it out, since parents are always replicated"))
	}
	for _, option := range options {
		l.ownerOnly = l.ownerOnly || option.ownerOnly
	}
	for _, other := range s.listings {
		if other.role == l.role && other.goType.Reflect() == goType {
			if other.ownerOnly != l.ownerOnly {
				panic(misuse.Mistake("%v is listed in a schema with and without OwnerOnly: list it once", goType))
			}
			return
		}
	}
	s.listings = append(s.listings, l)
}

func (s *Schema) check() {
	if s == nil {
		panic(misuse.Mistake("the schema is nil: make one with replica.NewSchema"))
	}
}

func idOf(e ecs.Entity) entity.ID { return entity.ID(e.Bits()) }

func entityOf(id entity.ID) ecs.Entity { return ecs.EntityFromBits(uint64(id)) }
