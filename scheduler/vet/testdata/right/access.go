package right

import (
	"iter"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

func grants(w *ecs.World) System {
	q := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Read[Velocity](), ecs.AnyOf(ecs.With[Player](), ecs.Changed[Target]()))
	declared, twin := ecs.NewEventWriter[Hit](w), ecs.NewEventWriter[Hit](w)
	return System{Uses: Uses{q, declared, ecs.Write[Health](), ecs.Without[Bag](), ecs.WriteResource[Score](), ecs.Read[ecs.Shared[Score]]()}, Run: func(job *Job) error {
		_ = ecs.Has[Velocity](job, e) && ecs.Has[Player](job, e) && ecs.Has[Target](job, e) && ecs.Has[Bag](job, e)
		_ = w.Alive(e) && w.Len() > 0 && ecs.EntityEnabled(job, ecs.Parent(job, e))
		ecs.Get[Health](job, e)
		ecs.GetResource[Score](job)
		ecs.Holders(job, Score(1))
		twin.Send(job, Hit{})
		commands.Add(job.Commands(), e, Board{})
		commands.SetResource(job.Commands(), Board{})
		for child := range ecs.Children(job, e) {
			job.Commands().Despawn(child)
		}
		return ecs.SetEnabled[Position](job, e, false)
	}}
}

func exclusive(w *ecs.World, alone bool) []System {
	q := ecs.NewQuery1(w, ecs.Read[Health]())
	run := func(job *Job) error {
		q.Each(w, func(_ ecs.Entity, h *Health) { h.Points++ })
		ecs.Mut[Position](job, w.Spawn())
		job.Parallel(1, 1, func(piece *Job, _, _ int) { ecs.Get[Bag](piece, e) })
		return nil
	}
	later := System{Run: run}
	later.Exclusive = true
	return []System{{Exclusive: true, Run: run}, {Exclusive: alone, Run: run}, later, madeExclusive(System{Run: run})}
}

func madeExclusive(sys System) System {
	sys.Exclusive = true
	return sys
}

func builtUses(w *ecs.World, withBag bool) []System {
	q := ecs.NewQuery0(w)
	queries := []*ecs.Query1[Health]{ecs.NewQuery1(w, ecs.Read[Health]())}
	uses := make(Uses, 0, 4)
	uses = append(uses, q)
	for _, other := range queries {
		uses = append(uses, other)
	}
	if withBag {
		uses = append(uses, ecs.Read[Bag]())
	}
	run := func(job *Job) error {
		q.Count(job)
		queries[0].Count(job)
		if withBag {
			ecs.Get[Bag](job, e)
		}
		return nil
	}
	byIndex := make(Uses, 1)
	byIndex[0] = q
	var filled Uses
	fill(&filled)
	amended := System{Run: run}
	amended.Uses = append(amended.Uses, uses...)
	return []System{
		{Uses: uses, Run: run}, {Uses: slices.Concat(common, uses), Run: run}, {Uses: byIndex, Run: run}, {Uses: filled, Run: run},
		amended, using(System{Run: run}, uses...),
		{Uses: append(standard(), common...), Run: func(job *Job) error { fetch[Health](job); fetch[Target](job); return nil }},
	}
}

var common = Uses{ecs.Read[Target]()}

func standard() Uses        { return Uses{ecs.Read[Health]()} }
func fill(uses *Uses)       { *uses = common }
func fetch[T any](job *Job) { ecs.Get[T](job, e) }

func using(sys System, more ...ecs.Access) System {
	sys.Uses = append(sys.Uses, more...)
	return sys
}

func Unknown(access ecs.Access, term ecs.Term[Health], filters []ecs.Filter, w *ecs.World) []System {
	q := ecs.NewQuery1(w, term, filters...)
	return []System{
		{Uses: Uses{access}, Run: func(job *Job) error { fetch[Bag](job); q.Count(job); return nil }},
		{Uses: Uses{q, term}, Run: func(job *Job) error {
			q.Each(job, func(e ecs.Entity, h *Health) { h.Points++ })
			ecs.Has[Player](job, e)
			ecs.Mut[Health](job, e)
			return nil
		}},
	}
}

// A wrapper declares what the function that it borrows needs.
func withTarget(inner System) System {
	return System{Name: inner.Name, Uses: append(inner.Uses, common...), Run: inner.Run}
}

var wrapped = withTarget(System{Run: func(job *Job) error { fetch[Target](job); return nil }})

