package space

import "github.com/weft-ecs/weft/internal/misuse"

// A span is count cells along an axis of size cells. It starts at first, and goes on from 0 after the last.
type span struct{ first, count, size uint32 }

func (s span) at(i uint32) uint32 {
	if i += s.first; i >= s.size {
		return i - s.size
	}
	return i
}

// A block is the cells that three spans have in common.
type block struct{ x, y, z span }

// A stretch is the entries from at up to end.
type stretch struct{ at, end uint32 }

// A walk finds the entries of a block of cells, some stretches at a time: first the sorted ones, and then the arrivals.
type walk struct {
	block
	skip    uint32 // This is the number of a cell to leave out, plus 1.
	changes uint32 // This is the directory's count at the start.

	phase              phase
	column, row, layer uint32 // These count within the block.
	link               uint32 // This leads to the rest of a cell's chain.

	known     int // So many stretches are filled.
	stretches [25]stretch
	read      uint64 // This keeps the compiler from dropping reads that are made only to fill the cache.
}

type phase uint8

const (
	finished phase = iota
	inRows
	inArrivals
)

// start follows the setting of the block.
func (w *walk) start(d *directory) {
	w.changes = d.changes
	if w.x.count > 0 && w.y.count > 0 && w.z.count > 0 {
		w.phase = inRows
	}
}

// unfinished reports whether next must be called again, if only to find that the directory has changed.
func (w *walk) unfinished(d *directory) bool { return w.phase != finished || w.changes != d.changes }

func (w *walk) checkUnchanged(d *directory) {
	if w.changes != d.changes {
		panic(changedMistake())
	}
}

func changedMistake() error {
	return misuse.Mistake("a space was changed inside a loop over one of its searches: " +
		"break out of the loop first, or collect what it finds and change the space afterwards")
}

// next replaces the known stretches. It finds none only if the walk has finished.
func (w *walk) next(d *directory) {
	w.checkUnchanged(d)
	if w.phase != inRows {
		w.nextArrivals(d)
		return
	}
	const mostInARow = 3 // An edge and the skipped cell each cut it.
	starts, skip, n := d.starts, w.skip-1, 0
	add := func(first, end uint32) {
		if skip-first < end-first {
			w.stretches[n] = stretch{starts[first], starts[skip]}
			first, n = skip+1, n+1
		}
		w.stretches[n] = stretch{starts[first], starts[end]}
		n++
	}
	first, end, width := w.x.first, w.x.first+w.x.count, w.x.size
	for row := w.row; w.layer < w.z.count; w.layer, row = w.layer+1, 0 {
		for rows := w.z.at(w.layer) * w.y.size; row < w.y.count; row++ {
			if n > len(w.stretches)-mostInARow {
				w.row, w.known = row, n
				return
			}
			origin := (rows + w.y.at(row)) * width
			add(origin+first, origin+min(end, width))
			if end > width {
				add(origin, origin+end-width)
			}
		}
	}
	w.known, w.phase = n, finished
	if len(d.latest) > 0 {
		w.phase, w.row, w.layer = inArrivals, 0, 0
	}
}

func (w *walk) nextArrivals(d *directory) {
	n, link := 0, w.link
	for ; w.phase == inArrivals && w.layer < w.z.count; w.layer, w.row = w.layer+1, 0 {
		for ; w.row < w.y.count; w.row, w.column = w.row+1, 0 {
			origin := (w.z.at(w.layer)*w.y.size + w.y.at(w.row)) * w.x.size
			for column := w.column; column < w.x.count; column++ {
				if cell := origin + w.x.at(column); link == 0 && cell+1 != w.skip {
					link = d.latest[cell]
				}
				for ; link != 0; link = *d.linkFrom(link) {
					if n == len(w.stretches) {
						w.column, w.link, w.known = column, link, n
						return
					}
					w.stretches[n] = stretch{link - 1, link}
					n++
				}
			}
		}
	}
	w.known, w.phase = n, finished
}
