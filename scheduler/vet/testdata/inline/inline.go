// Package inline holds callbacks that the compiler inlines, and ones that it does not.
package inline

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type Health struct{ Points int }

type healer struct {
	q    *ecs.Query1[Health]
	held func(ecs.Entity, *Health)
}

func (*healer) method(_ ecs.Entity, h *Health) { h.Points++ }
func named(_ ecs.Entity, h *Health)            { h.Points++ }

func (x *healer) Run(job *scheduler.Job) error {
	local := func(_ ecs.Entity, h *Health) { h.Points++ }
	x.q.Each(job, func(e ecs.Entity, h *Health) { x.method(e, h) })
	x.q.Each(job, named)
	x.q.Each(job, local)
	x.q.Each(job, x.method)                                            // want `not inlined.*method value`
	x.q.Each(job, x.held)                                              // want `held in a variable`
	x.q.Each(job, func(e ecs.Entity, h *Health) { defer named(e, h) }) // want `holds a defer`
	x.q.Chunks(job, func([]ecs.Entity, []Health) { defer println() })
	return nil
}

func small(q *ecs.Query1[Health]) scheduler.System {
	return scheduler.System{Split: q, Run: func(job *scheduler.Job) error {
		q.Each(job, func(_ ecs.Entity, h *Health) { h.Points++ }) // want `small is itself inlined.*go:noinline`
		return nil
	}}
}

//go:noinline
func cured(q *ecs.Query1[Health]) scheduler.System {
	return scheduler.System{Split: q, Run: func(job *scheduler.Job) error {
		q.Each(job, func(_ ecs.Entity, h *Health) { h.Points++ })
		return nil
	}}
}

func Nested(job *scheduler.Job, q *ecs.Query1[Health]) {
	q.Each(job, func(_ ecs.Entity, a *Health) {
		q.Each(job, func(_ ecs.Entity, b *Health) { a.Points += b.Points }) // want `the loop itself is not`
	})
	q.Each(job, func(_ ecs.Entity, a *Health) { inner(job, q, a) })
}

//go:noinline
func inner(job *scheduler.Job, q *ecs.Query1[Health], a *Health) {
	q.Each(job, func(_ ecs.Entity, b *Health) { a.Points += b.Points })
}

// NeverCompiled has no instance, so the compiler says nothing of it.
func NeverCompiled[T any](job *scheduler.Job, q *ecs.Query1[T], fn func(ecs.Entity, *T)) {
	q.Each(job, fn)
}

func Systems(q *ecs.Query1[Health]) []scheduler.System { return []scheduler.System{small(q), cured(q)} }
