package systems_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

type actorScript = systems.Script[actor]

// reload gives a theater the state that it has, by way of a save.
func (th *theater) reload() {
	var save bytes.Buffer
	check(errors.Join(th.w.Save(&save), th.w.Load(&save)))
}

// rollBack plays a frame, and takes it back.
func (th *theater) rollBack() {
	var snapshot ecs.Snapshot
	calls := slices.Clone(th.calls)
	check(errors.Join(th.w.Snapshot(&snapshot), th.s.Run(scheduler.Frame{}), th.w.Restore(&snapshot)))
	th.calls = calls
}

func TestAScriptThatIsPutBackStartsAgain(t *testing.T) {
	roads := map[string]func(*ecs.World, ecs.Entity, actorScript){
		"Add":      func(w *ecs.World, e ecs.Entity, s actorScript) { check(ecs.Add(w, e, s)) },
		"AddBatch": func(w *ecs.World, e ecs.Entity, s actorScript) { check(ecs.AddBatch(w, []ecs.Entity{e}, s)) },
		"a command": func(w *ecs.World, e ecs.Entity, s actorScript) {
			var list commands.List
			commands.Add(&list, e, s)
			check(list.Apply(w))
		},
		"replacing a new one": func(w *ecs.World, e ecs.Entity, s actorScript) {
			check(errors.Join(ecs.Add(w, e, actorScript{}), ecs.Add(w, e, s)))
		},
	}
	detours := map[string]func(*theater){"nothing": func(*theater) {}, "a load": (*theater).reload, "a rollback": (*theater).rollBack}
	for road, putBack := range roads {
		for detour, take := range detours {
			for frames := range 2 {
				t.Run(fmt.Sprintf("by %s after %d frames, with %s", road, frames, detour), func(t *testing.T) {
					th := newTheater(t)
					e := newActor(th.w, "a")
					th.play("start a0, update a1")
					script := get[actorScript](th.w, e)
					check(ecs.Remove[actorScript](th.w, e))
					for range frames {
						check(th.s.Run(scheduler.Frame{}))
					}
					take(th)
					putBack(th.w, e, script)
					take(th)
					th.play("stop a1, start a1, update a2")
					take(th)
					th.play("update a3")
					th.w.Despawn(e)
					th.play("stop a3")
				})
			}
		}
	}
}

func TestAScriptThatIsPutBackDoesNotStopBeforeItStarts(t *testing.T) {
	th := newTheater(t)
	e := newActor(th.w, "a")
	th.play("start a0, update a1")
	script := get[actorScript](th.w, e)
	for range 2 {
		check(errors.Join(ecs.Remove[actorScript](th.w, e), ecs.Add(th.w, e, script)))
	}
	check(th.w.SetEntityEnabled(e, false))
	th.play("stop a1")
	th.play("")
	check(th.w.SetEntityEnabled(e, true))
	th.play("start a1, update a2")
	check(th.w.SetEntityEnabled(e, false))
	th.w.Despawn(e)
	th.play("stop a2")
}

func TestAScriptWithoutStopStartsAgainInEitherStore(t *testing.T) {
	for _, options := range [][]ecs.ComponentOption{nil, {ecs.Sparse()}, {ecs.Tracked()}} {
		w, starts := ecs.NewWorld(), 0
		check(ecs.Register[actorScript](w, options...))
		e := newActor(w, "a")
		run := schedule(t, w, systems.RunScripts(w, systems.Behavior[actor]{
			Start: func(job *scheduler.Job, e ecs.Entity, _ *actor) error { starts++; return nil },
		}), scheduler.System{Name: "restart", Uses: []ecs.Access{ecs.Read[actorScript]()}, Every: 2, Run: func(job *scheduler.Job) error {
			script, _ := ecs.Get[actorScript](job, e)
			commands.Remove[actorScript](job.Commands(), e)
			commands.Add(job.Commands(), e, script)
			return nil
		}})
		for range 4 {
			run(0)
		}
		if starts != 3 {
			t.Errorf("it started %d times in four frames, of which two restart it", starts)
		}
	}
}

func TestACopyStartsEvenIfItGetsTheIdOfItsOriginal(t *testing.T) {
	th := newTheater(t)
	var empty ecs.Snapshot
	check(th.w.Snapshot(&empty))
	e := newActor(th.w, "a")
	th.play("start a0, update a1")
	prefab, script := must(ecs.NewPrefab(th.w, e)), get[actorScript](th.w, e)
	check(th.w.Restore(&empty))
	other := newTheater(t)
	if ecs.Instantiate(th.w, prefab) != e || ecs.Spawn1(other.w, script) != e {
		t.Fatal("the copies have other ids")
	}
	th.play("start a1, update a2")
	other.play("start a1, update a2")
}

func TestAScriptThatIsMovedStopsAndStarts(t *testing.T) {
	th := newTheater(t)
	from, to := newActor(th.w, "a"), th.w.Spawn()
	move := func(from, to ecs.Entity) {
		check(errors.Join(ecs.Add(th.w, to, get[actorScript](th.w, from)), ecs.Remove[actorScript](th.w, from)))
	}
	th.play("start a0, update a1")
	move(from, to)
	move(to, from)
	th.play("stop a1, start a1, update a2")
	move(from, to)
	th.play("stop a2, start a2, update a3")
}

