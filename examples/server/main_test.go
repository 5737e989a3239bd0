package main

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

// TestMain lets the test's binary stand in for the program, and so for its bots.
func TestMain(m *testing.M) {
	if os.Getenv("WEFT_EXAMPLE_MAIN") == "" {
		os.Exit(m.Run())
	}
	main()
}

func TestBotsPredictTheirShipsAndAreCorrectedAtEachGust(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("there are no processes")
	}
	t.Setenv("WEFT_EXAMPLE_MAIN", "1")
	out, err := exec.CommandContext(t.Context(), os.Args[0], "-bots", "2", "-moves", "45").CombinedOutput()
	// A bot sees a handful of the 200 buoys.
	want := regexp.MustCompile(`at 39 after 45 moves and 2 corrections, with [1-9] entities in sight`)
	if err != nil || len(want.FindAll(out, -1)) != 2 {
		t.Fatalf("got %v and:\n%s", err, out)
	}
}

func TestScheduleHasOneResult(t *testing.T) {
	input := func(w *ecs.World, frame uint64) error {
		ecs.Spawn3(w, position{}, helm{Moves: uint32(frame)}, order{Move: int8(frame%3) - 1})
		return nil
	}
	if err := schedtest.Check(schedtest.Config{Setup: setup, Input: input, Frames: 30, Rollbacks: true}); err != nil {
		t.Fatal(err)
	}
}
