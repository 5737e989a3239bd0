package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

func curveOf(t *testing.T, seed uint64, workers int) []int {
	t.Helper()
	curve, err := experiment{towns: 20, days: 120, workers: workers}.curve(seed)
	if err != nil {
		t.Fatal(err)
	}
	return curve
}

func TestOnlyTheSeedDecidesTheCurve(t *testing.T) {
	want := curveOf(t, 1, 1)
	if got := curveOf(t, 1, 8); !slices.Equal(got, want) {
		t.Errorf("8 workers give %v, and 1 gives %v", got, want)
	}
	if slices.Equal(curveOf(t, 2, 1), want) {
		t.Error("two seeds give the same curve")
	}
}

// With two infections a case, the SIR equations put the peak at 15% of a well-mixed population.
func TestTheEpidemicPeaksAndDiesDown(t *testing.T) {
	curve := curveOf(t, 1, 0)
	if peak := slices.Max(curve); curve[0] != firstCases || peak < 2000 || peak > 3600 || curve[len(curve)-1] > firstCases {
		t.Errorf("got %v, want a peak of 10%% to 18%% of 20,000 that passes", curve)
	}
}

func TestEachReplicateIsReported(t *testing.T) {
	var out strings.Builder
	if err := (experiment{towns: 1, days: 5, replicates: 2}).run(&out); err != nil || strings.Count(out.String(), "at the peak") != 2 {
		t.Errorf("got %q and %v", out.String(), err)
	}
}

func TestScheduleHasOneResult(t *testing.T) {
	twoTowns := func(w *ecs.World, s *scheduler.Scheduler) error { return setup(w, s, 2) }
	if err := schedtest.Check(schedtest.Config{Setup: twoTowns, Frames: 10, Shuffles: 2, Rollbacks: true}); err != nil {
		t.Fatal(err)
	}
}
