// Package buckets copies the rows of a query into one slice, sorted by a number that follows from their positions.
// That is how the grid and the spaces are built.
package buckets

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/scheduler"
)

// Nowhere is the bucket of a row that is left out.
const Nowhere = math.MaxUint32

const (
	// A piece's rows and a band's buckets are at least this many, so that each is worth a job.
	leastShareBits = 12
	// Pieces and bands are at most this many, since every band looks at every piece.
	mostSharesBits = 7
)

// Entry is a type that holds the copy of a row.
type Entry[P, T any] interface {
	~struct {
		Value    T
		Entity   ecs.Entity
		Position P
	}
}

// fields has the layout of any Entry. Setting them one by one is faster than copying a literal.
type fields[P, T any] struct {
	Value    T
	Entity   ecs.Entity
	Position P
}

// A Sorter does a stable counting sort in two parallel passes that each stay within the cache.
// First each piece of the rows is sorted by band, a band being a range of buckets. Then each band
// collects its entries from all pieces, and sorts them by bucket.
type Sorter[E Entry[P, T], P, T any] struct {
	query  *ecs.Query2[P, T]
	locate func(positions []P, buckets []uint32)
	// These are methods, bound once so that a run allocates nothing.
	stagePiece, collectBand func(piece *scheduler.Job, lo, hi int)

	runs []columns[P, T]
	rows int

	grain, pieces, bands int
	bandBits             uint8 // The number of a bucket within its band has so many bits.

	staged  []E      // staged has each piece in the place of its rows.
	buckets []uint32 // buckets are those of the staged entries.
	offsets []uint32 // offsets has, for each piece, where each of its bands starts and the last ends.

	starts  []uint32 // These two are the caller's, during Sort.
	entries []E
}

// columns is one call of Chunks, whose slices stay in place while the system runs.
type columns[P, T any] struct {
	firstRow  int
	entities  []ecs.Entity
	positions []P
	values    []T
}

// NewSorter returns a sorter of a query's rows. locate gives the bucket of each position, on several goroutines at once.
func NewSorter[E Entry[P, T], P, T any](query *ecs.Query2[P, T], locate func(positions []P, buckets []uint32)) *Sorter[E, P, T] {
	s := &Sorter[E, P, T]{query: query, locate: locate}
	s.stagePiece, s.collectBand = s.stage, s.collect
	return s
}

// Gather finds the rows for the next Sort, and returns their number.
func (s *Sorter[E, P, T]) Gather(job *scheduler.Job) int {
	s.runs, s.rows = s.runs[:0], 0
	s.query.Chunks(job, func(entities []ecs.Entity, positions []P, values []T) {
		s.runs = append(s.runs, columns[P, T]{s.rows, entities, positions, values})
		s.rows += len(entities)
	})
	return s.rows
}

// Sort fills two slices, so that bucket b, of at least one, is entries[starts[b]:starts[b+1]] in the order of the query.
func (s *Sorter[E, P, T]) Sort(job *scheduler.Job, buckets int, starts *[]uint32, entries *[]E) {
	s.plan(buckets)
	job.Parallel(s.rows, s.grain, s.stagePiece)
	mem.SetLen(entries, int(s.entriesBefore(s.bands)))
	mem.SetLen(starts, buckets+1)
	s.starts, s.entries = *starts, *entries
	s.starts[0] = 0
	job.Parallel(s.bands, 1, s.collectBand)
	s.starts, s.entries = nil, nil
	clear(s.runs)
}

func (s *Sorter[E, P, T]) plan(buckets int) {
	s.bandBits = uint8(max(leastShareBits, bits.Len(uint(buckets-1))-mostSharesBits))
	s.bands = (buckets-1)>>s.bandBits + 1
	s.grain = max(1<<leastShareBits, s.rows>>mostSharesBits+1)
	s.pieces = (s.rows + s.grain - 1) / s.grain

	mem.SetLen(&s.staged, s.rows)
	mem.SetLen(&s.buckets, s.rows)
	mem.SetLen(&s.offsets, s.pieces*(s.bands+1))
}

func (s *Sorter[E, P, T]) offsetsOf(piece int) []uint32 {
	return s.offsets[piece*(s.bands+1):][:s.bands+1]
}

