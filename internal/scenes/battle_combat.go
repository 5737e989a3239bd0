package scenes

import (
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

const (
	shellSpeed = 30.0
	shellLife  = 600 * time.Millisecond
	// A shell does between these many points of damage, and the heavier hits stun.
	leastDamage, stunDamage, mostDamage = 10, 35, 40
	stunTime                            = 750 * time.Millisecond
)

// muzzle is where shells leave a turret, in its own plane.
var muzzle = systems.Vec2{X: 0.8}

// fire has each turret with a target shoot whenever it has reloaded.
func fire(w *ecs.World) (scheduler.System, error) {
	var shells [2]*ecs.Prefab
	for _, side := range []team{red, blue} {
		model := ecs.Spawn5(w, shell{side}, systems.Position2{}, systems.Velocity2{}, systems.Lifetime{Left: shellLife},
			systems.Collider{Radius: 0.2, Layers: shellLayer, Ignores: shellLayer | side.layer()})
		var err error
		if shells[side], err = ecs.NewPrefab(w, model); err != nil {
			return scheduler.System{}, err
		}
		w.Despawn(model)
	}
	reloads := ecs.NewEventReader[systems.Alarm[reload]](w)
	return scheduler.System{
		Name: "fire", Uses: []ecs.Access{reloads, ecs.Read[turret](), ecs.Read[placement](), ecs.With[target]()},
		Run: func(job *scheduler.Job) error {
			for loaded := range reloads.Read(job) {
				if ecs.Has[target](job, loaded.Entity) {
					gun, _ := ecs.Get[turret](job, loaded.Entity)
					at, _ := ecs.Get[placement](job, loaded.Entity)
					shot := commands.Instantiate(job.Commands(), shells[gun.Team.index()])
					commands.Add(job.Commands(), shot, systems.Position2(at.Value.Apply(muzzle)))
					commands.Add(job.Commands(), shot, systems.Velocity2(at.Value.X.Scale(shellSpeed)))
				}
			}
			return nil
		},
	}, nil
}

// strike turns each touch of a shell and a tank, which are all that their layers allow, into damage.
func strike(w *ecs.World) scheduler.System {
	overlaps, damages := ecs.NewEventReader[systems.Overlap](w), ecs.NewEventWriter[damage](w)
	return scheduler.System{Name: "strike", Uses: []ecs.Access{overlaps, damages, ecs.With[shell]()}, Run: func(job *scheduler.Job) error {
		for touch := range overlaps.Read(job) {
			shot, victim := touch.A, touch.B
			if !ecs.Has[shell](job, shot) {
				shot, victim = victim, shot
			}
			if touch.Began {
				damages.Send(job, damage{victim, leastDamage + job.Rand(shot).IntN(mostDamage-leastDamage+1)})
				job.Commands().Despawn(shot)
			}
		}
		return nil
	}}
}

// suffer takes damage from health, and destroys or stuns.
func suffer(w *ecs.World) scheduler.System {
	damages := ecs.NewEventReader[damage](w)
	return scheduler.System{
		Name: "suffer", Uses: []ecs.Access{damages, ecs.Write[tank](), ecs.Write[systems.Timer[stun]]()},
		Run: func(job *scheduler.Job) error {
			for hit := range damages.Read(job) {
				t := ecs.Mut[tank](job, hit.Tank)
				if t == nil {
					continue
				}
				if t.Health -= hit.Points; t.Health <= 0 {
					job.Commands().Despawn(hit.Tank)
				} else if hit.Points >= stunDamage {
					ecs.Mut[systems.Timer[stun]](job, hit.Tank).Left = stunTime
					setTankEnabled(job, hit.Tank, false)
				}
			}
			return nil
		},
	}
}

// revive enables the tanks whose stun has worn off.
func revive(w *ecs.World) scheduler.System {
	recoveries := ecs.NewEventReader[systems.Alarm[stun]](w)
	return scheduler.System{Name: "revive", Uses: []ecs.Access{recoveries}, Run: func(job *scheduler.Job) error {
		for recovered := range recoveries.Read(job) {
			setTankEnabled(job, recovered.Entity, true)
		}
		return nil
	}}
}

func setTankEnabled(job *scheduler.Job, tank ecs.Entity, on bool) {
	job.Commands().SetEntityEnabled(tank, on)
	for gun := range ecs.Children(job, tank) {
		job.Commands().SetEntityEnabled(gun, on)
	}
}
