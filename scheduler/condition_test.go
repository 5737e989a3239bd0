package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// sources are what conditions can ask for: events, changes and a switch.
type sources struct {
	w       *ecs.World
	e       ecs.Entity
	out     *ecs.EventWriter[ping]
	in      *ecs.EventReader[ping]
	changed *ecs.Query1[heat]
	on      bool
}

func newSources(t *testing.T) *sources {
	w := ecs.NewWorld()
	must(t, ecs.Register[heat](w, ecs.Tracked()))
	return &sources{
		w: w, e: ecs.Spawn1(w, heat{}), out: ecs.NewEventWriter[ping](w), in: ecs.NewEventReader[ping](w),
		changed: ecs.NewQuery1(w, ecs.Write[heat](), ecs.Changed[heat]()),
	}
}

func (b *sources) send(n int) {
	for range n {
		b.out.Send(b.w, ping{})
	}
}

func (b *sources) change() { ecs.Mut[heat](b.w, b.e).N++ }

func (b *sources) switched() scheduler.Condition {
	return scheduler.Condition{Test: func(*job) bool { return b.on }}
}

func TestHasEventsIsTrueOnceForABatchAndTakesNone(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		b := newSources(t)
		var batches []int
		wakings := 0
		hasPings := scheduler.HasEvents(b.in)
		s := parallel(t, b.w, workers,
			system{Name: "read", If: hasPings, Uses: uses(b.in), Run: do(func(j *job) {
				batches = append(batches, len(slices.Collect(b.in.Read(j))))
			})},
			system{Name: "wake", If: hasPings, Run: do(func(*job) { wakings++ })})
		for _, n := range []int{0, 3, 0, 0, 1, 2, 0} {
			b.send(n)
			run(t, s, 1)
		}
		equalSlices(t, "the batches", batches, 3, 1, 2)
		equal(t, "the runs of a system that does not read", wakings, 3)
	})
}

func TestHasMatchesIsTrueOnceForABatchOfChanges(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		b := newSources(t)
		var log journal
		s := parallel(t, b.w, workers, system{Name: "double", If: scheduler.HasMatches(b.changed), Split: b.changed, Run: do(func(j *job) {
			b.changed.Each(j, func(_ ecs.Entity, h *heat) { h.N *= 2 })
		})}, system{Name: "double again", If: scheduler.HasMatches(b.changed), Uses: uses(b.changed), Run: do(func(j *job) {
			log = append(log, fmt.Sprint(b.changed.Count(j)))
			b.changed.Each(j, func(ecs.Entity, *heat) {})
		})})
		b.change()
		run(t, s, 4)
		b.change()
		run(t, s, 4)
		equal(t, "the runs", log.take(), "1 1")
		equal(t, "the value", first(ecs.Get[heat](b.w, b.e)).N, 6)
	})
}

func TestOnlyWritesThroughAnotherWayWakeTheWriter(t *testing.T) {
	b := newSources(t)
	runs := 0
	s := parallel(t, b.w, 2, system{Name: "spread", If: scheduler.HasMatches(b.changed), Uses: uses(b.changed, ecs.Write[heat]()), Run: do(func(j *job) {
		runs++
		b.changed.Each(j, func(_ ecs.Entity, h *heat) { h.N++ })
		if runs < 3 {
			ecs.Mut[heat](j, b.e).N++
		}
	})})
	run(t, s, 9)
	equal(t, "the runs", runs, 3)
}

func TestHasMatchesWithoutChangeFiltersAsksWhatThereIs(t *testing.T) {
	w := ecs.NewWorld()
	var log journal
	s := parallel(t, w, 2, with(log.system("some", ""), func(sys *system) { sys.If = scheduler.HasMatches(ecs.NewQuery0(w, ecs.With[A]())) }))
	run(t, s, 1)
	e := ecs.Spawn1(w, A{})
	run(t, s, 2)
	w.Despawn(e)
	run(t, s, 1)
	equal(t, "the runs", log.take(), "some some")
}

func TestAndKeepsABatchUntilItIsTrue(t *testing.T) {
	for _, reversed := range []bool{false, true} {
		b := newSources(t)
		parts := []scheduler.Condition{b.switched(), scheduler.HasEvents(b.in), scheduler.HasMatches(b.changed), {}}
		if reversed {
			slices.Reverse(parts)
		}
		var frames []uint64
		s := parallel(t, b.w, 1, system{Name: "all", If: scheduler.And(parts...), Run: do(func(j *job) { frames = append(frames, j.FrameNumber()) })})
		for _, act := range []func(){func() { b.send(2) }, func() { b.on = true }, b.change, func() { b.send(1) }} {
			act()
			run(t, s, 2)
		}
		equalSlices(t, "the frames", frames, 2, 6)
	}
}

// A formula is a condition with a model of it. The model returns the value, and the sources whose batches it uses up.
type formula struct {
	scheduler.Condition
	text  string
	model func(waiting [2]bool) (value bool, used [2]bool)
}

func either(a, b [2]bool) [2]bool { return [2]bool{a[0] || b[0], a[1] || b[1]} }

