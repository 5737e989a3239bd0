package scheduler_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	energy  float64
	least   int
	most    int
	listing []int
	digits  string
)

func TestReducersMergeInJobOrderBeforeReadersRun(t *testing.T) {
	var reference energy
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		es := populate(w, 1000)
		q := ecs.NewQuery1(w, ecs.Read[A]())
		sum, low, high := scheduler.NewSum[energy](w), scheduler.NewMin[least](w), scheduler.NewMax[most](w)
		list, join := scheduler.NewAppend[listing](w), scheduler.NewReducer(w, func(a, b digits) digits { return a + b })
		var seen energy
		s := parallel(t, w, workers,
			system{Name: "reduce", Split: q, Grain: 7, Uses: uses(sum, low, high, list, join, sum), Run: do(func(j *job) {
				q.Each(j, func(_ ecs.Entity, a *A) {
					sum.Add(j, energy(math.Pow(-1.03, float64(a.N))))
					low.Add(j, least(a.N+5))
					high.Add(j, most(-a.N-5))
					if a.N%250 == 0 {
						list.Add(j, a.N)
						join.Add(j, digits(fmt.Sprint(a.N, ";")))
					}
				})
			})},
			system{Name: "read", Uses: uses(ecs.ReadResource[energy]()), Run: do(func(j *job) { seen, _ = ecs.GetResource[energy](j) })},
		)
		results := func() string {
			return fmt.Sprintln(resource[least](w), resource[most](w), resource[listing](w), resource[digits](w))
		}
		for range 3 {
			if run(t, s, 1); reference == 0 {
				reference = seen
			}
			equal(t, "the sum", seen != 0 && seen == reference, true)
			equal(t, "results", results(), "5 -5 [0 250 500 750] 0;250;500;750;\n")
		}
		w.DespawnBatch(es)
		run(t, s, 1)
		equal(t, "an empty sum", seen, 0)
		equal(t, "empty results", results(), "none none [] none\n")
	})
}

func resource[T any](w *ecs.World) string {
	if v, ok := ecs.GetResource[T](w); ok {
		return fmt.Sprint(v)
	}
	return "none"
}

func TestTwoReducersOfOneResourceAreRefused(t *testing.T) {
	w := ecs.NewWorld()
	s, sum := open(t, w), scheduler.NewSum[int](w)
	wantError(t, s.Add(system{Name: "count", Uses: uses(sum, scheduler.NewMax[int](w)), Run: nothing}), scheduler.ErrInvalid, "a type for each")
	must(t, s.Add(system{Name: "count", Uses: uses(sum, sum), Run: nothing}))
}

func TestAReducerThatPanicsStoresNothing(t *testing.T) {
	w := ecs.NewWorld()
	populate(w, 2)
	good, bad := scheduler.NewSum[total](w), scheduler.NewReducer(w, func(_, _ most) most { panic(errBoom) })
	s := parallel(t, w, 2, system{Name: "reduce", Split: ecs.NewQuery1(w, ecs.Read[A]()), Grain: 1, Uses: uses(good, bad), Run: do(func(j *job) {
		good.Add(j, 1)
		bad.Add(j, 1)
	})})
	wantError(t, s.Run(frame), errBoom, "reduce")
	equal(t, "the other result", resource[total](w), "none")
}

// draws returns the number that each of 2,000 entities draws in each of two frames.
func draws(t *testing.T, name string, seed uint64, workers, grain int) (all []int) {
	w := ecs.NewWorld()
	populate(w, 2000)
	q := ecs.NewQuery1(w, ecs.Write[A]())
	s := open(t, w, scheduler.Workers(workers), scheduler.Seed(seed), scheduler.Checked())
	must(t, s.Add(system{Name: name, Split: q, Grain: grain, Run: do(func(j *job) {
		q.Each(j, func(e ecs.Entity, a *A) { a.N = j.Rand(e).IntN(1 << 30) })
	})}))
	for range 2 {
		run(t, s, 1)
		q.Each(w, func(_ ecs.Entity, a *A) { all = append(all, a.N) })
	}
	return all
}

func TestRandomNumbersDependOnSeedFrameSystemAndEntityAlone(t *testing.T) {
	base := draws(t, "a", 1, 1, 0)
	equal(t, "other workers and grain", slices.Equal(base, draws(t, "a", 1, 8, 33)), true)
	all := slices.Concat(base, draws(t, "b", 1, 1, 0), draws(t, "a", 2, 1, 0))
	var buckets [16]float64
	for _, n := range all {
		buckets[n>>26]++
	}
	chiSquare, expected := 0.0, float64(len(all))/16
	for _, n := range buckets {
		chiSquare += (n - expected) * (n - expected) / expected
	}
	equal(t, "evenly spread", chiSquare < 40, true)
	slices.Sort(all)
	equal(t, "hardly any repeats", len(slices.Compact(all)) > 12_000-3, true)
}

func TestRandomNumbersInTheFixedStepIgnoreTheFrameRate(t *testing.T) {
	sequence := func(frames int) (all []uint64) {
		s := parallel(t, ecs.NewWorld(), 1, system{Name: "a", Stage: scheduler.Fixed, Run: do(func(j *job) {
			all = append(all, j.Rand(ecs.Entity{}).Uint64())
		})})
		for range frames {
			must(t, s.Run(scheduler.Frame{Delta: frame.Delta * 4 / time.Duration(frames)}))
		}
		return all
	}
	got := sequence(1)
	equal(t, "steps differ", len(got) == 4 && got[0] != got[1], true)
	equalSlices(t, "at another rate", sequence(4), got...)
}

