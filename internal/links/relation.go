package links

import (
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// A Side is one of the two lists that each link is in.
type Side int

// A link is in the Outgoing list of its source, and in the Incoming list of its target.
const (
	Outgoing Side = iota
	Incoming
)

// Sides are both sides, in the order of their numbers.
var Sides = [...]Side{Outgoing, Incoming}

// Suffix returns what the name of the side's lists adds to that of their relation.
// The suffixes, and the fields of Link and List, are part of the save format.
func (s Side) Suffix() string {
	if s == Outgoing {
		return "/targets"
	}
	return "/sources"
}

// Number is a link's position in its relation, plus one. Zero is no link. A removal renumbers the last link.
type Number uint32

// Link joins two entities. Each array is indexed by Side.
type Link struct {
	Entities   [2]entity.ID
	Prev, Next [2]Number
}

// Source returns the entity that the link starts at.
func (l *Link) Source() entity.ID { return l.Entities[Outgoing] }

// Target returns the entity that the link leads to.
func (l *Link) Target() entity.ID { return l.Entities[Incoming] }

// Partner returns the entity at the other end from the one whose list on a side holds the link.
func (l *Link) Partner(side Side) entity.ID {
	if side == Outgoing {
		return l.Target()
	}
	return l.Source()
}

// List is the ends of one entity's links on one side, oldest first.
type List struct{ First, Last Number }

// Relation holds the links of one type.
type Relation struct {
	// Lists are a sparse List component for each Side, which exactly the entities with such links have.
	Lists [2]*storage.Component

	store  *storage.Store
	links  []Link
	values mem.Vector // There is one for each link.
	open   openLoops
	ranks  [2]ranks // There is one for each Side.

	// These are a hash index of the links by their entities.
	buckets []Number // Their number is a power of two.
	chains  []Number // Each link has the number of the next in its bucket.
}

// NewRelation adds a relation's components to a store. If it is tracked,
// a change of an entity's outgoing links counts as a change of its Outgoing list.
func NewRelation(store *storage.Store, name string, kind *mem.Kind, tracked bool) *Relation {
	r := &Relation{store: store, values: mem.Vector{Kind: kind}}
	for _, side := range Sides {
		traits := storage.Traits{Sparse: true, Tracked: tracked && side == Outgoing}
		r.Lists[side] = store.NewComponent(name+side.Suffix(), mem.KindOf[List](), traits)
	}
	return r
}

// Len returns the number of links.
func (r *Relation) Len() int { return len(r.links) }

// Link returns a link, for reading until the next change.
func (r *Relation) Link(n Number) *Link { return &r.links[n-1] }

// Value returns a link's value.
func (r *Relation) Value(n Number) mem.Cell { return r.values.At(int(n - 1)) }

func (r *Relation) list(side Side, id entity.ID) *List {
	return storage.Find[List](r.store, r.Lists[side], id)
}

// First returns an entity's oldest link on one side, or zero.
func (r *Relation) First(side Side, id entity.ID) Number {
	if list := r.list(side, id); list != nil {
		return list.First
	}
	return 0
}

// Next returns the link after one in its list on a side, or zero.
func (r *Relation) Next(side Side, n Number) Number { return r.Link(n).Next[side] }

// MarkChanged records that one of a source's links has changed, if the relation is tracked.
func (r *Relation) MarkChanged(source entity.ID, now storage.Tick) {
	if c := r.Lists[Outgoing]; c.Tracked() {
		c.MarkChanged(r.store.PlaceOf(c, source), now)
	}
}

// Insert links two entities, unless they are linked. The caller must set the value.
func (r *Relation) Insert(source, target entity.ID) (value mem.Cell, added bool) {
	if len(r.links) >= len(r.buckets) {
		r.reindex(len(r.links) + 1)
	}
	link := Link{Entities: [2]entity.ID{source, target}}
	entry := r.indexEntry(link.Entities)
	if *entry != 0 {
		r.MarkChanged(source, r.store.Clock)
		return r.Value(*entry), false
	}
	n := Number(len(r.links) + 1)
	*entry = n
	for _, side := range Sides {
		cell, fresh := r.store.Insert(r.Lists[side], link.Entities[side])
		list := mem.As[List](cell)
		if fresh {
			*list = List{First: n}
		} else {
			r.Link(list.Last).Next[side] = n
		}
		link.Prev[side], list.Last = list.Last, n
		if x := &r.ranks[side]; x.inUse() {
			x.added(link.Entities[side], link.Partner(side))
		}
	}
	r.links = append(r.links, link)
	r.chains = append(r.chains, 0)
	return r.values.Extend(), true
}

// leadingTo returns the field that leads forwards to a link on one side.
func (r *Relation) leadingTo(link *Link, side Side) *Number {
	if link.Prev[side] == 0 {
		return &r.list(side, link.Entities[side]).First
	}
	return &r.Link(link.Prev[side]).Next[side]
}

// leadingBackTo returns the field that leads backwards to a link on one side.
func (r *Relation) leadingBackTo(link *Link, side Side) *Number {
	if link.Next[side] == 0 {
		return &r.list(side, link.Entities[side]).Last
	}
	return &r.Link(link.Next[side]).Prev[side]
}

// Remove deletes a link, and gives its number to the last one.
func (r *Relation) Remove(n Number) {
	r.beforeRemove(n)
	link := r.Link(n)
	r.MarkChanged(link.Source(), r.store.Clock)
	*r.indexEntry(link.Entities) = r.chains[n-1]
	for _, side := range Sides {
		if x := &r.ranks[side]; x.inUse() {
			x.removed(link.Entities[side])
		}
		if link.Prev[side] == 0 && link.Next[side] == 0 {
			r.store.Remove(r.Lists[side], link.Entities[side])
			continue
		}
		*r.leadingTo(link, side) = link.Next[side]
		*r.leadingBackTo(link, side) = link.Prev[side]
	}
	last := Number(len(r.links))
	if n != last {
		r.renumber(last, n)
	}
	r.links, r.chains = r.links[:last-1], r.chains[:last-1]
	r.values.Truncate(len(r.links))
}

// MoveLast makes a link the last of its list on one side.
func (r *Relation) MoveLast(side Side, n Number) {
	link := r.Link(n)
	if link.Next[side] == 0 {
		return
	}
	r.beforeMoveLast(side, link)
	if x := &r.ranks[side]; x.inUse() {
		x.reordered(link.Entities[side])
	}
	*r.leadingTo(link, side) = link.Next[side]
	*r.leadingBackTo(link, side) = link.Prev[side]
	list := r.list(side, link.Entities[side])
	r.Link(list.Last).Next[side] = n
	link.Prev[side], link.Next[side], list.Last = list.Last, 0, n
}

// renumber moves a link to a number that no list and no bucket holds.
func (r *Relation) renumber(from, to Number) {
	link := r.Link(to)
	*r.indexEntry(r.Link(from).Entities) = to
	*link = *r.Link(from)
	r.chains[to-1] = r.chains[from-1]
	r.values.Kind.Assign(r.Value(to), r.Value(from))
	for _, side := range Sides {
		*r.leadingTo(link, side) = to
		*r.leadingBackTo(link, side) = to
	}
}

// State returns the links and their values, for reading until the next change. The lists are in the store.
func (r *Relation) State() ([]Link, mem.Vector) { return r.links, r.values }

// Replace makes a copy of some links the relation's, and takes their values out of a vector.
// The caller must put their lists into the store.
func (r *Relation) Replace(links []Link, values *mem.Vector) {
	r.links = append(r.links[:0], links...)
	r.values.Truncate(0)
	r.values.Take(values)
	r.ranks[Outgoing].forget()
	r.ranks[Incoming].forget()
	r.reindex(len(r.links))
}

// Reserve makes room for n more links.
func (r *Relation) Reserve(n int) {
	r.links = slices.Grow(r.links, n)
	r.values.Reserve(len(r.links) + n)
	r.reindex(len(r.links) + n)
	for _, c := range r.Lists {
		r.store.Reserve(c, n)
	}
}

// Shrink frees the room that no link uses.
func (r *Relation) Shrink() {
	r.links = append([]Link(nil), r.links...)
	r.buckets, r.chains = nil, nil
	r.values.Shrink()
	r.ranks[Outgoing].free()
	r.ranks[Incoming].free()
	r.reindex(len(r.links))
}

// Bytes returns the memory that the relation holds outside the store.
func (r *Relation) Bytes() int {
	const linkBytes, numberBytes = 32, 4
	ranks := r.ranks[Outgoing].bytes() + r.ranks[Incoming].bytes()
	return r.values.Bytes() + cap(r.links)*linkBytes + (cap(r.chains)+cap(r.buckets))*numberBytes + ranks
}
