package scheduler_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	screen  string
	weather int
)

const title, level, credits screen = "title", "level", "credits"

// String does not tell the values apart.
func (weather) String() string { return "some weather" }

// screens returns a scheduler that logs each entry as +name and each exit as -name.
func screens(t *testing.T, w *ecs.World, log *journal, options ...scheduler.Option) *scheduler.Scheduler {
	s := open(t, w, append([]scheduler.Option{scheduler.Workers(1), scheduler.Checked()}, options...)...)
	must(t, scheduler.AddState(s, title))
	for _, state := range []screen{title, level, credits} {
		must(t, s.Add(log.system("+"+string(state), scheduler.OnEnter(state)), log.system("-"+string(state), scheduler.OnExit(state))))
	}
	return s
}

func inState(log *journal, name string, stage scheduler.Stage, state screen) system {
	return with(log.system(name, stage), func(sys *system) { sys.If = scheduler.InState(state) })
}

func goTo(state screen, stage scheduler.Stage, from screen) system {
	return system{Name: fmt.Sprint(from, " to ", state), Stage: stage, If: scheduler.InState(from), Run: do(func(j *job) { scheduler.SetState(j, state) })}
}

func TestTheInitialStateIsEnteredOnceAfterStartup(t *testing.T) {
	var log journal
	w := ecs.NewWorld()
	s := screens(t, w, &log)
	must(t, s.Add(log.system("start", scheduler.Startup), inState(&log, "title", scheduler.PreUpdate, title), inState(&log, "level", "", level)))
	scheduler.SetState(w, level)
	run(t, s, 2)
	equal(t, "the runs", log.take(), "start +title title -title +level level level")
	state, _ := ecs.GetResource[scheduler.State[screen]](w)
	equal(t, "the state", [2]screen{state.Previous, state.Current}, [2]screen{title, level})
}

func TestTheLastRequestCounts(t *testing.T) {
	eachWorkerCount(t, func(t *testing.T, workers int) {
		var log journal
		w := ecs.NewWorld()
		populate(w, 9)
		rows := ecs.NewQuery0(w, ecs.With[A]())
		s := screens(t, w, &log, scheduler.Workers(workers))
		must(t, s.Add(goTo(level, "", title), system{Name: "split", Split: rows, Grain: 1, Run: do(func(j *job) {
			scheduler.SetState(j, []screen{credits, level}[j.Index()%2])
		})}))
		run(t, s, 4)
		equal(t, "the runs", log.take(), "+title -title +credits")
	})
}

func TestATransitionFollowsItsStepHoweverStepsFallIntoFrames(t *testing.T) {
	for _, steps := range []int{1, 2, 4} {
		var log journal
		s := screens(t, ecs.NewWorld(), &log, scheduler.FixedStep(frame.Delta))
		must(t, s.AddStage("Late", scheduler.After(scheduler.Fixed)))
		must(t, s.Add(goTo(level, scheduler.Fixed, title), goTo(credits, scheduler.Fixed, level),
			inState(&log, "title", "Late", title), inState(&log, "level", "Late", level), inState(&log, "credits", "Late", credits)))
		for range 4 / steps {
			must(t, s.Run(scheduler.Frame{Delta: frame.Delta * time.Duration(steps)}))
		}
		equal(t, fmt.Sprint(steps, " steps a frame"), log.take(), "+title title -title +level level -level +credits credits credits")
	}
}

func TestTransitionsThatAskForEachOtherDoNotHang(t *testing.T) {
	var log journal
	s := screens(t, ecs.NewWorld(), &log)
	must(t, s.Add(goTo(level, scheduler.OnEnter(title), title), goTo(title, scheduler.OnEnter(level), level)))
	run(t, s, 1)
	equal(t, "the runs", log.take(), "+title -title +level -level +title")
}

