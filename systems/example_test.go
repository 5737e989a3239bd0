package systems_test

import (
	"fmt"
	"math"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

var second = scheduler.Frame{Delta: time.Second}

func newWorld() (*ecs.World, *scheduler.Scheduler) {
	w := ecs.NewWorld()
	return w, scheduler.New(w)
}

func Example() {
	w, s := newWorld()
	defer s.Close()

	check(s.Add(systems.Accelerate2(w), systems.Move2(w), systems.Expire(w)))
	ball := ecs.Spawn4(w, systems.Position2{Y: 100}, systems.Velocity2{X: 3},
		systems.Acceleration2{Y: -10}, systems.Lifetime{Left: 3 * time.Second})

	for range 3 {
		check(s.Run(second))
		fmt.Println(ecs.Get[systems.Position2](w, ball))
	}
	// Output:
	// {3 90} true
	// {6 70} true
	// {0 0} false
}

func ExampleCountdown() {
	w, s := newWorld()
	defer s.Close()

	type Reload struct{}
	check(s.Add(systems.Countdown[Reload](w)))
	alarms := ecs.NewEventReader[systems.Alarm[Reload]](w)
	ecs.Spawn1(w, systems.Timer[Reload]{Period: 1500 * time.Millisecond})

	for frame := range 4 {
		check(s.Run(second))
		for range alarms.Read(w) {
			fmt.Println("reloaded in frame", frame)
		}
	}
	// Output:
	// reloaded in frame 1
	// reloaded in frame 2
}

func ExampleTimer_wholeSteps() {
	w, s := newWorld()
	defer s.Close()
	check(s.Add(systems.Countdown[string](w)))
	alarms := ecs.NewEventReader[systems.Alarm[string]](w)

	const step = time.Second / 60
	ecs.Spawn1(w, systems.Timer[string]{Left: time.Second})             // rings in step 61
	ecs.Spawn1(w, systems.Timer[string]{Left: time.Second.Round(step)}) // rings in step 60

	for n := 1; n <= 70; n++ {
		check(s.Run(scheduler.Frame{Delta: step}))
		for alarm := range alarms.Read(w) {
			fmt.Println(alarm.Entity, n)
		}
	}
	// Output:
	// 1v1 60
	// 0v1 61
}

func ExamplePropagate() {
	w, s := newWorld()
	defer s.Close()

	propagate, err := systems.Propagate[systems.Transform2](w)
	check(err)
	check(s.Add(systems.Move2(w), systems.Place2(w), propagate))
	ship := ecs.Spawn3(w, systems.NewTransform2(systems.Vec2{}, math.Pi/2, 1), systems.Position2{}, systems.Velocity2{X: 10})
	lamp := ecs.Spawn1(w, systems.NewTransform2(systems.Vec2{X: 2}, 0, 1))
	check(ecs.SetParent(w, lamp, ship))

	check(s.Run(second))
	global, _ := ecs.Get[systems.Global[systems.Transform2]](w, lamp)
	fmt.Printf("%.1f\n", global.Value.Origin) // {10.0 2.0}
	// Output: {10.0 2.0}
}

func ExampleGrid() {
	w, s := newWorld()
	defer s.Close()

	type Food struct{ Name string }
	ecs.Spawn2(w, systems.Position2{X: 3}, Food{"apple"})
	ecs.Spawn2(w, systems.Position2{X: -40}, Food{"pear"})
	ecs.Spawn2(w, systems.Position2{Y: 900}, Food{"plum"})

	check(s.Add(systems.BuildGrid[Food](w, 5), scheduler.System{
		Name: "forage",
		Uses: []ecs.Access{ecs.ReadResource[systems.Grid[Food]]()},
		Run: func(job *scheduler.Job) error {
			grid, _ := ecs.GetResource[systems.Grid[Food]](job)
			for food := range grid.Within(systems.Position2{}, 5) {
				fmt.Println("in reach:", food.Value.Name)
			}
			var two [2]systems.Neighbor[Food]
			for _, food := range grid.Nearest(two[:], systems.Position2{}, math.Inf(1), nil) {
				fmt.Println("nearest:", food.Value.Name)
			}
			return nil
		},
	}))

	check(s.Run(second))
	// Output:
	// in reach: apple
	// nearest: apple
	// nearest: pear
}

func ExampleDetectOverlaps() {
	w, s := newWorld()
	defer s.Close()

	check(s.Add(systems.Move2(w), systems.BuildGrid[systems.Collider](w, 2), systems.DetectOverlaps(w)))
	overlaps := ecs.NewEventReader[systems.Overlap](w)
	ecs.Spawn2(w, systems.Position2{}, systems.Collider{Radius: 1})
	ecs.Spawn3(w, systems.Position2{X: -5}, systems.Collider{Radius: 1}, systems.Velocity2{X: 2})

	for frame := range 5 {
		check(s.Run(second))
		for o := range overlaps.Read(w) {
			fmt.Println("frame", frame, "touching:", o.Began)
		}
	}
	// Output:
	// frame 1 touching: true
	// frame 3 touching: false
}

func ExampleRunScripts() {
	w, s := newWorld()
	defer s.Close()

	type Bomb struct{ Fuse int }
	check(s.Add(systems.RunScripts(w, systems.Behavior[Bomb]{
		Start: func(_ *scheduler.Job, _ ecs.Entity, _ *Bomb) error {
			fmt.Println("hiss")
			return nil
		},
		Update: func(job *scheduler.Job, e ecs.Entity, b *Bomb) error {
			if b.Fuse--; b.Fuse == 0 {
				job.Commands().Despawn(e)
			}
			return nil
		},
		Stop: func(w *ecs.World, e ecs.Entity, _ *Bomb) {
			at, _ := ecs.Get[systems.Position2](w, e)
			fmt.Println("bang at", at)
		},
	})))
	ecs.Spawn2(w, systems.Position2{X: 4}, systems.Script[Bomb]{State: Bomb{Fuse: 3}})

	for range 3 {
		check(s.Run(second))
	}
	// Output:
	// hiss
	// bang at {4 0}
}

func ExampleContest() {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()

	type Hunter struct{ Prey ecs.Entity }
	sheep := w.Spawn()
	ecs.SpawnBatch1(w, make([]ecs.Entity, 2), Hunter{sheep})
	wolves, hunt := ecs.NewQuery1(w, ecs.Read[Hunter]()), systems.NewContest[Hunter](w)
	check(s.Add(
		scheduler.System{Name: "pounce", Split: wolves, Uses: []ecs.Access{hunt.Writer()}, Run: func(job *scheduler.Job) error {
			wolves.Each(job, func(e ecs.Entity, h *Hunter) { hunt.Claim(job, h.Prey.Bits(), e, job.Rand(e)) })
			return nil
		}},
		scheduler.System{Name: "eat", Split: wolves, Uses: []ecs.Access{hunt.Reader()}, Run: func(job *scheduler.Job) error {
			wolves.Each(job, func(e ecs.Entity, h *Hunter) {
				if hunt.Rank(job, h.Prey.Bits(), e) == 0 {
					fmt.Println("one of", hunt.Count(job, h.Prey.Bits()), "wolves eats")
					job.Commands().Despawn(h.Prey)
				}
			})
			return nil
		}},
	))

	check(s.Run(scheduler.Frame{}))
	// Output: one of 2 wolves eats
}
