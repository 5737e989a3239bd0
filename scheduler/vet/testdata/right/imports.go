package right

import (
	. "github.com/weft-ecs/weft/ecs"
	sched "github.com/weft-ecs/weft/scheduler"
)

func renamed(w *World) sched.System {
	q := NewQuery1(w, Write[Position]())
	return sched.System{Split: q, Uses: []Access{Read[Health]()}, Run: func(j *sched.Job) error {
		q.Each(j, func(e Entity, p *Position) {
			h, _ := Get[Health](j, e)
			p.X = float64(h.Points)
		})
		return nil
	}}
}
