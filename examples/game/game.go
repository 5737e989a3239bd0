package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

const (
	step                 = 20 * time.Millisecond
	draw scheduler.Stage = "Draw"
)

type (
	sprite struct {
		Depth int
		Image string // a name and not a texture, so that it can be saved
	}
	// previous is where an entity was one step ago.
	previous systems.Position2
)

// A renderer stands for a graphics API, which only the main goroutine may call.
type renderer interface {
	Draw(image string, x, y float64)
}

type game struct {
	world  *ecs.World
	play   *scheduler.Scheduler
	path   string // of the save
	paused bool   // not in the world, so a save does not hold it
}

func newGame(screen renderer, path string) (*game, error) {
	w := ecs.NewWorld()
	g := &game{world: w, play: scheduler.New(w, scheduler.FixedStep(step)), path: path}
	spawn := func(image string, depth int, speed float64) {
		ecs.Spawn4(w, sprite{Depth: depth, Image: image}, previous{}, systems.Position2{}, systems.Velocity2{X: speed})
	}
	spawn("hero", 2, 100)
	spawn("hills", 0, 0)
	spawn("cloud", 1, -10)

	move := systems.Move2(w)
	move.Stage = scheduler.Fixed
	return g, errors.Join(
		g.play.AddStage(draw, scheduler.OutsideFrame()),
		g.play.Add(remember(w), move, drawSprites(w, screen)),
	)
}

func remember(w *ecs.World) scheduler.System {
	bodies := ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Write[previous]())
	return scheduler.System{Name: "remember", Stage: scheduler.Fixed, Split: bodies, Run: func(job *scheduler.Job) error {
		bodies.Each(job, func(_ ecs.Entity, now *systems.Position2, was *previous) { *was = previous(*now) })
		return nil
	}}
}

func drawSprites(w *ecs.World, screen renderer) scheduler.System {
	sprites := ecs.NewQuery3(w, ecs.Read[sprite](), ecs.Read[previous](), ecs.Read[systems.Position2]())
	byDepth := func(a, b *sprite) int { return cmp.Compare(a.Depth, b.Depth) }
	return scheduler.System{Name: "sprites", Stage: draw, Pinned: true, Uses: []ecs.Access{sprites}, Run: func(job *scheduler.Job) error {
		alpha := job.Alpha()
		sprites.EachSorted(job, byDepth, func(_ ecs.Entity, s *sprite, was *previous, now *systems.Position2) {
			screen.Draw(s.Image, was.X+alpha*(now.X-was.X), was.Y+alpha*(now.Y-was.Y))
		})
		return nil
	}}
}
