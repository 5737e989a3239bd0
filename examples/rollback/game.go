package main

import (
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// The game is two ships that fly along a ring and shoot. It counts in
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
	// Inputs is the resource through which the players reach the systems.
	Inputs [2]Input
)

const (
	ringLength = 200
	bulletLife = 25
	hitRange   = 4
)

type game struct {
	world     *ecs.World
	scheduler *scheduler.Scheduler
}

func setup(w *ecs.World, s *scheduler.Scheduler) error {
	for player := range len(Inputs{}) {
		ecs.Spawn2(w, Position{int32(player) * ringLength / 2}, Ship{Player: player})
	}
	return s.Add(steer(w), fly(w), hit(w))
}

func newGame(workers int) (*game, error) {
	w := ecs.NewWorld()
	g := &game{w, scheduler.New(w, scheduler.Workers(workers), scheduler.Seed(7))}
	if err := setup(w, g.scheduler); err != nil {
		g.scheduler.Close()
		return nil, err
	}
	return g, nil
}

// step runs one frame.
func (g *game) step(inputs Inputs) error {
	ecs.SetResource(g.world, inputs)
	return g.scheduler.Run(scheduler.Frame{Delta: time.Second / 60})
}

func (p *Position) advance(by int32) { p.X = (p.X + by + ringLength) % ringLength }

func steer(w *ecs.World) scheduler.System {
	ships := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Read[Ship]())
	return scheduler.System{Name: "steer", Uses: []ecs.Access{ships, ecs.ReadResource[Inputs]()}, Run: func(job *scheduler.Job) error {
		inputs, _ := ecs.GetResource[Inputs](job)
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
	return scheduler.System{Name: "hit", Uses: []ecs.Access{ships, bullets}, Run: func(job *scheduler.Job) error {
		ships.Each(job, func(ship ecs.Entity, at *Position, s *Ship) {
			bullets.Each(job, func(e ecs.Entity, p *Position, b *Bullet) {
				if b.Owner != ship && max(p.X-at.X, at.X-p.X) < hitRange {
					s.Hits++
					job.Commands().Despawn(e)
				}
			})
		})
		return nil
	}}
}
