package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/scheduler"
)

var notations = map[notation]func(*scheduler.Graph) string{
	"dot":     (*scheduler.Graph).DOT,
	"mermaid": (*scheduler.Graph).Mermaid,
}

// A notation is a flag that names a graph language.
type notation string

func (n *notation) Type() string   { return "FORMAT" }
func (n *notation) String() string { return string(*n) }

func (n *notation) Set(text string) error {
	if *n = notation(text); notations[*n] == nil {
		return errors.New("want dot or mermaid")
	}
	return nil
}

type graphCommand struct {
	source
	format notation
	frames int
}

func newGraph() *cobra.Command {
	c := graphCommand{format: "dot"}
	cmd := &cobra.Command{
		Use:   "graph [SCENE]",
		Short: "Print a scene's schedule as Graphviz DOT or Mermaid",
		Long: `Graph prints which systems wait for which, and why. With --frames it runs the
scene first, adds each system's time and marks the critical path.`,
		Example: `  weft graph battle | dot -Tsvg > battle.svg
  weft graph boids --format mermaid --frames 50`,
		RunE: c.run,
	}
	cmd.Flags().Var(&c.format, "format", "dot or mermaid")
	cmd.Flags().Var(framesFlag(&c.frames, 0, 0), "frames", "frames to measure first")
	c.attach(cmd)
	return cmd
}

func (c *graphCommand) run(cmd *cobra.Command, args []string) error {
	sim, err := c.open(cmd, args)
	if err != nil {
		return err
	}
	defer sim.Close()
	if err := sim.Scheduler.SetProfiling(scheduler.Profiling{Times: true}); err != nil {
		return err
	}
	bar := newProgress(cmd.ErrOrStderr(), sim.Scene.Name, int64(c.frames))
	times, err := runFrames(cmd.Context(), sim, c.frames, bar.advance)
	bar.end()
	if err != nil {
		return err
	}
	if times.count < c.frames {
		return errInterrupted
	}
	graph, err := sim.Scheduler.Graph()
	if err != nil {
		return err
	}
	return printText(cmd, notations[c.format](graph))
}
