package wrong

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func chance() System {
	return System{Name: "a", Run: func(*Job) error {
		start := time.Now() // want `system "a" reads the clock`
		time.Since(start)   // want `clock`
		rand.IntN(6)        // want `global random numbers.*job.Rand`
		jitter()
		return nil
	}}
}

func jitter() float64 {
	return rand.NormFloat64() // want `global random`
}

func mapOrder(w *ecs.World, damage map[ecs.Entity]float64) System {
	hits := ecs.NewEventWriter[Hit](w)
	return System{Uses: Uses{hits, ecs.Write[Position](), ecs.Write[Target](), ecs.Write[Bag]()}, Run: func(job *Job) error {
		for victim := range damage { // want `ranges over a map, whose order differs from run to run and reaches the world through Despawn`
			job.Commands().Despawn(victim)
		}
		for victim := range maps.Keys(damage) { // want `through Send`
			hits.Send(job, Hit{victim})
		}
		for _, d := range damage { // want `through Spawn1`
			splash(job, d)
		}
		var victims []ecs.Entity
		for victim := range damage { // want `through DespawnBatch`
			victims = append(victims, victim)
		}
		job.Commands().DespawnBatch(victims)
		for _, victim := range slices.Collect(maps.Keys(damage)) { // want `through Add`
			commands.Add(job.Commands(), victim, Player{})
		}
		p, t, bag, sum := ecs.Mut[Position](job, e), ecs.Mut[Target](job, e), ecs.Mut[Bag](job, e), 0.0
		for _, d := range damage { // want `through p.X`
			sum += d
		}
		p.X = sum / 2
		for victim := range damage { // want `through t.Entity`
			t.Entity = victim
		}
		for _, d := range damage { // want `through bag.Items`
			bag.Items = append(bag.Items, int(d))
		}
		random := job.Rand(e)
		for victim := range damage { // want `the random numbers`
			ecs.Mut[Position](job, victim).X = random.Float64()
		}
		return nil
	}}
}

func splash(job *Job, x float64) { commands.Spawn1(job.Commands(), Position{X: x}) }
