// Package fixes holds mistakes that have a fix. The golden files are the result.
package fixes

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

type Health struct{ Points int }

func heal(w *ecs.World) scheduler.System {
	hurt := ecs.NewQuery1(w, ecs.Read[Health]())
	return scheduler.System{Name: "heal", Uses: []ecs.Access{hurt}, Run: func(job *scheduler.Job) error {
		hurt.Each(w, func(e ecs.Entity, h *Health) { // want `world as a scope`
			h.Points++                         // want `Read term`
			ecs.Has[systems.Position2](job, e) // want `asks for`
			ecs.Get[systems.Position2](job, e) // want `reads`
			w.Despawn(e)                       // want `structure`
		})
		job.Parallel(1, 1, func(piece *scheduler.Job, _, _ int) {
			job.Rand(ecs.Entity{}) // want `its job`
		})
		return nil
	}}
}

type reaper struct{ dead *ecs.Query0 }

func (r *reaper) run(job *scheduler.Job) error {
	r.dead.Count(job)            // want `the query r.dead`
	ecs.MutResource[Health](job) // want `writes resource`
	return nil
}

func reap(w *ecs.World) scheduler.System {
	state := &reaper{ecs.NewQuery0(w)}
	return scheduler.System{
		Name: "reap",
		Run:  state.run,
	}
}

// A split system may only read this query, so there is no fix.
func shared(w *ecs.World) []scheduler.System {
	hurt := ecs.NewQuery1(w, ecs.Read[Health]())
	split := scheduler.System{Split: ecs.NewQuery0(w), Uses: []ecs.Access{hurt}, Run: func(*scheduler.Job) error { return nil }}
	return []scheduler.System{split, {Uses: []ecs.Access{hurt}, Run: func(job *scheduler.Job) error {
		hurt.Each(job, func(_ ecs.Entity, h *Health) { h.Points++ }) // want `Read term`
		return nil
	}}}
}
