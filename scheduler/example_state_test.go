package scheduler_test

import (
	"bytes"
	"fmt"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type Mode int

const (
	Menu Mode = iota
	Playing
)

func ExampleAddState() {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()
	heroes := ecs.NewQuery1(w, ecs.Read[Health]())

	check(scheduler.AddState(s, Menu))
	check(s.Add(
		scheduler.System{Name: "title", Stage: scheduler.OnEnter(Menu), Run: say("press start")},
		scheduler.System{Name: "spawn", Stage: scheduler.OnEnter(Playing), Run: func(job *scheduler.Job) error {
			commands.Spawn2(job.Commands(), Health{}, scheduler.DespawnOnExit[Mode]{State: Playing})
			return nil
		}},
		scheduler.System{Name: "die", If: scheduler.InState(Playing), Split: heroes, Run: func(job *scheduler.Job) error {
			heroes.Each(job, func(_ ecs.Entity, h *Health) {
				if h.Points <= 0 {
					scheduler.SetState(job, Menu)
				}
			})
			return nil
		}},
	))

	scheduler.SetState(w, Playing)
	for range 2 {
		check(s.Run(scheduler.Frame{}))
		fmt.Println("entities:", w.Len())
	}
	// Output:
	// press start
	// entities: 1
	// press start
	// entities: 0
}

func ExampleScheduler_SetCondition() {
	type Edit struct{}
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()
	check(ecs.Register[Position](w, ecs.Tracked()))
	check(scheduler.AddState(s, Playing))

	edits := ecs.NewEventReader[Edit](w)
	moved := ecs.NewQuery0(w, ecs.Changed[Position]())
	stale := scheduler.Or(scheduler.HasEvents(edits), scheduler.HasMatches(moved))
	check(s.Add(
		scheduler.System{Name: "mesh", Groups: []string{"paths"}, Run: say("meshing")},
		scheduler.System{Name: "route", Groups: []string{"paths"}, After: []string{"mesh"}, Run: say("routing")},
	))
	check(s.SetCondition("paths", scheduler.And(scheduler.InState(Playing), stale)))

	ecs.Spawn1(w, Position{})
	ecs.NewEventWriter[Edit](w).Send(w, Edit{})
	for range 3 {
		check(s.Run(scheduler.Frame{}))
	}
	// Output:
	// meshing
	// routing
}

func ExampleJob_AfterFrame() {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()
	var file bytes.Buffer

	check(s.Add(scheduler.System{Name: "autosave", Every: 600, Run: func(job *scheduler.Job) error {
		job.AfterFrame(func() error { return w.Save(&file) })
		return nil
	}}))

	check(s.Run(scheduler.Frame{}))
	fmt.Println(file.Len() > 0)
	// Output: true
}