// runsOf calls fn for the columns of the rows from lo up to hi, with firstRow counted from lo.
func (s *Sorter[E, P, T]) runsOf(lo, hi int, fn func(columns[P, T])) {
	i, exact := slices.BinarySearchFunc(s.runs, lo, func(c columns[P, T], row int) int { return c.firstRow - row })
	if !exact {
		i--
	}
	for ; i < len(s.runs) && s.runs[i].firstRow < hi; i++ {
		c := &s.runs[i]
		from, to := max(lo-c.firstRow, 0), min(hi-c.firstRow, len(c.entities))
		fn(columns[P, T]{c.firstRow + from - lo, c.entities[from:to], c.positions[from:to], c.values[from:to]})
	}
}

// stage sorts one piece by band.
func (s *Sorter[E, P, T]) stage(piece *scheduler.Job, lo, hi int) {
	var next bandCounts
	unsorted, bandBits := scheduler.Scratch[uint32](piece, hi-lo), s.bandBits&31
	s.runsOf(lo, hi, func(c columns[P, T]) { s.locate(c.positions, unsorted[c.firstRow:][:len(c.positions)]) })
	countBands(&next, unsorted, bandBits)
	countsToStarts(next[:s.bands+1], 0)
	copy(s.offsetsOf(piece.Index()), next[:])

	s.runsOf(lo, hi, func(c columns[P, T]) {
		staged, buckets := s.staged[lo:hi], s.buckets[lo:hi]
		for i, bucket := range unsorted[c.firstRow:][:len(c.entities)] {
			if bucket != Nowhere {
				at := next[bucket>>bandBits]
				next[bucket>>bandBits]++
				e := mem.As[fields[P, T]](mem.CellOf(&staged[at]))
				e.Value, e.Entity, e.Position, buckets[at] = c.values[i], c.entities[i], c.positions[i], bucket
			}
		}
	})
}

type bandCounts [1<<mostSharesBits + 1]uint32

// countBands counts into four arrays by turns, so that a count seldom waits for the last one of its band.
func countBands(counts *bandCounts, buckets []uint32, bandBits uint8) {
	var parts [4][1 << mostSharesBits]uint32
	for i, bucket := range buckets {
		if bucket != Nowhere {
			parts[i&3][bucket>>(bandBits&31)%(1<<mostSharesBits)]++
		}
	}
	for band := range parts[0] {
		counts[band] = parts[0][band] + parts[1][band] + parts[2][band] + parts[3][band]
	}
}

// entriesBefore returns the number of entries in the bands before one.
func (s *Sorter[E, P, T]) entriesBefore(band int) (n uint32) {
	for piece := range s.pieces {
		n += s.offsetsOf(piece)[band]
	}
	return n
}

// share returns the staged entries that a piece has in a band, and their buckets.
func (s *Sorter[E, P, T]) share(piece, band int) ([]E, []uint32) {
	offsets := s.offsetsOf(piece)
	lo, hi := piece*s.grain+int(offsets[band]), piece*s.grain+int(offsets[band+1])
	return s.staged[lo:hi], s.buckets[lo:hi]
}

// collect sorts one band by bucket, into the result.
func (s *Sorter[E, P, T]) collect(_ *scheduler.Job, band, _ int) {
	// Filling a bucket moves its cursor to where the next one starts, so the cursors are the starts, off by one.
	next := s.starts[band<<s.bandBits+1:]
	next = next[:min(len(next), 1<<s.bandBits)]
	mask, entries := uint32(1)<<s.bandBits-1, s.entries
	clear(next)
	for piece := range s.pieces {
		_, buckets := s.share(piece, band)
		for _, bucket := range buckets {
			next[bucket&mask]++
		}
	}
	countsToStarts(next, s.entriesBefore(band))
	for piece := range s.pieces {
		staged, buckets := s.share(piece, band)
		for i, bucket := range buckets {
			entries[next[bucket&mask]] = staged[i]
			next[bucket&mask]++
		}
	}
}

func countsToStarts(counts []uint32, start uint32) {
	for i, n := range counts {
		counts[i] = start
		start += n
	}
}
