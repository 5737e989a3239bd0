package ecs_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

// dawdle makes a job worth a second worker, so that the race detector sees jobs side by side.
func dawdle() { time.Sleep(200 * time.Microsecond) }

func TestEachSystemSeesEachChangeOnce(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numTracked](w, 6)
	changed := ecs.NewQuery1(w, ecs.Read[numTracked](), ecs.Changed[numTracked]())
	saw := map[string]*[]int{}
	watcher := func(name string, change func(*scheduler.System)) scheduler.System {
		counts := new([]int)
		saw[name] = counts
		system := systemOf(name, declared{changed}, func(job *scheduler.Job) {
			n := 0
			if name == "counting" {
				n = changed.Count(job)
			} else {
				changed.Each(job, func(ecs.Entity, *numTracked) { n++ })
			}
			if *counts = append(*counts, n); name == "failing" && job.FrameNumber() == 2 {
				panic("boom")
			}
		})
		change(&system)
		return system
	}
	plain := func(*scheduler.System) {}
	s := schedulerOf(t, w, 4,
		watcher("before", plain),
		systemOf("writer", declared{ecs.Write[numTracked]()}, func(job *scheduler.Job) { ecs.Mut[numTracked](job, es[job.FrameNumber()]) }),
		watcher("after", plain), watcher("counting", plain), watcher("failing", plain),
		watcher("rare", func(s *scheduler.System) { s.Every = 4 }),
		watcher("exclusive", func(s *scheduler.System) { s.Exclusive = true }),
		watcher("split", func(s *scheduler.System) { s.Split = changed }),
	)
	for frame := range 5 {
		expect(t, "the frame failing", s.Run(scheduler.Frame{}) != nil, frame == 2)
	}
	for name, want := range map[string][]int{
		"before": {6, 1, 1, 1, 1}, "after": {6, 1, 1, 1, 1}, "exclusive": {6, 1, 1, 1, 1}, "split": {6, 1, 1, 1, 1},
		"counting": {6, 6, 6, 6, 6}, "failing": {6, 1, 1, 2, 1}, "rare": {6, 4},
	} {
		expectList(t, "the counts of "+name, *saw[name], want...)
	}
	expect(t, "the count on the world", changed.Count(w), 6)
}

func TestASystemSeesItsOwnLaterWritesButNotThoseOfTheQuery(t *testing.T) {
	for _, visits := range []int{1, 1000} {
		w := testWorld(t)
		es := spawnNumbered[numTracked](w, 3)
		changed := ecs.NewQuery1(w, ecs.Write[numTracked](), ecs.Changed[numTracked]())
		var saw []ecs.Entity
		s := schedulerOf(t, w, 1, systemOf("own", declared{changed, ecs.Write[numTracked]()}, func(job *scheduler.Job) {
			saw = nil
			changed.Each(job, func(e ecs.Entity, v *numTracked) { saw, v.N = append(saw, e), v.N+1 })
			for range visits - 1 {
				changed.Each(job, func(ecs.Entity, *numTracked) {})
			}
			ecs.Mut[numTracked](job, es[job.FrameNumber()])
		}))
		runFrames(t, s, 1)
		for frame := range 2 {
			runFrames(t, s, 1)
			expectList(t, fmt.Sprint("the changes, with ", visits, " visits a run,"), saw, es[frame])
		}
	}
}

func TestASplitSystemForChangesGetsJobsOnlyWhereThereAreAny(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numTracked](w, 5000)
	changed := ecs.NewQuery1(w, ecs.Write[numTracked](), ecs.Changed[numTracked]())
	var jobs, rows atomic.Int32
	s := schedulerOf(t, w, 4, splitOver(changed, 300, systemOf("split", nil, func(job *scheduler.Job) {
		dawdle()
		jobs.Add(1)
		changed.Each(job, func(_ ecs.Entity, v *numTracked) { v.N++; rows.Add(1) })
	})))
	for _, c := range []struct {
		touch      []int
		jobs, rows int32
	}{{nil, 17, 5000}, {nil, 0, 0}, {[]int{0, 299, 300, 4999}, 3, 4}, {nil, 0, 0}, {[]int{1024}, 1, 1}} {
		for _, i := range c.touch {
			ecs.Mut[numTracked](w, es[i])
		}
		runFrames(t, s, 1)
		expectList(t, "the numbers of jobs and rows", []int32{jobs.Swap(0), rows.Swap(0)}, c.jobs, c.rows)
	}
}

func TestJobsFlipTheirOwnRowsAndNoOthers(t *testing.T) {
	t.Run("table", checkOwnRowFlips[numToggled])
	t.Run("sparse", checkOwnRowFlips[numSparseBoth])
}

