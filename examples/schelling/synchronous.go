package main

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

// vacancy is the kind of the contest for empty cells.
type vacancy struct{}

// setupSynchronous makes a variant that runs in parallel. All agents judge the town as it was at the start of the step.
// The unhappy ones each apply for one cell that was empty then, and those who lose the lot stay where they are.
func setupSynchronous(w *ecs.World, s *scheduler.Scheduler, c settings) error {
	if err := setup(w, s, c); err != nil {
		return err
	}
	if err := s.Remove("settle"); err != nil {
		return err
	}
	lattice, vacancies := space.Lattice{Width: c.Side, Height: c.Side}, systems.NewContest[vacancy](w)
	agents := ecs.NewQuery3(w, ecs.Write[space.Cell](), ecs.Read[group](), ecs.Write[happy]())
	readTown := ecs.ReadResource[space.Cells[group]]()

	// Streams of one name give both systems the same numbers, and so the same cell.
	apply := func(job *scheduler.Job) error {
		town, _ := ecs.GetResource[space.Cells[group]](job)
		choices := job.Stream("choice")
		agents.Each(job, func(e ecs.Entity, home *space.Cell, own *group, content *happy) {
			alike := 0
			for neighbor := range town.Around(*home, c.Radius) {
				if neighbor.Value == *own {
					alike++
				}
			}
			if *content = alike >= c.Wanted; *content {
				return
			}
			if choice, ok := town.RandomEmpty(choices.For(e.Bits())); ok {
				vacancies.Claim(job, lattice.Key(choice), e, job.Rand(e))
			}
		})
		return nil
	}
	move := func(job *scheduler.Job) error {
		town, _ := ecs.GetResource[space.Cells[group]](job)
		choices := job.Stream("choice")
		agents.Each(job, func(e ecs.Entity, home *space.Cell, _ *group, content *happy) {
			if *content {
				return
			}
			if choice, ok := town.RandomEmpty(choices.For(e.Bits())); ok && vacancies.Rank(job, lattice.Key(choice), e) == 0 {
				*home = choice
			}
		})
		return nil
	}
	return s.Add(
		scheduler.System{Name: "apply", Split: agents, Uses: []ecs.Access{readTown, vacancies.Writer()}, Run: apply},
		scheduler.System{Name: "move", Split: agents, Uses: []ecs.Access{readTown, vacancies.Reader()}, Run: move})
}
