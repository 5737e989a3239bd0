package main

import (
	"encoding/csv"
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

// Synchronously, each of the two fronts moves one step with chance 1/2. Sequentially it moves k steps or more
// if k agents all ask the right way and act in the right order, with chance 1/(2^k k!). These add up to √e - 1.
func TestTheRumorSpreadsAtTheSpeedThatTheoryGives(t *testing.T) {
	var out strings.Builder
	if err := experiment(&out); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
	if err != nil || strings.Join(rows[0], ",") != "frame,run,scenario_Sequential,reach" {
		t.Fatalf("got %v and %.100q", err, out.String())
	}
	means := map[string]float64{}
	for _, row := range rows[1:] {
		if heard, _ := strconv.Atoi(row[3]); row[0] == strconv.Itoa(frames) {
			means[row[2]] += float64(heard) / replicates
		}
	}
	for sequential, speed := range map[string]float64{"false": 0.5, "true": math.Sqrt(math.E) - 1} {
		const threeStandardErrors = 4.7
		if got, want := means[sequential], 1+2*frames*speed; math.Abs(got-want) > threeStandardErrors {
			t.Errorf("with Sequential %s the rumor reached %.1f agents, want %.1f", sequential, got, want)
		}
	}
}

func TestEachOrderHasOneResult(t *testing.T) {
	for _, ask := range []func(*ecs.World) scheduler.System{synchronous, sequential} {
		setup := func(w *ecs.World, s *scheduler.Scheduler) error {
			return errors.Join(populate(w, s), s.Add(ask(w), count(w)))
		}
		if err := schedtest.Check(schedtest.Config{Setup: setup, Frames: 10, Shuffles: 2, Rollbacks: true}); err != nil {
			t.Error(err)
		}
	}
}
