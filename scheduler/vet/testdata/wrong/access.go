package wrong

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

func undeclared(w *ecs.World) System {
	movers := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Read[Velocity]())
	twin := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Read[Velocity](), ecs.With[Player]())
	hits, seen, unseen := ecs.NewEventWriter[Hit](w), ecs.NewEventReader[Hit](w), ecs.NewEventReader[Hit](w)
	sum, inbox := scheduler.NewSum[Score](w), scheduler.NewInbox[int](1)
	return System{Name: "a", Uses: Uses{movers, seen, ecs.Read[Health](), ecs.ReadResource[Board]()}, Run: func(job *Job) error {
		twin.Count(job)                            // want `system "a" uses the query twin without declaring it: add it to its Uses`
		ecs.Get[Position](job, e)                  // want `reads Position without declaring it: add ecs.Read\[Position\]\(\) to its Uses; a query with that type grants only itself`
		ecs.Mut[Health](job, e)                    // want `writes Health without declaring it: add ecs.Write\[Health\]\(\)`
		ecs.Has[Player](job, e)                    // want `asks for Player without declaring it: add ecs.With\[Player\]\(\)`
		ecs.NewLookup[Bag](job)                    // want `reads Bag`
		ecs.Holders(job, Score(1))                 // want `reads ecs.Shared\[Score\]`
		ecs.GetResource[Health](job)               // want `reads resource Health without declaring it: add ecs.ReadResource\[Health\]\(\)`
		ecs.SetResource(job, Board{})              // want `writes resource Board`
		_ = ecs.SetEnabled[Velocity](job, e, true) // want `writes Velocity`
		hits.Send(job, Hit{})                      // want `the writer hits`
		sum.Add(job, 1)                            // want `the reducer sum`
		inbox.Drain(job)                           // want `the inbox inbox`
		for range unseen.Read(job) {               // want `the reader unseen`
		}
		return nil
	}}
}

func split(w *ecs.World) System {
	movers := ecs.NewQuery1(w, ecs.Write[Position]())
	hurt := ecs.NewQuery1(w, ecs.Write[Health]())
	return System{Split: movers, Run: func(job *Job) error {
		ecs.Get[Position](job, e) // want `reads Position by entity, which its other jobs are writing`
		ecs.Mut[Health](job, e)   // want `and is split: write through its Split query`
		hurt.Count(job)           // want `is split, so it cannot write through it`
		return nil
	}}
}

func exclusive(w *ecs.World) System {
	sum := scheduler.NewSum[Score](w)
	return System{Exclusive: true, Run: func(job *Job) error {
		sum.Add(job, 1) // want `the reducer sum`
		job.Parallel(1, 1, func(*Job, int, int) {
			ecs.Get[Health](w, e) // want `world as a scope.*pass the piece`
		})
		return nil
	}}
}

func world(w *ecs.World) System {
	q := ecs.NewQuery0(w)
	return System{Uses: Uses{q}, Run: func(job *Job) error {
		q.Count(w)                         // want `uses the world as a scope, which is refused while systems run: pass its job`
		countIn(q, w)                      // want `world as a scope`
		w.Despawn(e)                       // want `use job.Commands\(\).Despawn`
		ecs.Spawn2(w, Player{}, Health{})  // want `use commands.Spawn2 with job.Commands\(\)`
		ecs.NewQuery0(w)                   // want `calls NewQuery0, which is refused while systems run`
		return new(commands.List).Apply(w) // want `calls Apply`
	}}
}

func countIn(q ecs.Query, scope ecs.Scope) int { return q.Count(scope) }

func WorldOfAParameter(w *ecs.World) System {
	lookup := ecs.NewLookup[Health](w)
	return System{Run: func(*Job) error {
		w.Spawn()     // want `structure`
		lookup.Get(e) // want `lookup on the world`
		return nil
	}}
}

func worldOfTheScheduler() error {
	w := ecs.NewWorld()
	return scheduler.New(w).Add(System{Run: func(*Job) error {
		return ecs.Add(w, e, Player{}) // want `commands.Add`
	}})
}

// A game keeps its queries in fields, and its systems are methods.
type game struct {
	world        *ecs.World
	alive, dying *ecs.Query1[Health]
}

func newGame() (*game, error) {
	g := &game{world: ecs.NewWorld()}
	g.alive = ecs.NewQuery1(g.world, ecs.Read[Health]())
	g.dying = ecs.NewQuery1(g.world, ecs.Read[Health](), ecs.Without[Player]())
	return g, scheduler.New(g.world).Add(
		System{Name: "reap", Uses: Uses{g.alive}, Run: g.reap},
		System{Name: "named", Run: named},
	)
}

