package wrong

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func callAny(job *Job, callback any) {
	switch f := callback.(type) {
	case func():
		f()
	case func(*Job):
		f(job)
	}
}

func afterBreak(job *Job, kind int) {
	switch kind {
	case 0:
		if job.FrameNumber() > 1 {
			break
		}
		return
	}
	ecs.Mut[Position](job, e) // want `writes Position`
}

func throughSwitches() System {
	return System{Run: func(job *Job) error {
		callAny(job, func(job *Job) { ecs.Mut[Health](job, e) }) // want `writes Health`
		afterBreak(job, 0)
		return nil
	}}
}

type described struct{ scheduler.System }

func embedded() described {
	d := described{System{Run: func(job *Job) error {
		ecs.Mut[Health](job, e)
		ecs.Mut[Position](job, e) // want `writes Position`
		return nil
	}}}
	d.Uses = append(d.Uses, ecs.Write[Health]())
	return d
}

type reader[T any] = ecs.Query1[T]

func aliased(w *ecs.World) System {
	var q *reader[Health] = (ecs.NewQuery1[Health])(w, (ecs.Read[Health])())
	return System{Split: (q), Run: func(job *Job) error {
		(q.Each)(job, func(_ ecs.Entity, h *Health) { (h).Points++ }) // want `Read term`
		return nil
	}}
}
