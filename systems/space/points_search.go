package space

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
)

// Within yields each entity at most radius from center, once, in a repeatable order. With it comes its offset from center,
// as [Box.Offset] gives it. That includes one at the center itself. It yields none if center is not finite,
// or radius is negative or NaN. Lengths are compared by their squares, so all those above 1e154 count as infinite.
func (p *Points[T, P]) Within(center P, radius float64) iter.Seq2[Neighbor[T, P], P] {
	return func(yield func(Neighbor[T, P], P) bool) {
		var s search[P]
		for p.begin(&s, center, radius); ; p.next(&s) {
			for _, hit := range s.hits[:s.found] {
				n := &p.entries[hit]
				offset := n.Position
				xy, from := mem.XY(&offset), mem.XY(&s.center)
				xy[0], xy[1] = xy[0]-from[0], xy[1]-from[1]
				if z := mem.Z(&offset); z != nil {
					*z -= *mem.Z(&s.center)
				}
				if s.crosses {
					xy[0], xy[1] = shortest(xy[0], p.tiling.x.period), shortest(xy[1], p.tiling.y.period)
					if z := mem.Z(&offset); z != nil {
						*z = shortest(*z, p.tiling.z.period)
					}
				}
				if !yield(*n, offset) {
					return
				}
			}
			if s.done == s.known && !s.unfinished(&p.directory) {
				return
			}
		}
	}
}

// Nearest fills out with the entities nearest to center, nearest first, and returns the part that
// it filled. Of two at one distance, the lesser entity comes first. It considers those that [Points.Within]
// yields for radius, which may be infinite, and that accept, if not nil, returns true for.
// accept may be asked about an entity more than once.
func (p *Points[T, P]) Nearest(out []Neighbor[T, P], center P, radius float64, accept func(Neighbor[T, P]) bool) []Neighbor[T, P] {
	if len(out) == 0 || p.count == 0 || !place(&p.tiling, &center) {
		return out[:0]
	}
	// Each try doubles the reach, so all of them together cost little more than the last.
	t := &p.tiling
	for reach := 1 / max(t.x.cellsPerUnit, t.y.cellsPerUnit); ; reach *= 2 {
		if t.x.coveredBy(reach) && t.y.coveredBy(reach) && t.z.coveredBy(reach) {
			reach = radius
		}
		best := out[:0:len(out)]
		for n := range p.Within(center, min(reach, radius)) {
			if accept == nil || accept(n) {
				best = keepNearest(best, &n, t, &center)
			}
		}
		if len(best) == len(out) || !(reach < radius) {
			return best
		}
	}
}

// coveredBy reports whether a search has every cell along the axis.
func (r *ruler) coveredBy(radius float64) bool {
	return r.cells == 1 || 2*radius*r.cellsPerUnit >= float64(r.cells)
}

// keepNearest inserts n into a sorted list, which keeps its capacity and drops its last if need be.
func keepNearest[T any, P Position](best []Neighbor[T, P], n *Neighbor[T, P], t *tiling, center *P) []Neighbor[T, P] {
	at, square := len(best), squaredDistance(t, center, &n.Position)
	for at > 0 && cmp.Or(cmp.Compare(square, squaredDistance(t, center, &best[at-1].Position)), n.Entity.Compare(best[at-1].Entity)) < 0 {
		at--
	}
	if at == cap(best) {
		return best
	}
	return slices.Insert(best[:min(len(best), cap(best)-1)], at, *n)
}

// squaredDistance takes two placed positions.
func squaredDistance[P Position](t *tiling, a, b *P) (square float64) {
	periods := [...]float64{t.x.period, t.y.period, t.z.period}
	for axis := range dimensions[P]() {
		square += squared(shortest(*coordinate(a, axis)-*coordinate(b, axis), periods[axis]))
	}
	return square
}

// lap returns what shortest subtracts, if anything, from the difference to a center.
func (r *ruler) lap(center float64) float64 {
	if r.period > math.MaxFloat64 {
		return 0 // Taking infinity from a difference that has overflowed would give NaN.
	}
	return math.Copysign(r.period, float64(r.period/2)-center)
}

