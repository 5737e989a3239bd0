package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	Position struct{ X float64 }
	Velocity struct{ X float64 }
	Health   struct{ Points int }
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	w := ecs.NewWorld()
	ecs.SpawnBatch2(w, make([]ecs.Entity, 50_000), Position{}, Velocity{X: 1})
	ecs.SpawnBatch2(w, make([]ecs.Entity, 50_000), Position{}, Velocity{X: 9})

	movers := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Read[Velocity]())
	placed := ecs.NewQuery1(w, ecs.Read[Position]())

	s := scheduler.New(w)
	defer s.Close()
	check(s.Add(
		scheduler.System{Name: "move", Split: movers, Run: func(job *scheduler.Job) error {
			seconds := job.Frame.Delta.Seconds()
			movers.Each(job, func(_ ecs.Entity, p *Position, v *Velocity) { p.X += v.X * seconds })
			return nil
		}},
		scheduler.System{Name: "cull", Split: placed, Run: func(job *scheduler.Job) error {
			placed.Each(job, func(e ecs.Entity, p *Position) {
				if p.X > 5 {
					job.Commands().Despawn(e)
				}
			})
			return nil
		}},
	))
	for range 60 {
		check(s.Run(scheduler.Frame{Delta: time.Second / 60}))
	}
	fmt.Println(w.Len())
	// Output: 50000
}

// say returns a system's function that prints a word.
func say(word string) func(*scheduler.Job) error {
	return func(*scheduler.Job) error {
		fmt.Println(word)
		return nil
	}
}

func ExampleSystem_order() {
	s := scheduler.New(ecs.NewWorld())
	defer s.Close()
	check(s.Add(
		scheduler.System{Name: "camera", After: []string{"physics"}, Run: say("camera")},
		scheduler.System{Name: "solve", Groups: []string{"physics"}, Run: say("solve")},
		scheduler.System{Name: "input", Before: []string{"physics"}, Run: say("input")},
	))
	check(s.Run(scheduler.Frame{}))
	check(s.SetEnabled("physics", false))
	check(s.Run(scheduler.Frame{}))
	// Output:
	// input
	// solve
	// camera
	// input
	// camera
}

func ExampleSystem_exclusive() {
	w := ecs.NewWorld()
	check(scheduler.RunOnce(w, scheduler.System{Name: "load level", Exclusive: true, Run: func(*scheduler.Job) error {
		door := ecs.Spawn1(w, Position{X: 3})
		fmt.Println(w.Alive(door))
		return nil
	}}, scheduler.Frame{}))
	// Output: true
}

func ExampleCondition() {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()

	type Paused bool
	playing := scheduler.Condition{
		Uses: []ecs.Access{ecs.ReadResource[Paused]()},
		Test: func(job *scheduler.Job) bool {
			paused, _ := ecs.GetResource[Paused](job)
			return !bool(paused)
		},
	}
	check(s.Add(scheduler.System{Name: "think", If: playing, Run: say("thinking")}))

	check(s.Run(scheduler.Frame{}))
	ecs.SetResource(w, Paused(true))
	check(s.Run(scheduler.Frame{}))
	// Output: thinking
}

func ExampleScheduler_AddStage() {
	const Collide, Draw scheduler.Stage = "Collide", "Draw"
	s := scheduler.New(ecs.NewWorld(), scheduler.FixedStep(10*time.Millisecond))
	defer s.Close()
	check(s.AddStage(Collide, scheduler.After(scheduler.Fixed)))
	check(s.AddStage(Draw, scheduler.OutsideFrame()))
	check(s.Add(
		scheduler.System{Name: "fire", Stage: scheduler.Fixed, Run: say("fire")},
		scheduler.System{Name: "hit", Stage: Collide, Run: say("hit")},
		scheduler.System{Name: "draw", Stage: Draw, Pinned: true, Run: func(job *scheduler.Job) error {
			fmt.Println("draw at", job.Alpha())
			return nil
		}},
	))
	check(s.Run(scheduler.Frame{Delta: 25 * time.Millisecond}))
	check(s.RunStage(Draw, scheduler.Frame{}))
	// Output:
	// fire
	// hit
	// fire
	// hit
	// draw at 0.5
}

