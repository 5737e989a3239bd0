package right

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func byName(w *ecs.World, s *scheduler.Scheduler, mana ecs.Type, x ecs.Field[float64]) error {
	position, _ := w.Type("Position")
	q, err := ecs.NewTypeQuery(w, []ecs.TypeTerm{position.Write(), mana.Read().Optional()}, mana.Changed())
	if err != nil {
		return err
	}
	moved := ecs.NewQuery0(w, position.Changed())
	walkers := ecs.NewQuery1(w, ecs.Write[Position]())
	count := 0
	return s.Add(
		System{Name: "split by name", Split: q, Uses: Uses{mana.Read(), mana.ReadResource()}, Run: func(job *Job) error {
			var err error
			q.Chunks(job, func(es []ecs.Entity, columns []ecs.Column) {
				for i, e := range es {
					ecs.Slice[Position](columns[0])[i].Y++
					*x.In(columns[0]).At(i)++
					columns[0].At(i).(*Position).Shift(1)
					if v, ok := mana.Get(job, e); ok && ecs.Has[Position](job, e) {
						err = job.Commands().Add(mana, job.Commands().Spawn(), v)
					}
				}
			})
			return err
		}},
		System{Name: "declared by name", Uses: Uses{position.Write(), q}, Run: func(job *Job) error {
			ecs.Mut[Position](job, e).X = float64(q.Count(job) + len(w.Types()))
			if found, ok := w.Type("Position"); ok {
				found.Mut(job, e).(*Position).X++
			}
			return nil
		}},
		System{Name: "used by name", Uses: Uses{ecs.Write[Position]()}, Run: func(job *Job) error {
			position.Mut(job, e).(*Position).X++
			return position.SetEnabled(job, e, true)
		}},
		// These two conflict through a filter by name, and so may share a variable.
		System{Name: "walk by type", Uses: Uses{walkers}, Run: func(job *Job) error {
			count = walkers.Count(job)
			return nil
		}},
		System{Name: "watch by name", Uses: Uses{moved}, Run: func(job *Job) error {
			count += moved.Count(job)
			return nil
		}},
	)
}
