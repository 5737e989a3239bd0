package links

import (
	"math/bits"
	"slices"

	"github.com/weft-ecs/weft/internal/entity"
)

// Find returns the link from source to target, or zero.
func (r *Relation) Find(source, target entity.ID) Number {
	if len(r.links) == 0 {
		return 0
	}
	return *r.indexEntry([2]entity.ID{source, target})
}

func (r *Relation) bucket(entities [2]entity.ID) *Number {
	hi, lo := bits.Mul64(uint64(entities[0])^0x9E3779B97F4A7C15, uint64(entities[1])^0xD1B54A32D192ED03)
	return &r.buckets[(hi^lo)&uint64(len(r.buckets)-1)]
}

// indexEntry returns the entry of the index that holds the link between two entities, or else the zero that ends their chain.
func (r *Relation) indexEntry(entities [2]entity.ID) *Number {
	entry := r.bucket(entities)
	for *entry != 0 && r.Link(*entry).Entities != entities {
		entry = &r.chains[*entry-1]
	}
	return entry
}

// reindex builds the index anew, with room for so many links.
func (r *Relation) reindex(capacity int) {
	if size := 1 << bits.Len(uint(capacity)); len(r.buckets) < size {
		r.buckets = make([]Number, size)
	} else {
		clear(r.buckets)
	}
	r.chains = slices.Grow(r.chains[:0], capacity)
	for i := range r.links {
		bucket := r.bucket(r.links[i].Entities)
		r.chains = append(r.chains, *bucket)
		*bucket = Number(i + 1)
	}
}