// A split system may write only its own rows. To affect other entities it sends mail,
// which a later split system looks up for each of its own.
func Example_damage() {
	type Target struct{ Entity ecs.Entity }
	w := ecs.NewWorld()
	dragon := ecs.Spawn1(w, Health{Points: 25_000})
	ecs.SpawnBatch1(w, make([]ecs.Entity, 10_000), Target{dragon})
	s := scheduler.New(w, scheduler.AutoGrain())
	defer s.Close()

	type Hit struct{ Damage int }
	archers, victims := ecs.NewQuery1(w, ecs.Read[Target]()), ecs.NewQuery1(w, ecs.Write[Health]())
	shots, hits := scheduler.NewMailWriter[Hit](w), scheduler.NewMailReader[Hit](w)
	check(s.Add(
		scheduler.System{Name: "shoot", Split: archers, Uses: []ecs.Access{shots}, Run: func(job *scheduler.Job) error {
			archers.Each(job, func(_ ecs.Entity, t *Target) { shots.Send(job, t.Entity.Bits(), Hit{2}) })
			return nil
		}},
		scheduler.System{Name: "wound", Split: victims, Uses: []ecs.Access{hits}, Run: func(job *scheduler.Job) error {
			victims.Each(job, func(e ecs.Entity, health *Health) {
				for _, hit := range hits.For(job, e.Bits()) {
					health.Points -= hit.Damage
				}
			})
			return nil
		}},
	))

	check(s.Run(scheduler.Frame{}))
	fmt.Println(ecs.Get[Health](w, dragon))
	// Output: {5000} true
}

func ExampleReducer() {
	w := ecs.NewWorld()
	ecs.SpawnBatch1(w, make([]ecs.Entity, 10_000), Velocity{X: 3})

	type Energy float64
	bodies := ecs.NewQuery1(w, ecs.Read[Velocity]())
	sum := scheduler.NewSum[Energy](w)
	measure := scheduler.System{Name: "measure", Split: bodies, Uses: []ecs.Access{sum}, Run: func(job *scheduler.Job) error {
		var part Energy
		bodies.Each(job, func(_ ecs.Entity, v *Velocity) { part += Energy(v.X * v.X / 2) })
		sum.Add(job, part)
		return nil
	}}
	check(scheduler.RunOnce(w, measure, scheduler.Frame{}))
	fmt.Println(ecs.GetResource[Energy](w))
	// Output: 45000 true
}

func ExampleJob_Rand() {
	scatter := func(workers, grain int) float64 {
		w := ecs.NewWorld()
		es := make([]ecs.Entity, 10_000)
		ecs.SpawnBatch1(w, es, Velocity{})
		sparks := ecs.NewQuery1(w, ecs.Write[Velocity]())
		s := scheduler.New(w, scheduler.Seed(42), scheduler.Workers(workers))
		defer s.Close()
		check(s.Add(scheduler.System{Name: "scatter", Split: sparks, Grain: grain, Run: func(job *scheduler.Job) error {
			sparks.Each(job, func(e ecs.Entity, v *Velocity) {
				random := job.Rand(e)
				v.X = random.NormFloat64() * float64(1+random.IntN(3))
			})
			return nil
		}}))
		check(s.Run(scheduler.Frame{}))
		v, _ := ecs.Get[Velocity](w, es[9000])
		return v.X
	}
	fmt.Println(scatter(1, 0) == scatter(8, 100))
	// Output: true
}

func ExampleJob_Parallel() {
	w := ecs.NewWorld()
	units := make([]ecs.Entity, 10_000)
	ecs.SpawnBatch1(w, units, Position{X: 35})

	cells := make([]int, len(units))
	findCells := func(piece *scheduler.Job, lo, hi int) {
		for i := lo; i < hi; i++ {
			p, _ := ecs.Get[Position](piece, units[i])
			cells[i] = int(p.X / 10)
		}
	}
	index := scheduler.System{Name: "index", Uses: []ecs.Access{ecs.Read[Position]()}, Run: func(job *scheduler.Job) error {
		job.Parallel(len(units), 1000, findCells)
		counts := scheduler.Scratch[int](job, 5)
		for _, cell := range cells {
			counts[cell]++
		}
		fmt.Println(counts)
		return nil
	}}

	check(scheduler.RunOnce(w, index, scheduler.Frame{}))
	// Output: [0 0 0 10000 0]
}

