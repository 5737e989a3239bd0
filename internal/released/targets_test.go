package released

import (
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// survey notes the live entities in the order of their rows, and where each chunk starts.
func (p *program) survey() {
	for range min(len(p.known), 16) {
		if e := pick(&p.random, p.known...); !p.world.Alive(e) {
			p.dead = append(p.dead, e)
		}
	}
	p.known, p.chunkStarts = p.known[:0], p.chunkStarts[:0]
	p.everything.Chunks(p.world, func(es []ecs.Entity) {
		p.chunkStarts = append(p.chunkStarts, len(p.known))
		p.known = append(p.known, es...)
		p.results.rows.count(len(es))
		p.results.rows.entities(es)
	})
	p.chunkStarts = append(p.chunkStarts, len(p.known))
}

func (p *program) crowded() bool { return len(p.known) > 2*p.size }

// anyEntity returns an entity that was alive at the last survey or, in some programs and now and then, a dead one.
func (p *program) anyEntity(r *random) ecs.Entity {
	if len(p.known) == 0 {
		return ecs.Entity{}
	}
	if p.has(deadTargets) && len(p.dead) > 0 && r.oneIn(40) {
		return pick(r, p.dead...)
	}
	return pick(r, p.known...)
}

// partner is anyEntity, but favours a few entities, so that those get many children and links.
func (p *program) partner(r *random) ecs.Entity {
	if len(p.known) > 0 && r.oneIn(3) {
		return p.known[r.below(4)*len(p.known)/4]
	}
	return p.anyEntity(r)
}

func (p *program) scattered(r *random, n int) []ecs.Entity {
	es := make([]ecs.Entity, n)
	for i := range es {
		es[i] = p.anyEntity(r)
	}
	return es
}

// amount returns a number of entities. It favours those at which a batch changes its method.
func (p *program) amount(r *random) int {
	if r.oneIn(2) {
		return 1 + r.below(p.size)
	}
	return min(pick(r, 1, 2, 3, 4, 5, 6, 9, 31, 32, 33, 64, 200, 511, 512, 513, 1023, 1024, 1025, 2048, 3000), 2*p.size)
}

// targets returns the entities for an operation.
func (p *program) targets(r *random) []ecs.Entity {
	if len(p.known) == 0 {
		return nil
	}
	var es []ecs.Entity
	switch r.below(8) {
	case 0, 1, 2:
		es = p.wholeChunks(r)
	case 3, 4:
		es = p.rowsOf(r, pick(r, p.components...))
	case 5:
		es = p.known[r.below(len(p.known)):]
		es = slices.Clone(es[:min(len(es), p.amount(r))])
	case 6:
		es = slices.Clone(p.known)
		shuffle(r, es)
		es = es[:min(len(es), p.amount(r))]
	case 7:
		return p.scattered(r, p.amount(r)) // Some come twice.
	}
	return p.disturb(r, es)
}

// wholeChunks returns the rows of some chunks in a row.
func (p *program) wholeChunks(r *random) []ecs.Entity {
	chunks := len(p.chunkStarts) - 1
	first := r.below(chunks)
	if r.oneIn(2) { // This favours large chunks.
		next, _ := slices.BinarySearch(p.chunkStarts, 1+r.below(len(p.known)))
		first = next - 1
	}
	end := min(first+pick(r, 1, 1, 1, 1, 2, 3, 8), chunks)
	return slices.Clone(p.known[p.chunkStarts[first]:p.chunkStarts[end]])
}

// rowsOf returns holders of a component in the order of its store, from where one of its chunks may start.
func (p *program) rowsOf(r *random, c component) (es []ecs.Entity) {
	c.about().holders.Each(p.world, func(e ecs.Entity) { es = append(es, e) })
	if skip := pick(r, 0, 0, 32, 512, 1024); skip < len(es) {
		es = es[skip:]
	}
	return es[:min(len(es), pick(r, 32, 512, 1024, 1500, unlimited))]
}

// disturb sometimes spoils a run of rows a little, so that it is almost a whole chunk, or is one only from some point on.
func (p *program) disturb(r *random, es []ecs.Entity) []ecs.Entity {
	if len(es) < 2 {
		return es
	}
	i, j := r.below(len(es)), r.below(len(es))
	switch r.below(16) {
	case 0:
		return es[1:]
	case 1:
		return es[:len(es)-1]
	case 2:
		es[i], es[j] = es[j], es[i]
	case 3:
		slices.Reverse(es)
	case 4:
		return slices.Insert(es, i, es[j])
	case 5:
		return append(p.scattered(r, 1+r.below(6)), es...)
	case 6:
		return append(es, p.scattered(r, 1+r.below(40))...)
	case 7:
		return thin(r, es, 2)
	}
	return es
}

// thin keeps about one entity in n.
func thin(r *random, es []ecs.Entity, n int) []ecs.Entity {
	kept := es[:0]
	for _, e := range es {
		if r.oneIn(n) {
			kept = append(kept, e)
		}
	}
	return kept
}