func checkOwnRowFlips[T number](t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[T](w, 3000)
	for _, e := range es[:1500] {
		must(t, ecs.Add(w, e, numB{}))
	}
	on, off := ecs.NewQuery1(w, ecs.Write[T]()), ecs.NewQuery1(w, ecs.Write[T](), ecs.WithDisabled[T]())
	flipper := func(name string, q *ecs.Query1[T], every int) scheduler.System {
		return splitOver(q, 100, systemOf(name, nil, func(job *scheduler.Job) {
			dawdle()
			q.Each(job, func(e ecs.Entity, v *T) {
				if numberOf(*v)%every == 0 {
					if err := ecs.SetEnabled[T](job, e, q == off); err != nil {
						panic(err)
					}
				}
			})
		}))
	}
	s := schedulerOf(t, w, 4, flipper("off", on, 2), flipper("on", off, 6))
	runFrames(t, s, 2)
	for i, e := range es {
		expect(t, fmt.Sprint("number ", i, " being enabled"), ecs.Enabled[T](w, e), i%2 == 1 || i%6 == 0)
	}

	all := ecs.NewQuery1(w, ecs.Optional(ecs.Write[T]()), ecs.AnyOf(ecs.With[T](), ecs.WithDisabled[T]()))
	for _, q := range []*ecs.Query1[T]{on, all} {
		var allowed atomic.Int32
		must(t, scheduler.RunOnce(w, splitOver(q, 700, systemOf("reach", nil, func(job *scheduler.Job) {
			for _, e := range []ecs.Entity{es[1], es[699], es[701], es[1499], es[1501], es[2999], {}} {
				if panicOf(func() { _ = ecs.SetEnabled[T](job, e, true) }) == nil {
					allowed.Add(1)
				}
			}
		})), scheduler.Frame{}))
		expect(t, "the number of jobs that may flip one of six rows", allowed.Load(), 6)
	}
}

func TestSystemsThatFiltersKeepApartShareChunks(t *testing.T) {
	type mixed struct{ N int }
	for name, c := range map[string]struct {
		mark          func(*ecs.World, ecs.Entity) error
		with, without ecs.Filter
	}{
		"sparse": {func(w *ecs.World, e ecs.Entity) error { return ecs.Add(w, e, numSparse{}) }, ecs.With[numSparse](), ecs.Without[numSparse]()},
		"toggled": {func(w *ecs.World, e ecs.Entity) error { return ecs.SetEnabled[numToggled](w, e, false) },
			ecs.WithDisabled[numToggled](), ecs.With[numToggled]()},
		"related": {func(w *ecs.World, e ecs.Entity) error { return ecs.Relate(w, e, e, linkLoose{}) }, ecs.With[linkLoose](), ecs.Without[linkLoose]()},
	} {
		t.Run(name, func(t *testing.T) {
			const frames = 10
			w, es := testWorld(t), make([]ecs.Entity, 2000)
			must(t, ecs.Register[mixed](w, ecs.Tracked(), ecs.Toggled()))
			ecs.SpawnBatch4(w, es, numTracked{}, numSparseBoth{}, numToggled{}, mixed{})
			for i, e := range es {
				if i%3 == 0 || i > 1900 {
					must(t, c.mark(w, e))
				}
			}
			var systems []scheduler.System
			for i, filter := range []ecs.Filter{c.with, c.without} {
				values := ecs.NewQuery1(w, ecs.Write[numTracked](), filter)
				changes := ecs.NewQuery1(w, ecs.Read[numTracked](), ecs.Changed[numTracked](), filter)
				flags := ecs.NewQuery2(w, ecs.Optional(ecs.Write[mixed]()), ecs.Write[numSparseBoth](), filter)
				uses := declared{values, changes}
				if name != "toggled" { // flags keep no system apart that flips flags itself
					uses = append(uses, flags)
				}
				systems = append(systems, systemOf(fmt.Sprint("writer ", i), uses, func(job *scheduler.Job) {
					dawdle()
					values.Each(job, func(_ ecs.Entity, v *numTracked) { v.N++ })
					unseen := values.Count(job)
					changes.Each(job, func(ecs.Entity, *numTracked) { unseen-- })
					if unseen != 0 {
						t.Errorf("%d changes were not seen", unseen)
					}
					if len(uses) == 3 {
						flags.Each(job, func(e ecs.Entity, m *mixed, v *numSparseBoth) { v.N++; _ = ecs.SetEnabled[mixed](job, e, m == nil) })
					}
				}))
			}
			s := schedulerOf(t, w, 2, systems...)
			graph, err := s.Graph()
			must(t, err)
			expect(t, "the number of edges", len(graph.Stages[0].Edges), 0)
			runFrames(t, s, frames)
			for _, e := range es {
				expect(t, "a value", valueOf[numTracked](w, e), frames)
				expect(t, "a flag after an even number of flips", ecs.Enabled[mixed](w, e), true)
			}
		})
	}
}

