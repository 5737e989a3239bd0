package main

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

const (
	// turnFrames is how many frames a run gets in a row: enough to fill the caches,
	// and few enough that all runs meet the same noise.
	turnFrames = 10
	// profiledWorkers is the least number with which the scheduler does all that it can in parallel.
	profiledWorkers = 2
	// maxProfiles bounds the figures that are kept. A longer run profiles several frames together.
	maxProfiles = 10_000
)

// A sceneTiming is the outcome of one run of a scene.
type sceneTiming struct {
	Scene    string        `json:"scene"`
	Entities int           `json:"entities"`
	Procs    int           `json:"procs"`
	Median   time.Duration `json:"median_ns"`
	P99      time.Duration `json:"p99_ns"`
	Speedup  float64       `json:"speedup"`
	Checksum string        `json:"checksum"`
	scaling
}

// scaling says what a scene can gain from more cores. It is the same in all its runs.
type scaling struct {
	SerialShare float64 `json:"serial_share"`
	Projected16 float64 `json:"projected_speedup_16"`
	Projected64 float64 `json:"projected_speedup_64"`
}

func (c *benchCommand) timeScene(cmd *cobra.Command, scene scenes.Scene) ([]sceneTiming, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	bar := newProgress(cmd.ErrOrStderr(), scene.Name, int64(len(c.procs)+1)*int64(c.frames))
	defer bar.end()
	timings, err := c.timeFrames(cmd.Context(), scene, bar)
	if err != nil {
		return nil, err
	}
	measured, err := c.measureScaling(cmd.Context(), scene, bar)
	if err != nil {
		return nil, err
	}
	for i := range timings {
		timings[i].scaling = measured
	}
	return timings, compare(timings)
}

func (c *benchCommand) newSim(scene scenes.Scene, workers int) (*scenes.Sim, error) {
	return newSim(scene, min(max(c.entities, scene.MinEntities), scene.MaxEntities), defaultSeed, workers)
}

// runTurn runs so many frames, and returns their times.
func runTurn(ctx context.Context, sim *scenes.Sim, frames int, bar *progress) ([]time.Duration, error) {
	times, err := runFrames(ctx, sim, frames, bar.advance)
	if err != nil {
		return nil, err
	}
	if times.count < frames {
		return nil, errInterrupted
	}
	return times.samples, nil
}

// turns yields the number and the length of each turn, when the run's frames are cut into turns of at most length.
func (c *benchCommand) turns(length int) iter.Seq2[int, int] {
	return func(yield func(turn, frames int) bool) {
		for turn, left := 0, c.frames; left > 0; turn, left = turn+1, left-length {
			if !yield(turn, min(length, left)) {
				return
			}
		}
	}
}

// timeFrames runs the scene once for each number of cores. The runs take turns, and another goes first each time.
func (c *benchCommand) timeFrames(ctx context.Context, scene scenes.Scene, bar *progress) ([]sceneTiming, error) {
	sims, times := make([]*scenes.Sim, len(c.procs)), make([]frameTimes, len(c.procs))
	for i, procs := range c.procs {
		runtime.GOMAXPROCS(procs)
		sim, err := c.newSim(scene, procs)
		if err != nil {
			return nil, err
		}
		defer sim.Close()
		sims[i] = sim
	}
	runtime.GC()
	for turn, frames := range c.turns(turnFrames) {
		for n := range sims {
			i := (turn + n) % len(sims)
			runtime.GOMAXPROCS(c.procs[i])
			samples, err := runTurn(ctx, sims[i], frames, bar)
			if err != nil {
				return nil, err
			}
			for _, d := range samples {
				times[i].add(d)
			}
		}
	}
	timings := make([]sceneTiming, len(sims))
	for i, sim := range sims {
		sum, err := checksum(sim)
		if err != nil {
			return nil, err
		}
		timings[i] = sceneTiming{
			Scene: scene.Name, Entities: sim.World.Len(), Procs: c.procs[i],
			Median: times[i].percentile(50), P99: times[i].percentile(99), Checksum: sum,
		}
	}
	return timings, nil
}

// measureScaling profiles a run of its own, since profiling would slow the timed ones.
// Each figure is the median over the frames, which leaves out those that were interrupted.
func (c *benchCommand) measureScaling(ctx context.Context, scene scenes.Scene, bar *progress) (scaling, error) {
	runtime.GOMAXPROCS(min(profiledWorkers, runtime.NumCPU()))
	sim, err := c.newSim(scene, profiledWorkers)
	if err != nil {
		return scaling{}, err
	}
	defer sim.Close()
	runtime.GC()
	var shares, on16, on64 []float64
	for _, frames := range c.turns((c.frames-1)/maxProfiles + 1) {
		if err := sim.Scheduler.SetProfiling(scheduler.Profiling{Times: true}); err != nil {
			return scaling{}, err
		}
		if _, err := runTurn(ctx, sim, frames, bar); err != nil {
			return scaling{}, err
		}
		graph, err := sim.Scheduler.Graph()
		if err != nil {
			return scaling{}, err
		}
		shares = append(shares, graph.SerialShare())
		on16, on64 = append(on16, graph.ProjectedSpeedup(16)), append(on64, graph.ProjectedSpeedup(64))
	}
	return scaling{median(shares), median(on16), median(on64)}, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// compare sets the speed-ups of one scene's runs, and fails if their checksums differ.
func compare(timings []sceneTiming) error {
	first := timings[0]
	for i, t := range timings {
		if t.Checksum != first.Checksum {
			return fmt.Errorf("%s ends on checksum %s with %s but on %s with %d; that is a fault in Weft, please report it",
				t.Scene, first.Checksum, counted(first.Procs, "worker"), t.Checksum, t.Procs)
		}
		timings[i].Speedup = float64(max(first.Median, 1)) / float64(max(t.Median, 1))
	}
	return nil
}

func (b *benchmark) scenesText() string {
	rows, note := [][]string{{"scene", "procs", "median", "99th", "speed-up", "checksum"}}, ""
	for _, t := range b.Scenes {
		procs := fmt.Sprint(t.Procs)
		if t.Procs > b.CPUs {
			procs, note = "*"+procs, "* More than this machine's "+counted(b.CPUs, "CPU")+".\n"
		}
		rows = append(rows, []string{t.Scene, procs, brief(t.Median), brief(t.P99), fmt.Sprintf("%.2fx", t.Speedup), t.Checksum})
	}
	return fmt.Sprintf("Frame times, over %s:\n\n%s\nEach scene's checksums are equal.\n%s", counted(b.Frames, "frame"), table("<>>>><", rows), note)
}

func (b *benchmark) scalingText() string {
	rows := [][]string{{"scene", "serial share", "projected on 16 cores", "projected on 64"}}
	for _, t := range b.Scenes {
		if rows[len(rows)-1][0] != t.Scene {
			rows = append(rows, []string{t.Scene, fmt.Sprintf("%.1f%%", 100*t.SerialShare), fmt.Sprintf("%.1fx", t.Projected16), fmt.Sprintf("%.1fx", t.Projected64)})
		}
	}
	return fmt.Sprintf("\nFrom a profile on %s:\n\n%s\nProjections are not measured speed-ups: real machines gain less.\n", counted(profiledWorkers, "worker"), table("<>>>", rows))
}
