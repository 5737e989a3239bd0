package space

import (
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/weft-ecs/weft/internal/misuse"
)

// A Cell is a place in a [Lattice], counted from 0. It is also the component that says where an entity is.
// In two dimensions Z is 0.
type Cell struct{ X, Y, Z int }

// A Lattice is a discrete space of square or cubic cells, 268,435,456 at most.
// Wherever a cell is passed, one beyond an edge that wraps stands for the cell that it wraps to.
type Lattice struct {
	_ struct{} // Fields may be added, so literals must name theirs.
	// Width and Height are at least 1. Leave out Depth for two dimensions.
	Width, Height, Depth int
	// Wrap has the axes that wrap around.
	Wrap Axes
}

const mostCells = 1 << 28

// Len returns the number of cells.
func (l Lattice) Len() int {
	if l.Width < 1 || l.Height < 1 || l.Depth < 0 || float64(l.Width)*float64(l.Height)*float64(l.depth()) > mostCells {
		panic(misuse.Mistake("a space.Lattice has Width %d, Height %d and Depth %d: make the first two at least 1, Depth at least 0, and the cells at most %d",
			l.Width, l.Height, l.Depth, mostCells))
	}
	return l.Width * l.Height * l.depth()
}

// Key returns the number of a cell, from 0 up to Len in the order of [Lattice.All].
// It serves as a key of mail, contests and streams. It panics if the cell is beyond an edge.
func (l Lattice) Key(c Cell) uint64 {
	if !l.contains(c) {
		c = l.mustWrap(c)
	}
	return uint64(l.number(c))
}

// All yields each cell. X changes fastest, and Z slowest.
func (l Lattice) All() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		var c Cell
		for range l.Len() {
			if !yield(c) {
				return
			}
			c = l.after(c)
		}
	}
}

// Shift returns the cell that lies at an offset from c, or c and false if that is beyond an edge.
func (l Lattice) Shift(c, offset Cell) (Cell, bool) {
	if to, ok := l.wrap(Cell{c.X + offset.X, c.Y + offset.Y, c.Z + offset.Z}); ok {
		return to, true
	}
	return c, false
}

// Offset returns the shortest way from one cell to another, which may cross the edges that wrap.
func (l Lattice) Offset(from, to Cell) Cell {
	along := func(from, to, size int, axis Axes) int {
		if l.Wrap&axis == 0 {
			return to - from
		}
		d := modulo(to, size) - modulo(from, size)
		if 2*d > size {
			return d - size
		} else if 2*d < -size {
			return d + size
		}
		return d
	}
	l.Len()
	return Cell{along(from.X, to.X, l.Width, WrapX), along(from.Y, to.Y, l.Height, WrapY), along(from.Z, to.Z, l.depth(), WrapZ)}
}

// Around yields each other cell whose offset from center is at most radius along every axis, once.
// For a radius of 1 that is the Moore neighborhood: up to 8 cells, or 26 in three dimensions.
func (l Lattice) Around(center Cell, radius int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		var b block
		l.Len()
		center, _ := l.wrap(center)
		l.around(&b, center, radius)
		for k := range b.z.count {
			for j := range b.y.count {
				for i := range b.x.count {
					if c := (Cell{int(b.x.at(i)), int(b.y.at(j)), int(b.z.at(k))}); c != center && !yield(c) {
						return
					}
				}
			}
		}
	}
}

// Beside yields each other cell that shares a side with center, once.
// That is the von Neumann neighborhood: up to 4 cells, or 6 in three dimensions.
func (l Lattice) Beside(center Cell) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		var sides [6]Cell
		for _, c := range l.beside(sides[:0], center) {
			if !yield(c) {
				return
			}
		}
	}
}

func (l Lattice) beside(sides []Cell, center Cell) []Cell {
	center, _ = l.wrap(center)
	for _, offset := range [...]Cell{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}} {
		// Along a wrapping axis of two cells, both sides are one.
		if c, _ := l.Shift(center, offset); c != center && (len(sides) == 0 || c != sides[len(sides)-1]) {
			sides = append(sides, c)
		}
	}
	return sides
}

// Random returns a cell, all being equally likely.
func (l Lattice) Random(random *rand.Rand) Cell { return l.cell(random.IntN(l.Len())) }

