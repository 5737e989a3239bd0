package meadow

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
	"github.com/weft-ecs/weft/systems"
)

const delta = time.Second / 30

type memorySlot struct {
	data []byte
	err  error
}

func (m *memorySlot) Write(data []byte) error { m.data = data; return m.err }
func (m *memorySlot) Read() ([]byte, error)   { return m.data, m.err }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func resource[T any](w *ecs.World) T {
	v, _ := ecs.GetResource[T](w)
	return v
}

func screen(w *ecs.World) Screen { return resource[scheduler.State[Screen]](w).Current }

// towards returns the input that leads the hero to the nearest entity with a T.
func towards[T any](w *ecs.World) (input Input) {
	_, hero, err := ecs.NewQuery1(w, ecs.Read[systems.Position2](), ecs.With[Hero]()).Single(w)
	if err != nil {
		return input
	}
	ecs.NewQuery1(w, ecs.Read[systems.Position2](), ecs.With[T]()).Each(w, func(_ ecs.Entity, at *systems.Position2) {
		if way := systems.Vec2(*at).Sub(systems.Vec2(*hero)); input.Move == (systems.Vec2{}) || way.Len() < input.Move.Len() {
			input.Move = way
		}
	})
	return input
}

// newGame returns a sealed world, and a function that runs a frame of it for each input.
func newGame(t *testing.T, slot Slot) (*ecs.World, func(...Input)) {
	w := ecs.NewWorld()
	s := scheduler.New(w, append(Options(), scheduler.Checked())...)
	t.Cleanup(s.Close)
	must(t, Setup(w, s, slot))
	w.Seal()
	return w, func(inputs ...Input) {
		t.Helper()
		for _, input := range inputs {
			ecs.SetResource(w, input)
			must(t, s.Run(scheduler.Frame{Delta: delta}))
		}
	}
}

func TestTheGameCanBeLostAndThenWon(t *testing.T) {
	w, play := newGame(t, nil)
	for _, round := range []struct {
		aim  func(*ecs.World) Input
		want Screen
	}{{towards[Slime], Lost}, {towards[Gem], Won}} {
		play(Input{Start: true})
		for frames := 0; screen(w) == Playing && frames < 3000; frames++ {
			play(round.aim(w))
		}
		if screen(w) != round.want || w.Len() != 0 {
			t.Errorf("it ends in %q with %+v and %d entities, want %q and none", screen(w), resource[Score](w), w.Len(), round.want)
		}
	}
}

func TestAPauseStopsEverything(t *testing.T) {
	w, play := newGame(t, nil)
	right := Input{Move: systems.Vec2{X: 1}}
	play(Input{Start: true}, right, right, Input{Pause: true})
	heroes := ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Read[Previous](), ecs.With[Hero]())
	_, at, was, err := heroes.Single(w)
	must(t, err)
	paused := *at
	play(right, right)
	if *at != paused || *was != Previous(paused) {
		t.Errorf("the hero was paused at %v, and is drawn between %v and %v", paused, *was, *at)
	}
	play(Input{Pause: true}, right)
	if at.X <= paused.X {
		t.Error("the hero does not move after the pause")
	}
}

func TestANewProcessGoesOnFromASave(t *testing.T) {
	slot := new(memorySlot)
	var sums [2]uint64
	for i := range sums {
		w, play := newGame(t, slot)
		if i == 0 {
			play(Input{Start: true})
			for resource[Score](w).Gems == 0 {
				play(towards[Gem](w))
			}
			play(Input{Pause: true}, Input{Save: true})
		} else {
			play(Input{Load: true})
		}
		play(Input{Pause: true})
		for range 60 {
			play(towards[Gem](w))
		}
		var err error
		sums[i], err = w.Checksum()
		must(t, err)
	}
	if sums[0] != sums[1] {
		t.Error("the loaded game went another way")
	}
}

func TestThePlayerIsToldOfAFailure(t *testing.T) {
	for want, c := range map[string]struct {
		slot  memorySlot
		input Input
	}{
		"disk full":       {memorySlot{err: errors.New("disk full")}, Input{Save: true}},
		"not a Weft save": {memorySlot{data: []byte("a shopping list")}, Input{Load: true}},
	} {
		w, play := newGame(t, &c.slot)
		play(Input{Start: true}, Input{Pause: true}, c.input)
		if got := resource[Notice](w).Text; !strings.Contains(got, want) || screen(w) != Playing {
			t.Errorf("the notice is %q on the screen %q, want %q", got, screen(w), want)
		}
	}
}

func TestTheGameHasOneResult(t *testing.T) {
	keys := map[uint64]Input{2: {Start: true}, 30: {Pause: true}, 32: {Save: true}, 34: {Pause: true}}
	must(t, schedtest.Check(schedtest.Config{
		Setup:   func(w *ecs.World, s *scheduler.Scheduler) error { return Setup(w, s, new(memorySlot)) },
		Options: Options(), Frames: 400, Delta: delta, Shuffles: 2, Rollbacks: true,
		Input: func(w *ecs.World, frame uint64) error {
			input, pressed := keys[frame]
			if !pressed {
				input = towards[Gem](w)
				input.Start = screen(w) == Won
			}
			ecs.SetResource(w, input)
			return nil
		},
	}))
}