func drawFormula(b *sources, random *rand.Rand, depth int) formula {
	source := func(i int) func([2]bool) (bool, [2]bool) {
		return func(waiting [2]bool) (bool, [2]bool) { return waiting[i], [2]bool{i == 0, i == 1} }
	}
	kind := random.IntN(3)
	if depth == 0 || random.IntN(4) == 0 {
		return []formula{
			{scheduler.HasEvents(b.in), "events", source(0)},
			{scheduler.HasMatches(b.changed), "changes", source(1)},
			{b.switched(), "on", func([2]bool) (bool, [2]bool) { return b.on, [2]bool{} }},
		}[kind]
	}
	x, y := drawFormula(b, random, depth-1), drawFormula(b, random, depth-1)
	text := fmt.Sprintf("(%s, %s)", x.text, y.text)
	return []formula{
		{scheduler.Not(x.Condition), "not " + x.text, func(waiting [2]bool) (bool, [2]bool) {
			value, used := x.model(waiting)
			return !value, used
		}},
		{scheduler.Or(x.Condition, y.Condition), "or" + text, func(waiting [2]bool) (bool, [2]bool) {
			left, usedLeft := x.model(waiting)
			right, usedRight := y.model(waiting)
			return left || right, either(usedLeft, usedRight)
		}},
		{scheduler.And(x.Condition, y.Condition), "and" + text, func(waiting [2]bool) (bool, [2]bool) {
			left, usedLeft := x.model(waiting)
			right, usedRight := y.model(waiting)
			switch {
			case left == right:
				return left, either(usedLeft, usedRight)
			case left:
				return false, usedRight
			}
			return false, usedLeft
		}},
	}[kind]
}

func TestCombinedConditionsFollowTheirModel(t *testing.T) {
	for seed := range uint64(200) {
		random, b := rand.New(rand.NewPCG(seed, 2)), newSources(t)
		f := drawFormula(b, random, 3)
		ran, fails := false, false
		sys := system{Name: "sys", Groups: names("group"), Run: func(*job) error {
			ran = true
			return map[bool]error{true: errBoom}[fails]
		}}
		s := open(t, b.w, scheduler.Workers(1))
		if seed%2 == 0 {
			sys.If = f.Condition
			must(t, s.Add(sys))
		} else {
			must(t, s.Add(sys))
			must(t, s.SetCondition("group", f.Condition))
		}
		waiting := [2]bool{false, true}
		for now := range 30 {
			if random.IntN(4) == 0 {
				b.send(1 + random.IntN(3))
				waiting[0] = true
			}
			if random.IntN(4) == 0 {
				b.change()
				waiting[1] = true
			}
			b.on, fails, ran = random.IntN(2) == 0, random.IntN(5) == 0, false
			err := s.Run(frame)
			want, used := f.model(waiting)
			if ran != want {
				t.Fatalf("seed %d, frame %d: %s is %v with %v waiting", seed, now, f.text, ran, waiting)
			}
			if err == nil {
				waiting = [2]bool{waiting[0] && !used[0], waiting[1] && !used[1]}
			}
		}
		s.Close()
	}
}

func member(log *journal, name string, stage scheduler.Stage, groups ...string) system {
	return with(log.system(name, stage), func(sys *system) { sys.Groups, sys.Pinned = groups, true })
}

func TestTheMembersOfAGroupAgree(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		tests, runs := 0, [3]int{}
		set := func(name string, n int, groups ...string) system {
			return system{Name: name, Groups: groups, Uses: uses(ecs.WriteResource[A]()), Run: do(func(j *job) { ecs.SetResource(j, A{n}) })}
		}
		s := parallel(t, w, workers,
			system{Name: "late", Groups: names("play"), After: names("close"), Run: do(func(*job) { runs[0]++ })},
			set("open", 1), set("close", 0, "play"),
			system{Name: "free", Groups: names("play"), Run: do(func(*job) { runs[1]++ })},
			system{Name: "alone", Groups: names("play"), Exclusive: true, Run: do(func(*job) { runs[2]++ })})
		must(t, s.SetCondition("play", scheduler.Condition{Uses: uses(ecs.ReadResource[A]()), Test: func(j *job) bool {
			tests++
			return first(ecs.GetResource[A](j)).N == 1
		}}))
		run(t, s, 20)
		must(t, s.SetEnabled("open", false))
		run(t, s, 20)
		equal(t, "the runs", runs, [3]int{20, 20, 20})
		equal(t, "the tests", tests, 40)
	})
}

