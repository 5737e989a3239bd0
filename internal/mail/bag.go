package mail

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/weft-ecs/weft/internal/executor"
	"github.com/weft-ecs/weft/internal/mem"
)

// AnyBag is a Bag of any type.
type AnyBag interface {
	// Kind returns the kind of the values.
	Kind() *mem.Kind
	// NewOutbox returns an outbox that posts to the bag.
	NewOutbox() AnyOutbox
	// NewView returns a view of the bag.
	NewView() AnyView
	// Empty drops all letters, and lets go of what they point to. Nothing else may be using the bag.
	Empty()
	// Shrink frees the memory of an empty bag.
	Shrink()
}

// A Bag holds the letters of one type that have been posted.
type Bag[V any] struct {
	kind *mem.Kind
	// seed keeps anyone from choosing keys that collide. No result depends on it.
	seed uint64
	// arranger is nil unless V is one.
	arranger Arranger[V]

	mu      sync.Mutex // This is held to post and to group.
	posted  []*Outbox[V]
	grouped int // So many outboxes were posted when the letters were last grouped.
	table[V]
	sorter[V]
	costs [phases]executor.Cost
}

// A table has the letters sorted by bucket, then by key, and then in their order.
type table[V any] struct {
	keys   []uint64
	values []V
	starts []int // This has the first letter of each bucket, and the end of the last.

	// There are no fewer buckets than letters. A band is a range of buckets, which one goroutine fills.
	bucketBits, bandBits uint8
}

// NewBag returns an empty bag.
func NewBag[V any]() AnyBag {
	arranger, _ := any(*new(V)).(Arranger[V])
	return &Bag[V]{kind: mem.KindOf[V](), seed: rand.Uint64(), arranger: arranger}
}

// Kind implements AnyBag.
func (b *Bag[V]) Kind() *mem.Kind { return b.kind }

// NewOutbox implements AnyBag.
func (b *Bag[V]) NewOutbox() AnyOutbox { return &Outbox[V]{bag: b} }

// NewView implements AnyBag.
func (b *Bag[V]) NewView() AnyView { return &View[V]{bag: b} }

// Empty implements AnyBag.
func (b *Bag[V]) Empty() {
	for _, o := range b.posted {
		o.truncate(0)
	}
	clear(b.posted)
	if b.kind.HasPointers {
		clear(b.values)
		clear(b.staged)
	}
	b.posted, b.grouped = b.posted[:0], 0
	b.keys, b.values, b.staged = b.keys[:0], b.values[:0], b.staged[:0]
}

// Shrink implements AnyBag.
func (b *Bag[V]) Shrink() { b.table, b.sorter = table[V]{}, sorter[V]{} }

// runBits is the logarithm of the number of consecutive keys that get consecutive buckets.
const runBits = 6

// hash returns the bucket of a key as its band and its place in that.
//
// Only the bits that do not fit a bucket's number are scrambled. So keys that are close, such as those of
// entities in the order of their rows, never collide and mostly stay neighbors in memory, while any
// two others collide only by chance. Runs of them are dealt to the bands in turn.
func (b *Bag[V]) hash(key uint64) (band, place int) {
	const golden, run = 0x9e3779b97f4a7c15, 1<<runBits - 1
	x := (key>>(b.bucketBits&63) ^ b.seed) * golden
	x = (key + (x^x>>32)*golden>>32) & (1<<(b.bucketBits&63) - 1)
	return int(x >> runBits & (1<<(b.bandBits&63) - 1)), int(x>>(b.bandBits&63)&^run | x&run)
}

func (b *Bag[V]) bucket(key uint64) int {
	band, place := b.hash(key)
	return band<<((b.bucketBits-b.bandBits)&63) | place
}

// narrow returns the part of a bucket's letters that has a key.
func (b *Bag[V]) narrow(lo, hi int, key uint64) (int, int) {
	before, _ := slices.BinarySearch(b.keys[lo:hi], key)
	lo += before
	n, _ := slices.BinarySearchFunc(b.keys[lo:hi], key, func(other, key uint64) int {
		if other == key {
			return -1
		}
		return 1
	})
	return lo, lo + n
}
