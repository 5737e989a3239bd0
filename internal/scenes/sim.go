package scenes

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// Config says how to start a scene.
type Config struct {
	// Entities is how many to start with; 0 means the scene's default.
	Entities int
	Seed     uint64
	Options  []scheduler.Option
}

// A Sim is a running scene. Its methods are for one goroutine at a time, between frames.
type Sim struct {
	Scene     Scene
	World     *ecs.World
	Scheduler *scheduler.Scheduler
	// Entities and Seed are those that the scene was started with, also after a load.
	Entities int
	Seed     uint64

	program program
}

// origin is the resource that tells a save's scene, and how it was started.
type origin struct {
	Scene    string
	Entities int
	Seed     uint64
}

// New starts the scene. It returns [ErrEntities] for a size that the scene cannot have.
func (s Scene) New(config Config) (*Sim, error) {
	entities := cmp.Or(config.Entities, s.Entities)
	if err := s.checkEntities(entities); err != nil {
		return nil, err
	}
	sim, err := s.empty(append(slices.Clip(config.Options), scheduler.Seed(config.Seed)))
	if err != nil {
		return nil, err
	}
	sim.Entities, sim.Seed = entities, config.Seed
	ecs.SetResource(sim.World, origin{s.Name, entities, config.Seed})
	if err := sim.program.populate(entities, rand.New(rand.NewPCG(config.Seed, 0))); err != nil {
		sim.Close()
		return nil, err
	}
	return sim, nil
}

// empty returns the scene with its systems and no entities.
func (s Scene) empty(options []scheduler.Option) (*Sim, error) {
	w := ecs.NewWorld()
	p, err := s.install(w)
	if err != nil {
		return nil, err
	}
	sim := &Sim{Scene: s, World: w, Scheduler: scheduler.New(w, options...), program: p}
	if err := errors.Join(ecs.Register[origin](w), sim.Scheduler.Add(p.systems...)); err != nil {
		sim.Close()
		return nil, err
	}
	return sim, nil
}

// Load carries on from what a Sim's World.Save wrote, whichever scene that was.
// Its errors are those of World.Load; a save of something else is an ecs.ErrMismatch.
func Load(r io.ReadSeeker, options ...scheduler.Option) (*Sim, error) {
	start, err := r.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, fmt.Errorf("weft: a scene loads only from a file that can be read twice: %w", err)
	}
	for _, s := range All() {
		if sim, err := s.load(r, options); !errors.Is(err, ecs.ErrMismatch) {
			return sim, err
		}
		if _, err := r.Seek(start, io.SeekStart); err != nil {
			return nil, fmt.Errorf("weft: going back to the start of the save: %w", err)
		}
	}
	return nil, fmt.Errorf("weft: the save holds none of this version's scenes: %w", ecs.ErrMismatch)
}

func (s Scene) load(r io.Reader, options []scheduler.Option) (*Sim, error) {
	sim, err := s.empty(options)
	if err != nil {
		return nil, err
	}
	err = sim.World.Load(r)
	from, _ := ecs.GetResource[origin](sim.World)
	if err == nil && (from.Scene != s.Name || s.checkEntities(from.Entities) != nil) {
		err = ecs.ErrMismatch
	}
	if err != nil {
		sim.Close()
		return nil, err
	}
	sim.Entities, sim.Seed = from.Entities, from.Seed
	return sim, nil
}

// Step runs one frame.
func (s *Sim) Step() error { return s.Scheduler.Run(scheduler.Frame{Delta: s.Scene.Delta}) }

// Close stops the scheduler. The world stays usable.
func (s *Sim) Close() { s.Scheduler.Close() }

// Results measures what is of interest in the scene, such as "energy".
func (s *Sim) Results() map[string]float64 { return s.program.results() }

// Recorded returns a new query over all entities, with the components that are worth recording.
func (s *Sim) Recorded() ecs.Query { return s.Scene.recorded(s.World) }