func TestEntitiesDieBetweenExitAndEntry(t *testing.T) {
	var log journal
	w := ecs.NewWorld()
	s := screens(t, w, &log)
	must(t, scheduler.AddState(s, weather(0)))
	count := func(name string, stage scheduler.Stage) system {
		return system{Name: name, Stage: stage, Run: do(func(*job) { log = append(log, fmt.Sprint(w.Len())) })}
	}
	must(t, s.AddStage("Populated", scheduler.After(scheduler.OnEnter(level))))
	must(t, s.Add(
		system{Name: "populate", Stage: scheduler.OnEnter(level), Run: do(func(j *job) {
			list := j.Commands()
			parent := commands.Spawn1(list, scheduler.DespawnOnExit[screen]{State: level})
			commands.SetParent(list, list.Spawn(), parent)
			list.SetEntityEnabled(commands.Spawn1(list, scheduler.DespawnOnExit[screen]{State: level}), false)
			commands.Spawn1(list, scheduler.DespawnOnExit[screen]{State: credits})
			commands.Spawn1(list, scheduler.DespawnOnExit[weather]{State: 0})
		})},
		with(count("populated", "Populated"), func(sys *system) { sys.After = names("populate") }),
		count("leaving", scheduler.OnExit(level)), count("arriving", scheduler.OnEnter(title)), count("clearing", scheduler.OnEnter(weather(1)))))
	scheduler.SetState(w, level)
	run(t, s, 1)
	equal(t, "entering", log.take(), "+title 0 -title +level 5")
	scheduler.SetState(w, title)
	scheduler.SetState(w, weather(1))
	run(t, s, 1)
	equal(t, "leaving", log.take(), "-level 5 +title 2 1")
}

// reloaded returns a new world with a scheduler from setup and the state of w.
func reloaded(t *testing.T, w *ecs.World, setup func(*ecs.World) *scheduler.Scheduler) (*ecs.World, *scheduler.Scheduler) {
	var file bytes.Buffer
	must(t, w.Save(&file))
	fresh := ecs.NewWorld()
	s := setup(fresh)
	must(t, fresh.Load(&file))
	return fresh, s
}

func TestAFailedTransitionGoesOnWhereItStopped(t *testing.T) {
	for _, load := range []bool{false, true} {
		var log journal
		failures := map[string]int{"exit": 2, "hook": 1, "enter": 1}
		try := func(name string) {
			if failures[name]--; failures[name] >= 0 {
				panic(errBoom)
			}
			log = append(log, name)
		}
		setup := func(w *ecs.World) *scheduler.Scheduler {
			s := screens(t, w, &log, scheduler.Workers(1))
			ecs.OnRemove(w, func(ecs.Entity, *A) { try("hook") })
			must(t, s.Add(log.system("frame", scheduler.PreUpdate),
				system{Name: "exit", Stage: scheduler.OnExit(title), Run: do(func(*job) { try("exit") })},
				system{Name: "enter", Stage: scheduler.OnEnter(level), Run: do(func(*job) { try("enter") })}))
			return s
		}
		w := ecs.NewWorld()
		s := setup(w)
		ecs.Spawn2(w, A{}, scheduler.DespawnOnExit[screen]{State: title})
		ecs.Spawn1(w, scheduler.DespawnOnExit[screen]{State: title})
		run(t, s, 1)
		scheduler.SetState(w, level)
		var failed []string
		for range 5 {
			failed = append(failed, failedSystems(s.Run(frame))...)
			if load {
				w, s = reloaded(t, w, setup)
			}
			scheduler.SetState(w, credits)
		}
		equalSlices(t, "the failures", failed, "exit", "exit", "DespawnOnExit[scheduler_test.screen]", "enter")
		equal(t, "the runs", log.take(), "+title frame -title exit hook +level enter frame -level +credits")
		equal(t, "the entities", w.Len(), 0)
	}
}

func TestAFailedSystemAsksForNoTransition(t *testing.T) {
	var log journal
	s := screens(t, ecs.NewWorld(), &log)
	must(t, s.Add(system{Name: "fail", Run: func(j *job) error {
		scheduler.SetState(j, level)
		return errBoom
	}}))
	for range 2 {
		wantError(t, s.Run(frame), errBoom)
	}
	equal(t, "the runs", log.take(), "+title")
}

func TestRestoreAndLoadEnterNoState(t *testing.T) {
	var log journal
	setup := func(w *ecs.World) *scheduler.Scheduler {
		s := screens(t, w, &log)
		must(t, s.Add(inState(&log, "level", "", level)))
		return s
	}
	w := ecs.NewWorld()
	s := setup(w)
	var start ecs.Snapshot
	must(t, w.Snapshot(&start))
	for range 2 {
		must(t, w.Restore(&start))
		run(t, s, 1)
		scheduler.SetState(w, level)
		run(t, s, 1)
		equal(t, "from the start", log.take(), "+title -title +level level")
	}
	_, s = reloaded(t, w, setup)
	run(t, s, 1)
	equal(t, "after a load", log.take(), "level")
}

