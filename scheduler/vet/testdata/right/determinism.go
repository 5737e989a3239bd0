package right

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func seeded() System {
	random := rand.New(rand.NewPCG(1, uint64(time.Now().Unix())))
	return System{Run: func(job *Job) error {
		_ = random.IntN(6) + job.Rand(e).IntN(6) + rand.New(rand.NewPCG(job.FrameNumber(), 0)).IntN(6)
		start := time.Now() //weft:ignore only the log sees it
		println(start.Add(job.Frame.Delta).String())
		return nil
	}}
}

func mapOrder(w *ecs.World, damage map[ecs.Entity]int) System {
	sum := scheduler.NewSum[Score](w)
	return System{Uses: Uses{sum, ecs.Write[Health](), ecs.Write[Position](), ecs.Write[Bag]()}, Run: func(job *Job) error {
		for _, victim := range slices.SortedFunc(maps.Keys(damage), ecs.Entity.Compare) {
			job.Commands().Despawn(victim)
		}
		var victims, others []ecs.Entity
		for victim := range damage {
			victims, others = append(victims, victim), append(others, victim)
		}
		ecs.Mut[Health](job, e).Points = len(victims)
		sort.Slice(victims, func(i, j int) bool { return victims[i].Compare(victims[j]) < 0 })
		job.Commands().DespawnBatch(victims)
		for _, other := range inOrder(others) {
			job.Commands().Despawn(other)
		}
		h, bag, total := ecs.Mut[Health](job, e), ecs.Mut[Bag](job, e), 0
		for victim, d := range damage {
			ecs.Mut[Health](job, victim).Points -= d
			p := ecs.Mut[Position](job, victim)
			p.X += job.Rand(victim).Float64()
			total += d
			h.Points = max(h.Points, d)
			if d > h.Points {
				h.Points = d
			}
			bag.Counts[victim.String()] = d
			bag.Items = append(bag.Items, d)
			sum.Add(job, Score(d))
			delete(damage, victim)
		}
		slices.Sort(bag.Items)
		for range damage {
			job.Commands().Spawn()
		}
		for victim := range damage {
			if victim == e {
				job.Commands().Despawn(victim)
			}
		}
		var twice int
		for victim, d := range damage {
			twice = 2 * d
			ecs.Mut[Health](job, victim).Points = twice
		}
		h.Points = total
		return nil
	}}
}

func inOrder(es []ecs.Entity) []ecs.Entity {
	return slices.SortedFunc(slices.Values(es), ecs.Entity.Compare)
}
