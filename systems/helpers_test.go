package systems_test

import (
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func get[T any](w *ecs.World, e ecs.Entity) T {
	v, _ := ecs.Get[T](w, e)
	return v
}

// schedule returns a function that runs a frame of some systems, checked and on several workers.
func schedule(t *testing.T, w *ecs.World, systems ...scheduler.System) func(time.Duration) {
	s := scheduler.New(w, scheduler.Workers(3), scheduler.Checked())
	t.Cleanup(s.Close)
	check(s.Add(systems...))
	return func(delta time.Duration) {
		t.Helper()
		if err := s.Run(scheduler.Frame{Delta: delta}); err != nil {
			t.Fatal(err)
		}
	}
}