func TestEachJobAndPieceHasRandomNumbersOfItsOwn(t *testing.T) {
	w := ecs.NewWorld()
	populate(w, 3)
	var numbers [3][6]uint64
	run(t, parallel(t, w, 2, system{Name: "a", Split: ecs.NewQuery1(w, ecs.Read[A]()), Grain: 1, Run: do(func(j *job) {
		own, r := numbers[j.Index()][:], j.Rand(ecs.Entity{})
		own[4] = r.Uint64()
		for loop := range 2 {
			j.Parallel(2, 1, func(piece *job, lo, _ int) { own[2*loop+lo] = piece.Rand(ecs.Entity{}).Uint64() })
		}
		own[5] = r.Uint64()
	})}), 1)
	all := slices.Concat(numbers[0][:], numbers[1][:], numbers[2][:])
	slices.Sort(all)
	equal(t, "distinct numbers", len(slices.Compact(all)), 18)
}

func TestScratchIsZeroedAndNotShared(t *testing.T) {
	w := ecs.NewWorld()
	populate(w, 20)
	fill := func(j *job, n, with int) []int {
		values := scheduler.Scratch[int](j, n)
		for i := range values {
			equal(t, "fresh scratch", values[i], 0)
			values[i] = with
		}
		return values
	}
	run(t, parallel(t, w, 4, system{Name: "a", Split: ecs.NewQuery1(w, ecs.Read[A]()), Grain: 1, Run: do(func(j *job) {
		first := fill(j, 2, 1)
		second := fill(j, 1+j.Index(), 2)
		scheduler.Scratch[string](j, 1)[0] = "other type"
		j.Parallel(2, 1, func(piece *job, _, _ int) { fill(piece, 5, 3) })
		equalSlices(t, "the first, appended to", append(first, 9), 1, 1, 9)
		equal(t, "the second", second[0], 2)
	})}), 3)
}

func TestAParallelLoopCoversItsRangeAtAnyPoolSize(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		es := populate(w, 1000)
		var systems []system
		for i, grain := range []int{0, 1, 7, 1000, math.MaxInt} {
			systems = append(systems, system{Name: fmt.Sprint(i), Uses: uses(ecs.Read[A]()), Run: do(func(j *job) {
				visits := make([]int, len(es))
				j.Parallel(0, grain, func(*job, int, int) { t.Error("an empty loop ran") })
				j.Parallel(len(es), grain, func(piece *job, lo, hi int) {
					piece.Parallel(hi-lo, 3, func(inner *job, from, to int) {
						for _, e := range es[lo+from : lo+to] {
							a, _ := ecs.Get[A](inner, e)
							visits[a.N]++
						}
					})
					equal(t, "the last piece", piece.Index() == piece.Count()-1, hi == len(es))
				})
				equalSlices(t, "visits", slices.Compact(visits), 1)
			})})
		}
		run(t, parallel(t, w, workers, systems...), 3)
	})
}

func TestAParallelLoopUsesIdleWorkers(t *testing.T) {
	meet := meeting(4)
	run(t, parallel(t, ecs.NewWorld(), 4, system{Name: "loop", Run: do(func(j *job) {
		j.Parallel(4, 1, func(piece *job, _, _ int) { equal(t, "meeting", meet(piece), nil) })
	})}), 1)
}

func TestAnInboxLosesNothingAndKeepsEachSendersOrder(t *testing.T) {
	const senders, each = 4, 200
	inbox := scheduler.NewInbox[[2]int](senders * each)
	var next [senders]int
	received := 0
	s := parallel(t, ecs.NewWorld(), 2, system{Name: "drain", Uses: uses(inbox), Run: do(func(j *job) {
		batch := inbox.Drain(j)
		for _, m := range batch {
			equal(t, "message", m[1], next[m[0]])
			next[m[0]]++
			received++
		}
		equal(t, "a second Drain", len(inbox.Drain(j)), len(batch))
	})})
	var wg sync.WaitGroup
	for sender := range senders {
		wg.Go(func() {
			for i := range each {
				equal(t, "Post", inbox.Post([2]int{sender, i}), nil)
			}
		})
	}
	run(t, s, 100)
	wg.Wait()
	run(t, s, 1)
	equal(t, "received", received, senders*each)
}

func TestAnInboxIsBoundedAndReplays(t *testing.T) {
	inbox := scheduler.NewInbox[int](2)
	var got []string
	play := func() *scheduler.Scheduler {
		got = nil
		return parallel(t, ecs.NewWorld(), 1, system{Name: "drain", Uses: uses(inbox), Run: do(func(j *job) { got = append(got, fmt.Sprint(inbox.Drain(j))) })})
	}
	tape := map[uint64][]int{}
	inbox.Record(func(tick uint64, batch []int) { tape[tick] = slices.Clone(batch) })
	s := play()
	must(t, errors.Join(inbox.Post(1), inbox.Post(2)))
	wantError(t, inbox.Post(3), scheduler.ErrInboxFull)
	run(t, s, 2)
	must(t, inbox.Post(4))
	run(t, s, 1)
	equalSlices(t, "live", got, "[1 2]", "[]", "[4]")
	s.Close()

	inbox.Replay(func(tick uint64) []int { return tape[tick] })
	must(t, inbox.Post(5))
	s = play()
	run(t, s, 3)
	inbox.Replay(nil)
	run(t, s, 1)
	equalSlices(t, "replayed, then live", got, "[1 2]", "[]", "[4]", "[5]")
}
