package executor

import (
	"slices"
	"testing"
)

func TestOneWorkerCanClaimAWholeBatchAndLeavesItEmpty(t *testing.T) {
	for _, workers := range []int{2, 64, 65, 256} {
		b := newBatch(workers)
		for _, jobs := range []int{2, 63, 64, 65, 1000} {
			b.distribute(jobs)
			worker, claims := workers-1, make([]int, jobs)
			c := claimer{batch: b, from: worker}
			for b.hasJobs() {
				claims[c.claim(worker)]++
			}
			if slices.Min(claims) != 1 || slices.Max(claims) != 1 || b.filled.any() || c.claim(worker) != -1 {
				t.Errorf("%d workers: the jobs were claimed %v times, and some range counts as filled: %t", workers, claims, b.filled.any())
			}
		}
	}
}

func TestThievesStartOnDifferentRanges(t *testing.T) {
	b := newBatch(64)
	b.distribute(6400)
	for worker := 32; worker < 64; worker++ {
		for range 100 {
			b.take(worker, worker)
		}
	}
	victims := map[int]bool{}
	for worker := 32; worker < 64; worker++ {
		_, from := b.steal(worker)
		victims[from] = true
	}
	if len(victims) != 32 {
		t.Errorf("32 thieves took from %d of 32 ranges", len(victims))
	}
}

func TestDifferentSkipsTakeDifferentMembers(t *testing.T) {
	for skip, want := range []int{70, 75, 127, 70} {
		s := newBitset(128)
		for _, member := range []int{3, 70, 75, 127} {
			s.set(member)
		}
		if got := s.take(64, skip); got != want {
			t.Errorf("a skip of %d takes %d, want %d", skip, got, want)
		}
	}
}
