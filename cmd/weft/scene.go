package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/cli"
	"github.com/weft-ecs/weft/internal/scenes"
	"github.com/weft-ecs/weft/scheduler"
)

const (
	defaultScene = "particles"
	defaultSeed  = 1
)

// A source holds the flags that say which simulation a command starts from.
type source struct {
	entities, workers int
	seed              uint64
	load              fileName
}

// attach gives a command the flags, and a scene as its optional argument.
func (s *source) attach(cmd *cobra.Command) {
	cmd.Args, cmd.ValidArgs = atMostOneScene, sceneNames()
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(numberFlag(&s.entities, 0, 1, maxEntities), "entities", `size of the scene (default: see "weft list")`)
	flags.Var(numberFlag(&s.workers, runtime.GOMAXPROCS(0), 1, scheduler.MaxWorkers), "workers", "goroutines that run systems")
	flags.Var(numberFlag(&s.seed, defaultSeed, 0, math.MaxUint64), "seed", "seed of all random numbers")
	flags.Var(&s.load, "load", `carry on from a file that "weft run --save" wrote`)
}

func atMostOneScene(_ *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("unexpected argument %q: name one scene at most", args[1])
	}
	return nil
}

func sceneNames() (names []string) {
	for _, scene := range scenes.All() {
		names = append(names, scene.Name)
	}
	return names
}

func findScene(name string) (scenes.Scene, error) {
	scene, ok := scenes.Find(name)
	if !ok {
		return scene, cli.Usagef("unknown scene %q: want one of %s", name, strings.Join(sceneNames(), ", "))
	}
	return scene, nil
}

// open makes or loads the simulation. The caller closes it.
func (s *source) open(cmd *cobra.Command, args []string) (*scenes.Sim, error) {
	name := defaultScene
	if len(args) > 0 {
		name = args[0]
	}
	scene, err := findScene(name)
	if err != nil {
		return nil, err
	}
	if s.load == "" {
		return newSim(scene, s.entities, s.seed, s.workers)
	}
	sim, err := loadSim(string(s.load), s.workers)
	if err != nil {
		return nil, err
	}
	if len(args) > 0 && sim.Scene.Name != name {
		sim.Close()
		return nil, cli.Usagef("%s holds the scene %s, not %s: leave the scene out", s.load, sim.Scene.Name, name)
	}
	for _, flag := range []string{"entities", "seed"} {
		if cmd.Flags().Changed(flag) {
			cmd.PrintErrf("weft: --%s is ignored: the saved world has its own\n", flag)
		}
	}
	return sim, nil
}

// newSim makes a scene, of its default size if entities is 0.
func newSim(scene scenes.Scene, entities int, seed uint64, workers int) (*scenes.Sim, error) {
	if entities != 0 {
		if err := checkSize(scene, entities); err != nil {
			return nil, err
		}
	}
	return scene.New(scenes.Config{Entities: entities, Seed: seed, Options: []scheduler.Option{scheduler.Workers(workers)}})
}

func checkSize(scene scenes.Scene, entities int) error {
	switch least, most := scene.MinEntities, scene.MaxEntities; {
	case least <= entities && entities <= most:
		return nil
	case least == most:
		return cli.Usagef("bad --entities %d: %s always has %s; leave the flag out", entities, scene.Name, grouped(least))
	default:
		return cli.Usagef("bad --entities %d: %s takes %s to %s", entities, scene.Name, grouped(least), grouped(most))
	}
}

func loadSim(path string, workers int) (*scenes.Sim, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, cli.Usagef("bad --load %q: want a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, cli.Usagef("bad --load %q: %w", path, withoutPath(err))
	}
	defer f.Close()
	sim, err := scenes.Load(f, scheduler.Workers(workers))
	if err != nil {
		return nil, fmt.Errorf("cannot load %s: %w", path, err)
	}
	return sim, nil
}

func checksum(sim *scenes.Sim) (string, error) {
	sum, err := sim.World.Checksum()
	return fmt.Sprintf("%016x", sum), err
}

func newList() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "Name the scenes",
		Example: "  weft list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rows := [][]string{{"scene", "entities", "what it is"}}
			for _, scene := range scenes.All() {
				rows = append(rows, []string{scene.Name, grouped(scene.Entities), scene.Summary})
			}
			return printText(cmd, table("<><", rows))
		},
	}
}
