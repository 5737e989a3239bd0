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
