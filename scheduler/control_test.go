package scheduler_test

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func TestOwnStagesRunWhereTheyArePlaced(t *testing.T) {
	var log journal
	s := open(t, ecs.NewWorld(), scheduler.Workers(1), scheduler.FixedStep(frame.Delta/2))
	for _, c := range []struct {
		stage scheduler.Stage
		place scheduler.Place
	}{
		{"draw", scheduler.OutsideFrame()},
		{"collide", scheduler.After(scheduler.Fixed)},
		{"resolve", scheduler.After(scheduler.Fixed)},
		{"narrow", scheduler.After("collide")},
		{"spawn", scheduler.Before(scheduler.Fixed)},
		{"blend", scheduler.Before("Update")},
		{"link", scheduler.After(scheduler.Startup)},
		{"send", scheduler.After(scheduler.PostUpdate)},
	} {
		must(t, s.AddStage(c.stage, c.place))
		must(t, s.Add(log.system(string(c.stage), c.stage)))
	}
	for _, stage := range []scheduler.Stage{scheduler.PostUpdate, scheduler.Update, scheduler.Fixed, scheduler.PreUpdate, scheduler.Startup} {
		must(t, s.Add(log.system(stage.String(), stage)))
	}
	const step = "spawn Fixed collide narrow resolve "
	const each = "PreUpdate " + step + step + "blend Update PostUpdate send"
	run(t, s, 2)
	equal(t, "two frames", log.take(), "Startup link "+each+" "+each)
	must(t, s.RunStage("draw", frame))
	equal(t, "one stage", log.take(), "draw")

	wantError(t, s.AddStage("Update", scheduler.OutsideFrame()), scheduler.ErrDuplicate, "Update")
	wantError(t, s.AddStage("x", scheduler.After("ghost")), scheduler.ErrUnknown, "ghost")
	wantError(t, s.AddStage("x", scheduler.After("draw")), scheduler.ErrInvalid, "draw")
	wantError(t, s.RunStage("ghost", frame), scheduler.ErrUnknown, "ghost")
	wantError(t, s.Add(log.system("lost", "ghost")), scheduler.ErrUnknown, "ghost", "lost", "AddStage")
}

func TestTheFixedStageFollowsTimeUpToItsCap(t *testing.T) {
	var log []string
	s := open(t, ecs.NewWorld(), scheduler.FixedStep(10*time.Millisecond), scheduler.MaxSteps(3))
	must(t, s.Add(
		system{Name: "step", Stage: scheduler.Fixed, Run: do(func(j *job) {
			log = append(log, fmt.Sprint("step ", j.StepNumber(), " of ", j.Frame.Delta))
		})},
		system{Name: "even", Stage: scheduler.Fixed, Every: 2, After: names("step"), Run: do(func(*job) { log = append(log, "even") })},
		system{Name: "frame", Run: do(func(j *job) {
			log = append(log, fmt.Sprint("frame ", j.FrameNumber(), " of ", j.Frame.Delta, " at ", j.Alpha()))
		})},
	))
	for _, ms := range []time.Duration{4, 7, 1004, 0} {
		must(t, s.Run(scheduler.Frame{Delta: ms * time.Millisecond}))
	}
	equalSlices(t, "log", log, "frame 0 of 4ms at 0.4",
		"step 0 of 10ms", "even", "frame 1 of 7ms at 0.1",
		"step 1 of 10ms", "step 2 of 10ms", "even", "step 3 of 10ms", "frame 2 of 1.004s at 0.5",
		"frame 3 of 0s at 0.5")
}

func TestAStageInsideTheFixedStepSeesThatStepsCommands(t *testing.T) {
	w := ecs.NewWorld()
	var seen []int
	s := open(t, w, scheduler.FixedStep(frame.Delta/3))
	must(t, s.AddStage("Collide", scheduler.After(scheduler.Fixed)))
	must(t, s.Add(
		system{Name: "spawn", Stage: scheduler.Fixed, Run: do(func(j *job) { commands.Spawn1(j.Commands(), A{}) })},
		system{Name: "count", Stage: "Collide", Run: do(func(*job) { seen = append(seen, w.Len()) })},
	))
	run(t, s, 1)
	equalSlices(t, "entities", seen, 1, 2, 3)
}

func TestAStartupSystemRunsUntilItHasSucceededOnce(t *testing.T) {
	var log journal
	tries := 0
	s := parallel(t, ecs.NewWorld(), 1, log.system("a", scheduler.Startup), log.system("update", scheduler.Update),
		system{Name: "shaky", Stage: scheduler.Startup, Run: func(*job) error {
			if tries++; tries == 1 {
				return errBoom
			}
			return nil
		}})
	wantError(t, s.Run(frame), errBoom, "shaky")
	run(t, s, 2)
	must(t, s.Add(log.system("late", scheduler.Startup)))
	run(t, s, 2)
	must(t, s.Remove("a"))
	must(t, s.Add(log.system("a", scheduler.Startup)))
	run(t, s, 1)
	equal(t, "log", log.take(), "a update update late update update a update")
	equal(t, "tries", tries, 2)
}

type paused bool

func TestAConditionIsOrderedByWhatItReads(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		ecs.SetResource(w, paused(false))
		var ran []uint64
		s := parallel(t, w, workers,
			system{Name: "toggle", Uses: uses(ecs.WriteResource[paused]()), Run: do(func(j *job) {
				*ecs.MutResource[paused](j) = j.FrameNumber()%3 != 0
			})},
			system{Name: "play", Run: do(func(j *job) { ran = append(ran, j.FrameNumber()) }), If: scheduler.Condition{
				Uses: uses(ecs.ReadResource[paused]()),
				Test: func(j *job) bool { p, _ := ecs.GetResource[paused](j); return !bool(p) && j.Count() == 1 },
			}},
		)
		run(t, s, 7)
		equalSlices(t, "frames", ran, 0, 3, 6)
		equalSlices(t, "edges", edges(t, s), "toggle>play")
	})
}

