package meadow

import (
	"math/rand/v2"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

const (
	heroSpeed = 90                      // pixels a second
	reach     = 11                      // of a bite, in pixels
	safeTime  = 1500 * time.Millisecond // after a bite
)

// remember also runs during a pause, so that what is drawn between two steps stands still.
func remember(w *ecs.World) scheduler.System {
	bodies := ecs.NewQuery2(w, ecs.Read[systems.Position2](), ecs.Write[Previous]())
	return scheduler.System{Name: "remember", Stage: scheduler.Fixed, Split: bodies, Run: func(job *scheduler.Job) error {
		bodies.Each(job, func(_ ecs.Entity, now *systems.Position2, was *Previous) { *was = Previous(*now) })
		return nil
	}}
}

func steer(w *ecs.World) scheduler.System {
	heroes := ecs.NewQuery3(w, ecs.Write[Hero](), ecs.Write[systems.Velocity2](), ecs.Write[Sprite]())
	return scheduler.System{Name: "steer", Uses: []ecs.Access{heroes, ecs.ReadResource[Input]()}, Run: func(job *scheduler.Job) error {
		input, _ := ecs.GetResource[Input](job)
		heroes.Each(job, func(_ ecs.Entity, hero *Hero, v *systems.Velocity2, sprite *Sprite) {
			*v = systems.Velocity2(input.Move.Unit().Scale(heroSpeed))
			hero.Safe = max(hero.Safe-job.Frame.Delta, 0)
			sprite.Image = "hero"
			if hero.Safe > 0 {
				sprite.Image = "hurt hero"
			}
		})
		return nil
	}}
}

func hunt(w *ecs.World) scheduler.System {
	slimes := ecs.NewQuery4(w, ecs.Read[Slime](), ecs.Read[systems.Position2](), ecs.Write[systems.Velocity2](), ecs.Write[Sprite]())
	heroes := ecs.NewQuery2(w, ecs.Read[Hero](), ecs.Read[systems.Position2]())
	return scheduler.System{Name: "hunt", Split: slimes, Uses: []ecs.Access{heroes}, Run: func(job *scheduler.Job) error {
		_, hero, prey, err := heroes.Single(job)
		if err != nil {
			return err
		}
		slimes.Each(job, func(e ecs.Entity, slime *Slime, at *systems.Position2, v *systems.Velocity2, sprite *Sprite) {
			way, random := systems.Vec2(*prey).Sub(systems.Vec2(*at)), job.Rand(e)
			switch {
			case way.Len() < slime.Sight && hero.Safe == 0:
				*v, sprite.Image = systems.Velocity2(way.Unit().Scale(slime.Speed)), "angry slime"
			case way.Len() < slime.Sight: // They back off after a bite.
				*v, sprite.Image = systems.Velocity2(way.Unit().Scale(-slime.Speed)), "slime"
			case random.IntN(50) == 0:
				*v, sprite.Image = anyWay(random, slime.Speed/2), "slime"
			}
		})
		return nil
	}}
}

func anyWay(random *rand.Rand, speed float64) systems.Velocity2 {
	return systems.Velocity2(systems.Vec2{X: random.Float64() - 0.5, Y: random.Float64() - 0.5}.Unit().Scale(speed))
}

// fence keeps what moves on the meadow, and below the score.
func fence(w *ecs.World) scheduler.System {
	movers := ecs.NewQuery1(w, ecs.Write[systems.Position2](), ecs.With[systems.Velocity2]())
	return scheduler.System{Name: "fence", Split: movers, Run: func(job *scheduler.Job) error {
		movers.Each(job, func(_ ecs.Entity, at *systems.Position2) {
			at.X, at.Y = min(max(at.X, 8), Width-8), min(max(at.Y, 24), Height-8)
		})
		return nil
	}}
}

func bite(w *ecs.World) scheduler.System {
	heroes := ecs.NewQuery2(w, ecs.Write[Hero](), ecs.Read[systems.Position2]())
	slimes := ecs.NewQuery1(w, ecs.Read[systems.Position2](), ecs.With[Slime]())
	return scheduler.System{Name: "bite", Uses: []ecs.Access{heroes, slimes, ecs.WriteResource[Score]()}, Run: func(job *scheduler.Job) error {
		_, hero, prey, err := heroes.Single(job)
		if err != nil {
			return err
		}
		score := ecs.MutResource[Score](job)
		slimes.Each(job, func(_ ecs.Entity, at *systems.Position2) {
			if hero.Safe == 0 && systems.Vec2(*prey).Sub(systems.Vec2(*at)).Len() < reach {
				score.Lives--
				hero.Safe = safeTime
			}
		})
		if score.Lives == 0 {
			scheduler.SetState(job, Lost)
		}
		return nil
	}}
}

// gather takes the gems that the hero has run into. Only they and the hero have colliders.
func gather(w *ecs.World) scheduler.System {
	overlaps := ecs.NewEventReader[systems.Overlap](w)
	gems := ecs.NewQuery1(w, ecs.Read[systems.Position2](), ecs.With[Gem]())
	uses := []ecs.Access{overlaps, gems, ecs.WriteResource[Score]()}
	return scheduler.System{Name: "gather", If: scheduler.HasEvents(overlaps), Uses: uses, Run: func(job *scheduler.Job) error {
		score := ecs.MutResource[Score](job)
		for overlap := range overlaps.Read(job) {
			for _, e := range []ecs.Entity{overlap.A, overlap.B} {
				if at, isGem := gems.Get(job, e); isGem {
					score.Gems++
					job.Commands().Despawn(e)
					sparkle(job.Commands(), job.Rand(e), *at)
				}
			}
		}
		if score.Gems == score.Goal {
			scheduler.SetState(job, Won)
		}
		return nil
	}}
}

func sparkle(list *commands.List, random *rand.Rand, at systems.Position2) {
	type spark struct {
		systems.Position2
		Previous
		systems.Velocity2
		systems.Lifetime
		Sprite
		scheduler.DespawnOnExit[Screen]
	}
	for range 12 {
		commands.SpawnBundle(list, spark{
			at, Previous(at), anyWay(random, 50), systems.Lifetime{Left: 400 * time.Millisecond},
			Sprite{Image: "spark", Depth: 4}, scheduler.DespawnOnExit[Screen]{State: Playing},
		})
	}
}
