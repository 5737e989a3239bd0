package wrong

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

func byEntity(w *ecs.World) System {
	own := ecs.NewQuery1(w, ecs.Write[Position](), ecs.Without[Player]())
	players := ecs.NewQuery2(w, ecs.Read[Position](), ecs.Read[Bag](), ecs.With[Player]())
	hurt := ecs.NewQuery1(w, ecs.Read[Health]())
	return System{Name: "chase", Split: own, Uses: Uses{players}, Run: func(job *Job) error {
		own.Get(job, e)   // want `system "chase" calls Get on its Split query, which could reach the rows of other jobs`
		hurt.Get(job, e)  // want `uses the query hurt without declaring it`
		players.Get(w, e) // want `world as a scope`
		if p, bag, ok := players.Get(job, e); ok {
			p.X++            // want `writes Position through a Read term`
			bag.Items[0] = 1 // want `writes Bag through a Read term`
		}
		return nil
	}}
}

func mail(w *ecs.World) System {
	out, in := scheduler.NewMailWriter[Hit](w), scheduler.NewMailReader[Hit](w)
	scores, totals := scheduler.NewMailWriter[Score](w), scheduler.NewMailReader[Score](w)
	return System{Uses: Uses{out, in}, Run: func(job *Job) error {
		scores.Send(job, 1, 1)                                // want `uses the writer scores without declaring it`
		totals.For(job, 1)                                    // want `uses the reader totals without declaring it`
		in.For(job, 1)[0].Victim = e                          // want `writes into mail`
		out.Send(job, 1, Hit{Victim: job.Commands().Spawn()}) // want `stores a placeholder`
		scheduler.NewMailReader[Hit](w)                       // want `calls NewMailReader, which is refused while systems run`
		job.Parallel(1, 1, func(piece *Job, _, _ int) {
			out.Send(piece, 1, Hit{}) // want `calls Send inside a parallel loop`
		})
		return nil
	}}
}

type Body struct {
	Position
	Health
}

func bundles(w *ecs.World, prefab *ecs.Prefab, bodies map[int]Body) System {
	return System{Uses: Uses{ecs.WriteResource[Target]()}, Run: func(job *Job) error {
		ecs.SpawnBundle(w, Body{})             // want `use commands.SpawnBundle with job.Commands\(\)`
		ecs.InstantiateWith(w, prefab, Body{}) // want `use commands.InstantiateWith`
		parcel, _ := ecs.Pack(w, nil)          // want `calls Pack, which is refused while systems run`
		ecs.Unpack(w, parcel)                  // want `use commands.Unpack`
		spawned := commands.SpawnBundle(job.Commands(), Body{})
		ecs.SetResource(job, Target{spawned}) // want `stores a placeholder`
		for _, body := range bodies {         // want `order`
			commands.SpawnBundle(job.Commands(), body)
		}
		return ecs.RemoveBundle[Body](w, e) // want `use commands.RemoveBundle`
	}}
}

func ports(w *cluster.World) System {
	hits, scores := cluster.NewInput[Hit](w), cluster.NewInput[Score](w)
	out, other := cluster.NewOutput[Hit](w), cluster.NewOutput[Score](w)
	return System{Uses: Uses{hits, out}, Run: func(job *Job) error {
		for from, hit := range hits.Read(job) {
			out.Send(job, from, hit)
			ecs.Get[Position](job, hit.Victim) // want `reads Position without declaring it`
		}
		scores.Read(job)       // want `uses the input scores without declaring it`
		other.Send(job, "", 1) // want `uses the output other without declaring it`
		return nil
	}}
}
