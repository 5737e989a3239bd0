package space

import "iter"

// In yields the entities in a cell, in a repeatable order.
func (c *Cells[T]) In(at Cell) iter.Seq[Neighbor[T, Cell]] {
	return func(yield func(Neighbor[T, Cell]) bool) {
		var w walk
		for more := c.begin(&w, at, 0, false); more; more = w.unfinished(&c.directory) && c.next(&w) {
			for _, s := range w.stretches[:w.known] {
				for _, n := range c.entries[s.at:s.end] {
					if !n.Entity.IsZero() && !yield(n) {
						return
					}
				}
			}
		}
	}
}

// Around yields the entities in the cells that [Lattice.Around] yields, in a repeatable order. That leaves out center itself.
func (c *Cells[T]) Around(center Cell, radius int) iter.Seq[Neighbor[T, Cell]] {
	// If it shared this loop with In, the compiler would not inline it into a query's callback.
	return func(yield func(Neighbor[T, Cell]) bool) {
		var w walk
		for more := c.begin(&w, center, radius, true); more; more = w.unfinished(&c.directory) && c.next(&w) {
			for _, s := range w.stretches[:w.known] {
				entries := c.entries[s.at:s.end]
				for i := range entries {
					if !entries[i].Entity.IsZero() && !yield(entries[i]) {
						return
					}
				}
			}
		}
	}
}

// begin starts a walk, which must be zero, and reports whether it has found any stretches.
func (c *Cells[T]) begin(w *walk, center Cell, radius int, hollow bool) bool {
	l := &c.lattice
	if !l.contains(center) {
		if len(c.starts) == 0 {
			return false
		}
		var inside bool
		center, inside = l.wrap(center)
		hollow = hollow && inside
	}
	if hollow {
		w.skip = uint32(l.number(center)) + 1
	}
	l.around(&w.block, center, radius)
	w.start(&c.directory)
	return c.next(w)
}

// next finds more stretches, and reports whether there are any.
func (c *Cells[T]) next(w *walk) bool {
	if c.layout == direct {
		return c.nextDirect(w)
	}
	w.next(&c.directory)
	if entries := c.entries; len(entries) > cached {
		// Reading the ends of all stretches now lets their cache misses overlap.
		var sum uint64
		for _, s := range w.stretches[:w.known] {
			sum += entries[min(int(s.at), len(entries)-1)].Entity.Bits() + entries[max(s.end, 1)-1].Entity.Bits()
		}
		w.read = sum
	}
	return w.known > 0
}

// nextDirect makes a stretch of each occupied cell, without a branch on which are.
func (c *Cells[T]) nextDirect(w *walk) bool {
	w.checkUnchanged(&c.directory)
	entries, skip, n := c.entries, w.skip-1, uint32(0)
	if w.phase == inRows && w.x.first+w.x.count <= w.x.size && w.x.count*w.y.count*w.z.count <= uint32(len(w.stretches)) && w.z.count == 1 {
		// This is the usual case: a small block, whose rows do not wrap, and which needs no second call.
		for row := range w.y.count {
			first := (w.z.first*w.y.size+w.y.at(row))*w.x.size + w.x.first
			for cell, end := first, first+w.x.count; cell < end; cell++ {
				w.stretches[n] = stretch{cell, cell + 1}
				n += oneIf(!entries[cell].Entity.IsZero()) & oneIf(cell != skip)
			}
		}
		w.phase = finished
	}
	for row, column := w.row, w.column; w.phase == inRows && w.layer < w.z.count; w.layer, row = w.layer+1, 0 {
		for rows := w.z.at(w.layer) * w.y.size; row < w.y.count; row, column = row+1, 0 {
			for origin := (rows + w.y.at(row)) * w.x.size; column < w.x.count; column++ {
				if n >= uint32(len(w.stretches)) {
					w.row, w.column, w.known = row, column, int(n)
					return true
				}
				cell := origin + w.x.at(column)
				w.stretches[n] = stretch{cell, cell + 1}
				n += oneIf(!entries[cell].Entity.IsZero()) & oneIf(cell != skip)
			}
		}
	}
	w.known, w.phase = int(n), finished
	return n > 0
}

// cached is about as many entries as a processor's own cache holds.
const cached = 1 << 14
