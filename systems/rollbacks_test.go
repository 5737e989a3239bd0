package systems_test

import (
	"errors"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
	"github.com/weft-ecs/weft/systems"
)

// A breeder spawns a drifter with a child whenever its timer rings, and counts what overlaps.
type breeder struct{ Starts, Overlaps int }

func setUpEverything(w *ecs.World, s *scheduler.Scheduler) error {
	flat, solid := must(systems.Propagate[systems.Transform2](w)), must(systems.Propagate[systems.Transform3](w))
	alarms, overlaps := ecs.NewEventReader[systems.Alarm[breeder]](w), ecs.NewEventReader[systems.Overlap](w)
	scripts := systems.RunScripts(w, systems.Behavior[breeder]{
		Uses:  []ecs.Access{alarms, overlaps},
		Start: func(_ *scheduler.Job, _ ecs.Entity, b *breeder) error { b.Starts++; return nil },
		Update: func(job *scheduler.Job, e ecs.Entity, b *breeder) error {
			for range overlaps.Read(job) {
				b.Overlaps++
			}
			for alarm := range alarms.Read(job) {
				if alarm.Entity == e {
					spawnDrifter(job.Commands(), job.Rand(e).Float64())
				}
			}
			return nil
		},
	})
	ecs.Spawn2(w, systems.Script[breeder]{}, systems.Timer[breeder]{Period: time.Second / 30})
	var list commands.List
	spawnDrifter(&list, 0)
	return errors.Join(list.Apply(w), s.Add(
		systems.Accelerate2(w), systems.Move2(w), systems.Accelerate3(w), systems.Move3(w), systems.Place2(w), systems.Place3(w), flat, solid,
		systems.BuildGrid[systems.Collider](w, 2), systems.DetectOverlaps(w), systems.Countdown[breeder](w), scripts, systems.Expire(w)))
}

func spawnDrifter(list *commands.List, speed float64) {
	flat, solid := systems.NewTransform2(systems.Vec2{X: 1}, 0, 1), systems.NewTransform3(systems.Vec3{X: 1}, systems.Vec3{Z: 1}, 0, 1)
	e := commands.Spawn4(list, systems.Position2{}, systems.Velocity2{X: 30 * speed}, systems.Acceleration2{Y: 9}, systems.Collider{Radius: 1})
	commands.Add(list, e, systems.Lifetime{Left: time.Second / 5})
	commands.Add(list, e, flat)
	child := commands.Spawn4(list, systems.Position3{}, systems.Velocity3{Z: speed}, systems.Acceleration3{X: 1}, solid)
	commands.Add(list, child, flat)
	commands.Add(list, child, systems.Script[breeder]{})
	commands.SetParent(list, child, e)
}

func TestSystemsKeepNoStateOutsideTheWorld(t *testing.T) {
	if err := schedtest.Check(schedtest.Config{Setup: setUpEverything, Frames: 30, Shuffles: 2, Rollbacks: true}); err != nil {
		t.Error(err)
	}
}
