package systems

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/scheduler"
)

// BuildGrid returns the system "systems.BuildGrid[T]", which sorts the entities with a [Position2] and a T
// into the resource [Grid] of T, in parallel and in linear time. T may be a tag. Add the system after those
// that move things and before those that search.
//
// Searches are fastest if cellSize is about their usual radius. It panics unless cellSize is above 0 and finite.
func BuildGrid[T any](w *ecs.World, cellSize float64, filters ...ecs.Filter) scheduler.System {
	cellsPerUnit := 1 / cellSize
	if !(cellsPerUnit > 0) || math.IsInf(cellsPerUnit, 1) {
		panic(misuse.Mistake("systems.BuildGrid was given the cell size %v: pass about the radius that you search with", cellSize))
	}
	members := ecs.NewQuery2(w, ecs.Read[Position2](), ecs.Read[T](), filters...)
	b := new(gridBuilder[T])
	stage, settle := b.stage, b.settle
	return scheduler.System{
		Name: nameFor[T]("BuildGrid"), Uses: []ecs.Access{members, ecs.WriteResource[Grid[T]]()},
		Run: func(job *scheduler.Job) error {
			b.grid = resource[Grid[T]](job)
			b.rows = 0
			members.Chunks(job, b.addRun)
			b.plan(cellsPerUnit)
			job.Parallel(b.rows, b.grain, stage)
			b.makeRoom()
			job.Parallel(b.bands, 1, settle)
			clear(b.runs)
			b.runs = b.runs[:0]
			return nil
		},
	}
}

const (
	// A piece's rows and a band's buckets are at least this many, so that each is worth a job.
	leastShareBits = 12
	// Pieces and bands are at most this many, since every band looks at every piece.
	mostSharesBits = 7
	// nowhere is the bucket of a position that is not finite.
	nowhere = math.MaxUint32
)

// A gridBuilder does a stable counting sort in two parallel passes that each stay within the cache.
// First each piece of the rows is sorted by band, a band being a range of buckets. Then each band
// collects its entries from all pieces, and sorts them by bucket.
type gridBuilder[T any] struct {
	grid *Grid[T]
	runs []columns[T]
	rows int

	grain, pieces, bands int
	bandBits             uint8 // The number of a bucket within its band has so many bits.

	staged  []Neighbor[T] // staged has each piece in the place of its rows.
	buckets []uint32      // buckets are those of the staged entries.
	offsets []uint32      // offsets has, for each piece, where each of its bands starts and the last ends.
}

// columns is one call of Chunks, whose slices stay in place while the system runs.
type columns[T any] struct {
	firstRow  int
	entities  []ecs.Entity
	positions []Position2
	values    []T
}

func (b *gridBuilder[T]) addRun(entities []ecs.Entity, positions []Position2, values []T) {
	b.runs = append(b.runs, columns[T]{b.rows, entities, positions, values})
	b.rows += len(entities)
}

func (b *gridBuilder[T]) plan(cellsPerUnit float64) {
	const leastBucketBits = 4
	bucketBits := max(bits.Len(uint(b.rows)), leastBucketBits)
	bandBits := min(bucketBits, max(leastShareBits, bucketBits-mostSharesBits))
	b.grid.layout = layout{cellsPerUnit, uint8(bucketBits)}
	b.bandBits, b.bands = uint8(bandBits), 1<<(bucketBits-bandBits)
	b.grain = max(1<<leastShareBits, b.rows>>mostSharesBits+1)
	b.pieces = (b.rows + b.grain - 1) / b.grain

	resize(&b.staged, b.rows)
	resize(&b.buckets, b.rows)
	resize(&b.offsets, b.pieces*(b.bands+1))
}

func (b *gridBuilder[T]) offsetsOf(piece int) []uint32 {
	return b.offsets[piece*(b.bands+1):][:b.bands+1]
}

// runsOf calls fn for the columns of the rows from lo up to hi, with firstRow counted from lo.
func (b *gridBuilder[T]) runsOf(lo, hi int, fn func(columns[T])) {
	i, exact := slices.BinarySearchFunc(b.runs, lo, func(c columns[T], row int) int { return c.firstRow - row })
	if !exact {
		i--
	}
	for ; i < len(b.runs) && b.runs[i].firstRow < hi; i++ {
		c := &b.runs[i]
		from, to := max(lo-c.firstRow, 0), min(hi-c.firstRow, len(c.entities))
		fn(columns[T]{c.firstRow + from - lo, c.entities[from:to], c.positions[from:to], c.values[from:to]})
	}
}

// stage sorts one piece by band.
func (b *gridBuilder[T]) stage(piece *scheduler.Job, lo, hi int) {
	var next [1<<mostSharesBits + 1]uint32
	unsorted := scheduler.Scratch[uint32](piece, hi-lo)
	b.runsOf(lo, hi, func(c columns[T]) {
		layout, bandBits, buckets := b.grid.layout, b.bandBits, unsorted[c.firstRow:]
		for i, p := range c.positions {
			bucket := uint32(nowhere)
			if finite(p) {
				bucket = layout.bucket(layout.cell(p.X), layout.cell(p.Y))
				next[bucket>>bandBits]++
			}
			buckets[i] = bucket
		}
	})
	countsToStarts(next[:b.bands+1], 0)
	copy(b.offsetsOf(piece.Index()), next[:])

	b.runsOf(lo, hi, func(c columns[T]) {
		staged, buckets, bandBits := b.staged[lo:hi], b.buckets[lo:hi], b.bandBits
		for i, bucket := range unsorted[c.firstRow:][:len(c.entities)] {
			if bucket != nowhere {
				at := next[bucket>>bandBits]
				next[bucket>>bandBits]++
				n := &staged[at]
				n.Value, n.Entity, n.Position, buckets[at] = c.values[i], c.entities[i], c.positions[i], bucket
			}
		}
	})
}

// entriesBefore returns the number of entries in the bands before one.
func (b *gridBuilder[T]) entriesBefore(band int) (n uint32) {
	for piece := range b.pieces {
		n += b.offsetsOf(piece)[band]
	}
	return n
}

func (b *gridBuilder[T]) makeRoom() {
	g, total := b.grid, b.entriesBefore(b.bands)
	resize(&g.entries, int(total))
	resize(&g.starts, 1<<g.layout.bits+1)
	g.starts[0] = 0
}

// share returns the staged entries that a piece has in a band, and their buckets.
func (b *gridBuilder[T]) share(piece, band int) ([]Neighbor[T], []uint32) {
	offsets := b.offsetsOf(piece)
	lo, hi := piece*b.grain+int(offsets[band]), piece*b.grain+int(offsets[band+1])
	return b.staged[lo:hi], b.buckets[lo:hi]
}

// settle sorts one band by bucket, into the grid.
func (b *gridBuilder[T]) settle(_ *scheduler.Job, band, _ int) {
	// Filling a bucket moves its cursor to where the next one starts, so the cursors are the starts, off by one.
	next := b.grid.starts[band<<b.bandBits+1:][:1<<b.bandBits]
	mask, entries := uint32(len(next)-1), b.grid.entries
	clear(next)
	for piece := range b.pieces {
		_, buckets := b.share(piece, band)
		for _, bucket := range buckets {
			next[bucket&mask]++
		}
	}
	countsToStarts(next, b.entriesBefore(band))
	for piece := range b.pieces {
		staged, buckets := b.share(piece, band)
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
