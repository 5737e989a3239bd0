package commands_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	type Health struct{ Points int }
	type Ghost struct{}
	w := ecs.NewWorld()
	ecs.Spawn1(w, Health{0})
	ecs.Spawn1(w, Health{5})

	var list commands.List
	ecs.NewQuery1(w, ecs.Read[Health]()).Each(w, func(e ecs.Entity, h *Health) {
		if h.Points <= 0 {
			commands.Remove[Health](&list, e)
			commands.Add(&list, e, Ghost{})
		}
	})
	check(list.Apply(w))
	fmt.Println(ecs.NewQuery0(w, ecs.With[Ghost]()).Count(w))
	// Output: 1
}

func Example_placeholders() {
	type Rider struct{ Mount ecs.Entity }
	w := ecs.NewWorld()

	var list commands.List
	horse := list.Spawn()
	rider := commands.Spawn1(&list, Rider{Mount: horse})
	commands.SetParent(&list, rider, horse)
	check(list.Apply(w))

	ecs.NewQuery1(w, ecs.Read[Rider]()).Each(w, func(e ecs.Entity, r *Rider) {
		fmt.Println(r.Mount, ecs.Parent(w, e))
	})
	fmt.Println(w.Alive(horse)) // the variable still holds the placeholder
	// Output:
	// 0v1 0v1
	// false
}

func ExampleList_Skipped() {
	w := ecs.NewWorld()
	target, loner := w.Spawn(), w.Spawn()

	var list commands.List
	list.Despawn(target)
	list.Despawn(target)
	commands.SetParent(&list, loner, loner)
	fmt.Println(errors.Is(list.Apply(w), ecs.ErrCycle))
	for _, skip := range list.Skipped() {
		fmt.Println(skip.Command, skip.Entity, "refused:", skip.Err != nil)
	}
	// Output:
	// true
	// Despawn 0v1 refused: false
	// SetParent 1v1 refused: true
}

func ExampleInstantiate() {
	type Arrow struct{ Damage int }
	type ShotBy struct{}
	w := ecs.NewWorld()
	archer, model := w.Spawn(), ecs.Spawn1(w, Arrow{2})
	arrow, err := ecs.NewPrefab(w, model)
	check(err)

	var list commands.List
	commands.Relate(&list, commands.Instantiate(&list, arrow), archer, ShotBy{})
	check(list.Apply(w))
	for shot := range ecs.Sources[ShotBy](w, archer) {
		fmt.Println(ecs.Get[Arrow](w, shot))
	}
	// Output: {2} true
}
