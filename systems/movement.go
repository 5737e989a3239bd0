package systems

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/vector"
)

type (
	// Position2 is where an entity is in the plane.
	Position2 Vec2
	// Velocity2 is the change of [Position2] per second.
	Velocity2 Vec2
	// Acceleration2 is the change of [Velocity2] per second.
	Acceleration2 Vec2

	// Position3 is where an entity is in space.
	Position3 Vec3
	// Velocity3 is the change of [Position3] per second.
	Velocity3 Vec3
	// Acceleration3 is the change of [Velocity3] per second.
	Acceleration3 Vec3
)

// Move2 returns the system "systems.Move2", which adds [Velocity2] times the frame's delta to [Position2].
func Move2(w *ecs.World, filters ...ecs.Filter) scheduler.System {
	return integrate[Position2, Velocity2](w, "systems.Move2", filters)
}

// Accelerate2 returns the system "systems.Accelerate2", which adds [Acceleration2] times the frame's delta
// to [Velocity2]. Add it before [Move2]: that is the semi-implicit Euler method, which keeps orbits and springs stable.
func Accelerate2(w *ecs.World, filters ...ecs.Filter) scheduler.System {
	return integrate[Velocity2, Acceleration2](w, "systems.Accelerate2", filters)
}

// Move3 is [Move2] in space.
func Move3(w *ecs.World, filters ...ecs.Filter) scheduler.System {
	return integrate[Position3, Velocity3](w, "systems.Move3", filters)
}

// Accelerate3 is [Accelerate2] in space.
func Accelerate3(w *ecs.World, filters ...ecs.Filter) scheduler.System {
	return integrate[Velocity3, Acceleration3](w, "systems.Accelerate3", filters)
}

func integrate[Value, Rate any](w *ecs.World, name string, filters []ecs.Filter) scheduler.System {
	changing := ecs.NewQuery2(w, ecs.Write[Value](), ecs.Read[Rate](), filters...)
	values, rates := vector.NewView[Value, float64](), vector.NewView[Rate, float64]()
	return scheduler.System{Name: name, Split: changing, Run: func(job *scheduler.Job) error {
		dt := job.Frame.Delta.Seconds()
		changing.Chunks(job, func(_ []ecs.Entity, vs []Value, rs []Rate) {
			vector.AddScaled(values.Of(vs), rates.Of(rs), dt)
		})
		return nil
	}}
}
