package scenes

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

var boids = Scene{
	Name: "boids", Summary: "birds that find their neighbors on a grid, and come to fly in flocks",
	Entities: 100_000, MinEntities: 1, MaxEntities: mostEntities, Delta: time.Second / 60,
	install: installBoids,
	recorded: func(w *ecs.World) ecs.Query {
		return ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Read[systems.Velocity2]())
	},
}

const (
	boidSight   = 1.0
	boidSpace   = 0.55 // Boids avoid coming closer than this.
	boidSpeed   = 6.0
	boidDensity = 2.0 // A unit of area has so many boids.

	// The strengths of the three urges, per second.
	boidAlignment  = 12.0
	boidCohesion   = 14.0
	boidSeparation = 300.0
)

// A flock is the grid in which boids see each other's velocities.
type flock = systems.Grid[systems.Velocity2]

// sky returns the corner opposite the origin of the area in which so many boids fly.
func sky(boids int) systems.Vec2 {
	return systems.Vec2{X: 16, Y: 9}.Scale(math.Sqrt(float64(boids) / boidDensity / (16 * 9)))
}

func installBoids(w *ecs.World) (program, error) {
	all := ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Read[systems.Velocity2]())
	return program{
		systems: []scheduler.System{systems.BuildGrid[systems.Velocity2](w, boidSight), steer(w), systems.Move2(w), wrap(w)},
		populate: func(n int, random *rand.Rand) error {
			size := sky(n)
			for i := range n {
				// From the bottom up, so that boids which are near in memory search the same rows of the grid.
				at := systems.Position2{X: between(random, 0, size.X), Y: size.Y * float64(i) / float64(n)}
				heading := systems.Vec2{X: between(random, -1, 1), Y: between(random, -1, 1)}.Unit()
				ecs.Spawn2(w, at, systems.Velocity2(heading.Scale(boidSpeed)))
			}
			return nil
		},
		results: func() map[string]float64 { return map[string]float64{"alignment": alignment(w)} },
		bounds:  func(n int) box { return box{0, 0, sky(n).X, sky(n).Y} },
		plot: func(c canvas) {
			all.Each(w, func(e ecs.Entity, p *systems.Position2, v *systems.Velocity2) {
				if c.shows(e) {
					turn := math.Atan2(v.Y, v.X)/(2*math.Pi) + 0.5
					c.draw(e, systems.Vec2(*p), 0.5, shade(turn, 0x38bdf8, 0xa78bfa, 0xfb7185, 0xfbbf24, 0x34d399, 0x38bdf8))
				}
			})
		},
	}, nil
}

func steer(w *ecs.World) scheduler.System {
	all := ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Write[systems.Velocity2]())
	return scheduler.System{
		Name: "steer", Split: all, Grain: 512, Uses: []ecs.Access{ecs.ReadResource[flock]()},
		Run: func(job *scheduler.Job) error {
			others, _ := ecs.GetResource[flock](job)
			dt := job.Frame.Delta.Seconds()
			all.Each(job, func(_ ecs.Entity, p *systems.Position2, v *systems.Velocity2) {
				turned := systems.Vec2(*v).Add(urge(&others, *p, *v).Scale(dt))
				*v = systems.Velocity2(turned.Unit().Scale(boidSpeed))
			})
			return nil
		},
	}
}

// urge returns a boid's acceleration: towards the mean velocity and the middle of those in
// sight, itself among them, and away from those too close.
func urge(others *flock, p systems.Position2, v systems.Velocity2) systems.Vec2 {
	var velocities, offsets, crowding systems.Vec2
	seen := 0
	for other := range others.Within(p, boidSight) {
		offset := systems.Vec2(other.Position).Sub(systems.Vec2(p))
		velocities, offsets = velocities.Add(systems.Vec2(other.Value)), offsets.Add(offset)
		crowding = crowding.Add(offset.Scale(max(boidSpace*boidSpace-offset.Dot(offset), 0)))
		seen++
	}
	each := 1 / float64(max(seen, 1))
	return velocities.Scale(each).Sub(systems.Vec2(v)).Scale(boidAlignment).
		Add(offsets.Scale(each * boidCohesion)).
		Sub(crowding.Scale(boidSeparation))
}

// wrap brings boids that leave the sky back in on the other side.
func wrap(w *ecs.World) scheduler.System {
	all := ecs.NewQuery1(w, ecs.Write[systems.Position2]())
	return scheduler.System{
		Name: "wrap", Split: all, Uses: []ecs.Access{ecs.ReadResource[origin]()},
		Run: func(job *scheduler.Job) error {
			start, _ := ecs.GetResource[origin](job)
			size := sky(start.Entities)
			all.Each(job, func(_ ecs.Entity, p *systems.Position2) { p.X, p.Y = wrapped(p.X, size.X), wrapped(p.Y, size.Y) })
			return nil
		},
	}
}

func wrapped(x, size float64) float64 {
	switch {
	case x < 0:
		return x + size
	case x >= size:
		return x - size
	}
	return x
}

// alignment returns the mean cosine of the angle between the headings of boids that see each other.
// It is 0 for random headings and 1 for perfect flocks.
func alignment(w *ecs.World) float64 {
	others, _ := ecs.GetResource[flock](w)
	var sum, pairs float64
	for a := range others.Within(systems.Position2{}, math.Inf(1)) {
		for b := range others.Within(a.Position, boidSight) {
			if a.Entity != b.Entity {
				sum, pairs = sum+systems.Vec2(a.Value).Dot(systems.Vec2(b.Value)), pairs+1
			}
		}
	}
	return sum / max(pairs, 1) / (boidSpeed * boidSpeed)
}
