package wrong

import (
	"io"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type Mode int

func workForAfterTheFrame() error {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	return s.Add(
		System{Name: "save", Run: func(*Job) error {
			return w.Save(io.Discard) // want `system "save" calls Save, which works only between frames: call it in a function for job.AfterFrame`
		}},
		System{Name: "switch", Exclusive: true, Run: func(*Job) error {
			_ = w.Restore(nil)                 // want `calls Restore, which works only between frames`
			return s.SetEnabled("save", false) // want `calls SetEnabled, which works only between frames`
		}},
	)
}

func states(w *ecs.World) System {
	hits := ecs.NewEventReader[Hit](w)
	asks := scheduler.Condition{Test: func(job *Job) bool {
		scheduler.SetState(job, Mode(1))            // want `the condition calls SetState, but may only read`
		job.AfterFrame(func() error { return nil }) // want `the condition calls AfterFrame, but may only read`
		return true
	}}
	return System{If: scheduler.And(scheduler.InState(Mode(0)), scheduler.HasEvents(hits), asks), Run: func(job *Job) error {
		scheduler.SetState(w, Mode(1))              // want `world as a scope`
		ecs.GetResource[scheduler.State[Mode]](job) // want `reads resource scheduler.State\[Mode\]`
		hits.Read(job)                              // want `uses the reader hits without declaring it`
		return nil
	}}
}
