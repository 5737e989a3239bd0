package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/cli"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

// tracedFrames is how many of a run's last frames its trace holds.
const tracedFrames = 1000

type runCommand struct {
	source
	frames, every                int
	json                         bool
	save, record, trace, profile fileName
}

func newRun() *cobra.Command {
	var c runCommand
	cmd := &cobra.Command{
		Use:   "run [SCENE]",
		Short: "Simulate a scene, and print its times and its checksum",
		Long: `Run simulates a scene (particles, unless you name another) as fast as it can. It
prints the frame times, the time of each system and a checksum of the final
world, which is the same for any number of workers.

Ctrl-C stops after the present frame, and still reports and saves.`,
		Example: `  weft run
  weft run boids --entities 20000 --workers 1
  weft run nbody --frames 1000 --json
  weft run battle --frames 100 --save battle.weft
  weft run --load battle.weft --frames 100
  weft run nbody --record orbits.csv --every 10`,
		RunE: c.run,
	}
	c.attach(cmd)
	flags := cmd.Flags()
	flags.Var(framesFlag(&c.frames, 600, 0), "frames", "frames to run")
	flags.BoolVar(&c.json, "json", false, "print one JSON object")
	flags.Var(&c.save, "save", "save the final world")
	flags.Var(&c.record, "record", "write the entities' components as CSV, a row for each entity and frame")
	flags.Var(framesFlag(&c.every, 1, 1), "every", "record only the frames whose number is a multiple of this")
	flags.Var(&c.trace, "trace", "write the last "+grouped(tracedFrames)+" frames' jobs, for Perfetto")
	flags.Var(&c.profile, "cpuprofile", `write a profile for "go tool pprof"`)
	return cmd
}

func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.checkRecordFlags(cmd); err != nil {
		return err
	}
	outputs, err := c.checkOutputs()
	if err != nil {
		return err
	}
	sim, err := c.open(cmd, args)
	if err != nil {
		return err
	}
	defer sim.Close()
	var profile bytes.Buffer
	times := new(frameTimes)
	recordFailure, err := c.recording(cmd.Context(), sim, outputs[c.record], func(ctx context.Context, afterEach func()) (err error) {
		times, err = c.simulate(ctx, cmd, sim, &profile, afterEach)
		return err
	})
	if err != nil {
		return err
	}
	// One file that cannot be written must not cost the others, or the report.
	failures := []error{recordFailure}
	write := func(name fileName, fill func(io.Writer) error) {
		if name != "" {
			failures = append(failures, outputs[name].write(fill))
		}
	}
	write(c.save, sim.World.Save)
	write(c.trace, func(w io.Writer) error { return writeTrace(w, sim.Scheduler) })
	write(c.profile, func(w io.Writer) error {
		_, err := profile.WriteTo(w)
		return err
	})
	if err := errors.Join(append(failures, c.report(cmd, sim, times))...); err != nil {
		return err
	}
	if times.count < c.frames {
		return fmt.Errorf("%w after %s of %s", errInterrupted, grouped(times.count), counted(c.frames, "frame"))
	}
	return nil
}

// checkOutputs refuses files that cannot be written, or that would overwrite each other or the loaded save.
func (c *runCommand) checkOutputs() (map[fileName]*output, error) {
	type use struct {
		flag string
		name fileName
	}
	outputs, earlier := map[fileName]*output{}, []use{{"load", c.load}}
	for _, u := range []use{{"save", c.save}, {"record", c.record}, {"trace", c.trace}, {"cpuprofile", c.profile}} {
		if u.name == "" {
			continue
		}
		for _, other := range earlier {
			resumes := u.flag == "save" && other.flag == "load"
			if other.name != "" && !resumes && sameFile(string(u.name), string(other.name)) {
				return nil, cli.Usagef("bad --%s %q: it would overwrite the file of --%s", u.flag, u.name, other.flag)
			}
		}
		out, err := checkOutput(string(u.name))
		if err != nil {
			return nil, cli.Usagef("bad --%s %q: %w", u.flag, u.name, err)
		}
		outputs[u.name], earlier = out, append(earlier, u)
	}
	return outputs, nil
}

func (c *runCommand) simulate(ctx context.Context, cmd *cobra.Command, sim *scenes.Sim, profile io.Writer, afterEach func()) (*frameTimes, error) {
	profiling := scheduler.Profiling{Times: true, Labels: c.profile != ""}
	if c.trace != "" {
		profiling.Timeline = tracedFrames
	}
	if err := sim.Scheduler.SetProfiling(profiling); err != nil {
		return nil, err
	}
	if c.profile != "" {
		if err := pprof.StartCPUProfile(profile); err != nil {
			return nil, err
		}
		defer pprof.StopCPUProfile()
	}
	bar := newProgress(cmd.ErrOrStderr(), sim.Scene.Name, int64(c.frames))
	defer bar.end()
	return runFrames(ctx, sim, c.frames, func() {
		afterEach()
		bar.advance()
	})
}

func writeTrace(w io.Writer, s *scheduler.Scheduler) error {
	timeline, err := s.Timeline()
	if err != nil {
		return err
	}
	return timeline.WriteChromeTrace(w)
}

func (c *runCommand) report(cmd *cobra.Command, sim *scenes.Sim, times *frameTimes) error {
	r, err := newReport(sim, times)
	if err != nil {
		return err
	}
	if c.json {
		return printJSON(cmd, r.object())
	}
	return printText(cmd, r.text())
}
