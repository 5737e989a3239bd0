package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/weft-ecs/weft/internal/scenes"
)

// maxSamples bounds the frame times that are kept. Beyond it, percentiles come from a uniform sample.
const maxSamples = 1 << 20

// frameTimes sums up how long frames took.
type frameTimes struct {
	count          int
	total, longest time.Duration
	samples        []time.Duration
}

func (t *frameTimes) add(d time.Duration) {
	t.count++
	t.total += d
	t.longest = max(t.longest, d)
	if len(t.samples) < maxSamples {
		t.samples = append(t.samples, d)
	} else if i := rand.IntN(t.count); i < maxSamples {
		t.samples[i] = d
	}
}

// percentile returns the least time that so many percent of the frames kept within, or 0 without frames.
func (t *frameTimes) percentile(percent int) time.Duration {
	if t.count == 0 {
		return 0
	}
	slices.Sort(t.samples)
	return t.samples[(len(t.samples)*percent+99)/100-1]
}

// runFrames runs n frames, or fewer if ctx ends first.
func runFrames(ctx context.Context, sim *scenes.Sim, n int, afterEach func()) (*frameTimes, error) {
	times := &frameTimes{samples: make([]time.Duration, 0, min(n, maxSamples))}
	for times.count < n && ctx.Err() == nil {
		start := time.Now()
		if err := sim.Step(); err != nil {
			return nil, fmt.Errorf("frame %d of %s failed: %w", sim.Scheduler.FrameNumber(), sim.Scene.Name, err)
		}
		times.add(time.Since(start))
		afterEach()
	}
	return times, nil
}
