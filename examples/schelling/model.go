package main

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/space"
)

type group int
type happy bool

// An agent is happy with at least Wanted of its own group within Radius.
type settings struct{ Side, Agents, Radius, Wanted int }

// setup makes the model. Agents act one after another, so each sees the moves of those before it.
func setup(w *ecs.World, s *scheduler.Scheduler, c settings) error {
	lattice := space.Lattice{Width: c.Side, Height: c.Side}
	for i, home := range lattice.Sample(c.Agents, s.Stream("homes").For()) {
		ecs.Spawn3(w, home, group(i%2), happy(false))
	}
	agents := ecs.NewQuery3(w, ecs.Write[space.Cell](), ecs.Read[group](), ecs.Write[happy]())
	uses := []ecs.Access{agents, ecs.WriteResource[space.Cells[group]]()}
	return s.Add(space.BuildCells[group](w, lattice, 1), scheduler.System{Name: "settle", Uses: uses, Run: func(job *scheduler.Job) error {
		town, order := ecs.MutResource[space.Cells[group]](job), job.Stream("order").For()
		agents.EachOf(job, ecs.Shuffled(job, agents, order), func(e ecs.Entity, home *space.Cell, own *group, content *happy) {
			alike := 0
			for neighbor := range town.Around(*home, c.Radius) {
				if neighbor.Value == *own {
					alike++
				}
			}
			if *content = alike >= c.Wanted; !*content {
				town.MoveToEmpty(e, home, job.Rand(e))
			}
		})
		return nil
	}})
}
