package right

import (
	"maps"
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func terms(w *ecs.World) System {
	q := ecs.NewQuery3(w, ecs.Read[Position](), ecs.Write[Velocity](), ecs.Read[Bag]())
	return System{Split: q, Run: func(job *Job) error {
		q.Each(job, func(_ ecs.Entity, p *Position, v *Velocity, b *Bag) {
			v.X = p.Sum() + p.Shifted(1).X
			own := *p
			own.X++
			own.Shift(1)
			slots := b.Slots
			slots[0] = 1
			items := slices.Clone(b.Items)
			slices.Sort(items)
			mine := *b
			mine.Detach()
			mine.Put(0, 1)
			for _, item := range b.Items {
				item++
				_ = item
			}
		})
		q.Each(job, func(_ ecs.Entity, p *Position, _ *Velocity, b *Bag) {
			p = &Position{}
			p.X = 1
			items := b.Items
			items = append([]int(nil), items...)
			items[0] = 1
		})
		q.Chunks(job, func(_ []ecs.Entity, ps []Position, vs []Velocity, _ []Bag) {
			for i, p := range ps {
				p.Shift(1)
				vs[i] = Velocity(p)
			}
			copy(make([]Position, 1), ps)
		})
		return nil
	}}
}

func declaredOtherwise(w *ecs.World) System {
	q := ecs.NewQuery1(w, ecs.Read[Bag]())
	return System{Uses: Uses{q, ecs.Write[Bag](), ecs.WriteResource[Board]()}, Run: func(job *Job) error {
		q.Each(job, func(_ ecs.Entity, b *Bag) { b.Items[0] = 1 })
		board, _ := ecs.GetResource[Board](job)
		board.Cells[0] = 1
		return nil
	}}
}

func copies() System {
	return System{Uses: Uses{ecs.Read[Bag]()}, Run: func(job *Job) error {
		bag, _ := ecs.Get[Bag](job, e)
		bag.Slots[0]++
		bag.Counts = maps.Clone(bag.Counts)
		bag.Counts["a"]++
		commands.Add(job.Commands(), e, bag)
		return nil
	}}
}

func outsideSystems(w *ecs.World) {
	ecs.NewQuery1(w, ecs.Read[Position]()).Each(w, func(_ ecs.Entity, p *Position) { p.X++ })
}

func placeholders(w *ecs.World) System {
	q := ecs.NewQuery2(w, ecs.Read[Target](), ecs.Write[Hit]())
	return System{Split: q, Run: func(job *Job) error {
		q.Each(job, func(e ecs.Entity, t *Target, h *Hit) {
			shot := job.Commands().Spawn()
			commands.Add(job.Commands(), e, Target{Entity: shot})
			commands.SetParent(job.Commands(), shot, e)
			h.Victim = t.Entity
		})
		return nil
	}}
}
