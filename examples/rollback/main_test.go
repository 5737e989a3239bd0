package main

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

func TestPeersEndWhereAGameWithoutDelayDoes(t *testing.T) {
	const frames = 300
	g, err := newGame(1)
	if err != nil {
		t.Fatal(err)
	}
	defer g.scheduler.Close()
	for _, inputs := range script(frames) {
		if err := g.step(inputs); err != nil {
			t.Fatal(err)
		}
	}
	want, err := g.world.Checksum()
	if err != nil {
		t.Fatal(err)
	}

	for _, delay := range []int{0, 1, 5, window - 1} {
		var out strings.Builder
		if err := run(&out, frames, delay); err != nil {
			t.Fatal(err)
		}
		agree, rolledBack := strings.Count(out.String(), fmt.Sprintf("%016x", want)) == 2, !strings.Contains(out.String(), " 0 rollbacks")
		if !agree || rolledBack != (delay > 0) {
			t.Errorf("delay %d: want checksum %016x:\n%s", delay, want, &out)
		}
	}
}

func TestADelayBeyondTheWindowIsRefused(t *testing.T) {
	if err := run(io.Discard, 100, window); err == nil {
		t.Error("no error")
	}
}

func TestScheduleHasOneResult(t *testing.T) {
	input := func(w *ecs.World, frame uint64) error {
		ecs.SetResource(w, Inputs{{Thrust: 2, Fire: frame%2 == 0}, {Thrust: -1, Fire: true}})
		return nil
	}
	if err := schedtest.Check(schedtest.Config{Setup: setup, Input: input, Frames: 40, Rollbacks: true}); err != nil {
		t.Fatal(err)
	}
}
