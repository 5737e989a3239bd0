package scheduler_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	highlight struct{ N int }
	click     struct{}
)

func menuWorld(t *testing.T) *ecs.World {
	w := ecs.NewWorld()
	must(t, ecs.Register[highlight](w, ecs.Local(), ecs.Tracked()))
	must(t, ecs.Register[click](w, ecs.Local()))
	must(t, ecs.Register[heat](w, ecs.Tracked()))
	return w
}

func TestALocalSchedulerLeavesNoTrace(t *testing.T) {
	play := func(withMenu bool) []byte {
		w := menuWorld(t)
		populate(w, 10)
		pings, heard := ecs.NewEventWriter[ping](w), ecs.NewEventReader[ping](w)
		all := ecs.NewQuery1(w, ecs.Read[A]())
		menu := open(t, w, scheduler.Local())
		if !withMenu {
			menu.Close()
		}
		game := open(t, w)
		must(t, game.Add(system{Name: "ping", Uses: uses(pings), Run: do(func(j *job) { pings.Send(j, ping{}) })}))
		must(t, game.Add(system{Name: "hear", Uses: uses(heard), Run: do(func(j *job) { _ = slices.Collect(heard.Read(j)) })}))
		sounds := 0
		if withMenu {
			clicks := ecs.NewEventWriter[click](w)
			must(t, menu.Add(
				system{Name: "open", Stage: scheduler.Startup, Exclusive: true, Run: do(func(j *job) { ecs.SetResource(j, click{}) })},
				system{Name: "sound", Every: 3, Uses: uses(heard, clicks), Run: do(func(j *job) {
					sounds += len(slices.Collect(heard.Read(j)))
					clicks.Send(j, click{})
				})},
				system{Name: "clear", Split: all, Grain: 3, Run: do(func(j *job) {
					all.Each(j, func(e ecs.Entity, _ *A) { commands.Remove[click](j.Commands(), e) })
				})},
				system{Name: "mark", Exclusive: true, Run: do(func(j *job) { must(t, ecs.Add(w, firstMatch(j, all), click{})) })},
			))
		}
		for range 6 {
			run(t, game, 1)
			if withMenu {
				run(t, menu, 1)
			}
		}
		var file bytes.Buffer
		must(t, w.Save(&file))
		if withMenu {
			equal(t, "the sounds", sounds, 4)
		}
		return file.Bytes()
	}
	equalSlices(t, "the save", play(true), play(false)...)
}

// firstMatch returns the first match of a query.
func firstMatch(scope ecs.Scope, q *ecs.Query1[A]) (first ecs.Entity) {
	q.EachWhile(scope, func(e ecs.Entity, _ *A) bool { first = e; return false })
	return first
}

// watchedWorld returns a world of five hot entities, and a system that appends to seen how many changes and pings each run finds.
func watchedWorld(t *testing.T, seen *[]int) (w *ecs.World, out *ecs.EventWriter[ping], draw system) {
	t.Helper()
	w = menuWorld(t)
	ecs.SpawnBatch1(w, make([]ecs.Entity, 5), heat{})
	changed, out, in := ecs.NewQuery0(w, ecs.Changed[heat]()), ecs.NewEventWriter[ping](w), ecs.NewEventReader[ping](w)
	return w, out, system{Name: "draw", Uses: uses(changed, in), Run: do(func(j *job) {
		*seen = append(*seen, changed.Count(j), len(slices.Collect(in.Read(j))))
		changed.Each(j, func(ecs.Entity) {})
	})}
}

func TestALocalSchedulerSeesEverythingAfterARestore(t *testing.T) {
	for _, exclusive := range []bool{false, true} {
		var seen []int
		w, out, draw := watchedWorld(t, &seen)
		if exclusive {
			draw.Exclusive, draw.Uses = true, nil
		}
		menu := open(t, w, scheduler.Local())
		must(t, menu.Add(draw))
		run(t, menu, 1)
		var before ecs.Snapshot
		must(t, w.Snapshot(&before))
		out.Send(w, ping{})
		out.Send(w, ping{})
		run(t, menu, 1)
		must(t, w.Restore(&before))
		out.Send(w, ping{})
		run(t, menu, 2)
		equalSlices(t, "the changes and events of each frame", seen, 5, 0, 0, 2, 5, 1, 0, 0)
		equal(t, "its frame number", menu.FrameNumber(), 4)
	}
}