func TestAGroupSeesEachBatchOnceInEachStage(t *testing.T) {
	b := newSources(t)
	var log journal
	s := open(t, b.w, scheduler.Workers(1), scheduler.FixedStep(frame.Delta/3))
	must(t, s.Add(member(&log, "a", scheduler.Fixed, "g"), member(&log, "b", scheduler.Fixed, "g"), log.system("other", scheduler.PostUpdate)))
	must(t, s.SetCondition("g", scheduler.HasEvents(b.in)))
	must(t, s.Add(member(&log, "c", scheduler.Update, "g")))
	b.send(2)
	run(t, s, 2)
	equal(t, "a batch", log.take(), "a b c other other")

	must(t, s.SetEnabled("g", false))
	b.send(1)
	run(t, s, 1)
	must(t, s.SetEnabled("g", true))
	run(t, s, 2)
	equal(t, "a batch that came while all were off", log.take(), "other a b c other other")

	b.send(1)
	must(t, s.Remove("g"))
	must(t, s.Add(member(&log, "c", scheduler.Update, "g")))
	run(t, s, 2)
	equal(t, "after removing and adding", log.take(), "c other other")

	must(t, s.SetCondition("g", scheduler.Condition{}))
	run(t, s, 1)
	equal(t, "without the condition", log.take(), "c other")
}

func TestAMemberNeedsAllItsConditions(t *testing.T) {
	for bits := range 16 {
		bit := func(i int) scheduler.Condition {
			return scheduler.Condition{Test: func(*job) bool { return bits>>i&1 == 1 }}
		}
		var log journal
		s := open(t, ecs.NewWorld(), scheduler.Workers(1))
		must(t, s.Add(with(member(&log, "own", "", "g", "h"), func(sys *system) { sys.If = bit(0) }), member(&log, "plain", "", "g", "h")))
		must(t, s.SetEnabled("plain", false))
		run(t, s, 1)
		log.take()
		must(t, s.SetCondition("g", bit(1)))
		must(t, s.SetCondition("h", bit(2)))
		run(t, s, 1)
		log.take()
		must(t, s.SetEnabled("plain", bits&8 != 0))
		run(t, s, 1)
		equal(t, fmt.Sprintf("the runs for %04b", bits), log.take(), map[int]string{7: "own", 14: "plain", 15: "own plain"}[bits])
	}
}

func TestAFailingConditionStopsItsGroup(t *testing.T) {
	var log journal
	s := parallel(t, ecs.NewWorld(), 2, member(&log, "a", "", "g"))
	must(t, s.SetCondition("g", scheduler.Condition{Test: func(*job) bool { panic(errBoom) }}))
	equalSlices(t, "the failures", failedSystems(s.Run(frame)), "g")
	equal(t, "the runs", log.take(), "")

	graph, err := s.Graph()
	must(t, err)
	equalSlices(t, "the edges", graph.Stages[0].Edges, scheduler.Edge{From: "g", To: "a", Reason: "a waits for the condition of its group g"})
}

func TestWrongConditionsAreRefused(t *testing.T) {
	b := newSources(t)
	var log journal
	s := parallel(t, b.w, 1, member(&log, "a", "", "g"))
	must(t, s.SetCondition("g", b.switched()))
	always := func(*job) bool { return true }
	wantError(t, s.SetCondition("h", b.switched()), scheduler.ErrUnknown, `"h"`)
	wantError(t, s.SetCondition("a", b.switched()), scheduler.ErrInvalid, "set its If")
	wantError(t, s.SetCondition("g", scheduler.Condition{Uses: uses(b.in)}), scheduler.ErrInvalid, "set Test")
	wantError(t, s.SetCondition("g", scheduler.Condition{Uses: uses(b.changed), Test: always}), scheduler.ErrInvalid, `"g"`, "more than reading")
	wantError(t, s.SetCondition("g", scheduler.HasMatches(newSources(t).changed)), scheduler.ErrInvalid, "another world")
	run(t, s, 1)
	equal(t, "the runs under the old condition", log.take(), "")

	wantPanic(t, func() { scheduler.HasEvents[ping](nil) }, "nil reader")
	wantPanic(t, func() { scheduler.HasMatches(nil) }, "nil query")
	wantPanic(t, func() { scheduler.HasMatches((*ecs.Query0)(nil)) }, "nil query")
	wantPanic(t, func() { scheduler.HasMatches(new(ecs.Query0)) }, "nil query")
	wantPanic(t, func() { scheduler.Not(scheduler.Condition{Uses: uses(b.in)}) }, "set its Test")
}

func TestConditionsStatesAndRequestsAllocateNothing(t *testing.T) {
	b := newSources(t)
	s := open(t, b.w, scheduler.Workers(1))
	must(t, scheduler.AddState(s, false))
	done := func() error { return nil }
	must(t, s.Add(system{Name: "sys", Groups: names("g"), If: scheduler.Or(scheduler.InState(true), scheduler.InState(false)), Run: do(func(j *job) {
		j.AfterFrame(done)
		scheduler.SetState(j, j.FrameNumber()%2 == 0)
	})}, system{Name: "enter", Stage: scheduler.OnEnter(true), Run: nothing}))
	must(t, s.SetCondition("g", scheduler.And(scheduler.HasEvents(b.in), scheduler.HasMatches(b.changed), scheduler.Not(b.switched()))))
	step := func() {
		b.send(2)
		b.change()
		run(t, s, 1)
	}
	for range 20 {
		step()
	}
	equal(t, "allocations", testing.AllocsPerRun(50, step), 0)
}