func TestMailStaysWithinTheStageOfATransition(t *testing.T) {
	p := newPostOffice()
	s := screens(t, p.w, new(journal))
	must(t, s.Add(p.sends("exit", scheduler.OnExit(title)), p.sends("enter", scheduler.OnEnter(level)), p.reads("level", scheduler.OnEnter(level)),
		p.sends("early", scheduler.PreUpdate), with(p.reads("frame", ""), func(sys *system) { sys.Groups = names("g") })))
	must(t, s.SetCondition("g", scheduler.Condition{Uses: uses(p.reader), Test: func(j *job) bool { return len(p.reader.For(j, 1)) == 1 }}))
	scheduler.SetState(p.w, level)
	run(t, s, 1)
	p.want(t, map[string]string{"level": "[enter]", "frame": "[early]"})

	must(t, s.Add(p.reads("credits", scheduler.OnEnter(credits))))
	wantError(t, s.Run(frame), scheduler.ErrOrder, `"credits"`, "OnEnter or OnExit")
}

func TestALocalSchedulerKeepsALocalState(t *testing.T) {
	var log journal
	w := ecs.NewWorld()
	game := open(t, w)
	must(t, scheduler.AddState(game, weather(0)))
	run(t, game, 1)
	var before ecs.Snapshot
	must(t, w.Snapshot(&before))
	want, err := w.Checksum()
	must(t, err)

	menu := screens(t, w, &log, scheduler.Local())
	must(t, menu.Add(goTo(level, "", title), with(inState(&log, "level", "", level), func(sys *system) { sys.Groups = names("g") })))
	must(t, menu.SetCondition("g", scheduler.InState(weather(0))))
	run(t, menu, 2)
	got, err := w.Checksum()
	must(t, err)
	equal(t, "the checksum", got, want)
	must(t, w.Restore(&before))
	run(t, menu, 1)
	equal(t, "the runs", log.take(), "+title -title +level level level")

	must(t, menu.Add(system{Name: "meddle", Run: do(func(j *job) { scheduler.SetState(j, weather(1)) })}))
	wantError(t, menu.Run(frame), nil, `"meddle"`, "only Local types")
	ecs.Spawn1(w, scheduler.DespawnOnExit[screen]{State: level})
	scheduler.SetState(w, credits)
	wantError(t, menu.Run(frame), nil, "DespawnOnExit", "only Local types")
}

func TestStatesAreCheckedForMistakes(t *testing.T) {
	var log journal
	w := ecs.NewWorld()
	s := screens(t, w, &log)
	wantError(t, scheduler.AddState(s, level), scheduler.ErrDuplicate, "scheduler_test.screen")
	other := open(t, w)
	wantError(t, scheduler.AddState(other, level), scheduler.ErrDuplicate, "scheduler_test.screen")
	wantError(t, other.Add(log.system("a", scheduler.OnEnter(level))), scheduler.ErrUnknown, "AddState")
	wantError(t, s.Add(log.system("a", scheduler.OnEnter(weather(1)))), scheduler.ErrUnknown, "OnEnter(scheduler_test.weather: 1 some weather)")
	wantError(t, s.Add(system{Name: "a", Stage: scheduler.OnExit(level), Every: 2, Run: nothing}), scheduler.ErrInvalid, "drop Every")
	wantError(t, s.AddStage(scheduler.OnEnter(weather(1)), scheduler.OutsideFrame()), scheduler.ErrDuplicate)
	wantError(t, s.RunStage(scheduler.OnEnter(level), frame), scheduler.ErrInvalid, "SetState")
	wantPanic(t, func() { scheduler.SetState(w, "level") }, "type string", "AddState", "give the constant")

	inCondition := scheduler.Condition{Test: func(j *job) bool { scheduler.SetState(j, level); return true }}
	must(t, s.Add(system{Name: "typo", If: scheduler.InState(1), Run: nothing}, system{Name: "eager", If: inCondition, Run: nothing}))
	wantError(t, s.Run(frame), nil, `"typo"`, "InState", "AddState", "SetState in the condition")
	must(t, s.Add(system{Name: "late", After: names("+level"), Run: nothing}))
	wantError(t, s.Run(frame), scheduler.ErrOrder, "not both in the frame")

	s.Close()
	must(t, errors.Join(scheduler.AddState(other, level), other.Run(frame)))
	equal(t, "the state that a new owner finds", first(ecs.GetResource[scheduler.State[screen]](w)).Current, title)
}
