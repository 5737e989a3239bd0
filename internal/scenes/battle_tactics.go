package scenes

import (
	"math"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

// orders is the resource in which each commander tells its army where to go.
type orders [2]struct {
	Goal    systems.Vec2
	Advance bool
}

// commander is the state of the script that leads an army.
type commander struct {
	Team team
	Wait int // Wait counts the frames until its next order.
}

// command runs the commanders. One halts its army for a second when it takes over, and then keeps
// sending it at the enemy tank that is nearest to the army's middle. When it dies, another tank takes over.
func command(w *ecs.World, tanks *ecs.Query2[systems.Position2, tank]) scheduler.System {
	s := systems.RunScripts(w, systems.Behavior[commander]{
		Uses: []ecs.Access{tanks, ecs.ReadResource[field](), ecs.WriteResource[orders]()},
		Start: func(job *scheduler.Job, _ ecs.Entity, c *commander) error {
			ecs.MutResource[orders](job)[c.Team.index()].Advance, c.Wait = false, 60
			return nil
		},
		Update: func(job *scheduler.Job, _ ecs.Entity, c *commander) error {
			if c.Wait--; c.Wait > 0 {
				return nil
			}
			var sum systems.Vec2
			var count float64
			tanks.Each(job, func(_ ecs.Entity, p *systems.Position2, t *tank) {
				if t.Team == c.Team {
					sum, count = sum.Add(systems.Vec2(*p)), count+1
				}
			})
			all, _ := ecs.GetResource[field](job)
			enemy, found := nearestEnemy(&all, c.Team, sum.Scale(1/count), math.Inf(1))
			order := &ecs.MutResource[orders](job)[c.Team.index()]
			order.Goal, order.Advance, c.Wait = systems.Vec2(enemy.Position), found, 30
			return nil
		},
		Stop: func(w *ecs.World, _ ecs.Entity, c *commander) {
			var successor ecs.Entity
			tanks.EachWhile(w, func(e ecs.Entity, _ *systems.Position2, t *tank) bool {
				if t.Team == c.Team && t.Health > 0 {
					successor = e
				}
				return successor.IsZero()
			})
			_ = ecs.Add(w, successor, systems.Script[commander]{State: *c}) // This fails only if the army is gone.
		},
	})
	s.Name = "command"
	return s
}

func nearestEnemy(all *field, side team, from systems.Vec2, radius float64) (systems.Neighbor[tank], bool) {
	var nearest [1]systems.Neighbor[tank]
	found := all.Nearest(nearest[:], systems.Position2(from), radius, func(n systems.Neighbor[tank]) bool {
		return n.Value.Team != side
	})
	return nearest[0], len(found) > 0
}

// acquire gives idle turrets the nearest enemy in range. Each looks out once in sixteen frames.
func acquire(w *ecs.World) scheduler.System {
	idle := ecs.NewQuery2(w, ecs.Read[placement](), ecs.Read[turret](), ecs.Without[target]())
	return scheduler.System{
		Name: "acquire", Split: idle, Grain: 256, Uses: []ecs.Access{ecs.ReadResource[field]()},
		Run: func(job *scheduler.Job) error {
			all, _ := ecs.GetResource[field](job)
			idle.Each(job, func(e ecs.Entity, p *placement, t *turret) {
				if job.Rand(e).IntN(16) != 0 {
					return
				}
				if enemy, found := nearestEnemy(&all, t.Team, p.Value.Origin, gunRange); found {
					commands.Relate(job.Commands(), e, enemy.Entity, target{})
				}
			})
			return nil
		},
	}
}

// drive has tanks keep their distance, and follow their orders unless they have a target or another is in the way.
func drive(w *ecs.World) scheduler.System {
	tanks := ecs.NewQuery3(w, ecs.Read[systems.Position2](), ecs.Read[tank](), ecs.Write[systems.Velocity2]())
	return scheduler.System{
		Name: "drive", Split: tanks, Grain: 256,
		Uses: []ecs.Access{ecs.ReadResource[field](), ecs.ReadResource[orders](), ecs.With[target]()},
		Run: func(job *scheduler.Job) error {
			all, _ := ecs.GetResource[field](job)
			given, _ := ecs.GetResource[orders](job)
			tanks.Each(job, func(e ecs.Entity, p *systems.Position2, t *tank, v *systems.Velocity2) {
				at, order := systems.Vec2(*p), given[t.Team.index()]
				for gun := range ecs.Children(job, e) {
					order.Advance = order.Advance && !ecs.Has[target](job, gun)
				}
				var course systems.Vec2
				ahead := order.Goal.Sub(at).Unit()
				for other := range all.Within(*p, tankSpacing) {
					away := at.Sub(systems.Vec2(other.Position))
					course = course.Add(away.Scale(tankSpacing*tankSpacing - away.Dot(away)))
					order.Advance = order.Advance && away.Dot(ahead) > -tankSpacing/2
				}
				if order.Advance {
					course = course.Add(ahead)
				}
				*v = systems.Velocity2(course.Scale(tankSpeed / max(course.Len(), 1)))
			})
			return nil
		},
	}
}

// aim turns turrets towards their targets, and gives up those that have left their range.
func aim(w *ecs.World) scheduler.System {
	aiming := ecs.NewQuery1(w, ecs.Write[systems.Transform2](), ecs.With[turret](), ecs.With[target]())
	return scheduler.System{
		Name: "aim", Split: aiming, Uses: []ecs.Access{ecs.Read[systems.Position2]()},
		Run: func(job *scheduler.Job) error {
			positions := ecs.NewLookup[systems.Position2](job)
			aiming.Each(job, func(e ecs.Entity, t *systems.Transform2) {
				from, _ := positions.Get(ecs.Parent(job, e))
				for enemy := range ecs.Targets[target](job, e) {
					to, _ := positions.Get(enemy)
					line := systems.Vec2(to).Sub(systems.Vec2(from))
					t.X = line.Unit()
					t.Y = systems.Vec2{X: -t.X.Y, Y: t.X.X}
					if line.Len() > gunRange {
						commands.Unrelate[target](job.Commands(), e, enemy)
					}
				}
			})
			return nil
		},
	}
}
