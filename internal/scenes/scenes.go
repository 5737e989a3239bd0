// Package scenes holds the simulations that the weft program runs and shows.
//
// Each scene is one file, written against the public API alone. Its state is all in its world,
// and it avoids trigonometry and fused products, so its checksum is the same on every platform.
package scenes

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// ErrEntities means that a scene cannot have the number of entities that it was asked for.
var ErrEntities = errors.New("impossible number of entities")

// mostEntities keeps a slip of the finger from exhausting memory.
const mostEntities = 20_000_000

// A Scene is a simulation that can be started at any of a range of sizes.
type Scene struct {
	Name, Summary string
	// Entities is the default number of entities, and MinEntities and MaxEntities are its limits.
	Entities, MinEntities, MaxEntities int
	// Delta is the time that one frame simulates.
	Delta time.Duration

	// install registers the scene's types and makes its systems. It may not depend on
	// the size or the seed, which a loaded world brings along.
	install func(*ecs.World) (program, error)
	// recorded makes the query whose components a recording holds. It matches every entity.
	recorded func(*ecs.World) ecs.Query
}

// A program is a scene's code, bound to one world.
type program struct {
	systems  []scheduler.System
	populate func(entities int, random *rand.Rand) error
	results  func() map[string]float64
	bounds   func(entities int) box
	plot     func(canvas)
}

// All returns the scenes, the default first.
func All() []Scene { return []Scene{particles, boids, battle, nbody} }

// Find returns the scene of a name.
func Find(name string) (Scene, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(s Scene) bool { return s.Name == name }); i >= 0 {
		return all[i], true
	}
	return Scene{}, false
}

func (s Scene) checkEntities(n int) error {
	switch {
	case s.MinEntities <= n && n <= s.MaxEntities:
		return nil
	case s.MinEntities == s.MaxEntities:
		return fmt.Errorf("weft: %w: %s has exactly %d, not %d", ErrEntities, s.Name, s.Entities, n)
	}
	return fmt.Errorf("weft: %w: %s takes %d to %d, not %d", ErrEntities, s.Name, s.MinEntities, s.MaxEntities, n)
}

// between returns a random number from lo up to hi.
func between(random *rand.Rand, lo, hi float64) float64 {
	return lo + float64(random.Float64()*(hi-lo))
}
