package scheduler_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestAutoGrainFormulaNeverChanges(t *testing.T) {
	grains := map[int]int{
		1: 1, 2: 2, 5: 5, 10: 8, 16: 8, 17: 16, 100: 32, 1000: 64, 1024: 64, 1025: 128, 10_000: 256, 100_000: 1024,
		1_000_000: 2048, 1 << 20: 2048, 1<<20 + 1: 4096, 10_000_000: 4096, math.MaxInt32 / 16: 4096,
	}
	s := open(t, ecs.NewWorld(), scheduler.AutoGrain(), scheduler.Workers(1))
	must(t, s.Add(system{Name: "loops", Run: do(func(j *job) {
		first := func(n, grain int) (rows int) {
			j.Parallel(n, grain, func(_ *job, lo, hi int) { rows = max(rows, hi-lo) })
			return rows
		}
		for n, want := range grains {
			equal(t, "the longest piece", first(n, 0), want)
		}
		equal(t, "a piece of a given grain", first(1000, 300), 300)
		j.Parallel(1, 0, func(piece *job, _, _ int) {
			piece.Parallel(1000, 0, func(inner *job, _, _ int) { equal(t, "inner pieces", inner.Count(), 16) })
		})
	})}))
	run(t, s, 1)
}

// countJobs adds a split system, and returns a function that runs a frame and returns its number of jobs.
func countJobs(t *testing.T, s *scheduler.Scheduler, q ecs.Query, grain int) func() int {
	jobs := 0
	must(t, s.Add(system{Name: "count", Split: q, Grain: grain, Run: do(func(j *job) {
		if j.Index() == 0 {
			jobs = j.Count()
		}
	})}))
	return func() int {
		jobs = 0
		run(t, s, 1)
		return jobs
	}
}

func TestAutoGrainFollowsTheRowsOfEachRun(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		setUp := func() (*ecs.World, func() int) {
			w := ecs.NewWorld()
			must(t, ecs.Register[B](w))
			return w, countJobs(t, open(t, w, scheduler.AutoGrain(), scheduler.Workers(workers)), ecs.NewQuery1(w, ecs.Read[A]()), 0)
		}
		w, jobs := setUp()
		equal(t, "jobs of no rows", jobs(), 0)
		must(t, ecs.AddBatch(w, populate(w, 1000)[:300], B{}))
		ecs.SpawnBatch1(w, make([]ecs.Entity, 5000), B{})
		equal(t, "jobs of 1,000 rows", jobs(), 16)
		var snapshot ecs.Snapshot
		var saved bytes.Buffer
		must(t, w.Snapshot(&snapshot))
		must(t, w.Save(&saved))
		populate(w, 99_000)
		equal(t, "jobs of 100,000 rows", jobs(), 98)
		must(t, w.Restore(&snapshot))
		equal(t, "jobs after a rollback", jobs(), 16)
		w, jobs = setUp()
		must(t, w.Load(&saved))
		equal(t, "jobs after a load", jobs(), 16)
	})
}

func TestAutoGrainCountsTheSparseSetThatDrives(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[S](w, ecs.Sparse()))
	must(t, ecs.AddBatch(w, populate(w, 20_000)[:1000], S{}))
	q := ecs.NewQuery2(w, ecs.Read[A](), ecs.Read[S]())
	equal(t, "jobs", countJobs(t, open(t, w, scheduler.AutoGrain()), q, 0)(), 16)
	equal(t, "jobs of a given grain", countJobs(t, open(t, w, scheduler.AutoGrain()), q, 500)(), 2)
	equal(t, "jobs without the option", countJobs(t, open(t, w), q, 0)(), 1)
}
