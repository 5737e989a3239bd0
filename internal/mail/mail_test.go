package mail

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/weft-ecs/weft/internal/executor"
)

// backwards runs the pieces of a loop from the last to the first.
type backwards struct{}

func (backwards) Loop(worker, pieces int, body executor.Body, _ *executor.Cost) {
	for i := pieces - 1; i >= 0; i-- {
		body.Run(worker, i)
	}
}

var keyPatterns = map[string]func(i uint64) uint64{
	"equal":      func(uint64) uint64 { return 7 },
	"sequential": func(i uint64) uint64 { return 1<<32 + i },
	"high bits":  func(i uint64) uint64 { return i << 44 },
	"strided":    func(i uint64) uint64 { return i << 12 },
	"both words": func(i uint64) uint64 { return i<<32 - i },
	"few":        func(i uint64) uint64 { return ^(i % 300 << 50) },
	"scattered":  func(i uint64) uint64 { return i / 2 * 0x9e3779b97f4a7c15 },
}

// post sends the numbers below n, from outboxes of random sizes that are posted in a random order.
func post(b *Bag[int], n int, keyOf func(uint64) uint64) {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	var outboxes []*Outbox[int]
	for i := range n {
		if i == 0 || random.IntN(1+n/8) == 0 {
			outboxes = append(outboxes, &Outbox[int]{bag: b})
		}
		outboxes[len(outboxes)-1].Send(keyOf(uint64(i)), i)
	}
	for _, i := range random.Perm(len(outboxes)) {
		outboxes[i].Post(Order{Stage: uint64(i / 4), System: i / 2 % 2, Job: i % 2}, true)
	}
}

func TestGroupingMatchesAMap(t *testing.T) {
	for name, keyOf := range keyPatterns {
		b := NewBag[int]().(*Bag[int])
		view := View[int]{bag: b}
		for _, n := range []int{40_000, 0, 1, 2, 63, 65, 4096, 4097} {
			b.seed = uint64(n)
			post(b, n, keyOf)
			want := map[uint64][]int{}
			for i := range n {
				want[keyOf(uint64(i))] = append(want[keyOf(uint64(i))], i)
			}
			view.Open(backwards{}, 0, false)
			for key := range want {
				for _, key := range []uint64{key, key + 1, key ^ 1<<63} {
					if got := view.For(key); !slices.Equal(got, want[key]) || cap(got) != len(got) {
						t.Fatalf("%s, %d letters, key %#x: got %d values, want %d", name, n, key, len(got), len(want[key]))
					}
				}
			}
			view.Close()
			b.Empty()
		}
	}
}

// Systems that send do not conflict, and so may end at once.
func TestOutboxesMayBePostedAtOnce(t *testing.T) {
	const systems, jobs = 4, 20_000
	b := NewBag[int]().(*Bag[int])
	var posting sync.WaitGroup
	for system := range systems {
		posting.Go(func() {
			for job := range jobs {
				o := &Outbox[int]{bag: b}
				o.Send(7, system*jobs+job)
				o.Post(Order{System: system, Job: job}, true)
			}
		})
	}
	posting.Wait()
	view := View[int]{bag: b}
	view.Open(backwards{}, 0, false)
	if got := view.For(7); len(got) != systems*jobs || !slices.IsSorted(got) {
		t.Errorf("got %d letters, want %d in their order", len(got), systems*jobs)
	}
}

// Sorting a bucket takes its letters times its keys, so grouping is linear while buckets have few keys.
func TestNoPatternOfKeysCrowdsABucket(t *testing.T) {
	for name, keyOf := range keyPatterns {
		b := &Bag[int]{kind: NewBag[int]().Kind(), seed: 5}
		post(b, 1<<16, keyOf)
		b.group(backwards{}, 0)
		for i, start := range b.starts[:len(b.starts)-1] {
			if keys := slices.Compact(b.keys[start:b.starts[i+1]]); len(keys) > 12 {
				t.Fatalf("%s: a bucket has %d keys", name, len(keys))
			}
		}
	}
}

// BenchmarkGroup reports the time for each letter, which must not grow with their number but for the cache.
func BenchmarkGroup(b *testing.B) {
	for name, keyOf := range keyPatterns {
		for _, n := range []int{10_000, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				bag := NewBag[int]().(*Bag[int])
				post(bag, n, keyOf)
				for b.Loop() {
					bag.grouped = 0
					bag.group(backwards{}, 0)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/letter")
			})
		}
	}
}
