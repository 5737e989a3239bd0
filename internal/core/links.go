package core

import (
	"math/bits"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// Each link is in two lists: its source's outgoing one and its target's incoming one.
const (
	outgoing = iota
	incoming
)

// LinkNumber is a position in Relation.Links plus one. Zero is no link.
type LinkNumber uint32

// Link joins two entities. Each array is indexed by side: outgoing, incoming.
type Link struct {
	Entities   [2]ID // source, target
	Prev, Next [2]LinkNumber
}

// LinkList is the ends of one entity's links on one side.
type LinkList struct{ First, Last LinkNumber }

// Relation holds the links of one type. No link makes or moves a row of an archetype.
type Relation struct {
	world  *World
	Type   *Type
	Links  []Link
	Values mem.Vector // one for each link
	// Ends are sparse LinkLists, by side, which exactly the entities with such links have.
	Ends [2]*storage.Component

	// A hash index of the links by their entities, which Reindex derives.
	buckets []LinkNumber // a power of two
	chains  []LinkNumber // by link: the next in its bucket
}

func (r *Relation) link(n LinkNumber) *Link     { return &r.Links[n-1] }
func (r *Relation) value(n LinkNumber) mem.Cell { return r.Values.At(int(n - 1)) }

func (r *Relation) list(side int, id ID) *LinkList {
	return storage.Find[LinkList](&r.world.Store, r.Ends[side], id)
}

func (r *Relation) first(side int, id ID) LinkNumber {
	if list := r.list(side, id); list != nil {
		return list.First
	}
	return 0
}

func (r *Relation) bucket(entities [2]ID) *LinkNumber {
	hi, lo := bits.Mul64(uint64(entities[0])^0x9E3779B97F4A7C15, uint64(entities[1])^0xD1B54A32D192ED03)
	return &r.buckets[(hi^lo)&uint64(len(r.buckets)-1)]
}

// indexEntry returns the entry of the index that holds the link between two entities, or else zero.
func (r *Relation) indexEntry(entities [2]ID) *LinkNumber {
	entry := r.bucket(entities)
	for *entry != 0 && r.link(*entry).Entities != entities {
		entry = &r.chains[*entry-1]
	}
	return entry
}

func (r *Relation) find(source, target ID) LinkNumber {
	if len(r.Links) == 0 {
		return 0
	}
	return *r.indexEntry([2]ID{source, target})
}

// Reindex must be called after Links has been replaced.
func (r *Relation) Reindex() { r.reindex(len(r.Links)) }

func (r *Relation) reindex(capacity int) {
	if size := 1 << bits.Len(uint(capacity)); len(r.buckets) < size {
		r.buckets = make([]LinkNumber, size)
	} else {
		clear(r.buckets)
	}
	r.chains = slices.Grow(r.chains[:0], capacity)
	for i := range r.Links {
		bucket := r.bucket(r.Links[i].Entities)
		r.chains, *bucket = append(r.chains, *bucket), LinkNumber(i+1)
	}
}

func (r *Relation) reserve(n int) {
	r.Links = slices.Grow(r.Links, n)
	r.Values.Reserve(len(r.Links) + n)
	r.reindex(len(r.Links) + n)
	for _, c := range r.Ends {
		r.world.Store.Reserve(c, n)
	}
}

func (r *Relation) shrink() {
	r.Links, r.buckets, r.chains = slices.Clone(r.Links), nil, nil
	r.Values.Shrink()
	r.Reindex()
}

func (r *Relation) markChanged(source ID, now storage.Tick) {
	if c := r.Ends[outgoing]; r.Type.Options.Tracked {
		c.MarkChanged(r.world.Store.PlaceOf(c, source), now)
	}
}

// insert links two live entities, unless they are linked. The caller must set the value.
func (r *Relation) insert(source, target ID) (value mem.Cell, added bool) {
	if len(r.Links) >= len(r.buckets) {
		r.reindex(len(r.Links) + 1)
	}
	link := Link{Entities: [2]ID{source, target}}
	entry := r.indexEntry(link.Entities)
	if *entry != 0 {
		r.markChanged(source, r.world.Store.Clock)
		return r.value(*entry), false
	}
	n := LinkNumber(len(r.Links) + 1)
	*entry = n
	for side, id := range link.Entities {
		cell, fresh := r.world.Store.Insert(r.Ends[side], id)
		list := mem.As[LinkList](cell)
		if fresh {
			*list = LinkList{First: n}
		} else {
			r.link(list.Last).Next[side] = n
		}
		link.Prev[side], list.Last = list.Last, n
	}
	r.Links, r.chains = append(r.Links, link), append(r.chains, 0)
	return r.Values.Extend(), true
}

// repoint sets what a link's neighbours on one side, or the ends of its list, hold in its place.
func (r *Relation) repoint(link *Link, side int, next, prev LinkNumber) {
	if link.Prev[side] == 0 {
		r.list(side, link.Entities[side]).First = next
	} else {
		r.link(link.Prev[side]).Next[side] = next
	}
	if link.Next[side] == 0 {
		r.list(side, link.Entities[side]).Last = prev
	} else {
		r.link(link.Next[side]).Prev[side] = prev
	}
}

// remove deletes a link, and gives its number to the last one.
func (r *Relation) remove(n LinkNumber) {
	link := r.link(n)
	r.markChanged(link.Entities[outgoing], r.world.Store.Clock)
	*r.indexEntry(link.Entities) = r.chains[n-1]
	for side, id := range link.Entities {
		if link.Prev[side] == 0 && link.Next[side] == 0 {
			r.world.Store.Remove(r.Ends[side], id)
		} else {
			r.repoint(link, side, link.Next[side], link.Prev[side])
		}
	}
	last := LinkNumber(len(r.Links))
	if n != last {
		*r.indexEntry(r.link(last).Entities) = n
		*link, r.chains[n-1] = *r.link(last), r.chains[last-1]
		r.Type.Kind.Assign(r.value(n), r.value(last))
		r.repoint(link, outgoing, n, n)
		r.repoint(link, incoming, n, n)
	}
	r.Links, r.chains = r.Links[:last-1], r.chains[:last-1]
	r.Values.Truncate(len(r.Links))
}
