package main

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

const (
	seats = 2  // players in a room
	rocks = 50 // scenery, which a delta should not repeat
)

type (
	position struct{ X, Y int32 }
	ship     struct{ Seat uint8 }
	shot     struct{ Left int32 }
	// moves is a resource: each player's input for the frame.
	moves [seats]int8
)

// setup fills a room: ships move sideways, and fire while they do.
func setup(w *ecs.World, s *scheduler.Scheduler) error {
	if err := ecs.Register[position](w, ecs.Tracked()); err != nil {
		return err
	}
	ecs.SetResource(w, moves{})
	for seat := range uint8(seats) {
		ecs.Spawn2(w, position{}, ship{Seat: seat})
	}
	for i := range int32(rocks) {
		ecs.Spawn1(w, position{X: i, Y: 100})
	}
	return s.Add(steer(w), fly(w))
}

func steer(w *ecs.World) scheduler.System {
	ships := ecs.NewQuery2(w, ecs.Write[position](), ecs.Read[ship]())
	uses := []ecs.Access{ships, ecs.ReadResource[moves]()}
	return scheduler.System{Name: "steer", Uses: uses, Run: func(job *scheduler.Job) error {
		pressed, _ := ecs.GetResource[moves](job)
		ships.Each(job, func(_ ecs.Entity, p *position, s *ship) {
			if move := pressed[s.Seat]; move != 0 {
				p.X += int32(move)
				commands.Spawn2(job.Commands(), *p, shot{Left: 20})
			}
		})
		return nil
	}}
}

func fly(w *ecs.World) scheduler.System {
	shots := ecs.NewQuery2(w, ecs.Write[position](), ecs.Write[shot]())
	return scheduler.System{Name: "fly", Split: shots, Run: func(job *scheduler.Job) error {
		shots.Each(job, func(e ecs.Entity, p *position, s *shot) {
			p.Y++
			if s.Left--; s.Left == 0 {
				job.Commands().Despawn(e)
			}
		})
		return nil
	}}
}
