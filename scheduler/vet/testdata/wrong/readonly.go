package wrong

import (
	"slices"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems/space"
	"github.com/weft-ecs/weft/systems/vector"
)

func terms(w *ecs.World) System {
	q := ecs.NewQuery3(w, ecs.Read[Position](), ecs.Write[Velocity](), ecs.Optional(ecs.Read[Bag]()))
	view := vector.NewView[Position, float64]()
	return System{Name: "a", Uses: Uses{q}, Run: func(job *Job) error {
		q.Each(job, func(_ ecs.Entity, p *Position, v *Velocity, b *Bag) {
			p.X += v.X      // want `system "a" writes Position through a Read term: make that term ecs.Write\[Position\]\(\)`
			*p = Position{} // want `Read term`
			p.Shift(1)      // want `Read term`
			reset(&p.Y)     // want `Read term`
			alias := p
			alias.Y--             // want `Read term`
			b.Slots[1] = 1        // want `writes Bag`
			b.Counts["a"]++       // want `writes Bag`
			delete(b.Counts, "a") // want `writes Bag`
			slices.Sort(b.Items)  // want `writes Bag`
			b.Put(0, 1)           // want `writes Bag`
			copied := *b
			copied.Items[0] = 1 // want `writes Bag`
		})
		q.Chunks(job, func(es []ecs.Entity, ps []Position, _ []Velocity, _ []Bag) {
			for i := range ps {
				ps[i].X = 0 // want `Read term`
				p := &ps[i]
				p.Y = 0        // want `Read term`
				ps[i].Shift(1) // want `Read term`
			}
			clear(ps[1:])                // want `Read term`
			vector.Scale(view.Of(ps), 2) // want `Read term`
			slices.Reverse(es)           // want `the entities of a chunk`
		})
		_, p, v, _, err := q.Single(job)
		v.X, p.X = 1, 1 // want `writes Position`
		return err
	}}
}

func reset(x *float64) { *x = 0 }

func disjoint(w *ecs.World) System {
	players := ecs.NewQuery1(w, ecs.Write[Position](), ecs.With[Player]())
	others := ecs.NewQuery1(w, ecs.Read[Position](), ecs.Without[Player]())
	return System{Uses: Uses{players, others}, Run: func(job *Job) error {
		others.Each(job, func(_ ecs.Entity, p *Position) { p.X++ }) // want `Read term`
		return nil
	}}
}

func copies() System {
	return System{Uses: Uses{ecs.Read[Bag](), ecs.ReadResource[Board]()}, Run: func(job *Job) error {
		bag, _ := ecs.Get[Bag](job, e)
		bag.Items[0] = 1                            // want `writes into a slice or map of Bag, which it has only read`
		bag.Put(0, 1)                               // want `slice or map of Bag`
		_ = append(bag.Items[:1], bag.Items[2:]...) // want `slice or map of Bag`
		if board, ok := ecs.GetResource[Board](job); ok {
			cells := board.Cells
			cells[0]++ // want `slice or map of Board`
		}
		looked, _ := ecs.NewLookup[Bag](job).Get(e)
		looked.Counts["a"] = 1 // want `slice or map of Bag`
		return nil
	}}
}

func placeholders(w *ecs.World) System {
	q, hits := ecs.NewQuery1(w, ecs.Write[Target]()), ecs.NewEventWriter[Hit](w)
	return System{Uses: Uses{q, hits, ecs.WriteResource[Target]()}, Run: func(job *Job) error {
		q.Each(job, func(_ ecs.Entity, t *Target) {
			t.Entity = job.Commands().Spawn() // want `stores a placeholder`
			shot := commands.Spawn1(job.Commands(), Position{})
			*t = Target{Entity: shot}                  // want `placeholder`
			hits.Send(job, Hit{shot})                  // want `placeholder`
			ecs.MutResource[Target](job).Entity = shot // want `placeholder`
			t.Entity = spawnShot(job)                  // want `placeholder`
		})
		return nil
	}}
}

func spawnShot(job *Job) ecs.Entity { return commands.Spawn1(job.Commands(), Position{}) }

func spaces() System {
	return System{Uses: Uses{ecs.ReadResource[space.Cells[Bag]](), ecs.WriteResource[space.Raster[int]]()}, Run: func(job *Job) error {
		cells, _ := ecs.GetResource[space.Cells[Bag]](job)
		cells.Remove(e, space.Cell{}) // want `slice or map of .*Cells`
		ecs.MutResource[space.Raster[int]](job).Set(space.Cell{}, cells.Len())
		return nil
	}}
}