func TestARunningScriptCarriesOnWhenItIsEditedOrItsSystemIsReplaced(t *testing.T) {
	th := newTheater(t)
	e := newActor(th.w, "a")
	th.play("start a0, update a1")
	script := get[actorScript](th.w, e)
	script.State.Name = "b"
	check(errors.Join(ecs.Add(th.w, e, script), ecs.Add(th.w, e, systems.Position2{})))
	th.play("update b2")

	var snapshot ecs.Snapshot
	w := ecs.NewWorld()
	check(errors.Join(th.w.Snapshot(&snapshot), w.Restore(&snapshot)))
	renamed := systems.RunScripts(w, systems.Behavior[actor]{Start: func(*scheduler.Job, ecs.Entity, *actor) error { return errStumble }})
	renamed.Name = "renamed"
	schedule(t, w, renamed)(0)
}

func TestScriptsCarryOnAfterALoadThatMigratesOrRenamesThem(t *testing.T) {
	type understudy struct {
		Name    string
		Updates int8
	}
	w := ecs.NewWorld()
	check(ecs.Register[systems.Script[understudy]](w, ecs.Name("old")))
	e := ecs.Spawn1(w, systems.Script[understudy]{State: understudy{"a", 5}})
	schedule(t, w, systems.RunScripts(w, systems.Behavior[understudy]{}))(0)
	var save bytes.Buffer
	check(w.Save(&save))

	th := newTheater(t)
	ecs.Migrate(th.w, "", func(old understudy) (actor, error) { return actor{old.Name, int(old.Updates)}, nil })
	ecs.Migrate(th.w, "old", func(old actorScript) (actorScript, error) { return old, nil })
	check(th.w.Load(bytes.NewReader(save.Bytes())))
	th.play("update a6")

	check(th.w.Load(&save))
	script := get[actorScript](th.w, e)
	check(errors.Join(ecs.Remove[actorScript](th.w, e), ecs.Add(th.w, e, script)))
	th.play("stop a5, start a5, update a6")
}

func TestAFailedScriptLosesOnlyWhatItDidItself(t *testing.T) {
	type (
		gun   struct{ Owner string }
		shot  struct{ By string }
		order struct{}
	)
	for how, fail := range map[string]func(*scheduler.Job) error{
		"an error": func(*scheduler.Job) error { return errStumble },
		"a panic":  func(*scheduler.Job) error { panic(errStumble) },
		"an exit":  func(*scheduler.Job) error { runtime.Goexit(); return nil },
	} {
		for _, phase := range []string{"start", "update"} {
			t.Run(how+" in "+phase, func(t *testing.T) {
				w, failing := ecs.NewWorld(), "b"
				shots, heard := ecs.NewEventWriter[shot](w), ecs.NewEventReader[shot](w)
				orders := ecs.NewEventReader[order](w)
				obeyed := ""
				arm := func(job *scheduler.Job, e ecs.Entity, a *actor) error {
					for range orders.Read(job) {
						obeyed += a.Name
					}
					commands.SetParent(job.Commands(), commands.Spawn1(job.Commands(), gun{a.Name}), e)
					shots.Send(job, shot{a.Name})
					if a.Name == failing {
						commands.SetResource(job.Commands(), gun{a.Name})
						return fail(job)
					}
					return nil
				}
				behavior := systems.Behavior[actor]{Uses: []ecs.Access{shots, orders}, Start: arm}
				if phase == "update" {
					behavior.Start, behavior.Update = nil, arm
				}
				s := scheduler.New(w)
				defer s.Close()
				check(s.Add(systems.RunScripts(w, behavior)))
				actors := []ecs.Entity{newActor(w, "a"), newActor(w, "b"), newActor(w, "c")}
				ecs.NewEventWriter[order](w).Send(w, order{})
				frame := func(wantGuns, wantShots string) {
					t.Helper()
					succeeded, done := false, make(chan struct{})
					go func() {
						defer close(done)
						succeeded = s.Run(scheduler.Frame{}) == nil
					}()
					<-done
					var guns, fired string
					for _, e := range actors {
						for child := range ecs.Children(w, e) {
							guns += get[gun](w, child).Owner
						}
					}
					for s := range heard.Read(w) {
						fired += s.By
					}
					_, stray := ecs.GetResource[gun](w)
					if guns != wantGuns || fired != wantShots || stray || succeeded != (failing == "") || w.Len() != 3+len(guns) {
						t.Fatalf("guns %q, shots %q, %d entities, resource %v, success %v", guns, fired, w.Len(), stray, succeeded)
					}
				}
				frame("a", "a")
				failing = ""
				if phase == "start" {
					frame("abc", "bc")
				} else {
					frame("aabc", "abc")
				}
				if !strings.HasSuffix(obeyed, "bc") {
					t.Errorf("the order reached %q, and not the scripts that had to wait", obeyed)
				}
			})
		}
	}
}

func TestScriptsCarryOnAfterALoadOfASaveWithoutTicks(t *testing.T) {
	type untracked struct {
		State     actor
		startedOn uint64
	}
	old := ecs.NewWorld()
	e := old.Spawn()
	check(errors.Join(ecs.Register[untracked](old, ecs.Name("script")), ecs.Add(old, e, untracked{actor{"a", 5}, e.Bits()})))
	var save bytes.Buffer
	check(old.Save(&save))

	w, calls := ecs.NewWorld(), ""
	check(ecs.Register[actorScript](w, ecs.Name("script")))
	run := schedule(t, w, systems.RunScripts(w, systems.Behavior[actor]{
		Start: func(*scheduler.Job, ecs.Entity, *actor) error { calls += "start "; return nil },
		Stop:  func(*ecs.World, ecs.Entity, *actor) { calls += "stop " },
	}))
	for _, frames := range []int{1, 0} {
		check(w.Load(bytes.NewReader(save.Bytes())))
		for range frames {
			run(0)
		}
		w.Despawn(e)
	}
	if calls != "stop stop " {
		t.Error(calls)
	}
}
