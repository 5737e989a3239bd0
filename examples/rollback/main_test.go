package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/rollback"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

// The test's binary is the program too, so that nothing need be built.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_EXAMPLE") != "" {
		main()
		return
	}
	m.Run()
}

func setInputs(w *ecs.World, frame uint64) error {
	inputs := make(rollback.Inputs[Input], players)
	for player := range inputs {
		if frame >= delay {
			inputs[player] = bot(player, frame-delay)
		}
	}
	ecs.SetResource(w, inputs)
	return nil
}

func newGame(t *testing.T) (*ecs.World, *scheduler.Scheduler) {
	w := ecs.NewWorld()
	s := scheduler.New(w, scheduler.Seed(7))
	t.Cleanup(s.Close)
	must(t, setup(w, s))
	return w, s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestThreeProcessesAndTheReplayEndWhereAPlainLoopDoes(t *testing.T) {
	w, s := newGame(t)
	for frame := range uint64(60) {
		must(t, setInputs(w, frame))
		must(t, s.Run(scheduler.Frame{Delta: tick}))
	}
	want, err := w.Checksum()
	must(t, err)

	path := filepath.Join(t.TempDir(), "match.replay")
	cmd := exec.Command(os.Args[0], "-frames=60", "-record", path)
	cmd.Env = append(os.Environ(), "BE_THE_EXAMPLE=1")
	out, err := cmd.CombinedOutput()
	if err != nil || strings.Count(string(out), fmt.Sprintf("%016x after 60 frames", want)) != players {
		t.Fatalf("want checksum %016x, got %v:\n%s", want, err, out)
	}

	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	w, s = newGame(t)
	replay, err := rollback.OpenReplay[Input](w, s, file)
	for ran := true; ran && err == nil; {
		ran, err = replay.Advance()
	}
	must(t, err)
	if frames, got := replay.Confirmed(); frames != 60 || got != want {
		t.Errorf("the replay ends on %016x after %d frames, want %016x", got, frames, want)
	}
}

func TestScheduleHasOneResult(t *testing.T) {
	must(t, schedtest.Check(schedtest.Config{Setup: setup, Input: setInputs, Frames: 40, Rollbacks: true}))
}
