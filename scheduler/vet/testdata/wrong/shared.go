package wrong

import (
	"math/rand/v2"
	"sync"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

var moved int

type tally struct {
	q     *ecs.Query1[Health]
	total int
}

func (t *tally) run(job *Job) error {
	t.q.Each(job, func(_ ecs.Entity, h *Health) { t.total += h.Points }) // want `race to write t.total`
	return nil
}

func splitJobs(w *ecs.World) []System {
	q := ecs.NewQuery1(w, ecs.Read[Health]())
	var dead []ecs.Entity
	seen, counts, random := map[ecs.Entity]bool{}, make([]int, 2), rand.New(rand.NewPCG(1, 2))
	t := &tally{q: q}
	return []System{{Name: "a", Split: q, Run: func(job *Job) error {
		q.Each(job, func(e ecs.Entity, _ *Health) {
			moved++                // want `system "a" is split, so its jobs race to write moved`
			dead = append(dead, e) // want `write dead`
			seen[e] = true         // want `write seen`
			counts[0]++            // want `write counts`
			random.Float64()       // want `write random`
		})
		for i := range counts {
			counts[i] = 0 // want `write counts`
		}
		return nil
	}}, {Split: t.q, Run: t.run}}
}

func unlocked(w *ecs.World) System {
	var mu sync.Mutex
	n := 0
	return System{Split: ecs.NewQuery0(w), Run: func(*Job) error {
		mu.Lock()
		n++
		mu.Unlock()
		n++ // want `race to write n`
		return nil
	}}
}

func sharedByPieces(values []int) System {
	return System{Run: func(job *Job) error {
		sum, out := 0, make([]int, 1)
		job.Parallel(len(values), 1, func(_ *Job, lo, hi int) {
			for _, v := range values[lo:hi] {
				sum += v   // want `the pieces of a parallel loop of the system race to write sum`
				out[0] = v // want `write out`
			}
		})
		return nil
	}}
}

func twoSystems(s *scheduler.Scheduler) error {
	wind := 0
	return s.Add(
		System{Name: "blow", Run: func(*Job) error {
			wind++ // want `system "blow" writes wind, which system "sail" uses too`
			return nil
		}},
		System{Name: "sail", Uses: Uses{ecs.Write[Health]()}, Run: func(job *Job) error {
			ecs.Mut[Health](job, e).Points = wind
			return nil
		}},
	)
}

type state struct {
	kills  int
	byName map[string]int
}

func count(s *state) System {
	return System{Name: "count", Run: func(*Job) error {
		s.kills++       // want `writes s.kills, which system "show" uses too`
		s.byName["a"]++ // want `writes s.byName`
		return nil
	}}
}

type display struct{ state *state }

func (d *display) show(*Job) error {
	for name := range d.state.byName {
		println(name, d.state.kills)
	}
	return nil
}

func twoConstructors(sched *scheduler.Scheduler) error {
	s := &state{byName: map[string]int{}}
	d := &display{state: s}
	return sched.Add(count(s), System{Name: "show", Run: d.show})
}
