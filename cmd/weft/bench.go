package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/operations"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

// trials is how often an operation is timed. The best counts.
const trials = 5

type benchCommand struct {
	entities, frames int
	procs            []int
	json             bool
}

// A benchmark is the outcome of "weft bench".
type benchmark struct {
	Version    string            `json:"version"`
	CPUs       int               `json:"cpus"`
	Entities   int               `json:"entities"`
	Frames     int               `json:"frames"`
	Operations []operationTiming `json:"operations"`
	Scenes     []sceneTiming     `json:"scenes"`
}

type operationTiming struct {
	Name  string  `json:"name"`
	Store string  `json:"store"`
	Time  float64 `json:"ns_per_entity"`
}

func newBench() *cobra.Command {
	c := benchCommand{procs: []int{1, 2, 4}}
	cmd := &cobra.Command{
		Use:   "bench [SCENE...]",
		Short: "Time the basic operations, and whole frames on more and more cores",
		Long: `Bench times each basic operation in both stores and in plain Go, in nanoseconds
per entity, as the best of five. Then it runs the scenes (particles and boids,
unless you name others) once for each of --procs, in turns, prints the frame
times and the speed-up over the first, and fails unless all end on the same
checksum. One more run gives the share of a frame that is serial, and
projections for 16 and 64 cores.`,
		Example: `  weft bench
  weft bench --entities 2000000 --frames 20 particles
  weft bench battle --procs 1,8,16 --json`,
		ValidArgs: sceneNames(),
		RunE:      c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(numberFlag(&c.entities, 100_000, 1, maxEntities), "entities", "entities in each operation and, within its limits, each scene")
	flags.Var(numbers{&c.procs, scheduler.MaxWorkers}, "procs", "values of GOMAXPROCS and of the workers")
	flags.Var(framesFlag(&c.frames, 100, 1), "frames", "frames in each run of a scene")
	flags.BoolVar(&c.json, "json", false, "print one JSON object")
	return cmd
}

func (c *benchCommand) run(cmd *cobra.Command, names []string) error {
	if len(names) == 0 {
		names = []string{defaultScene, "boids"}
	}
	chosen := make([]scenes.Scene, len(names))
	for i, name := range names {
		var err error
		if chosen[i], err = findScene(name); err != nil {
			return err
		}
	}
	b := benchmark{Version: version(), CPUs: runtime.NumCPU(), Entities: c.entities, Frames: c.frames}
	var err error
	if b.Operations, err = c.timeOperations(cmd); err != nil {
		return err
	}
	if !c.json {
		if err := printText(cmd, b.operationsText()); err != nil {
			return err
		}
	}
	for _, scene := range chosen {
		timings, err := c.timeScene(cmd, scene)
		if err != nil {
			return err
		}
		b.Scenes = append(b.Scenes, timings...)
	}
	if c.json {
		return printJSON(cmd, b)
	}
	return printText(cmd, b.scenesText()+b.scalingText())
}

func (c *benchCommand) timeOperations(cmd *cobra.Command) (timings []operationTiming, err error) {
	all := operations.All()
	bar := newProgress(cmd.ErrOrStderr(), "operations", int64(len(all)))
	defer bar.end()
	for _, op := range all {
		best := bestTime(cmd.Context(), op.New(c.entities))
		if cmd.Context().Err() != nil {
			return nil, errInterrupted
		}
		timings = append(timings, operationTiming{op.Name, op.Store, float64(best) / float64(c.entities)})
		bar.advance()
	}
	return timings, nil
}

func bestTime(ctx context.Context, trial operations.Trial) time.Duration {
	runtime.GC()
	best := time.Duration(math.MaxInt64)
	for i := 0; i < trials && ctx.Err() == nil; i++ {
		trial.Prepare()
		start := time.Now()
		trial.Run()
		best = min(best, time.Since(start))
	}
	return best
}

func (b *benchmark) operationsText() string {
	stores := []string{"table", "sparse", "plain"}
	rows := [][]string{{"operation", "table", "sparse", "plain Go"}}
	for _, t := range b.Operations {
		if rows[len(rows)-1][0] != t.Name {
			rows = append(rows, []string{t.Name, "", "", ""})
		}
		rows[len(rows)-1][1+slices.Index(stores, t.Store)] = fmt.Sprintf("%.2f", t.Time)
	}
	return fmt.Sprintf("weft %s, %s\n\nNanoseconds per entity, at %s, best of %d:\n\n%s\n",
		b.Version, counted(b.CPUs, "CPU"), grouped(b.Entities), trials, table("<>>>", rows))
}
