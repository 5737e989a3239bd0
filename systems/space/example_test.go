package space_test

import (
	"fmt"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

func ExamplePoints() {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()

	type Star struct{ Name string }
	type Stars = space.Points[Star, systems.Position3]
	sky := space.Box[systems.Position3]{Size: systems.Position3{X: 100, Y: 100, Z: 100}, Wrap: space.WrapAll}
	ecs.Spawn2(w, systems.Position3{X: 98, Y: 50}, Star{"Vega"})
	check(s.Add(space.BuildPoints[Star](w, sky, 5), scheduler.System{
		Name: "look",
		Uses: []ecs.Access{ecs.ReadResource[Stars]()},
		Run: func(job *scheduler.Job) error {
			stars, _ := ecs.GetResource[Stars](job)
			for star, offset := range stars.Within(systems.Position3{X: 1, Y: 50}, 5) {
				fmt.Println(star.Value.Name, offset) // Vega {-3 0 0}
			}
			return nil
		},
	}))

	check(s.Run(scheduler.Frame{}))
	// Output: Vega {-3 0 0}
}

func ExampleCells() {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()

	type Ant struct{}
	board := space.Lattice{Width: 3, Height: 1}
	ecs.Spawn2(w, space.Cell{X: 0}, Ant{})
	ecs.Spawn2(w, space.Cell{X: 1}, Ant{})
	ants := ecs.NewQuery1(w, ecs.Write[space.Cell](), ecs.With[Ant]())
	check(s.Add(space.BuildCells[Ant](w, board, 1), scheduler.System{
		Name: "march",
		Uses: []ecs.Access{ants, ecs.WriteResource[space.Cells[Ant]]()},
		Run: func(job *scheduler.Job) error {
			cells := ecs.MutResource[space.Cells[Ant]](job)
			ants.Each(job, func(e ecs.Entity, at *space.Cell) {
				moved := cells.Move(e, at, space.Cell{X: at.X + 1})
				fmt.Println(moved, at.X) // false 0, and then true 2
			})
			return nil
		},
	}))

	check(s.Run(scheduler.Frame{}))
	// Output:
	// false 0
	// true 2
}

func ExampleUpdateRaster() {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()

	type Heat float64
	plate := space.Lattice{Width: 5, Height: 1, Wrap: space.WrapX}
	heat := space.NewRaster[Heat](plate)
	heat.Set(space.Cell{}, 8)
	ecs.SetResource(w, heat)
	check(s.Add(space.UpdateRaster(func(_ *scheduler.Job, part space.Part[Heat]) {
		for at, h := range part.All() {
			for side := range plate.Beside(at) {
				*h += Heat((part.Before.At(side) - part.Before.At(at)) / 4)
			}
		}
	})))
	check(s.Run(scheduler.Frame{}))
	heat, _ = ecs.GetResource[space.Raster[Heat]](w)
	fmt.Println(heat.Values()) // [4 2 0 0 2]

	// Output: [4 2 0 0 2]
}
