package mail

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/mem"
)

const (
	// A piece's letters and a band's buckets are at least this many, so that each is worth a job.
	leastShareBits = 12
	// Pieces and bands are at most this many, since every band looks at every piece.
	mostSharesBits = 7
)

// A Looper runs parallel loops from a worker.
type Looper interface {
	Loop(worker, pieces int, body executor.Body, cost *executor.Cost)
}

// A phase is one parallel loop of grouping, which is a stable counting sort whose passes stay within the cache.
type phase uint8

const (
	staging    phase = iota // Each piece of the letters is sorted by band.
	collecting              // Each band takes its letters from all pieces, and sorts them by bucket.
	separating              // Each band sorts by key the buckets that have several.
	phases
)

// A sorter is the state of grouping.
type sorter[V any] struct {
	phase  phase
	firsts []int // This has the number of each posted outbox's first letter.
	grain  int   // A piece has so many letters.
	staged []letter[V]
	cuts   []int // For each piece, this has where each of its bands starts in staged, and where the last ends.
}

// group brings the table up to date. Whoever calls it meanwhile waits.
func (b *Bag[V]) group(looper Looper, worker int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.grouped == len(b.posted) {
		return
	}
	b.grouped = len(b.posted)
	pieces, bands := b.plan()
	for p, n := range [phases]int{staging: pieces, collecting: bands, separating: bands} {
		b.phase = phase(p)
		looper.Loop(worker, n, b, &b.costs[p])
	}
}

// plan puts the outboxes in order, and makes room.
func (b *Bag[V]) plan() (pieces, bands int) {
	slices.SortFunc(b.posted, func(x, y *Outbox[V]) int { return x.order.compare(y.order) })
	n := 0
	b.firsts = b.firsts[:0]
	for _, o := range b.posted {
		b.firsts = append(b.firsts, n)
		n += len(o.letters)
	}
	b.bucketBits = uint8(bits.Len(uint(n - 1)))
	b.bandBits = min(max(b.bucketBits, leastShareBits)-leastShareBits, mostSharesBits)
	b.grain = max(1<<leastShareBits, (n-1)>>mostSharesBits+1)
	pieces, bands = (n-1)/b.grain+1, 1<<b.bandBits

	b.keys, b.values, b.staged = withLen(b.keys, n), withLen(b.values, n), withLen(b.staged, n)
	b.starts, b.cuts = withLen(b.starts, 1<<b.bucketBits+1), withLen(b.cuts, pieces*(bands+1))
	b.starts[0] = 0
	return pieces, bands
}

// withLen returns a slice of n elements with any contents, in the memory of s if that is enough.
func withLen[T any](s []T, n int) []T { return mem.RoomFor(s[:0], n)[:n] }

// Run runs one piece of the current phase, for the executor.
func (b *Bag[V]) Run(_, i int) {
	switch b.phase {
	case staging:
		b.stage(i)
	case collecting:
		b.collect(i)
	default:
		b.separate(i)
		if b.arranger != nil {
			b.arrange(i)
		}
	}
}

// sent yields the letters from number lo up to hi, an outbox at a time.
func (b *Bag[V]) sent(lo, hi int) iter.Seq[[]letter[V]] {
	return func(yield func([]letter[V]) bool) {
		i, exact := slices.BinarySearch(b.firsts, lo)
		if !exact {
			i--
		}
		for ; i < len(b.posted) && b.firsts[i] < hi; i++ {
			letters, first := b.posted[i].letters, b.firsts[i]
			if !yield(letters[max(lo-first, 0):min(hi-first, len(letters))]) {
				return
			}
		}
	}
}

func (b *Bag[V]) stage(piece int) {
	lo, bands, staged := piece*b.grain, 1<<b.bandBits, b.staged
	hi := lo + min(b.grain, len(staged)-lo)
	var next [1 << mostSharesBits]int
	for letters := range b.sent(lo, hi) {
		for i := range letters {
			band, _ := b.hash(letters[i].key)
			next[band]++
		}
	}
	countsToStarts(next[:bands], lo)
	cuts := b.cuts[piece*(bands+1):]
	copy(cuts, next[:bands])
	cuts[bands] = hi
	for letters := range b.sent(lo, hi) {
		for i := range letters {
			band, _ := b.hash(letters[i].key)
			staged[next[band]] = letters[i]
			next[band]++
		}
	}
}

// countsToStarts replaces each count by the sum of first and the counts before it.
func countsToStarts(counts []int, first int) {
	for i, n := range counts {
		counts[i], first = first, first+n
	}
}

func (b *Bag[V]) collect(band int) {
	// Each bucket's entry counts, then says where its next letter goes, and so ends as the start of the next bucket.
	buckets := 1 << (b.bucketBits - b.bandBits)
	next := b.starts[1+band*buckets:][:buckets]
	clear(next)
	first, stride := 0, 1<<b.bandBits+1
	for cuts := b.cuts; len(cuts) > 0; cuts = cuts[stride:] {
		first += cuts[band] - cuts[0]
		letters := b.staged[cuts[band]:cuts[band+1]]
		for i := range letters {
			_, place := b.hash(letters[i].key)
			next[place]++
		}
	}
	countsToStarts(next, first)
	keys, values := b.keys, b.values
	for cuts := b.cuts; len(cuts) > 0; cuts = cuts[stride:] {
		letters := b.staged[cuts[band]:cuts[band+1]]
		for i := range letters {
			_, place := b.hash(letters[i].key)
			at := next[place]
			next[place]++
			keys[at], values[at] = letters[i].key, letters[i].value
		}
	}
}

func (b *Bag[V]) separate(band int) {
	buckets := 1 << (b.bucketBits - b.bandBits)
	keys, shift := b.keys[:b.starts[(band+1)*buckets]], b.bucketBits&63
	for i := b.starts[band*buckets] + 1; i < len(keys); i++ {
		// Keys that differ only in their low bits are in different buckets.
		if keys[i]>>shift >= keys[i-1]>>shift {
			continue
		}
		if bucket := b.bucket(keys[i]); b.starts[bucket] < i {
			b.sortByKey(b.starts[bucket], b.starts[bucket+1])
		}
	}
}

// sortByKey is a stable sort of a bucket. It takes out one key after another,
// because a bucket may have any number of letters, but has few keys.
func (b *Bag[V]) sortByKey(lo, hi int) {
	rest := b.staged[lo:hi]
	for i := range rest {
		rest[i] = letter[V]{b.keys[lo+i], b.values[lo+i]}
	}
	for len(rest) > 0 {
		least := uint64(math.MaxUint64)
		for i := range rest {
			least = min(least, rest[i].key)
		}
		others := rest[:0]
		for _, l := range rest {
			if l.key == least {
				b.keys[lo], b.values[lo] = l.key, l.value
				lo++
			} else {
				others = append(others, l)
			}
		}
		rest = others
	}
}
