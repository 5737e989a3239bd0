package right

import (
	"errors"
	"io"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type Mode int

// What runs after the frame may use the world, the scheduler, the clock and Go variables.
func workForAfterTheFrame() error {
	w := ecs.NewWorld()
	s, menu := scheduler.New(w), scheduler.New(ecs.NewWorld())
	var saved time.Time
	save := func() error {
		saved = time.Now()
		ecs.SetResource(w, Score(saved.Unix()))
		return errors.Join(w.Save(io.Discard), s.SetEnabled("save", false))
	}
	return s.Add(
		System{Name: "save", Split: ecs.NewQuery0(w), Run: func(job *Job) error {
			job.AfterFrame(save)
			job.AfterFrame(func() error { w.Spawn(); return save() })
			return nil
		}},
		System{Name: "quit", Run: func(job *Job) error {
			job.AfterFrame(save)
			s.Close()
			return menu.SetEnabled("resume", false)
		}},
	)
}

func states(w *ecs.World) []System {
	hits, moved := ecs.NewEventReader[Hit](w), ecs.NewQuery1(w, ecs.Write[Position](), ecs.Changed[Position]())
	shown := 0
	return []System{
		{If: scheduler.Or(scheduler.HasEvents(hits), scheduler.Not(scheduler.HasMatches(moved))), Split: moved, Run: func(job *Job) error {
			scheduler.SetState(job, Mode(1))
			return nil
		}},
		{Stage: scheduler.OnEnter(Mode(0)), Run: func(*Job) error { shown++; return nil }},
		{Stage: scheduler.OnEnter(Mode(1)), Run: func(*Job) error { shown--; return nil }},
	}
}

// Groups take turns by their conditions, and a group's condition orders its members.
func conditionsOfGroups(w *ecs.World) error {
	s := scheduler.New(w)
	frames, total := 0, 0
	scored := scheduler.Condition{Uses: Uses{ecs.ReadResource[Score]()}, Test: func(*Job) bool { return true }}
	return errors.Join(
		s.Add(
			System{Name: "score", Uses: Uses{ecs.WriteResource[Score]()}, Run: func(*Job) error { total++; return nil }},
			System{Name: "tally", Groups: []string{"scored"}, Run: func(*Job) error { total++; return nil }},
			System{Name: "title", Groups: []string{"menu"}, Run: func(*Job) error { frames++; return nil }},
			System{Name: "level", Groups: []string{"play"}, Run: func(*Job) error { frames++; return nil }},
		),
		s.SetCondition("scored", scored), s.SetCondition("menu", scheduler.InState(Mode(0))), s.SetCondition("play", scheduler.InState(Mode(1))))
}