// The arguments of a helper decide what it touches.
func inspect(scope ecs.Scope, deep bool, kind int, extra *ecs.Query0) {
	if w, ok := scope.(*ecs.World); ok {
		w.Spawn()
	}
	switch w := scope.(type) {
	case *ecs.World:
		w.Spawn()
	}
	if extra != nil {
		ecs.Get[Position](scope, e)
	}
	switch kind {
	case 1:
		ecs.Get[Health](scope, e)
	default:
		ecs.Get[Velocity](scope, e)
	}
	_ = deep && ecs.Has[Bag](scope, e)
	if !deep {
		return
	}
	ecs.Get[Bag](scope, e)
}

var shallow = System{Uses: standard(), Run: func(job *Job) error { inspect(job, false, 1, nil); return nil }}

// Two values of one type have queries of their own.
type counter struct{ q *ecs.Query1[Health] }

func (c counter) system() System { return System{Uses: Uses{c.q}, Run: c.run} }
func (c counter) run(job *Job) error {
	c.q.Count(job)
	return nil
}

type embedding struct{ *ecs.Query1[Health] }

func counters(w *ecs.World) []System {
	a, b := counter{ecs.NewQuery1(w, ecs.Read[Health]())}, counter{q: ecs.NewQuery1(w, ecs.Write[Health]())}
	em := embedding{a.q}
	count := func(job *Job) error { em.Count(job); return nil }
	return []System{a.system(), b.system(), {Uses: Uses{em}, Run: count}, {Uses: Uses{em.Query1}, Run: count}}
}

type decay[T any] struct{ q *ecs.Query1[T] }

func (d *decay[U]) run(job *Job) error {
	d.q.Each(job, func(e ecs.Entity, v *U) { *v, _ = ecs.Get[U](job, e) })
	return nil
}

func Decay[T any](w *ecs.World) System {
	d := &decay[T]{ecs.NewQuery1(w, ecs.Write[T]())}
	return System{Uses: Uses{d.q, ecs.Read[T]()}, Run: d.run}
}

// A system may use any world but its own.
func Mirror(w, other *ecs.World) System {
	q := ecs.NewQuery1(w, ecs.Read[Position]())
	return System{Uses: Uses{q}, Run: func(job *Job) error {
		q.Each(job, func(_ ecs.Entity, p *Position) { ecs.Spawn1(other, *p) })
		ecs.Get[Health](other, e)
		return nil
	}}
}

func private(rooms []*ecs.World) error {
	w, scratch := ecs.NewWorld(), ecs.NewWorld()
	inner := scheduler.New(scratch)
	return scheduler.New(w).Add(System{Run: func(*Job) error {
		scratch.Spawn()
		for _, room := range rooms {
			room.Spawn()
		}
		ecs.NewWorld().Spawn()
		return inner.Run(scheduler.Frame{})
	}})
}

// What a system leaves for later runs outside it.
func postponed(w *ecs.World, later *[]func()) System {
	return System{Run: func(*Job) error {
		*later = append(*later, func() { w.Spawn() })
		return nil
	}}
}

func wounded(job *Job, among []ecs.Entity) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for _, e := range among {
			if h, _ := ecs.Get[Health](job, e); h.Points < 5 && !yield(e) {
				return
			}
		}
	}
}

func depth(job *Job, e ecs.Entity) int {
	if e.IsZero() {
		return 0
	}
	return 1 + depth(job, ecs.Parent(job, e))
}

func conditional(w *ecs.World) System {
	inbox := scheduler.NewInbox[int](1)
	paused := scheduler.Condition{Uses: Uses{ecs.ReadResource[Score]()}, Test: func(job *Job) bool {
		_, ok := ecs.GetResource[Score](job)
		return ok && w.Len() > 0
	}}
	return System{If: paused, Uses: Uses{inbox, ecs.Read[Health]()}, Run: func(job *Job) error {
		for e := range wounded(job, nil) {
			_ = inbox.Post(depth(job, e) + len(inbox.Drain(job)))
		}
		return nil
	}}
}

func script(w *ecs.World) System {
	return systems.RunScripts(w, systems.Behavior[int]{
		Uses: Uses{ecs.Write[Health]()},
		Update: func(job *Job, e ecs.Entity, state *int) error {
			*state += ecs.Mut[Health](job, e).Points
			ecs.Has[systems.Script[int]](job, e)
			return nil
		},
		Stop: func(w *ecs.World, e ecs.Entity, _ *int) { w.Despawn(e) },
	})
}

type shape interface{ Area() float64 }

func interfaces(w *ecs.World, s shape) {
	ecs.Spawn1(w, s)
	ecs.NewEventWriter[any](w)
	scheduler.NewInbox[any](1)
}