func TestEventsReachEachSystemOnceInCanonicalOrder(t *testing.T) {
	w := testWorld(t)
	spawnNumbered[numA](w, 4)
	q, writer, reader := ecs.NewQuery1(w, ecs.Read[numA]()), ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w)
	var early, late, partial []int
	listener := func(name string, log *[]int, most int) scheduler.System {
		return systemOf(name, declared{reader}, func(job *scheduler.Job) {
			*log = nil
			for n := range reader.Read(job) {
				if *log = append(*log, n); len(*log) == most {
					break
				}
			}
		})
	}
	s := schedulerOf(t, w, 4,
		listener("early", &early, 0),
		splitOver(q, 1, systemOf("slow", declared{writer}, func(job *scheduler.Job) {
			time.Sleep(time.Duration(4-job.Index()) * time.Millisecond)
			q.Each(job, func(_ ecs.Entity, a *numA) { writer.Send(job, 10*int(job.FrameNumber())+a.N) })
		})),
		systemOf("quick", declared{writer}, func(job *scheduler.Job) { writer.Send(job, -1) }),
		listener("late", &late, 0), listener("partial", &partial, 2),
	)
	runFrames(t, s, 1)
	writer.Send(w, 99)
	runFrames(t, s, 1)
	expectList(t, "the early reader's events", early, 0, 1, 2, 3, -1, 99)
	expectList(t, "the late reader's events", late, 99, 10, 11, 12, 13, -1)
	expectList(t, "the events of the reader that stops", partial, 2, 3)
}

func TestARareSystemIsToldWhatItMissed(t *testing.T) {
	w := testWorld(t)
	must(t, ecs.Register[int](w, ecs.EventLimit(1000)))
	writer, reader := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w)
	var got []int
	rare := systemOf("rare", declared{reader}, func(job *scheduler.Job) {
		got = []int{reader.Missed(job), lengthOf(reader.Read(job)), reader.Missed(job)}
	})
	rare.Every = 100
	runFrames(t, schedulerOf(t, w, 1, systemOf("sender", declared{writer}, func(job *scheduler.Job) {
		for i := range 100 {
			writer.Send(job, i)
		}
	}), rare), 101)
	expectList(t, "the numbers missed, read and missed", got, 9000, 1000, 9000)
}

func TestRemovalsReachSystemsBeforeAndAfterTheRemover(t *testing.T) {
	w := testWorld(t)
	es, reader := spawnNumbered[numA](w, 100), ecs.NewRemovalReader[numA](w)
	var early, late []int
	counter := func(stage scheduler.Stage, counts *[]int) scheduler.System {
		system := systemOf(string(stage), declared{reader}, func(job *scheduler.Job) { *counts = append(*counts, lengthOf(reader.Read(job))) })
		system.Stage = stage
		return system
	}
	runFrames(t, schedulerOf(t, w, 2, counter(scheduler.PreUpdate, &early), counter(scheduler.PostUpdate, &late),
		systemOf("remover", nil, func(job *scheduler.Job) {
			if frame := job.FrameNumber(); frame < 3 {
				commands.Remove[numA](job.Commands(), es[frame])
			}
		})), 4)
	expectList(t, "the early reader's counts", early, 0, 1, 1, 1)
	expectList(t, "the late reader's counts", late, 1, 1, 1, 0)
	expect(t, "Count", ecs.NewQuery0(w, ecs.With[numA]()).Count(w), 97)
}