// RandomAround returns one of the cells that [Lattice.Around] yields for a radius of 1, all being equally likely:
// a step of a random walk. In a lattice of one cell it returns that. It panics if center is beyond an edge.
func (l Lattice) RandomAround(center Cell, random *rand.Rand) Cell {
	if !l.contains(center) {
		center = l.mustWrap(center)
	}
	var b block
	l.around(&b, center, 1)
	others := b.x.count*b.y.count*b.z.count - 1
	if others == 0 {
		return center
	}
	at := func(i uint32) Cell {
		row := i / b.x.count
		return Cell{int(b.x.at(i % b.x.count)), int(b.y.at(row % b.y.count)), int(b.z.at(row / b.y.count))}
	}
	if c := at(random.Uint32N(others)); c != center {
		return c
	}
	return at(others) // The last cell, which is not drawn, stands in for the center.
}

// Sample returns n different cells in random order, in time and memory that follow n. It panics if the lattice has fewer.
func (l Lattice) Sample(n int, random *rand.Rand) []Cell {
	total := l.Len()
	if n < 0 || n > total {
		panic(misuse.Mistake("Sample was asked for %d different cells of a lattice that has %d: ask for 0 to %[2]d, or enlarge the lattice", n, total))
	}
	// This is the start of a Fisher-Yates shuffle, which stores only how far each swapped number is from its place.
	cells, displaced := make([]Cell, n), make(map[int]int, n)
	for i := range cells {
		j := i + random.IntN(total-i)
		cells[i] = l.cell(j + displaced[j])
		displaced[j] = i + displaced[i] - j
	}
	return cells
}

func (l *Lattice) depth() int { return max(l.Depth, 1) }

func (l *Lattice) contains(c Cell) bool {
	return uint(c.X) < uint(l.Width) && uint(c.Y) < uint(l.Height) && uint(c.Z) < uint(l.depth())
}

// number is Key for a cell that the lattice contains, and cell is its inverse.
func (l *Lattice) number(c Cell) int { return (c.Z*l.Height+c.Y)*l.Width + c.X }

func (l *Lattice) cell(number int) Cell {
	row := uint32(number) / uint32(l.Width)
	return Cell{number - int(row)*l.Width, int(row % uint32(l.Height)), int(row / uint32(l.Height))}
}

// after returns the cell with the next number.
func (l *Lattice) after(c Cell) Cell {
	switch {
	case c.X+1 < l.Width:
		return Cell{c.X + 1, c.Y, c.Z}
	case c.Y+1 < l.Height:
		return Cell{0, c.Y + 1, c.Z}
	}
	return Cell{0, 0, c.Z + 1}
}

// wrap returns the cell that c stands for, and whether the lattice contains that.
func (l *Lattice) wrap(c Cell) (Cell, bool) {
	if l.contains(c) {
		return c, true
	}
	l.Len()
	if l.Wrap&WrapX != 0 {
		c.X = modulo(c.X, l.Width)
	}
	if l.Wrap&WrapY != 0 {
		c.Y = modulo(c.Y, l.Height)
	}
	if l.Wrap&WrapZ != 0 {
		c.Z = modulo(c.Z, l.depth())
	}
	return c, l.contains(c)
}

func (l *Lattice) mustWrap(c Cell) Cell {
	wrapped, ok := l.wrap(c)
	if !ok {
		panic(misuse.Mistake("the cell %+v is %s", c, l.beyond()))
	}
	return wrapped
}

// around sets b to the cells within a radius of a wrapped center.
func (l *Lattice) around(b *block, center Cell, radius int) {
	if radius >= 0 {
		b.x = spanAround(center.X, radius, l.Width, l.Wrap&WrapX != 0)
		b.y = spanAround(center.Y, radius, l.Height, l.Wrap&WrapY != 0)
		b.z = spanAround(center.Z, radius, l.depth(), l.Wrap&WrapZ != 0)
	}
}

func spanAround(center, radius, size int, wraps bool) span {
	first, last := 0, size-1
	if !wraps {
		if center > radius {
			first = min(center-radius, size)
		}
		if center < last-radius {
			last = max(center+radius, -1)
		}
	} else if radius < size/2 {
		if first = center - radius; first < 0 {
			first += size
		}
		last = first + 2*radius
	}
	return span{uint32(first), uint32(last + 1 - first), uint32(size)}
}

// beyond ends a message about a cell that the lattice does not contain.
func (l *Lattice) beyond() string {
	return fmt.Sprintf("beyond the edge of a lattice of %d by %d by %d cells: step with Lattice.Shift, which stops at the edge, or set the lattice's Wrap",
		l.Width, l.Height, l.depth())
}