// squaredGap is the square of what shortest returns, found without a branch.
func squaredGap(d, lap float64) float64 { return min(squared(d), squared(d-lap)) }

// A search goes through the cells that a ball touches, in batches. It lists their entries, and then keeps
// the hits in a loop that does not branch on them. So few branches are mispredicted, and cache misses overlap.
type search[P Position] struct {
	center  P
	limit   float64 // This is the square of the radius.
	crosses bool    // The ball reaches across an edge that wraps.

	walk
	done int // So many of the walk's stretches have been listed.

	found uint32
	hits  [batch]uint32
}

const (
	batch  = 64
	stride = 8 // Entries are listed so many at a time, which may overshoot.
)

// begin starts a search, which must be zero, and finds its first batch.
func (p *Points[T, P]) begin(s *search[P], center P, radius float64) {
	t, xy, z := &p.tiling, mem.XY(&s.center), mem.Z(&s.center)
	s.center, s.limit, s.changes = center, radius*radius, p.changes
	inside := t.x.has(xy[0]) && t.y.has(xy[1]) && (z == nil || t.z.has(*z))
	if p.count == 0 || !(radius >= 0) || !inside && !place(t, &s.center) {
		return
	}
	reach := float64(radius * (1 + 0x1p-40))
	if s.limit > math.MaxFloat64 {
		reach = s.limit
	}
	t.x.span(&s.x, &s.crosses, xy[0], reach)
	t.y.span(&s.y, &s.crosses, xy[1], reach)
	if s.z.count, s.z.size = 1, 1; z != nil {
		t.z.span(&s.z, &s.crosses, *z, reach)
	}
	s.phase = inRows
	p.next(s)
}

// next finds a batch of hits, which may be empty.
func (p *Points[T, P]) next(s *search[P]) {
	s.checkUnchanged(&p.directory)
	if s.done == s.known {
		s.done = 0
		s.next(&p.directory)
	}
	listed, entries, limit, found := s.list(&s.done, &s.hits), p.entries, s.limit, uint32(0)
	cx, cy, cz := mem.XY(&s.center)[0], mem.XY(&s.center)[1], 0.0
	if z := mem.Z(&s.center); z != nil {
		cz = *z
	}
	if t := &p.tiling; s.crosses {
		lapX, lapY, lapZ := t.x.lap(cx), t.y.lap(cy), t.z.lap(cz)
		for _, i := range listed {
			xy := mem.XY(&entries[i].Position)
			square := squaredGap(xy[0]-cx, lapX) + squaredGap(xy[1]-cy, lapY)
			if z := mem.Z(&entries[i].Position); z != nil {
				square += squaredGap(*z-cz, lapZ)
			}
			s.hits[found%batch] = i
			found += oneIf(square <= limit)
		}
	} else {
		for _, i := range listed {
			xy := mem.XY(&entries[i].Position)
			square := squared(xy[0]-cx) + squared(xy[1]-cy)
			if z := mem.Z(&entries[i].Position); z != nil {
				square += squared(*z - cz)
			}
			s.hits[found%batch] = i
			found += oneIf(square <= limit)
		}
	}
	s.found = found
}

func squared(x float64) float64 { return float64(x * x) }

// list returns the indexes of a batch of entries, from the stretches after those that are done.
func (w *walk) list(done *int, out *[batch]uint32) []uint32 {
	n := uint32(0)
	for i := *done; i < w.known; i++ {
		rest := &w.stretches[i]
		for at, end := rest.at, rest.end; ; at += stride {
			if n > batch-stride {
				*done, rest.at = i, at
				return out[:n]
			}
			to := (*[stride]uint32)(out[n:])
			to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7] = at, at+1, at+2, at+3, at+4, at+5, at+6, at+7
			if end-at <= stride {
				n += end - at
				break
			}
			n += stride
		}
	}
	*done = w.known
	return out[:n]
}
