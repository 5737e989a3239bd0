// Command rumor spreads a rumor round a ring of agents, in two orders of activation, and writes the runs as CSV.
// In each frame, each agent asks one neighbor at random. docs/simulations.md explains it.
//
//	go run ./examples/rumor > rumor.csv
package main

import (
	"errors"
	"io"
	"log"
	"os"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems/record"
)

const agents, frames, replicates = 300, 100, 50

type (
	agent struct {
		ID    uint64
		Heard bool
	}
	knows    struct{}                  // This is a relation between agents.
	scenario struct{ Sequential bool } // This resource has the parameters.
	reach    int                       // This resource has the result: how many have heard.
)

func populate(w *ecs.World, s *scheduler.Scheduler) error {
	err := ecs.Register[knows](w, ecs.Relation())
	first := s.Stream("first to hear").For().IntN(agents)
	ring := make([]ecs.Entity, agents)
	for i := range ring {
		ring[i] = ecs.Spawn1(w, agent{ID: uint64(i), Heard: i == first})
	}
	for i, e := range ring {
		next := ring[(i+1)%agents]
		err = errors.Join(err, ecs.Relate(w, e, next, knows{}), ecs.Relate(w, next, e, knows{}))
	}
	return err
}

// asking is what hears needs.
var asking = []ecs.Access{ecs.With[knows](), ecs.Read[agent]()}

// hears reports whether the neighbor that an agent picks in this frame has heard the rumor.
func hears(job *scheduler.Job, picks *scheduler.Stream, e ecs.Entity, a *agent) bool {
	k := picks.For(a.ID).IntN(ecs.TargetCount[knows](job, e))
	neighbor, _ := ecs.Get[agent](job, ecs.TargetAt[knows](job, e, k))
	return neighbor.Heard
}

// synchronous has all agents look at the state before the frame. Their commands are applied when the stage ends.
func synchronous(w *ecs.World) scheduler.System {
	all := ecs.NewQuery1(w, ecs.Read[agent]())
	return scheduler.System{Name: "ask", Split: all, Uses: asking, Run: func(job *scheduler.Job) error {
		picks := job.Stream("whom to ask")
		all.Each(job, func(e ecs.Entity, a *agent) {
			if !a.Heard && hears(job, picks, e, a) {
				commands.Add(job.Commands(), e, agent{ID: a.ID, Heard: true})
			}
		})
		return nil
	}}
}

// sequential has the agents act one after another, in a new order in each frame. Each sees what the earlier ones did.
func sequential(w *ecs.World) scheduler.System {
	all := ecs.NewQuery1(w, ecs.Write[agent]())
	return scheduler.System{Name: "ask", Uses: append([]ecs.Access{all}, asking...), Run: func(job *scheduler.Job) error {
		picks, order := job.Stream("whom to ask"), job.Stream("order").For()
		all.EachOf(job, ecs.Shuffled(job, all, order), func(e ecs.Entity, a *agent) {
			a.Heard = a.Heard || hears(job, picks, e, a)
		})
		return nil
	}}
}

// count sums up the result, after the commands of the Update stage.
func count(w *ecs.World) scheduler.System {
	all, sum := ecs.NewQuery1(w, ecs.Read[agent]()), scheduler.NewSum[reach](w)
	return scheduler.System{Name: "count", Stage: scheduler.PostUpdate, Split: all, Uses: []ecs.Access{sum}, Run: func(job *scheduler.Job) error {
		all.Each(job, func(_ ecs.Entity, a *agent) {
			if a.Heard {
				sum.Add(job, 1)
			}
		})
		return nil
	}}
}

// simulate adds one run to the table.
func simulate(table record.Table, chosen scenario, seed uint64) error {
	w := ecs.NewWorld()
	s := scheduler.New(w, scheduler.Seed(seed))
	defer s.Close()
	ecs.SetResource(w, chosen)
	recorder, err := record.New(w, table, record.Config{
		Resources: []ecs.Access{ecs.ReadResource[scenario](), ecs.ReadResource[reach]()},
		Every:     10,
		Run:       seed,
	})
	if err != nil {
		return err
	}
	ask := synchronous
	if chosen.Sequential {
		ask = sequential
	}
	err = errors.Join(populate(w, s), s.Add(ask(w), count(w), recorder.System()))
	for err == nil && s.FrameNumber() < frames {
		err = s.Run(scheduler.Frame{})
	}
	return err
}

func experiment(out io.Writer) error {
	table := record.CSV(out)
	for _, chosen := range []scenario{{Sequential: false}, {Sequential: true}} {
		for seed := range uint64(replicates) {
			if err := simulate(table, chosen, seed); err != nil {
				return err
			}
		}
	}
	return table.Close()
}

func main() {
	if err := experiment(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
