package scheduler_test

import (
	"bytes"
	"math"
	"math/bits"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// drawLog holds the numbers that systems have drawn, in order.
type drawLog []uint64

// system draws once from Rand and once from a stream.
func (d *drawLog) system(name string, stage scheduler.Stage) system {
	return system{Name: name, Stage: stage, Run: do(func(j *job) {
		*d = append(*d, j.Rand(ecs.Entity{}).Uint64(), j.Stream("luck").For(7).Uint64())
	})}
}

func (d *drawLog) take() drawLog {
	defer func() { *d = nil }()
	return *d
}

func (d drawLog) distinct() int {
	set := map[uint64]bool{}
	for _, number := range d {
		set[number] = true
	}
	return len(set)
}

func TestAStreamDependsOnlyOnItsKeys(t *testing.T) {
	draw := func(name string, others, workers, grain int) []uint64 {
		w := ecs.NewWorld()
		for range others { // These shift the ids.
			w.Spawn()
		}
		populate(w, 100)
		q, drawn := ecs.NewQuery1(w, ecs.Read[A]()), make([]uint64, 100)
		run(t, parallel(t, w, workers, system{Name: name, Split: q, Grain: grain, Run: do(func(j *job) {
			luck := j.Stream("luck")
			q.Each(j, func(_ ecs.Entity, a *A) { drawn[a.N] = luck.For(uint64(a.N)).Uint64() })
		})}), 3)
		return drawn
	}
	want := draw("one", 0, 1, 100)
	equal(t, "distinct numbers", drawLog(want).distinct(), 100)
	equalSlices(t, "in another scenario", draw("another", 5, 4, 7), want...)
}

func TestStreamsDifferInAllThatTheyDependOn(t *testing.T) {
	var d drawLog
	drawAll := func(stream func(string) *scheduler.Stream) {
		for _, name := range []string{"", "a", "b"} {
			for _, keys := range [][]uint64{nil, {0}, {1}, {0, 0}, {0, 1}, {1, 0}, {1, 1}} {
				random := stream(name).For(keys...)
				d = append(d, random.Uint64(), random.Uint64())
			}
		}
	}
	inJob := do(func(j *job) { drawAll(j.Stream) })
	for seed := range uint64(3) {
		s := open(t, ecs.NewWorld(), scheduler.Seed(seed), scheduler.Workers(1))
		must(t, s.Add(system{Name: "frame", Run: inJob}, system{Name: "step", Stage: scheduler.Fixed, Run: inJob}))
		for range 3 {
			drawAll(s.Stream)
			run(t, s, 1)
		}
	}
	equal(t, "distinct numbers", d.distinct(), 3*3*3*3*7*2)
}

// Models key their streams by small numbers that follow each other.
func TestNeighboringKeysGiveUnrelatedNumbers(t *testing.T) {
	stream := open(t, ecs.NewWorld()).Stream("pairs")
	const side = 200
	var flipped [3]float64
	for x := range uint64(side) {
		for y := range uint64(side) {
			here := stream.For(x, y).Uint64()
			flipped[0] += float64(bits.OnesCount64(here ^ stream.For(x+1, y).Uint64()))
			flipped[1] += float64(bits.OnesCount64(here ^ stream.For(x, y+1).Uint64()))
			flipped[2] += float64(bits.OnesCount64(here))
		}
	}
	for i, sum := range flipped {
		// The sum is binomial, with a standard deviation of 4 for each of its terms.
		if deviations := (sum - 32*side*side) / (4 * side); math.Abs(deviations) > 4 {
			t.Errorf("sum %d is %.1f standard deviations from half of the bits", i, deviations)
		}
	}
}

func TestSeveralStreamsAreAliveAtOnceWithoutGarbage(t *testing.T) {
	s := open(t, ecs.NewWorld())
	must(t, s.Add(system{Name: "draw", Run: do(func(j *job) {
		first, second := j.Stream("luck").For(1), j.Stream("luck").For(1)
		for range 40 {
			number := first.Uint64()
			j.Rand(ecs.Entity{}).Uint64()
			j.Stream("other").For(1, 2).Uint64()
			equal(t, "the second stream's number", second.Uint64(), number)
		}
	})}))
	run(t, s, 3)
	equal(t, "allocations", testing.AllocsPerRun(10, func() { run(t, s, 1) }), 0)
}

func TestPiecesGetTheirJobsNumbers(t *testing.T) {
	run(t, parallel(t, ecs.NewWorld(), 4, system{Name: "draw", Run: do(func(j *job) {
		drawn, luck := make([]uint64, 50), j.Stream("luck")
		j.Parallel(len(drawn), 1, func(piece *job, i, _ int) { drawn[i] = piece.Stream("luck").For(uint64(i)).Uint64() })
		for i, number := range drawn {
			equal(t, "a piece's number", number, luck.For(uint64(i)).Uint64())
		}
	})}), 2)
}

func TestSetSeedBranchesFromACheckpoint(t *testing.T) {
	var d drawLog
	w := ecs.NewWorld()
	s := parallel(t, w, 1, d.system("draw", scheduler.Update))
	setUp := s.Stream("set-up")
	run(t, s, 2)
	var saved bytes.Buffer
	must(t, w.Save(&saved))
	branch := func(seeds ...uint64) drawLog {
		d = nil
		for _, seed := range seeds {
			must(t, w.Load(bytes.NewReader(saved.Bytes())))
			must(t, s.SetSeed(seed))
			d = append(d, setUp.For().Uint64())
			run(t, s, 1)
		}
		return d.take()
	}
	equal(t, "distinct numbers with three seeds", branch(1, 2, 3).distinct(), 9)
	equal(t, "distinct numbers with one seed", branch(1, 1, 1).distinct(), 3)
}

func TestDistinctRandTellsSchedulersAndStageRunsApart(t *testing.T) {
	draw := func(options ...scheduler.Option) (d drawLog) {
		w := ecs.NewWorld()
		for range 2 {
			s := open(t, w, options...)
			must(t, s.Add(d.system("draw", scheduler.Update)))
			for range 3 {
				must(t, s.RunStage(scheduler.Update, frame))
			}
			run(t, s, 1)
		}
		return d
	}
	equal(t, "distinct numbers by default", draw().distinct(), 2)
	equal(t, "distinct numbers with the option", draw(scheduler.DistinctRand()).distinct(), 16)
	equal(t, "the same in Local schedulers", draw(scheduler.DistinctRand(), scheduler.Local()).distinct(), 16)
}

func TestTheCountOfStageRunsIsPartOfTheWorld(t *testing.T) {
	var d drawLog
	setUp := func() (*ecs.World, *scheduler.Scheduler) {
		w := ecs.NewWorld()
		s := open(t, w, scheduler.DistinctRand())
		must(t, s.Add(d.system("draw", scheduler.Update), system{Name: "look", Stage: scheduler.Fixed, Run: nothing}))
		return w, s
	}
	w, s := setUp()
	must(t, s.RunStage(scheduler.Update, frame))
	var saved bytes.Buffer
	must(t, w.Save(&saved))
	d = nil
	must(t, s.RunStage(scheduler.Update, frame))
	want := d.take()

	w, s = setUp()
	must(t, w.Load(&saved))
	must(t, s.RunStage(scheduler.Fixed, frame)) // It draws nothing, and so does not count.
	must(t, s.RunStage(scheduler.Update, frame))
	equalSlices(t, "the numbers after a load", d, want...)
}

func TestMistakesWithStreams(t *testing.T) {
	w := ecs.NewWorld()
	s := open(t, w)
	setUp := s.Stream("set-up")
	var kept *scheduler.Stream
	must(t, s.Add(system{Name: "draw", Run: do(func(j *job) {
		kept = j.Stream("luck")
		wantPanic(t, func() { setUp.For() }, "during a frame", "job.Stream")
		wantError(t, s.SetSeed(1), scheduler.ErrBusy, "SetSeed")
		j.Parallel(1, 1, func(*job, int, int) { wantPanic(t, func() { kept.For() }, `"draw"`, "parallel loop") })
	})}))
	run(t, s, 1)
	wantPanic(t, func() { kept.For() }, `"draw"`, "had ended")
	wantPanic(t, func() { new(scheduler.Stream).For() }, "zero value")
	wantError(t, open(t, w, scheduler.Local()).SetSeed(1), scheduler.ErrInvalid, "Local")
}
