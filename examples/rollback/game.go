package main

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

// The game is ships that fly along a ring and shoot. It counts in
// integers, so peers agree whatever their processors.
type (
	Position struct{ X int32 }
	Ship     struct{ Player, Hits int }
	Bullet   struct {
		Owner      ecs.Entity
		Speed, Age int32
	}

	// Input is what one player does in one frame.
	Input struct {
		Thrust int32
		Fire   bool
	}
	// Explosion is an event for the player to see and hear.
	Explosion struct{ Ship ecs.Entity }
)

const (
	players    = 3
	ringLength = 200
	bulletLife = 25
	hitRange   = 4
)

func setup(w *ecs.World, s *scheduler.Scheduler) error {
	for player := range players {
		ecs.Spawn2(w, Position{int32(player) * ringLength / players}, Ship{Player: player})
	}
	return s.Add(steer(w), fly(w), hit(w))
}

func (p *Position) advance(by int32) { p.X = (p.X + by + ringLength) % ringLength }

func steer(w *ecs.World) scheduler.System {
	ships := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Read[Ship]())
	return scheduler.System{Name: "steer", Uses: []ecs.Access{ships, ecs.ReadResource[rollback.Inputs[Input]]()}, Run: func(job *scheduler.Job) error {
		inputs, _ := ecs.GetResource[rollback.Inputs[Input]](job)
		ships.Each(job, func(e ecs.Entity, p *Position, s *Ship) {
			input := inputs[s.Player]
			if p.advance(input.Thrust); input.Fire {
				commands.Spawn2(job.Commands(), *p, Bullet{Owner: e, Speed: 3 + job.Rand(e).Int32N(4)})
			}
		})
		return nil
	}}
}

func fly(w *ecs.World) scheduler.System {
	bullets := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Write[Bullet]())
	return scheduler.System{Name: "fly", Split: bullets, Run: func(job *scheduler.Job) error {
		bullets.Each(job, func(e ecs.Entity, p *Position, b *Bullet) {
			p.advance(b.Speed)
			if b.Age++; b.Age == bulletLife {
				job.Commands().Despawn(e)
			}
		})
		return nil
	}}
}

func hit(w *ecs.World) scheduler.System {
	ships := ecs.NewQuery2(w, ecs.Read[Position](), ecs.Write[Ship]())
	bullets := ecs.NewQuery2(w, ecs.Read[Position](), ecs.Read[Bullet]())
	explosions := ecs.NewEventWriter[Explosion](w)
	return scheduler.System{Name: "hit", Uses: []ecs.Access{ships, bullets, explosions}, Run: func(job *scheduler.Job) error {
		ships.Each(job, func(ship ecs.Entity, at *Position, s *Ship) {
			bullets.Each(job, func(e ecs.Entity, p *Position, b *Bullet) {
				if b.Owner != ship && max(p.X-at.X, at.X-p.X) < hitRange {
					s.Hits++
					explosions.Send(job, Explosion{ship})
					job.Commands().Despawn(e)
				}
			})
		})
		return nil
	}}
}
