package main

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

const (
	townSize   = 1000
	firstCases = 20
	travel     = 0.1 // This share of contacts is outside the agent's town.
	recovery   = 0.2 // This is the chance to recover on a day.
)

type (
	home        struct{ Town int32 }
	susceptible struct{}
	sick        struct{}

	// scenario is a resource, so that the recorder can put the parameters beside the results.
	scenario struct {
		Contacts float64 // One sick agent infects so many a day, while all others are susceptible.
		Towns    int
	}
	// census is a resource: how many agents are in each state.
	census struct{ Susceptible, Sick, Recovered int }
	// cases is a resource: the town of each sick agent.
	cases []int32
	// risk is a resource: for each town, the chance to fall sick today.
	risk []float64
)

// setup makes the towns and their agents. A frame is a day.
func setup(w *ecs.World, s *scheduler.Scheduler, chosen scenario) error {
	agents := make([]ecs.Entity, townSize)
	for town := range chosen.Towns {
		ecs.SpawnBatch2(w, agents, home{Town: int32(town)}, susceptible{})
	}
	ecs.SetResource(w, chosen)
	ecs.SetResource(w, make(risk, chosen.Towns))
	if err := ecs.RemoveBatch[susceptible](w, agents[:firstCases]); err != nil {
		return err
	}
	if err := ecs.AddBatch(w, agents[:firstCases], sick{}); err != nil {
		return err
	}
	return s.Add(countAndHeal(w), assess(), infect(w))
}

func countAndHeal(w *ecs.World) scheduler.System {
	patients := ecs.NewQuery1(w, ecs.Read[home](), ecs.With[sick]())
	found := scheduler.NewAppend[cases](w)
	return scheduler.System{Name: "count and heal", Split: patients, Uses: []ecs.Access{found}, Run: func(job *scheduler.Job) error {
		patients.Each(job, func(e ecs.Entity, h *home) {
			found.Add(job, h.Town)
			if job.Rand(e).Float64() < recovery {
				commands.Remove[sick](job.Commands(), e)
			}
		})
		return nil
	}}
}

func assess() scheduler.System {
	uses := []ecs.Access{ecs.ReadResource[scenario](), ecs.ReadResource[cases](), ecs.WriteResource[risk]()}
	return scheduler.System{Name: "assess", Uses: uses, Run: func(job *scheduler.Job) error {
		today, _ := ecs.GetResource[cases](job)
		risks := *ecs.MutResource[risk](job)
		chosen, _ := ecs.GetResource[scenario](job)
		perCase := chosen.Contacts / townSize
		for town := range risks {
			risks[town] = perCase * travel * float64(len(today)) / float64(len(risks))
		}
		for _, town := range today {
			risks[town] += perCase * (1 - travel)
		}
		return nil
	}}
}

func infect(w *ecs.World) scheduler.System {
	healthy := ecs.NewQuery1(w, ecs.Read[home](), ecs.With[susceptible]())
	uses := []ecs.Access{ecs.ReadResource[risk]()}
	return scheduler.System{Name: "infect", Split: healthy, Uses: uses, Run: func(job *scheduler.Job) error {
		risks, _ := ecs.GetResource[risk](job)
		healthy.Each(job, func(e ecs.Entity, h *home) {
			if job.Rand(e).Float64() < risks[h.Town] {
				commands.Remove[susceptible](job.Commands(), e)
				commands.Add(job.Commands(), e, sick{})
			}
		})
		return nil
	}}
}

// newCensus returns a function that brings the census up to date, between frames.
func newCensus(w *ecs.World) func() {
	healthy, patients := ecs.NewQuery0(w, ecs.With[susceptible]()), ecs.NewQuery0(w, ecs.With[sick]())
	return func() {
		c := census{Susceptible: healthy.Count(w), Sick: patients.Count(w)}
		c.Recovered = w.Len() - c.Susceptible - c.Sick
		ecs.SetResource(w, c)
	}
}
