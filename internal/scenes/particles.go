package scenes

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/vector"
)

var particles = Scene{
	Name: "particles", Summary: "a fountain of sparks, of which one in fifty dies and is replaced each frame",
	Entities: 100_000, MinEntities: 1, MaxEntities: mostEntities, Delta: time.Second / 60,
	install: installParticles,
	recorded: func(w *ecs.World) ecs.Query {
		return ecs.NewQuery4(w, ecs.Read[systems.Position2](), ecs.Read[systems.Velocity2](), ecs.Read[systems.Lifetime](), ecs.Read[heat]())
	},
}

const (
	sparkGravity = -400
	sparkDrag    = 0.5 // A spark loses this share of its speed each second.
	sparkBounce  = 0.45
	sparkCooling = 0.85 // A spark loses so much heat each second.
)

// heat falls from 1 as a spark ages.
type heat float64

// A spark is the components of a new particle.
type spark struct {
	velocity systems.Velocity2
	life     systems.Lifetime
}

// newSpark shoots from one of five jets, which sway from side to side every four seconds.
func newSpark(random *rand.Rand, frame uint64) spark {
	jet := float64(random.IntN(5) - 2)
	sway := math.Abs(float64(frame%240)-120) - 60
	return spark{
		systems.Velocity2{
			X: float64(28*jet) + float64(sway*0.2) + between(random, -7, 7) + between(random, -7, 7),
			Y: float64(between(random, 0.55, 1) * (215 - float64(17*jet*jet))),
		},
		systems.Lifetime{Left: time.Duration(between(random, 0.4, 1.25) * float64(time.Second))},
	}
}

func installParticles(w *ecs.World) (program, error) {
	sparks := ecs.NewQuery3(w, ecs.Read[systems.Position2](), ecs.Read[systems.Velocity2](), ecs.Read[heat]())
	return program{
		systems: []scheduler.System{
			systems.Accelerate2(w), drag(w), systems.Move2(w), bounce(w), cool(w), systems.Expire(w), emit(w),
		},
		populate: func(n int, random *rand.Rand) error {
			// Each spark starts part of the way along its arc, as if the fountain had been running.
			for range n {
				s := newSpark(random, 0)
				age := between(random, 0, s.life.Left.Seconds())
				s.life.Left -= time.Duration(age * float64(time.Second))
				fall := systems.Vec2{Y: sparkGravity}.Scale(age)
				at := systems.Vec2(s.velocity).Add(fall.Scale(0.5)).Scale(age)
				ecs.Spawn5(w, systems.Position2{X: at.X, Y: max(at.Y, 0)}, systems.Velocity2(fall.Add(systems.Vec2(s.velocity))),
					systems.Acceleration2{Y: sparkGravity}, s.life, heat(1-float64(age*sparkCooling)))
			}
			return nil
		},
		results: func() map[string]float64 {
			var height, speed float64
			sparks.Each(w, func(_ ecs.Entity, p *systems.Position2, v *systems.Velocity2, _ *heat) {
				height, speed = height+p.Y, speed+systems.Vec2(*v).Len()
			})
			n := float64(max(sparks.Count(w), 1))
			return map[string]float64{"mean_height": height / n, "mean_speed": speed / n}
		},
		bounds: func(int) box { return box{-56, -3, 56, 57} },
		plot: func(c canvas) {
			sparks.Each(w, func(e ecs.Entity, p *systems.Position2, _ *systems.Velocity2, h *heat) {
				if c.shows(e) {
					c.draw(e, systems.Vec2(*p), 0.2, shade(float64(*h), 0x3b2a8c, 0xb5367a, 0xf9603a, 0xffb938, 0xfffbe0))
				}
			})
		},
	}, nil
}

func drag(w *ecs.World) scheduler.System {
	flying := ecs.NewQuery1(w, ecs.Write[systems.Velocity2]())
	numbers := vector.NewView[systems.Velocity2, float64]()
	return scheduler.System{Name: "drag", Split: flying, Run: func(job *scheduler.Job) error {
		kept := 1 - float64(sparkDrag*job.Frame.Delta.Seconds())
		flying.Chunks(job, func(_ []ecs.Entity, vs []systems.Velocity2) { vector.Scale(numbers.Of(vs), kept) })
		return nil
	}}
}

func bounce(w *ecs.World) scheduler.System {
	flying := ecs.NewQuery2(w, ecs.Write[systems.Position2](), ecs.Write[systems.Velocity2]())
	return scheduler.System{Name: "bounce", Split: flying, Run: func(job *scheduler.Job) error {
		flying.Each(job, func(_ ecs.Entity, p *systems.Position2, v *systems.Velocity2) {
			if p.Y < 0 {
				p.Y, v.Y = -sparkBounce*p.Y, -sparkBounce*v.Y
			}
		})
		return nil
	}}
}

func cool(w *ecs.World) scheduler.System {
	glowing := ecs.NewQuery1(w, ecs.Write[heat]())
	return scheduler.System{Name: "cool", Split: glowing, Run: func(job *scheduler.Job) error {
		loss := heat(sparkCooling * job.Frame.Delta.Seconds())
		glowing.Each(job, func(_ ecs.Entity, h *heat) { *h -= loss })
		return nil
	}}
}

// emit replaces each spark that has expired in this frame.
func emit(w *ecs.World) scheduler.System {
	mortals := ecs.NewQuery1(w, ecs.Read[systems.Lifetime]())
	return scheduler.System{Name: "emit", Split: mortals, Run: func(job *scheduler.Job) error {
		mortals.Each(job, func(e ecs.Entity, life *systems.Lifetime) {
			if life.Left <= 0 {
				s := newSpark(job.Rand(e), job.FrameNumber())
				// Sparks leave the jet at all moments of a frame, and not in waves.
				at := systems.Vec2(s.velocity).Scale(-life.Left.Seconds())
				commands.Spawn5(job.Commands(), systems.Position2(at), s.velocity, systems.Acceleration2{Y: sparkGravity}, s.life, heat(1))
			}
		})
		return nil
	}}
}