func (g *game) reap(job *Job) error {
	g.dying.Each(job, g.bury) // want `system "reap" uses the query g.dying`
	return nil
}

func (g *game) bury(e ecs.Entity, h *Health) {
	h.Points = 0       // want `writes Health through a Read term`
	g.world.Despawn(e) // want `structure`
}

func named(job *Job) error {
	fetch[Velocity](job)
	return nil
}

func fetch[T any](scope ecs.Scope) {
	ecs.Get[T](scope, e) // want `system "named" reads Velocity`
}

func generic[T any](w *ecs.World) System {
	q := ecs.NewQuery1(w, ecs.Read[T]())
	return System{Uses: Uses{q}, Run: func(job *Job) error {
		ecs.Get[T](job, e) // want `reads T`
		return nil
	}}
}

// An unknown query hides only what a query could grant.
func PartlyKnown(unknown *ecs.Query1[Health], some ecs.Query, inbox *scheduler.Inbox[int]) System {
	uses := append(Uses{unknown}, some)
	uses = append(uses, ecs.Read[Bag]())
	return System{Uses: uses, Run: func(job *Job) error {
		ecs.Get[Health](job, e) // want `reads Health`
		inbox.Drain(job)        // want `the inbox`
		return nil
	}}
}

func system(name string, run func(*Job) error, uses ...ecs.Access) System {
	return System{Name: name, Uses: uses, Run: run}
}

func throughAHelper() []System {
	read := func(job *Job) error {
		ecs.Get[Health](job, e) // want `system "second" reads Health`
		return nil
	}
	return []System{system("first", read, ecs.Read[Health]()), system("second", read, ecs.Read[Bag]())}
}

func amended() System {
	sys := System{Name: "amended"}
	sys.Uses = append(sys.Uses, ecs.Read[Bag]())
	sys.Run = func(job *Job) error {
		ecs.Get[Bag](job, e)
		ecs.Get[Health](job, e) // want `reads Health`
		return nil
	}
	return sys
}

func condition() System {
	return System{Exclusive: true, Uses: Uses{ecs.ReadResource[Score]()}, If: scheduler.Condition{Test: func(job *Job) bool {
		job.Commands()                       // want `the condition calls Commands, but may only read`
		_, ok := ecs.GetResource[Score](job) // want `the condition reads resource Score`
		return ok
	}}}
}

func pieces(w *ecs.World) System {
	q, hits := ecs.NewQuery1(w, ecs.Write[Position]()), ecs.NewEventReader[Hit](w)
	return System{Uses: Uses{q, hits, ecs.Write[Health]()}, Run: func(job *Job) error {
		lookup := ecs.NewLookup[Health](job)
		job.Parallel(10, 1, func(piece *Job, _, _ int) {
			ecs.Get[Health](job, e)   // want `uses its job inside a parallel loop: pass the piece`
			countIn(q, job)           // want `uses its job inside`
			job.Rand(e)               // want `uses its job inside`
			lookup.Get(e)             // want `its job's lookup`
			ecs.Get[Bag](piece, e)    // want `reads Bag`
			ecs.Mut[Health](piece, e) // want `calls Mut inside a parallel loop, where it may only read`
			piece.Commands()          // want `calls Commands inside`
			q.Count(piece)            // want `a query that writes`
			hits.Read(piece)          // want `no cursor`
		})
		return nil
	}}
}

func script(w *ecs.World) System {
	return systems.RunScripts(w, systems.Behavior[int]{Update: func(job *Job, e ecs.Entity, _ *int) error {
		ecs.Mut[Health](job, e) // want `the behavior writes Health`
		return nil
	}})
}

func anyComponent(w *ecs.World, list *commands.List, parts []any) {
	for _, part := range parts {
		_ = ecs.Add(w, e, part)               // want `the component's type is any`
		commands.Spawn2(list, Player{}, part) // want `type is any`
		give(w, part)                         // want `type is any`
	}
	give(w, Player{})
}

func give[T any](w *ecs.World, v T) { _ = ecs.Add(w, e, v) }

// No value of the option declares this.
func Optional(shielded bool, flags int) System {
	return System{Run: func(job *Job) error {
		if shielded && flags&2 != 0 {
			ecs.Get[Bag](job, e) // want `reads Bag`
		}
		return nil
	}}
}

func ignored() System {
	return System{Run: func(job *Job) error {
		ecs.Get[Health](job, e) //weft:ignore this line, and not the next
		ecs.Get[Bag](job, e)    // want `reads Bag`
		//weft:ignore the next line
		ecs.Get[Health](job, e)
		ecs.Get[Health](job, e) // want `reads Health`
		return nil
	}}
}
