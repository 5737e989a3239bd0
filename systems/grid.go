package systems

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// A Grid is a resource that finds the entities with a T by their [Position2], as both were when
// [BuildGrid] last ran. It has no bounds, and its memory follows the number of entities.
// Those with a NaN or infinite coordinate are not in it. The zero Grid is empty.
//
// A system declares ecs.ReadResource of the grid and takes it with ecs.GetResource, anew in
// each run. Since the grid holds copies, a split system can read its neighbors' T there while it writes its own.
type Grid[T any] struct {
	layout  layout
	starts  []uint32      // Bucket b is entries[starts[b]:starts[b+1]].
	entries []Neighbor[T] // Entries are sorted by bucket, and then in the order of the query.
}

// A Neighbor is an entity in a [Grid], with copies of its components.
type Neighbor[T any] struct {
	Value    T
	Entity   ecs.Entity
	Position Position2
}

// A layout maps square cells to buckets. The cells of a row get consecutive buckets, from a
// hashed start, so that a search reads one stretch of memory for each row.
type layout struct {
	cellsPerUnit float64
	bits         uint8 // A bucket's number has so many bits.
}

// cell returns the row or column of a coordinate that is not NaN. It never falls as the coordinate rises.
func (l layout) cell(coordinate float64) int64 {
	const farthest = 1 << 61
	c := math.Floor(coordinate * l.cellsPerUnit)
	if math.Abs(c) > farthest {
		c = math.Copysign(farthest, c)
	}
	return int64(c)
}

func (l layout) bucket(column, row int64) uint32 {
	return uint32(uint64(row)*golden>>(64-l.bits)+uint64(column)) & (1<<l.bits - 1)
}

func finite(p Position2) bool {
	return math.Abs(p.X) <= math.MaxFloat64 && math.Abs(p.Y) <= math.MaxFloat64
}

// Len returns the number of entities in the grid.
func (g *Grid[T]) Len() int { return len(g.entries) }

// Within yields each entity at most radius from center, in a repeatable order. That includes
// one at the center itself. It yields none if center is not finite, or radius is negative or NaN.
func (g *Grid[T]) Within(center Position2, radius float64) iter.Seq[Neighbor[T]] {
	return func(yield func(Neighbor[T]) bool) {
		var s search
		for g.begin(&s, center, radius); s.more(); {
			for hits := g.next(&s); hits != 0; hits &= hits - 1 {
				if !yield(*g.hit(&s, hits)) {
					return
				}
			}
		}
	}
}

// Nearest fills out with the entities nearest to center, nearest first, and returns the part that
// it filled. Of two at one distance, the lesser entity comes first. It considers those that [Grid.Within]
// yields for radius, which may be infinite, and that accept, if not nil, returns true for.
// accept may be asked about an entity more than once.
func (g *Grid[T]) Nearest(out []Neighbor[T], center Position2, radius float64, accept func(Neighbor[T]) bool) []Neighbor[T] {
	if len(out) == 0 || len(g.entries) == 0 {
		return out[:0]
	}
	// Each try doubles the reach, so all of them together cost little more than the last.
	for reach := 1 / g.layout.cellsPerUnit; ; reach *= 2 {
		var s search
		g.begin(&s, center, min(reach, radius))
		if s.everywhere {
			s, reach = search{}, radius
			g.begin(&s, center, radius)
		}
		best := out[:0:len(out)]
		for s.more() {
			for hits := g.next(&s); hits != 0; hits &= hits - 1 {
				if n := g.hit(&s, hits); accept == nil || accept(*n) {
					best = keepNearest(best, n, center)
				}
			}
		}
		if len(best) == len(out) || !(reach < radius) || !finite(center) {
			return best
		}
	}
}

// keepNearest inserts n into a sorted list, which keeps its capacity and drops its last if need be.
func keepNearest[T any](best []Neighbor[T], n *Neighbor[T], center Position2) []Neighbor[T] {
	at := len(best)
	for at > 0 && n.nearer(&best[at-1], center) {
		at--
	}
	if at == cap(best) {
		return best
	}
	return slices.Insert(best[:min(len(best), cap(best)-1)], at, *n)
}

func (n *Neighbor[T]) nearer(other *Neighbor[T], center Position2) bool {
	a, b := squaredDistance(n.Position, center, 1), squaredDistance(other.Position, center, 1)
	if math.IsInf(a, 1) && math.IsInf(b, 1) {
		a, b = squaredDistance(n.Position, center, shrink), squaredDistance(other.Position, center, shrink)
	}
	return cmp.Or(cmp.Compare(a, b), n.Entity.Compare(other.Entity)) < 0
}
