package schedtest_test

import (
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

type Sail struct{ Speed int }

func ExampleCheck() {
	err := schedtest.Check(schedtest.Config{Setup: func(w *ecs.World, s *scheduler.Scheduler) error {
		boat := ecs.Spawn1(w, Sail{})
		wind := 0 // shared, and declared by nobody
		return s.Add(
			scheduler.System{Name: "blow", Run: func(*scheduler.Job) error {
				wind++
				return nil
			}},
			scheduler.System{Name: "sail", Uses: []ecs.Access{ecs.Write[Sail]()}, Run: func(job *scheduler.Job) error {
				ecs.Mut[Sail](job, boat).Speed = wind
				return nil
			}},
		)
	}})
	if d, ok := errors.AsType[*schedtest.Divergence](err); ok {
		fmt.Println(d.Systems)
	}
	// Output: [blow sail]
}

type Helm struct{ Trim int }

func ExampleCheck_rollbacks() {
	err := schedtest.Check(schedtest.Config{
		Rollbacks: true,
		Input: func(w *ecs.World, frame uint64) error {
			ecs.SetResource(w, Helm{Trim: int(frame % 3)})
			return nil
		},
		Setup: func(w *ecs.World, s *scheduler.Scheduler) error {
			boat := ecs.Spawn1(w, Sail{})
			speed := 0 // outlasts the frame, and no snapshot holds it
			uses := []ecs.Access{ecs.ReadResource[Helm](), ecs.Write[Sail]()}
			return s.Add(scheduler.System{Name: "sail", Uses: uses, Run: func(job *scheduler.Job) error {
				helm, _ := ecs.GetResource[Helm](job)
				speed += helm.Trim
				ecs.Mut[Sail](job, boat).Speed = speed
				return nil
			}})
		},
	})
	if d, ok := errors.AsType[*schedtest.Divergence](err); ok {
		fmt.Println(d.Run, d.Frame, d.Systems, d.Difference.Field, d.Difference.A, d.Difference.B)
	}
	// Output: the run with rollbacks 1 [sail] Speed 1 4
}
