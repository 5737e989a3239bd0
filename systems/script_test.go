package systems_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

type actor struct {
	Name    string
	Updates int
}

func newActor(w *ecs.World, name string) ecs.Entity {
	return ecs.Spawn1(w, systems.Script[actor]{State: actor{Name: name}})
}

// A theater runs scripts that note each call, and fail the one that is named.
type theater struct {
	*testing.T
	w       *ecs.World
	s       *scheduler.Scheduler
	calls   []string
	failing string
}

var errStumble = errors.New("stumble")

func newTheater(t *testing.T) *theater {
	th := &theater{T: t, w: ecs.NewWorld()}
	note := func(phase string, a *actor) error {
		call := fmt.Sprintf("%s %s%d", phase, a.Name, a.Updates)
		if th.calls = append(th.calls, call); call == th.failing {
			return errStumble
		}
		return nil
	}
	th.s = scheduler.New(th.w)
	t.Cleanup(th.s.Close)
	check(th.s.Add(systems.RunScripts(th.w, systems.Behavior[actor]{
		Start:  func(_ *scheduler.Job, _ ecs.Entity, a *actor) error { return note("start", a) },
		Update: func(_ *scheduler.Job, _ ecs.Entity, a *actor) error { a.Updates++; return note("update", a) },
		Stop:   func(_ *ecs.World, _ ecs.Entity, a *actor) { check(note("stop", a)) },
	})))
	return th
}

// play runs a frame, and checks the calls since the last.
func (th *theater) play(want string) {
	th.Helper()
	if err := th.s.Run(scheduler.Frame{}); errors.Is(err, errStumble) != (th.failing != "") {
		th.Errorf("got the error %v", err)
	}
	if got := strings.Join(th.calls, ", "); got != want {
		th.Errorf("got  %s\nwant %s", got, want)
	}
	th.calls = nil
}

func TestScriptsStartUpdateAndStopInOrder(t *testing.T) {
	th := newTheater(t)
	a, b := newActor(th.w, "a"), newActor(th.w, "b")
	th.play("start a0, start b0, update a1, update b1")
	newActor(th.w, "c")
	th.play("start c0, update a2, update b2, update c1")
	th.w.Despawn(a)
	check(ecs.Remove[systems.Script[actor]](th.w, b))
	th.w.Despawn(newActor(th.w, "never started"))
	th.play("stop a2, stop b2, update c2")
}

func TestCloneOfARunningScriptStartsOnItsOwn(t *testing.T) {
	th := newTheater(t)
	a := newActor(th.w, "a")
	th.play("start a0, update a1")
	must(ecs.Clone(th.w, a))
	th.play("start a1, update a2, update a2")
}

func TestAnUnpackedScriptStartsEvenIfItGetsTheIdOfItsOriginal(t *testing.T) {
	here, there := newTheater(t), newTheater(t)
	a := newActor(here.w, "a")
	here.play("start a0, update a1")
	there.play("")
	if roots := must(ecs.Unpack(there.w, must(ecs.Pack(here.w, nil, a)))); roots[0] != a {
		t.Fatalf("the copy of %v is %v", a, roots[0])
	}
	there.play("start a1, update a2")
	there.play("update a3")
}

func TestScriptsCarryOnAfterALoad(t *testing.T) {
	th, other := newTheater(t), newTheater(t)
	newActor(th.w, "a")
	th.play("start a0, update a1")
	newActor(th.w, "b")
	var save bytes.Buffer
	check(th.w.Save(&save))
	check(other.w.Load(&save))
	other.play("start b0, update a2, update b1")
}

func TestFailedStartIsTriedAgain(t *testing.T) {
	th := newTheater(t)
	newActor(th.w, "a")
	newActor(th.w, "b")
	th.failing = "start b0"
	th.play("start a0, start b0")
	th.failing = "update a1"
	th.play("start b0, update a1")
	th.failing = ""
	th.play("update a2, update b1")
}

func TestScriptErrorNamesItsEntity(t *testing.T) {
	w := ecs.NewWorld()
	e := newActor(w, "a")
	err := scheduler.RunOnce(w, systems.RunScripts(w, systems.Behavior[actor]{
		Update: func(*scheduler.Job, ecs.Entity, *actor) error { return errStumble },
	}), scheduler.Frame{})
	if !errors.Is(err, errStumble) || !strings.Contains(err.Error(), e.String()) {
		t.Errorf("got %v", err)
	}
}

func TestFailedScriptLosesOnlyItsOwnMail(t *testing.T) {
	type number struct{ N int }
	w := ecs.NewWorld()
	writer, reader := scheduler.NewMailWriter[int](w), scheduler.NewMailReader[int](w)
	var got []int
	s := scheduler.New(w)
	defer s.Close()
	check(s.Add(systems.RunScripts(w, systems.Behavior[number]{
		Uses: []ecs.Access{writer},
		Update: func(job *scheduler.Job, _ ecs.Entity, state *number) error {
			writer.Send(job, 0, state.N)
			if state.N == 2-2*int(job.FrameNumber()) {
				return errors.New("failed")
			}
			return nil
		},
	}), scheduler.System{Name: "read", Uses: []ecs.Access{reader}, Run: func(job *scheduler.Job) error {
		got = slices.Clone(reader.For(job, 0))
		return nil
	}}))
	for n := range 4 {
		ecs.Spawn1(w, systems.Script[number]{State: number{n}})
	}
	for frame, want := range [][]int{{0, 1}, {}, {0, 1, 2, 3}} {
		if err := s.Run(scheduler.Frame{}); (err == nil) != (frame == 2) || !slices.Equal(got, want) {
			t.Errorf("frame %d: got %v and the error %v, want %v", frame, got, err, want)
		}
	}
}
