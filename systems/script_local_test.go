package systems_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

func TestALocalScriptIsNoPartOfTheState(t *testing.T) {
	w, starts, stops := ecs.NewWorld(), 0, 0
	check(ecs.Register[actorScript](w, ecs.Local()))
	s := scheduler.New(w, scheduler.Local())
	defer s.Close()
	check(s.Add(systems.RunScripts(w, systems.Behavior[actor]{
		Start: func(*scheduler.Job, ecs.Entity, *actor) error { starts++; return nil },
		Stop:  func(*ecs.World, ecs.Entity, *actor) { stops++ },
	})))
	play := func(after string, wantStarts, wantStops int) {
		t.Helper()
		check(s.Run(scheduler.Frame{}))
		if starts != wantStarts || stops != wantStops {
			t.Errorf("after %s: %d starts and %d stops, want %d and %d", after, starts, stops, wantStarts, wantStops)
		}
	}
	e := w.Spawn()
	putBack := func() {
		script := get[actorScript](w, e)
		check(errors.Join(ecs.Remove[actorScript](w, e), ecs.Add(w, e, script)))
	}

	var before ecs.Snapshot
	check(errors.Join(w.Snapshot(&before), ecs.Add(w, e, actorScript{})))
	play("adding it", 1, 0)
	check(w.Restore(&before))
	play("a restore", 1, 0)
	check(w.Restore(&before))
	putBack()
	play("a restore and putting it back", 2, 1)

	var save bytes.Buffer
	check(w.Save(&save))
	if bytes.Contains(save.Bytes(), []byte("Script[")) {
		t.Error("the save names the script")
	}
	script := get[actorScript](w, e)
	check(errors.Join(w.Load(&save), ecs.Add(w, e, script)))
	play("a load and adding a copy", 3, 1)
}
