package right

import (
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func positions(w *ecs.World, term ecs.Term[Position], filter ecs.Filter) *ecs.Query1[Position] {
	return ecs.NewQuery1(w, term, filter)
}

func byEntity(w *ecs.World) []System {
	own, players := positions(w, ecs.Write[Position](), ecs.Without[Player]()), positions(w, ecs.Read[Position](), ecs.With[Player]())
	both := ecs.NewQuery2(w, ecs.Write[Health](), ecs.Read[Position]())
	return []System{
		{Split: own, Uses: Uses{players}, Run: func(job *Job) error {
			if target, ok := players.Get(job, e); ok {
				own.Each(job, func(_ ecs.Entity, p *Position) { p.X = target.X })
			}
			return nil
		}},
		{Uses: Uses{both}, Run: func(job *Job) error {
			if h, p, ok := both.Get(job, e); ok {
				h.Points = int(p.Sum())
			}
			return nil
		}},
	}
}

type Body struct {
	Position
	Target
}

func mailAndBundles(w *ecs.World) System {
	q, in, out := ecs.NewQuery1(w, ecs.Write[Health]()), scheduler.NewMailReader[Score](w), scheduler.NewMailWriter[Hit](w)
	return System{Split: q, Uses: Uses{in, scheduler.NewMailWriter[Hit](w)}, Run: func(job *Job) error {
		q.Each(job, func(e ecs.Entity, h *Health) {
			scores := slices.Clone(in.For(job, e.Bits()))
			slices.Sort(scores)
			for _, score := range in.For(job, e.Bits()) {
				score++
				h.Points -= int(score)
			}
			out.Send(job, e.Bits(), Hit{Victim: e})
		})
		list := job.Commands()
		commands.AddBundle(list, e, Body{Target: Target{commands.SpawnBundle(list, Body{})}})
		return nil
	}}
}
