package space

import (
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/buckets"
	"github.com/weft-ecs/weft/internal/mem"
)

// A tiling maps the positions of a box to the cells of a table. The table is repeated along each axis, so that distant
// places may share a cell. Thus a position outside the box has one too, and a vast box with few entities needs little memory.
type tiling struct{ x, y, z ruler }

// A ruler is one axis of a tiling.
type ruler struct {
	cellsPerUnit float64
	// period is the box's size if the axis wraps, and then a whole number of repeats. Otherwise it is infinite.
	period float64
	// slack covers the positions that pass a search's test only by rounding or underflow.
	slack float64
	cells uint32 // The table has so many along the axis.
}

// newTiling returns a tiling for some entities, whose cells are at least cellSize wide unless a wrapping axis is shorter.
func newTiling[P Position](box Box[P], cellSize float64, entities int) tiling {
	const cellsPerEntity, fewCells, mostAlongAnAxis = 8, 4096, 1 << 30
	fitting := [3]float64{1, 1, 1}
	for axis := range dimensions[P]() {
		n := box.size(axis) / cellSize
		if !box.wraps(axis) {
			n += 2 // An empty border keeps a search at one edge from testing the entities at the other.
		}
		fitting[axis] = min(max(math.Floor(n), 1), mostAlongAnAxis)
	}
	cells := fitting
	for limit := min(max(cellsPerEntity*float64(entities), fewCells), mostCells); cells[0]*cells[1]*cells[2] > limit; {
		longest := slices.Index(cells[:], slices.Max(cells[:]))
		cells[longest] = math.Floor(cells[longest] / 2)
	}
	var rulers [3]ruler
	for axis := range rulers {
		r := ruler{1 / cellSize, math.Inf(1), 0x1p-500, uint32(cells[axis])}
		if axis < dimensions[P]() && box.wraps(axis) {
			r.period = box.size(axis)
			r.cellsPerUnit = min(math.Floor(fitting[axis]/cells[axis])*cells[axis]/r.period, math.MaxFloat64)
			r.slack += float64(r.period * 0x1p-48)
		}
		rulers[axis] = r
	}
	return tiling{rulers[0], rulers[1], rulers[2]}
}

func (t *tiling) cells() int { return int(t.x.cells * t.y.cells * t.z.cells) }

// index counts the cells from the origin to a coordinate that is not NaN. It never falls as the coordinate rises.
func (r *ruler) index(x float64) int64 {
	const farthest = 1 << 61
	c := math.Floor(x * r.cellsPerUnit)
	if math.Abs(c) > farthest {
		c = math.Copysign(farthest, c)
	}
	return int64(c)
}

// has reports whether a coordinate is certain to need no wrapping, and to be finite.
func (r *ruler) has(x float64) bool { return x >= 0 && x < r.period }

// place wraps a coordinate if the axis does, and reports whether it is finite.
func (r *ruler) place(x *float64) bool { return r.has(*x) || r.placeOutside(x) }

func (r *ruler) placeOutside(x *float64) bool {
	if !(math.Abs(*x) <= math.MaxFloat64) {
		return false
	}
	if !math.IsInf(r.period, 1) {
		*x = wrapFromOutside(*x, r.period)
	}
	return true
}

// cell returns the table's cell for a placed coordinate.
func (r *ruler) cell(x float64) uint32 {
	if c := x * r.cellsPerUnit; c >= 0 && c < float64(r.cells) {
		return uint32(c)
	}
	return uint32(modulo(r.index(x), int64(r.cells)))
}

// span sets s to the cells within reach of a placed coordinate, and sets crosses if that reaches across an edge that wraps.
func (r *ruler) span(s *span, crosses *bool, x, reach float64) {
	low, high := x-(reach+r.slack), x+(reach+r.slack)
	if first, last := low*r.cellsPerUnit, high*r.cellsPerUnit; low >= 0 && high < r.period && last < float64(r.cells) {
		s.first, s.count, s.size = uint32(first), uint32(last)-uint32(first)+1, r.cells
		return
	}
	first, cells := r.index(low), int64(r.cells)
	s.first, s.count, s.size = uint32(modulo(first, cells)), uint32(min(r.index(high)-first+1, cells)), r.cells
	*crosses = *crosses || (low < 0 || high >= r.period) && r.period <= math.MaxFloat64
}

// place wraps a position, and reports whether it is finite.
func place[P Position](t *tiling, p *P) bool {
	xy, z := mem.XY(p), mem.Z(p)
	return t.x.place(&xy[0]) && t.y.place(&xy[1]) && (z == nil || t.z.place(z))
}

// cellOf wraps a position and returns its cell, or buckets.Nowhere if it is not finite.
func cellOf[P Position](t *tiling, p *P) uint32 {
	xy, z := mem.XY(p), mem.Z(p)
	if inside := t.x.has(xy[0]) && t.y.has(xy[1]) && (z == nil || t.z.has(*z)); !inside && !place(t, p) {
		return buckets.Nowhere
	}
	row := t.y.cell(xy[1])
	if z != nil {
		row += t.z.cell(*z) * t.y.cells
	}
	return row*t.x.cells + t.x.cell(xy[0])
}
