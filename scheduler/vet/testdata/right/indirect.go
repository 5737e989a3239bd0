package right

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type declarations []ecs.Access

func (d *declarations) add(a ecs.Access) { *d = append(*d, a) }

func byPointerMethod() System {
	uses := declarations{ecs.Read[Position]()}
	uses.add(ecs.Write[Health]())
	return System{Uses: uses, Run: func(job *Job) error { ecs.Mut[Health](job, e); return nil }}
}

type seat int

func (s *seat) choose(job *Job) { *s = seat(job.Index()) }

func byOwnSeat(w *ecs.World, counts []int) System {
	return System{Split: ecs.NewQuery0(w), Run: func(job *Job) error {
		mine := seat(0)
		mine.choose(job)
		counts[mine]++
		return nil
	}}
}

func declareIn(uses *Uses, a ecs.Access) { *uses = append(*uses, a) }

func byAddress() System {
	sys := System{Run: func(job *Job) error { ecs.Mut[Health](job, e); return nil }}
	declareIn(&sys.Uses, ecs.Write[Health]())
	return sys
}

func byElement() System {
	sys := System{Uses: Uses{ecs.Read[Health]()}, Run: func(job *Job) error { ecs.Mut[Health](job, e); return nil }}
	sys.Uses[0] = ecs.Write[Health]()
	return sys
}

type described struct {
	scheduler.System
	description string
}

func byEmbedding() described {
	d := described{System{Run: func(job *Job) error { ecs.Mut[Health](job, e); return nil }}, "It heals."}
	d.Uses = append(d.Uses, ecs.Write[Health]())
	return d
}

func act(job *Job, kind int) {
	switch kind {
	case 0:
		ecs.Mut[Health](job, e)
		return
	}
	ecs.Mut[Position](job, e)
}

func byEarlyReturn(kind int) []System {
	return []System{
		{Uses: Uses{ecs.Write[Health]()}, Run: func(job *Job) error { act(job, 0); return nil }},
		{Uses: Uses{ecs.Write[Position]()}, Run: func(job *Job) error { act(job, 1); return nil }},
		{Uses: Uses{ecs.Write[Health]()}, Run: func(job *Job) error { act(job, kind); return nil }},
	}
}

func byAnyLock(w *ecs.World, lock interface{ Lock() }, jobs *int) System {
	return System{Split: ecs.NewQuery0(w), Run: func(*Job) error {
		lock.Lock()
		*jobs++
		return nil
	}}
}