func TestSystemsAndGroupsAreSwitchedAndRemovedBetweenFrames(t *testing.T) {
	var log journal
	member := func(name string) system {
		return with(log.system(name, scheduler.Update), func(s *system) { s.Groups = names("ai") })
	}
	s := parallel(t, ecs.NewWorld(), 1, member("a"), member("b"), with(log.system("c", scheduler.Update), func(s *system) { s.Every = 2 }))
	for _, c := range []struct {
		change func() error
		want   string
	}{
		{func() error { return s.SetEnabled("ai", false) }, "c"},
		{func() error { return s.SetEnabled("b", true) }, "b"},
		{func() error { return s.SetEnabled("ai", true) }, "a b c"},
		{func() error { return s.Remove("ai") }, ""},
		{func() error { return s.Add(log.system("ai", scheduler.Update)) }, "c ai"},
	} {
		must(t, c.change())
		run(t, s, 1)
		equal(t, "systems", log.take(), c.want)
	}
	wantError(t, s.Remove("a"), scheduler.ErrUnknown, `"a"`)
	wantError(t, s.SetEnabled("a", true), scheduler.ErrUnknown, `"a"`)
}

func goroutineID() string {
	stack := make([]byte, 64)
	return string(bytes.Fields(stack[:runtime.Stack(stack, false)])[1])
}

func TestPinnedAndExclusiveSystemsRunOnTheCaller(t *testing.T) {
	w := ecs.NewWorld()
	populate(w, 10)
	caller := goroutineID()
	onCaller := func(*job) bool { equal(t, "goroutine", goroutineID(), caller); return true }
	check := do(func(j *job) { onCaller(j) })
	yield := do(func(*job) { runtime.Gosched() })
	s := parallel(t, w, 4,
		system{Name: "a", Run: yield}, system{Name: "b", Run: yield},
		system{Name: "pinned", Pinned: true, After: names("b"), If: scheduler.Condition{Test: onCaller}, Run: check},
		system{Name: "split", Pinned: true, Split: ecs.NewQuery1(w, ecs.Read[A]()), Grain: 2, Run: check},
		system{Name: "member", Pinned: true, Groups: names("group"), Run: check},
		system{Name: "exclusive", Exclusive: true, Run: check},
	)
	must(t, s.SetCondition("group", scheduler.Condition{Test: onCaller}))
	run(t, s, 200)
}

func TestAnExclusiveSystemHasTheWholeWorldInItsTurn(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		w := ecs.NewWorld()
		q := ecs.NewQuery1(w, ecs.Read[A]())
		out, in := ecs.NewEventWriter[int](w), ecs.NewEventReader[int](w)
		var seen []int
		count := func(name string) system {
			return system{Name: name, Uses: uses(q, in), Run: do(func(j *job) {
				seen = append(seen, q.Count(j))
				for n := range in.Read(j) {
					seen = append(seen, n)
				}
				commands.Spawn1(j.Commands(), B{})
			})}
		}
		s := parallel(t, w, workers, count("before"), system{Name: "alone", Exclusive: true, Run: do(func(j *job) {
			e := ecs.Spawn1(w, A{})
			ecs.Mut[A](j, e).N++
			equal(t, "a new query", sumOfA(ecs.NewQuery1(w, ecs.Read[A]()), w), sumOfA(q, j))
			equal(t, "entities, with commands still waiting", w.Len(), 3*int(j.FrameNumber())+1)
			out.Send(j, 100+int(j.FrameNumber()))
		})}, count("after"))
		run(t, s, 2)
		equalSlices(t, "seen", seen, 0, 1, 100, 1, 100, 2, 101)
		equalSlices(t, "edges", edges(t, s), "before>alone", "alone>after")
	})
}

func TestTwoSchedulersTakeTurnsOnOneWorld(t *testing.T) {
	w := ecs.NewWorld()
	var log journal
	game := parallel(t, w, 2, log.system("start", scheduler.Startup))
	menu := parallel(t, w, 2, log.system("start", scheduler.Startup))
	run(t, game, 3)
	run(t, menu, 1)
	run(t, game, 1)
	equal(t, "startups", log.take(), "start start")
	equal(t, "frames", [2]uint64{game.FrameNumber(), menu.FrameNumber()}, [2]uint64{4, 1})

	named := open(t, w, scheduler.Name("editor"))
	run(t, named, 2)
	wantPanic(t, func() { scheduler.New(w, scheduler.Name("editor")) }, "editor")
	named.Close()
	equal(t, "frames of its successor", open(t, w, scheduler.Name("editor")).FrameNumber(), 2)
}

func TestRunOnceRunsASystemAndLeavesNoFrameBehind(t *testing.T) {
	w := ecs.NewWorld()
	sys := system{Name: "spawn", Stage: "Mine", After: names("absent"), Every: 7, Run: do(func(j *job) { commands.Spawn1(j.Commands(), A{}) })}
	must(t, scheduler.RunOnce(w, sys, frame))
	must(t, scheduler.RunOnce(w, sys, frame))
	equal(t, "entities", w.Len(), 2)
	equal(t, "frames", open(t, w).FrameNumber(), 0)
	wantError(t, scheduler.RunOnce(w, system{Name: "empty"}, frame), scheduler.ErrInvalid)
}