// setUpColony fills a world in which split and plain systems use every feature at once.
func setUpColony(w *ecs.World, s *scheduler.Scheduler) error {
	type (
		age    struct{ N int }
		awake  struct{}
		tally  struct{ N int }
		census struct{ N int }
	)
	err := errors.Join(ecs.Register[age](w, ecs.Tracked()), ecs.Register[awake](w, ecs.Sparse(), ecs.Toggled()),
		ecs.Register[linkLoose](w, ecs.Relation(), ecs.Tracked()), ecs.Register[numC](w))
	hub, model := w.Spawn(), ecs.Spawn3(w, age{}, awake{}, ecs.Share(0))
	err = errors.Join(err, ecs.SetParent(w, ecs.Spawn1(w, numB{}), model), ecs.Relate(w, model, hub, linkLoose{}))
	prefab, prefabErr := ecs.NewPrefab(w, model)
	for i := range 300 {
		ecs.Mut[age](w, ecs.Instantiate(w, prefab)).N = i % 7
	}
	ecs.SetResource(w, tally{})
	ecs.SetResource(w, census{})
	ecs.OnRemove(w, func(_ ecs.Entity, a *age) { _ = ecs.Add(w, ecs.Instantiate(w, prefab), ecs.Share(a.N%3)) })
	mix := func(sum *int, n int) { *sum = (*sum*31 + n) % 1_000_003 }

	ageing := ecs.NewQuery2(w, ecs.Write[age](), ecs.Optional(ecs.Write[awake]()))
	grown := ecs.NewQuery1(w, ecs.Read[age](), ecs.Changed[age]())
	all := ecs.NewQuery1(w, ecs.Read[age]())
	writer, reader, deaths := ecs.NewEventWriter[ecs.Entity](w), ecs.NewEventReader[ecs.Entity](w), ecs.NewRemovalReader[age](w)
	byAge := func(x, y *age) int { return cmp.Compare(x.N, y.N) }
	return errors.Join(err, prefabErr, s.Add(
		splitOver(ageing, 40, systemOf("age", nil, func(job *scheduler.Job) {
			ageing.Each(job, func(e ecs.Entity, a *age, on *awake) {
				if on != nil {
					a.N += 1 + int(e.Bits()%2)
				}
				_ = ecs.SetEnabled[awake](job, e, on == nil || a.N%3 != 0)
			})
		})),
		splitOver(grown, 50, systemOf("retire", declared{writer}, func(job *scheduler.Job) {
			grown.Each(job, func(e ecs.Entity, a *age) {
				if writer.Send(job, e); a.N > 8 {
					job.Commands().Despawn(e)
				} else if a.N == 4 {
					child := commands.Spawn1(job.Commands(), numC{a.N})
					commands.SetParent(job.Commands(), child, e)
					job.Commands().SetEntityEnabled(child, false)
				}
			})
		})),
		systemOf("bond", declared{reader, deaths, ecs.Write[linkLoose](), ecs.WriteResource[tally]()}, func(job *scheduler.Job) {
			sum := &ecs.MutResource[tally](job).N
			for e := range reader.Read(job) {
				ecs.MutRelation[linkLoose](job, e, hub).N += lengthOf(ecs.Descendants(job, e))
			}
			for e := range deaths.Read(job) {
				mix(sum, int(e.Bits()%1000))
			}
		}),
		systemOf("census", declared{all, ecs.With[linkLoose](), ecs.Read[ecs.Shared[int]](), ecs.WriteResource[census]()}, func(job *scheduler.Job) {
			sum := &ecs.MutResource[census](job).N
			visit := func(e ecs.Entity, a *age) { mix(sum, a.N+int(e.Bits()%1000)) }
			all.EachSorted(job, byAge, visit)
			all.EachOf(job, ecs.Sources[linkLoose](job, hub), visit)
			for v, group := range ecs.Groups[int](job) {
				mix(sum, v+len(group))
				all.EachOf(job, slices.Values(group), visit)
			}
		}),
	))
}

func TestAllFeaturesTogetherGiveOneResult(t *testing.T) {
	must(t, schedtest.Check(schedtest.Config{Setup: setUpColony, Frames: 12, Shuffles: 3, Rollbacks: true}))
}

func TestAFrameThatUsesAllFeaturesAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	s := schedulerOf(t, w, 1)
	must(t, setUpColony(w, s))
	runFrames(t, s, 200)
	expect(t, "the number of allocations", testing.AllocsPerRun(50, func() { _ = s.Run(scheduler.Frame{}) }), 0)
}

func TestPiecesOfALoopReadEveryFeatureAtOnce(t *testing.T) {
	w := testWorld(t)
	es := chainOf(t, w, 40, true)
	for _, e := range es {
		must(t, errors.Join(ecs.Add(w, e, ecs.Share(1)), ecs.Add(w, e, numTracked{}), ecs.Relate(w, e, es[0], linkLoose{})))
	}
	q, found := ecs.NewQuery1(w, ecs.Read[numA](), ecs.With[linkLoose]()), make([]int, 16)
	uses := declared{q, ecs.Read[ecs.Shared[int]](), ecs.Read[numTracked]()}
	runFrames(t, schedulerOf(t, w, 4, systemOf("loop", uses, func(job *scheduler.Job) {
		job.Parallel(len(found), 1, func(piece *scheduler.Job, i, _ int) {
			dawdle()
			visit := func(ecs.Entity, *numA) { found[i]++ }
			q.EachOf(piece, ecs.Holders(piece, 1), visit)
			q.EachOf(piece, ecs.Sources[linkLoose](piece, es[0]), visit)
			q.EachSorted(piece, func(x, y *numA) int { return y.N - x.N }, visit)
			_ = ecs.ChangesSince[numTracked](piece, 0, func(ecs.Entity, ecs.Change) { found[i]++ })
			found[i] += 1 + lengthOf(ecs.Descendants(piece, es[0]))
		})
	})), 1)
	expectList(t, "what the pieces found", found, slices.Repeat([]int{5 * len(es)}, len(found))...)
}
