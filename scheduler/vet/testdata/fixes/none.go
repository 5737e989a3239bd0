package fixes

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// The usual fixes would break these programs, so none is offered, and this file has no golden one.

func methodExpression(w *ecs.World) scheduler.System {
	return scheduler.System{Run: func(job *scheduler.Job) error {
		(*ecs.World).Despawn(w, ecs.Entity{}) // want `structure`
		return nil
	}}
}

type game struct{ world *ecs.World }

func lastUseOfAVariable(g *game) scheduler.System {
	return scheduler.System{Run: func(job *scheduler.Job) error {
		w := g.world
		w.Despawn(ecs.Entity{})          // want `structure`
		ecs.Has[Health](w, ecs.Entity{}) // want `world as a scope`
		return nil
	}}
}

func madeLater(w *ecs.World) scheduler.System {
	var all *ecs.Query0
	sys := scheduler.System{Run: func(job *scheduler.Job) error {
		all.Count(job) // want `the query all`
		return nil
	}}
	all = ecs.NewQuery0(w)
	return sys
}

var (
	everything *ecs.Query0
	counter    = scheduler.System{Run: func(job *scheduler.Job) error {
		everything.Count(job) // want `the query everything`
		return nil
	}}
)

func setUp(w *ecs.World) { everything = ecs.NewQuery0(w) }

func reading[T any](w *ecs.World) *ecs.Query1[T] { return ecs.NewQuery1(w, ecs.Read[T]()) }

func sharedMaker(w *ecs.World) scheduler.System {
	hurt, games := reading[Health](w), reading[game](w)
	return scheduler.System{Uses: []ecs.Access{hurt, games}, Run: func(job *scheduler.Job) error {
		hurt.Each(job, func(_ ecs.Entity, h *Health) { h.Points++ }) // want `Read term`
		return nil
	}}
}