func ExampleInbox() {
	s := scheduler.New(ecs.NewWorld())
	defer s.Close()

	inbox := scheduler.NewInbox[string](1024)
	tape := map[uint64][]string{}
	inbox.Record(func(frame uint64, batch []string) { tape[frame] = slices.Clone(batch) })
	check(s.Add(scheduler.System{Name: "input", Uses: []ecs.Access{inbox}, Run: func(job *scheduler.Job) error {
		for _, message := range inbox.Drain(job) {
			fmt.Println(job.FrameNumber(), message)
		}
		return nil
	}}))
	check(inbox.Post("jump")) // from any goroutine

	check(s.Run(scheduler.Frame{}))
	fmt.Println(tape)
	// Output:
	// 0 jump
	// map[0:[jump]]
}

func ExampleSystemError() {
	s := scheduler.New(ecs.NewWorld())
	defer s.Close()
	check(s.Add(scheduler.System{Name: "autosave", Run: func(*scheduler.Job) error { return errors.New("disk full") }}))

	if failure, ok := errors.AsType[*scheduler.SystemError](s.Run(scheduler.Frame{})); ok {
		check(s.SetEnabled(failure.System, false))
		fmt.Println(failure)
	}
	// Output: weft: system "autosave": disk full
}

var spawnOne = scheduler.System{Name: "spawn", Run: func(job *scheduler.Job) error {
	commands.Spawn1(job.Commands(), Position{})
	return nil
}}

func ExamplePool_Run() {
	pool := scheduler.NewPool(0)
	defer pool.Close()
	rooms := make([]*scheduler.Scheduler, 1000)
	for i := range rooms {
		rooms[i] = scheduler.New(ecs.NewWorld(), scheduler.Workers(1))
		defer rooms[i].Close()
		check(rooms[i].Add(spawnOne))
	}
	check(pool.Run(len(rooms), func(i int) error {
		return rooms[i].Run(scheduler.Frame{Delta: time.Second / 60})
	}))
	fmt.Println(rooms[999].FrameNumber())
	// Output: 1
}

// Each world keeps its own time on its own goroutine, and all borrow helpers from one pool.
func ExampleTicker() {
	errGameOver := errors.New("game over")
	pool := scheduler.NewPool(0)
	defer pool.Close()
	servers, ctx := errgroup.WithContext(context.Background())
	for range 3 {
		s := scheduler.New(ecs.NewWorld(), scheduler.Share(pool))
		defer s.Close()
		check(s.Add(spawnOne))
		ticker := scheduler.Ticker{
			Interval:  time.Second / 120,
			OnOverrun: func(o scheduler.Overrun) { log.Println("late by", o.Late) },
		}
		servers.Go(func() error {
			return ticker.Run(ctx, func(frame scheduler.Frame) error {
				if s.FrameNumber() == 5 {
					return errGameOver
				}
				return s.Run(frame)
			})
		})
	}
	fmt.Println(servers.Wait())
	// Output: game over
}

func ExampleScheduler_Graph() {
	w := ecs.NewWorld()
	check(ecs.Register[Position](w, ecs.Name("Position")))
	s := scheduler.New(w)
	defer s.Close()
	check(s.Add(
		scheduler.System{Name: "move", Uses: []ecs.Access{ecs.Write[Position]()}, Run: say("move")},
		scheduler.System{Name: "draw", Uses: []ecs.Access{ecs.Read[Position]()}, Run: say("draw")},
	))
	graph, err := s.Graph()
	check(err)
	fmt.Print(graph.DOT())
	// Output:
	// digraph schedule {
	//   rankdir=LR;
	//   node [shape=box];
	//   subgraph cluster_0 {
	//     label="Update";
	//     s0 [label="move"];
	//     s1 [label="draw"];
	//     s0 -> s1 [label="move writes Position, which draw reads"];
	//   }
	// }
}

func ExampleScheduler_SetProfiling() {
	s := scheduler.New(ecs.NewWorld())
	defer s.Close()
	check(s.Add(spawnOne))

	check(s.SetProfiling(scheduler.Profiling{Times: true, Timeline: 10}))
	for range 100 {
		check(s.Run(scheduler.Frame{}))
	}
	graph, err := s.Graph()
	check(err)
	for _, stage := range graph.Stages {
		for _, system := range stage.Systems {
			fmt.Println(stage.Stage, system.Name, system.Runs) // and system.Time
		}
	}
	// Output: Update spawn 100
}
