package bench

import (
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	label    struct{ Text string }
	shield   struct{ Points int }
	poisoned struct{ Damage int }
	building struct{ Floors int }
	supplies struct{}
)

// gameWorld returns a world with what games have beside their units: tracked, toggled and sparse types,
// versions, and buildings with hooks, links and children.
func gameWorld() *ecs.World {
	w := ecs.NewWorld()
	must(ecs.Register[position](w, ecs.Tracked()))
	must(ecs.Register[shield](w, ecs.Toggled()))
	must(ecs.Register[poisoned](w, ecs.Sparse()))
	must(ecs.Register[supplies](w, ecs.Relation()))
	ecs.OnAdd(w, func(_ ecs.Entity, b *building) { b.Floors++ })
	ecs.OnRemove(w, func(ecs.Entity, *building) {})
	for range 100 {
		depot, shop := ecs.Spawn1(w, building{}), ecs.Spawn1(w, building{})
		must(ecs.Relate(w, depot, shop, supplies{}))
		must(ecs.SetParent(w, w.Spawn(), shop))
	}
	w.KeepVersions(8)
	return w
}

// The frame is that of BenchmarkShareOfApplying in a world as games have it. Its units hold strings, some are disabled,
// one in a hundred is poisoned and one in a hundred is despawned twice. A reader and the versions learn of each despawn.
func BenchmarkShareOfApplyingInAGame(b *testing.B) {
	const n, period = 100_000, 10
	w := gameWorld()
	for i := range n {
		e := ecs.Spawn4(w, position{}, velocity{1, 2}, age{i * 7919 % period}, label{"unit"})
		if i*7919%period >= period/2 {
			must(ecs.Add(w, e, shield{}))
		}
		must(w.SetEntityEnabled(e, i%5000 != 0))
	}
	moving := ecs.NewQuery2(w, ecs.Write[position](), ecs.Read[velocity]())
	aging := ecs.NewQuery1(w, ecs.Write[age]())
	young := ecs.NewQuery1(w, ecs.Read[age](), ecs.Without[shield]())
	deaths := ecs.NewRemovalReader[label](w)

	s := scheduler.New(w)
	defer s.Close()
	must(s.Add(
		scheduler.System{Name: "version", Exclusive: true, Run: func(*scheduler.Job) error {
			w.NextVersion()
			return nil
		}},
		scheduler.System{Name: "mourn", Uses: []ecs.Access{deaths}, Run: func(job *scheduler.Job) error {
			deaths.Read(job)(func(ecs.Entity) bool { return true })
			return nil
		}},
		scheduler.System{Name: "move", Split: moving, Run: func(job *scheduler.Job) error {
			moving.Each(job, func(_ ecs.Entity, p *position, v *velocity) { p.X, p.Y = p.X+v.X, p.Y+v.Y })
			return nil
		}},
		scheduler.System{Name: "replace", Split: aging, Run: func(job *scheduler.Job) error {
			list := job.Commands()
			aging.Each(job, func(e ecs.Entity, a *age) {
				a.Frames++
				if a.Frames == period {
					list.Despawn(e)
					if e.Bits()%100 == 0 {
						list.Despawn(e)
					}
					commands.Spawn4(list, position{}, velocity{1, 2}, age{}, label{"unit"})
				}
			})
			return nil
		}},
		scheduler.System{Name: "mature", Split: young, Run: func(job *scheduler.Job) error {
			list := job.Commands()
			young.Each(job, func(e ecs.Entity, a *age) {
				if a.Frames == period/2 {
					commands.Add(list, e, shield{})
					if e.Bits()%100 == 1 {
						commands.Add(list, e, poisoned{})
					}
				}
			})
			return nil
		}},
	))
	for range 4 * period {
		must(s.Run(oneFrame))
	}
	reportApplying(b, s, 30_200)
}
