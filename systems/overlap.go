package systems

import (
	"errors"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/scheduler"
)

// A Collider is a disc around an entity's [Position2]. One whose radius is negative or NaN touches nothing.
type Collider struct {
	Radius float64
	// Layers and Ignores are sets of bits. Two colliders pass through each other
	// if either ignores a layer of the other.
	Layers, Ignores uint32
}

// An Overlap is the event that two colliders have begun or ceased to touch.
type Overlap struct {
	// A is less than B, by [ecs.Entity.Compare].
	A, B ecs.Entity
	// Began is false if they have parted, or one has left the grid, as by being despawned.
	Began bool
}

// contacts is the resource that remembers which colliders touched in the last run.
type contacts struct{ pairs []pair }

var errNoColliders = errors.New("weft: there is no grid of colliders: add systems.BuildGrid[systems.Collider] before this system")

// DetectOverlaps returns the system "systems.DetectOverlaps", which sends an [Overlap] for each pair of
// colliders that has parted since its last run, and then for each that has begun to touch.
//
// It searches the [Grid] of [Collider], so add [BuildGrid] for that type before it, with cells
// about as wide as the usual collider. A few much larger ones do not slow the others.
func DetectOverlaps(w *ecs.World) scheduler.System {
	d := &detector{overlaps: ecs.NewEventWriter[Overlap](w)}
	find := d.find
	return scheduler.System{
		Name: "systems.DetectOverlaps",
		Uses: []ecs.Access{d.overlaps, ecs.ReadResource[Grid[Collider]](), ecs.WriteResource[contacts]()},
		Run: func(job *scheduler.Job) error {
			const grain = 512
			var built bool
			d.grid, built = ecs.GetResource[Grid[Collider]](job)
			if !built {
				return errNoColliders
			}
			d.found.prepare(d.grid.Len(), grain)
			job.Parallel(d.grid.Len(), grain, find)
			d.report(job, readymade.Resource[contacts](job))
			return nil
		},
	}
}

type detector struct {
	overlaps    *ecs.EventWriter[Overlap]
	grid        Grid[Collider]
	found       findings
	before, now pairSet
}

// find leaves each pair to the larger collider, which need search no further than its own diameter.
func (d *detector) find(piece *scheduler.Job, lo, hi int) {
	found := d.found[piece.Index()]
	for _, a := range d.grid.entries[lo:hi] {
		for b := range d.grid.Within(a.Position, 2*a.Value.Radius) {
			first := a.Entity.Compare(b.Entity) < 0
			larger := a.Value.Radius > b.Value.Radius || a.Value.Radius == b.Value.Radius && first
			ignored := a.Value.Layers&b.Value.Ignores|a.Value.Ignores&b.Value.Layers != 0
			switch {
			case ignored || !larger || b.Value.Radius < 0 || !within(a.Position, b.Position, a.Value.Radius+b.Value.Radius):
			case first:
				found = append(found, pair{a.Entity, b.Entity})
			default:
				found = append(found, pair{b.Entity, a.Entity})
			}
		}
	}
	d.found[piece.Index()] = found
}

func (d *detector) report(job *scheduler.Job, c *contacts) {
	total := 0
	for _, pairs := range d.found {
		total += len(pairs)
	}
	d.now.reset(total)
	for _, pairs := range d.found {
		for _, p := range pairs {
			d.now.add(p)
		}
	}

	d.before.reset(len(c.pairs))
	for _, p := range c.pairs {
		d.before.add(p)
		if !d.now.has(p) {
			d.overlaps.Send(job, Overlap{A: p.A, B: p.B})
		}
	}

	mem.SetLen(&c.pairs, total)
	rest := c.pairs
	for _, pairs := range d.found {
		rest = rest[copy(rest, pairs):]
	}
	for _, p := range c.pairs {
		if !d.before.has(p) {
			d.overlaps.Send(job, Overlap{A: p.A, B: p.B, Began: true})
		}
	}
}
