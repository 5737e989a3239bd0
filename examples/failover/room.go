package main

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// A step is a player's input.
type step struct{ Player string }

// An avatar is what players see of each other.
type avatar struct {
	Player string
	Steps  int
}

func newSchema() *replica.Schema {
	schema := replica.NewSchema()
	replica.Component[avatar](schema)
	return schema
}

// addRules adds the game's input and its system to a room.
func addRules(w *cluster.World) error {
	input := cluster.NewInput[step](w)
	avatars := ecs.NewQuery1(w.ECS, ecs.Write[avatar]())
	walk := func(job *scheduler.Job) error {
		for _, s := range input.Read(job) {
			known := false
			avatars.Each(job, func(_ ecs.Entity, a *avatar) {
				if a.Player == s.Player {
					a.Steps, known = a.Steps+1, true
				}
			})
			if !known {
				ecs.Spawn1(w.ECS, avatar{Player: s.Player, Steps: 1})
			}
		}
		return nil
	}
	return w.Scheduler.Add(scheduler.System{Name: "walk", Uses: []ecs.Access{input, avatars}, Exclusive: true, Run: walk})
}
