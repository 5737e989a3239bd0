package main

import (
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler"
)

const (
	interval  = time.Second / 60
	sight     = 10 // A player sees this far to each side.
	gustEvery = 20 // After so many moves a gust blows a ship back.
)

type (
	position struct{ X int32 }
	// helm counts the moves that a ship has made. It arrives with the position that they led to.
	helm struct{ Moves uint32 }
	// order is a ship's move in this frame, or 0. It is not replicated.
	order struct{ Move int8 }
)

func newSchema() *replica.Schema {
	schema := replica.NewSchema()
	replica.Component[position](schema)
	replica.Component[helm](schema, replica.OwnerOnly())
	return schema
}

// moved is the rule that the server and a client's prediction share.
func (p position) moved(move int8) position { return position{p.X + int32(min(max(move, -1), 1))} }

// setup makes a sea with a line of buoys. Only the server knows of the gusts, so clients have something to correct.
func setup(w *ecs.World, s *scheduler.Scheduler) error {
	for i := range int32(200) {
		ecs.Spawn1(w, position{X: 5 * i})
	}
	ships := ecs.NewQuery3(w, ecs.Write[position](), ecs.Write[helm](), ecs.Write[order]())
	return s.Add(scheduler.System{Name: "sail", Split: ships, Run: func(job *scheduler.Job) error {
		ships.Each(job, func(_ ecs.Entity, p *position, h *helm, o *order) {
			if o.Move != 0 {
				*p, o.Move = p.moved(o.Move), 0
				if h.Moves++; h.Moves%gustEvery == 0 {
					p.X -= 3
				}
			}
		})
		return nil
	}})
}
