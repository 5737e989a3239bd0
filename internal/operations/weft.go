package operations

import (
	"errors"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// fixture is a world of entities with a position and a velocity.
type fixture struct {
	w  *ecs.World
	es []ecs.Entity
}

func newFixture(n int, store ...ecs.ComponentOption) *fixture {
	f := &fixture{ecs.NewWorld(), make([]ecs.Entity, n)}
	must(errors.Join(ecs.Register[position](f.w, store...), ecs.Register[velocity](f.w, store...), ecs.Register[health](f.w, store...)))
	f.fill()
	return f
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (f *fixture) fill()      { ecs.SpawnBatch2(f.w, f.es, position{}, velocity{1, 2}) }
func (f *fixture) empty()     { f.w.DespawnBatch(f.es) }
func (f *fixture) refill()    { f.empty(); f.fill() }
func (f *fixture) addAll()    { must(ecs.AddBatch(f.w, f.es, health{1, 2})) }
func (f *fixture) removeAll() { must(ecs.RemoveBatch[health](f.w, f.es)) }

func (f *fixture) alive() float64 { return float64(f.w.Len()) }

func (f *fixture) holders() float64 {
	return float64(ecs.NewQuery0(f.w, ecs.With[health]()).Count(f.w))
}

func (f *fixture) distance() (sum float64) {
	ecs.NewQuery1(f.w, ecs.Read[position]()).Each(f.w, func(_ ecs.Entity, p *position) { sum += p.X + p.Y })
	return sum
}

func query1(f *fixture) Trial {
	q := ecs.NewQuery1(f.w, ecs.Write[position]())
	return Trial{nothing, func() { q.Each(f.w, func(_ ecs.Entity, p *position) { p.X++ }) }, f.distance}
}

func query2(f *fixture) Trial {
	q := ecs.NewQuery2(f.w, ecs.Write[position](), ecs.Read[velocity]())
	return Trial{nothing, func() {
		q.Each(f.w, func(_ ecs.Entity, p *position, v *velocity) {
			p.X += v.X
			p.Y += v.Y
		})
	}, f.distance}
}

// summing is the trial of a loop that adds values up.
func summing(loop func() float64) Trial {
	var sum float64
	return Trial{nothing, func() { sum = loop() }, func() float64 { return sum }}
}

func get(f *fixture) Trial {
	return summing(func() (sum float64) {
		for _, e := range f.es {
			v, _ := ecs.Get[velocity](f.w, e)
			sum += v.X
		}
		return sum
	})
}

func lookup(f *fixture) Trial {
	return summing(func() (sum float64) {
		velocities := ecs.NewLookup[velocity](f.w)
		for _, e := range f.es {
			v, _ := velocities.Get(e)
			sum += v.X
		}
		return sum
	})
}

func add(f *fixture) Trial {
	return Trial{f.refill, func() {
		for _, e := range f.es {
			must(ecs.Add(f.w, e, health{1, 2}))
		}
	}, f.holders}
}

func remove(f *fixture) Trial {
	return Trial{func() { f.refill(); f.addAll() }, func() {
		for _, e := range f.es {
			must(ecs.Remove[health](f.w, e))
		}
	}, f.holders}
}

func spawn(f *fixture) Trial {
	return Trial{f.empty, func() {
		for i := range f.es {
			f.es[i] = ecs.Spawn2(f.w, position{}, velocity{1, 2})
		}
	}, f.alive}
}

func despawn(f *fixture) Trial {
	return Trial{f.refill, func() {
		for _, e := range f.es {
			f.w.Despawn(e)
		}
	}, f.alive}
}

func batchSpawn(f *fixture) Trial   { return Trial{f.empty, f.fill, f.alive} }
func batchDespawn(f *fixture) Trial { return Trial{f.refill, f.empty, f.alive} }

func batchAddRemove(f *fixture) Trial {
	return Trial{nothing, func() { f.addAll(); f.removeAll() }, f.holders}
}

func commandsAddRemove(f *fixture) Trial {
	list := new(commands.List)
	return Trial{nothing, func() {
		for _, e := range f.es {
			commands.Add(list, e, health{1, 2})
		}
		must(list.Apply(f.w))
		for _, e := range f.es {
			commands.Remove[health](list, e)
		}
		must(list.Apply(f.w))
	}, f.holders}
}