func TestALocalSchedulerThatWasClosedSeesEverythingAfterARestore(t *testing.T) {
	for _, load := range []bool{false, true} {
		var seen []int
		w, out, draw := watchedWorld(t, &seen)
		openMenu := func() *scheduler.Scheduler {
			menu := open(t, w, scheduler.Local())
			must(t, menu.Add(draw))
			return menu
		}
		var before ecs.Snapshot
		var file bytes.Buffer
		must(t, w.Snapshot(&before))
		must(t, w.Save(&file))

		menu := openMenu()
		out.Send(w, ping{})
		out.Send(w, ping{})
		run(t, menu, 1)
		menu.Close()
		must(t, open(t, w).Add(system{Name: "play", Exclusive: true, Run: nothing}))
		if load {
			must(t, w.Load(&file))
		} else {
			must(t, w.Restore(&before))
		}

		menu = openMenu()
		out.Send(w, ping{})
		run(t, menu, 2)
		equalSlices(t, "the changes and events of each frame", seen, 5, 2, 5, 1, 0, 0)
	}
}

func TestAHookMayApplyAListUnderALocalScheduler(t *testing.T) {
	w := menuWorld(t)
	e := w.Spawn()
	var list commands.List
	ecs.OnAdd(w, func(ecs.Entity, *click) { must(t, list.Apply(w)) })
	menu := open(t, w, scheduler.Local())
	must(t, menu.Add(system{Name: "click", Run: do(func(j *job) {
		commands.Remove[click](j.Commands(), e)
		commands.Add(j.Commands(), e, click{})
	})}))
	commands.Add(&list, e, highlight{})
	run(t, menu, 1)
	equal(t, "whether the list was applied", ecs.Has[highlight](w, e), true)

	type warmth struct{ heat }
	commands.AddBundle(&list, e, warmth{})
	wantError(t, menu.Run(frame), nil, "AddBundle[scheduler_test.warmth]", "only Local types")
	equal(t, "whether a shared type was added", ecs.Has[heat](w, e), false)
}

func TestALocalSchedulerChangesOnlyLocalTypes(t *testing.T) {
	w := menuWorld(t)
	e := ecs.Spawn2(w, A{}, highlight{})
	wantPanic(t, func() { scheduler.New(w, scheduler.Local(), scheduler.Seed(1)) }, "Local", "seed")
	menu := open(t, w, scheduler.Local(), scheduler.Workers(2), scheduler.Checked())
	for _, access := range []ecs.Access{
		ecs.Write[A](), ecs.NewQuery1(w, ecs.Write[A]()), ecs.WriteResource[A](), ecs.NewEventWriter[A](w),
		scheduler.NewReducer(w, func(a, _ A) A { return a }),
	} {
		wantError(t, menu.Add(system{Name: "cheat", Uses: uses(access), Run: nothing}), scheduler.ErrInvalid, "cheat", "A", "only Local types")
	}
	game, cancel := open(t, w), ecs.OnAdd(w, func(ecs.Entity, *A) {})
	before, err := w.Checksum()
	must(t, err)
	for _, deed := range []func(j *job){
		func(j *job) { j.Commands().Despawn(e) },
		func(j *job) { commands.SpawnBatch1(j.Commands(), make([]ecs.Entity, 5000), highlight{}) },
		func(j *job) { commands.Add(j.Commands(), e, A{1}) },
		func(j *job) { commands.SetResource(j.Commands(), A{1}) },
		func(j *job) { ecs.Mut[A](j, e).N++ },
		func(*job) { ecs.Mut[A](w, e).N++ },
		func(*job) { ecs.Spawn1(w, A{}) },
		func(*job) { w.Despawn(e) },
		func(*job) { panic(game.SetSeed(1)) },
		func(*job) { scheduler.New(w, scheduler.Seed(1)).Close() },
		func(*job) { ecs.OnRemove(w, func(ecs.Entity, *A) {}) },
		func(*job) { cancel() },
	} {
		must(t, menu.Add(system{Name: "cheat", Exclusive: true, Run: do(deed)}))
		wantError(t, menu.Run(frame), nil, "cheat", "only Local types")
		must(t, menu.Remove("cheat"))
	}
	must(t, menu.Add(system{Name: "fair", Exclusive: true, Run: do(func(j *job) {
		ecs.Mut[highlight](j, e).N++
		ecs.OnAdd(w, func(ecs.Entity, *highlight) {})()
	})}))
	run(t, menu, 1)
	after, err := w.Checksum()
	must(t, err)
	equal(t, "the checksum", after, before)
	w.Despawn(e)
}
