package space

import (
	"math/rand/v2"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

// Cells is a resource that finds the entities with a T by their [Cell], as both were when [BuildCells] last ran.
// Its memory follows the number of cells and of entities. The zero value has no cells.
//
// It holds copies, so a split system can read its neighbors' T there while it writes its own. Take it anew in each run.
// The methods that change it need ecs.MutResource. After any but Set, a loop over an earlier search must not go on.
// What they do lasts until the next build, so change the components likewise.
type Cells[T any] struct {
	table[Cell, T]
	lattice  Lattice
	capacity int
	count    int
	layout   layout
	// tallies has the number of each cell's occupants or, for an empty cell, minus its index in empty.
	tallies []int32
	empty   []uint32
}

// A layout says where the entries of Cells are.
type layout uint8

const (
	// sorted is that of any table.
	sorted layout = iota
	// sortedUntilArrival is for single occupants of a good share of the cells. The first arrival makes it direct.
	sortedUntilArrival
	// direct has one entry for each cell, vacant or not. It is searched more slowly than sorted entries, but faster than chains.
	direct
)

// Len returns the number of entities.
func (c *Cells[T]) Len() int { return c.count }

// Count returns the number of entities in a cell, in constant time.
func (c *Cells[T]) Count(at Cell) int {
	if _, cell, ok := c.locate(at); ok {
		return int(max(c.tallies[cell], 0))
	}
	return 0
}

// RandomEmpty returns a cell that has no entity, all being equally likely, or false if there is none.
// It takes constant time, however few are left.
func (c *Cells[T]) RandomEmpty(random *rand.Rand) (Cell, bool) {
	if len(c.empty) == 0 {
		return Cell{}, false
	}
	return c.lattice.cell(int(c.empty[random.IntN(len(c.empty))])), true
}

// Move moves e from *at to another cell, and sets *at, which is usually its component, to that.
// If the cell is full or beyond an edge, it changes nothing and returns false. It panics if e is not in *at.
func (c *Cells[T]) Move(e ecs.Entity, at *Cell, to Cell) bool {
	from, index := c.mustFind("Cells.Move", e, *at)
	to, cell, ok := c.locate(to)
	if !ok || cell != from && c.full(cell) {
		return false
	}
	if cell != from {
		value := c.entries[index].Value
		c.leave(from, index)
		c.enter(cell, Neighbor[T, Cell]{value, e, to})
	}
	*at = to
	return true
}

// MoveToEmpty is [Cells.Move] to the cell that [Cells.RandomEmpty] returns. It returns false if there is none.
func (c *Cells[T]) MoveToEmpty(e ecs.Entity, at *Cell, random *rand.Rand) bool {
	to, ok := c.RandomEmpty(random)
	return ok && c.Move(e, at, to)
}

// Set replaces the copy of an entity's T. It panics if e is not in the cell.
func (c *Cells[T]) Set(e ecs.Entity, at Cell, v T) {
	_, index := c.mustFind("Cells.Set", e, at)
	c.entries[index].Value = v
}

// Add puts e into a cell, or returns false if that is full or beyond an edge.
// To keep a cell for an entity that a command will spawn, add its parent there.
func (c *Cells[T]) Add(e ecs.Entity, at Cell, v T) bool {
	c.checkAdd(e, "BuildCells")
	at, cell, ok := c.locate(at)
	if !ok || c.full(cell) {
		return false
	}
	c.enter(cell, Neighbor[T, Cell]{v, e, at})
	return true
}

// Remove takes e out of a cell, and reports whether it was there.
func (c *Cells[T]) Remove(e ecs.Entity, at Cell) bool {
	cell, index, ok := c.lookUp(e, at)
	if ok {
		c.leave(cell, index)
	}
	return ok
}

// locate returns a cell as it wraps, and its number if there is such a cell.
func (c *Cells[T]) locate(at Cell) (wrapped Cell, cell uint32, ok bool) {
	if ok = c.lattice.contains(at); !ok && len(c.starts) > 0 {
		at, ok = c.lattice.wrap(at)
	}
	return at, uint32(c.lattice.number(at)), ok
}

func (c *Cells[T]) lookUp(e ecs.Entity, at Cell) (cell, index uint32, ok bool) {
	if at, cell, ok = c.locate(at); ok {
		index, ok = c.find(cell, e, at)
	}
	return cell, index, ok
}

func (c *Cells[T]) mustFind(method string, e ecs.Entity, at Cell) (cell, index uint32) {
	cell, index, ok := c.lookUp(e, at)
	if !ok {
		panic(missing(method, e, at))
	}
	return cell, index
}

func (c *Cells[T]) full(cell uint32) bool { return int(c.tallies[cell]) >= c.capacity }

func (c *Cells[T]) enter(cell uint32, arrival Neighbor[T, Cell]) {
	if c.layout == sortedUntilArrival {
		c.makeDirect()
	}
	if c.layout == direct {
		c.entries[cell] = arrival
		c.changes++
	} else {
		c.add(cell, arrival)
	}
	c.count++
	if tally := c.tallies[cell]; tally <= 0 {
		last := c.empty[len(c.empty)-1]
		c.empty[-tally], c.tallies[last] = last, tally
		c.empty, c.tallies[cell] = c.empty[:len(c.empty)-1], 0
	}
	c.tallies[cell]++
}

func (c *Cells[T]) leave(cell, index uint32) {
	c.remove(cell, index, Cell{})
	c.count--
	if c.tallies[cell]--; c.tallies[cell] == 0 {
		c.tallies[cell], c.empty = -int32(len(c.empty)), append(c.empty, cell)
	}
}

// makeDirect moves each entry to the index of its cell.
func (c *Cells[T]) makeDirect() {
	cells, n := len(c.tallies), len(c.entries)
	c.entries, c.layout = slices.Grow(c.entries, cells-n)[:cells], direct
	for i := n - 1; i >= 0; i-- {
		if entry := &c.entries[i]; !entry.Entity.IsZero() {
			c.entries[c.lattice.number(entry.Position)] = *entry
		}
	}
	for _, cell := range c.empty {
		c.entries[cell] = Neighbor[T, Cell]{}
	}
	for cell := range c.starts {
		c.starts[cell] = uint32(cell)
	}
}
