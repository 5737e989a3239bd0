package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

func TestThreeProcessesAndTheReplayEndOnOneChecksum(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match.replay")
	cmd := exec.Command(os.Args[0], "-frames=60", "-record", path)
	cmd.Env = append(os.Environ(), "BE_THE_EXAMPLE=1")
	out, runErr := cmd.CombinedOutput()
	file, err := os.ReadFile(path)
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()
	if err := errors.Join(runErr, err, setup(w, s)); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}

	replay, err := rollback.OpenReplay[Input](w, s, bytes.NewReader(file))
	for ran := true; ran && err == nil; {
		ran, err = replay.Advance()
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, checksum := replay.Confirmed(); bytes.Count(out, fmt.Appendf(nil, "%016x after 60 frames", checksum)) != players {
		t.Errorf("the replay ends on %016x, and the players say:\n%s", checksum, out)
	}
}

func TestScheduleHasOneResult(t *testing.T) {
	input := func(w *ecs.World, frame uint64) error {
		ecs.SetResource(w, rollback.Inputs[Input]{{Thrust: 2, Fire: frame%2 == 0}, {Thrust: -1, Fire: true}, {}})
		return nil
	}
	if err := schedtest.Check(schedtest.Config{Setup: setup, Input: input, Frames: 40, Rollbacks: true}); err != nil {
		t.Fatal(err)
	}
}
