package systems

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

// A search goes through the cells that a circle touches, row by row, and collects hits in batches.
type search struct {
	center Position2
	radius float64
	// everywhere says that the circle has more cells than the grid has buckets, so that it is cheaper to test every entry.
	everywhere bool

	column       int64  // the first
	columns      uint32 // in each row
	row, lastRow int64
	at, end      uint32 // the entries of the row that are yet to be tested
	wrapped      uint32 // and then those from 0 up to here, if the row runs past the last bucket

	found int
	hits  [64]uint32
}

func (g *Grid[T]) begin(s *search, center Position2, radius float64) {
	s.center, s.radius, s.everywhere = center, radius, false
	s.row, s.lastRow, s.at, s.end, s.wrapped = 0, 0, 0, 0, 0
	if len(g.entries) == 0 || !finite(center) || !(radius >= 0) {
		return
	}
	// The margins cover points that pass the test only by rounding or underflow.
	reach := float64(radius*(1+0x1p-40)) + 1/vast
	left, right := g.layout.cell(center.X-reach), g.layout.cell(center.X+reach)
	bottom, top := g.layout.cell(center.Y-reach), g.layout.cell(center.Y+reach)
	if radius > vast || float64(right-left+1)*float64(top-bottom+1) >= float64(len(g.starts)) {
		s.everywhere, s.end = true, uint32(len(g.entries))
		return
	}
	s.column, s.columns, s.row, s.lastRow = left, uint32(right-left+1), bottom-1, top
}

// next collects the next batch of hits, and reports whether there are any.
func (g *Grid[T]) next(s *search) bool {
	for s.found = 0; s.found < len(s.hits); {
		switch {
		case s.at < s.end && s.everywhere:
			if within(g.entries[s.at].Position, s.center, s.radius) {
				s.hits[s.found] = s.at
				s.found++
			}
			s.at++
		case s.at < s.end:
			g.sift(s)
		case s.wrapped > 0:
			s.at, s.end, s.wrapped = 0, s.wrapped, 0
		case s.row < s.lastRow:
			s.row++
			first, buckets := g.layout.bucket(s.column, s.row), uint32(len(g.starts)-1)
			last := first + s.columns
			if last > buckets {
				last, s.wrapped = buckets, g.starts[last-buckets]
			}
			s.at, s.end = g.starts[first], g.starts[last]
		default:
			return s.found > 0
		}
	}
	return true
}

// sift tests as many of the row's entries as there is room for. It has no branch on the
// outcome, which the processor could not predict.
func (g *Grid[T]) sift(s *search) {
	at, found := s.at, s.found
	end := min(s.end, at+uint32(len(s.hits)-found))
	center, limit := Vec2(s.center), s.radius*s.radius
	for entries := g.entries[:end]; at < end; at++ {
		s.hits[uint(found)%uint(len(s.hits))] = at
		d := Vec2(entries[at].Position).Sub(center)
		found += oneIf(d.Dot(d) <= limit)
	}
	// Another row of the circle may share these buckets. Its entries count when its turn comes.
	kept := s.found
	for _, i := range s.hits[kept:found] {
		if g.layout.cell(g.entries[i].Position.Y) == s.row {
			s.hits[kept] = i
			kept++
		}
	}
	s.at, s.found = end, kept
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
