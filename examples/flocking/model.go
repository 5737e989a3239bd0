package main

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

type (
	position = systems.Position2
	// A heading has length 1.
	heading systems.Vec2
	// A bird reacts to those within Sight, and avoids those nearer than Separation. The last three fields are weights.
	bird  struct{ Speed, Sight, Separation, Cohere, Separate, Match float64 }
	flock = space.Points[heading, position]
)

// setup makes n birds of a kind in a square that wraps around. They act one after another, so each sees the moves of those before it.
func setup(w *ecs.World, s *scheduler.Scheduler, side float64, n int, kind bird) error {
	sky := space.Box[position]{Size: position{X: side, Y: side}, Wrap: space.WrapAll}
	random := s.Stream("start").For()
	for range n {
		direction := systems.Vec2{X: random.NormFloat64(), Y: random.NormFloat64()}
		ecs.Spawn3(w, sky.Random(random), heading(direction.Unit()), kind)
	}
	birds := ecs.NewQuery3(w, ecs.Write[position](), ecs.Write[heading](), ecs.Read[bird]())
	uses := []ecs.Access{birds, ecs.WriteResource[flock]()}
	return s.Add(space.BuildPoints[heading](w, sky, kind.Sight), scheduler.System{Name: "fly", Uses: uses, Run: func(job *scheduler.Job) error {
		others, order := ecs.MutResource[flock](job), job.Stream("order").For()
		birds.EachOf(job, ecs.Shuffled(job, birds, order), func(e ecs.Entity, at *position, h *heading, b *bird) {
			direction := systems.Vec2(*h).Add(b.steer(e, *at, others)).Unit()
			*h = heading(direction)
			others.Move(e, at, position(systems.Vec2(*at).Add(direction.Scale(b.Speed))))
			others.Set(e, *at, *h)
		})
		return nil
	}})
}

// steer returns the mean pull of the birds in sight.
func (b *bird) steer(self ecs.Entity, at position, others *flock) (pull systems.Vec2) {
	seen := 0
	for other, offset := range others.Within(at, b.Sight) {
		if other.Entity == self {
			continue
		}
		seen++
		toward := systems.Vec2(offset)
		pull = pull.Add(toward.Scale(b.Cohere)).Add(systems.Vec2(other.Value).Scale(b.Match))
		if toward.Len() < b.Separation {
			pull = pull.Sub(toward.Scale(b.Separate))
		}
	}
	return pull.Scale(1 / float64(max(seen, 1)))
}
