package scheduler_test

import (
	"fmt"
	"reflect"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// A mod defines a component, and a parallel system over it and one of the game's own.
func Example_typesByName() {
	type Stamina struct{ Points float64 }
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()
	hero := ecs.Spawn1(w, Stamina{10})

	shape := reflect.StructOf([]reflect.StructField{{Name: "Doses", Type: reflect.TypeFor[int]()}})
	poison, err := ecs.Define(w, "swamp.poison", shape, ecs.Sparse())
	check(err)
	value := reflect.New(shape).Elem()
	value.FieldByName("Doses").SetInt(2)
	check(poison.Add(hero, value.Interface()))

	stamina, known := w.Type("Stamina")
	if !known {
		return
	}
	poisoned, err := ecs.NewTypeQuery(w, []ecs.TypeTerm{stamina.Write(), poison.Write()})
	check(err)
	points, err := ecs.NewField[float64](stamina, "Points")
	check(err)
	doses, err := ecs.NewField[int](poison, "Doses")
	check(err)
	check(s.Add(scheduler.System{Name: "poison", Split: poisoned, Run: func(job *scheduler.Job) error {
		poisoned.Chunks(job, func(entities []ecs.Entity, columns []ecs.Column) {
			strength, left := points.In(columns[0]), doses.In(columns[1])
			for i, e := range entities {
				*strength.At(i) -= 3
				*left.At(i)--
				if *left.At(i) == 0 {
					job.Commands().Remove(poison, e)
				}
			}
		})
		return nil
	}}))

	for range 3 {
		check(s.Run(scheduler.Frame{}))
		now, _ := stamina.Get(w, hero)
		fmt.Println(now, poison.Has(w, hero))
	}
	// Output:
	// {7} true
	// {4} false
	// {4} false
}
