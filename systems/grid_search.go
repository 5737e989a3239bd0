package systems

import (
	"math/bits"
	"slices"
)

const (
	// Lengths above vast are multiplied by shrink before they are squared, which would overflow.
	vast   = 0x1p500
	shrink = 0x1p-600
)

// squaredDistance returns the square of the distance between two points, in a plane scaled by zoom.
func squaredDistance(a, b Position2, zoom float64) float64 {
	d := Vec2(a).Scale(zoom).Sub(Vec2(b).Scale(zoom))
	return d.Dot(d)
}

// within reports whether two points are at most radius apart, which is not negative.
func within(a, b Position2, radius float64) bool {
	zoom := 1.0
	if radius > vast {
		zoom, radius = shrink, radius*shrink
	}
	return squaredDistance(a, b, zoom) <= radius*radius
}

// A search goes through the cells that a circle touches, in batches. It looks up a few rows,
// lists their entries, and tests those in a loop without branches or stores, so that in each
// of these steps the cache misses overlap.
type search struct {
	center Position2
	radius float64
	// everywhere says that the circle has so many cells that the search tests every entry instead.
	everywhere bool

	column       int64  // column is the first one.
	columns      uint32 // Each row has so many columns.
	row, lastRow int64  // These rows are yet to be looked up.

	stretches   [4]stretch
	done, known int // Both count stretches.
	listed      [batch]uint32
}

// A stretch is the entries of a row: from at up to end, and then from 0 up to wrapped.
type stretch struct{ at, end, wrapped uint32 }

const (
	batch  = 64 // A batch has an entry for each bit of a word.
	stride = 8  // Entries are listed so many at a time, which may overshoot.
)

// begin starts a search, which must be zero.
func (g *Grid[T]) begin(s *search, center Position2, radius float64) {
	s.center, s.radius, s.lastRow = center, radius, -1
	if len(g.entries) == 0 || !finite(center) || !(radius >= 0) {
		return
	}
	// The margins cover points that pass the test only by rounding or underflow.
	reach := float64(radius*(1+0x1p-40)) + 1/vast
	left, right := g.layout.cell(center.X-reach), g.layout.cell(center.X+reach)
	bottom, top := g.layout.cell(center.Y-reach), g.layout.cell(center.Y+reach)
	// Any n consecutive rows start more than 1/3n of the buckets apart, as multiples of the golden
	// ratio do. So under this limit no two rows share a bucket, and no entry is found twice.
	if 3*float64(right-left+2)*float64(top-bottom+1) >= float64(len(g.starts)) {
		s.everywhere, s.stretches[0].end, s.known = true, uint32(len(g.entries)), 1
		return
	}
	s.column, s.columns, s.row, s.lastRow = left, uint32(right-left+1), bottom, top
}

// more reports whether the search has entries left to test.
func (s *search) more() bool { return s.done < s.known || s.row <= s.lastRow }

// next lists a batch, and returns a bit for each of its entries that is within the circle.
func (g *Grid[T]) next(s *search) (hits uint64) {
	if s.done == s.known {
		s.lookUpRows(g.layout, g.starts)
	}
	listed := s.list()
	entries, center, limit := g.entries, Vec2(s.center), s.radius*s.radius
	if s.radius > vast {
		for _, i := range slices.Backward(listed) {
			hits = 2*hits + oneIf(within(entries[i].Position, s.center, s.radius))
		}
		return hits
	}
	for k := len(listed) - 1; k >= 0; k-- {
		p := &entries[listed[k]].Position
		d := Vec2(*p).Sub(center)
		hits = 2*hits + oneIf(d.Dot(d) <= limit)
	}
	return hits
}

// hit returns the entry of the lowest bit of a batch's hits.
func (g *Grid[T]) hit(s *search, hits uint64) *Neighbor[T] {
	return &g.entries[s.listed[bits.TrailingZeros64(hits)%batch]]
}

func (s *search) lookUpRows(l layout, starts []uint32) {
	rows := int(min(s.lastRow-s.row+1, int64(len(s.stretches))))
	buckets := uint32(len(starts) - 1)
	for i := range rows {
		first := l.bucket(s.column, s.row+int64(i))
		last, wrapped := first+s.columns, uint32(0)
		if last > buckets {
			last, wrapped = buckets, starts[last-buckets]
		}
		s.stretches[i] = stretch{starts[first], starts[last], wrapped}
	}
	s.row, s.done, s.known = s.row+int64(rows), 0, rows
}

func (s *search) list() []uint32 {
	n := uint32(0)
	for done := s.done; done < s.known; {
		row := &s.stretches[done]
		for at, end := row.at, row.end; at < end; at += stride {
			if n > batch-stride {
				s.done, row.at = done, at
				return s.listed[:n]
			}
			to := (*[stride]uint32)(s.listed[n:])
			to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7] = at, at+1, at+2, at+3, at+4, at+5, at+6, at+7
			n += min(end-at, stride)
		}
		if row.wrapped > 0 {
			*row = stretch{end: row.wrapped}
		} else {
			done++
		}
	}
	s.done = s.known
	return s.listed[:n]
}

func oneIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}
