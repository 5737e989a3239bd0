package links

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
)

// ranks copies the lists of one side into slices, so that their lengths and their k-th links take constant time.
// It is a cache: it is empty until somebody asks, and no snapshot holds it.
//
// Links change on one goroutine while nobody reads. Readers may be many, so the first brings it up to date under the lock.
type ranks struct {
	state   atomic.Uint32
	mu      sync.Mutex
	byIndex []ranked
	stale   []uint32 // These are the indexes whose partners are out of date.
}

// The states of ranks.
const (
	unused  uint32 = iota // Nothing in it is valid, and changes pass it by.
	counted               // The counts are valid.
	listed                // The partners are valid too.
)

// ranked is one entity's list.
type ranked struct {
	owner    entity.ID
	partners []entity.ID
	count    uint32
	stale    bool
}

// Count returns the number of an entity's links on one side. Several goroutines may call it and PartnerAt at once.
func (r *Relation) Count(side Side, id entity.ID) int {
	if list := r.rankedList(side, id, counted); list != nil {
		return int(list.count)
	}
	return 0
}

// PartnerAt returns the other end of an entity's k-th link on one side, or zero if it has no such link.
func (r *Relation) PartnerAt(side Side, id entity.ID, k int) entity.ID {
	if list := r.rankedList(side, id, listed); list != nil && uint(k) < uint(len(list.partners)) {
		return list.partners[k]
	}
	return 0
}

// rankedList returns an entity's list, valid at least as far as a state says, or nil.
func (r *Relation) rankedList(side Side, id entity.ID, need uint32) *ranked {
	x := &r.ranks[side]
	if x.state.Load() < need {
		r.updateRanks(side)
	}
	if i := uint(id.Index()); i < uint(len(x.byIndex)) && x.byIndex[i].owner == id {
		return &x.byIndex[i]
	}
	return nil
}

func (r *Relation) updateRanks(side Side) {
	x := &r.ranks[side]
	x.mu.Lock()
	defer x.mu.Unlock()
	switch x.state.Load() {
	case listed:
		return
	case unused:
		x.recount(r.links, side)
	}
	for _, i := range x.stale {
		list := &x.byIndex[i]
		list.partners, list.stale = slices.Grow(list.partners[:0], int(list.count)), false
		for n := r.First(side, list.owner); n != 0; n = r.Next(side, n) {
			list.partners = append(list.partners, r.Link(n).Partner(side))
		}
	}
	x.stale = x.stale[:0]
	x.state.Store(listed)
}

// recount counts all links anew, and leaves stale each list that has any.
func (x *ranks) recount(links []Link, side Side) {
	for i := range x.byIndex {
		x.byIndex[i] = ranked{partners: x.byIndex[i].partners[:0]}
	}
	for i := range links {
		x.claim(links[i].Entities[side]).count++
	}
	x.stale = x.stale[:0]
	for i := range x.byIndex {
		if list := &x.byIndex[i]; list.count > 0 {
			list.stale, x.stale = true, append(x.stale, uint32(i))
		}
	}
}

// claim returns a live entity's list. An earlier owner of its index has died, and so has left it with no links.
func (x *ranks) claim(id entity.ID) *ranked {
	i := int(id.Index())
	if missing := i + 1 - len(x.byIndex); missing > 0 {
		x.byIndex = append(x.byIndex, make([]ranked, missing)...)
	}
	x.byIndex[i].owner = id
	return &x.byIndex[i]
}

func (x *ranks) inUse() bool { return x.state.Load() != unused }

// added notes a new last link of an entity.
func (x *ranks) added(id, partner entity.ID) {
	list := x.claim(id)
	list.count++
	if !list.stale {
		list.partners = append(list.partners, partner)
	}
}

// removed notes that an entity has lost a link.
func (x *ranks) removed(id entity.ID) {
	x.byIndex[id.Index()].count--
	x.reordered(id)
}

// reordered notes that an entity's links have other positions now.
func (x *ranks) reordered(id entity.ID) {
	if list := &x.byIndex[id.Index()]; !list.stale {
		list.stale, x.stale = true, append(x.stale, id.Index())
		x.state.Store(counted)
	}
}

// forget drops the contents and keeps the memory.
func (x *ranks) forget() { x.state.Store(unused) }

func (x *ranks) free() {
	x.forget()
	x.byIndex, x.stale = nil, nil
}

func (x *ranks) bytes() int {
	const rankedBytes, idBytes, indexBytes = 40, 8, 4
	n := cap(x.byIndex)*rankedBytes + cap(x.stale)*indexBytes
	for i := range x.byIndex {
		n += cap(x.byIndex[i].partners) * idBytes
	}
	return n
}
