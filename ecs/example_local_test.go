package ecs_test

import (
	"fmt"

	"github.com/weft-ecs/weft/ecs"
)

func ExampleLocal() {
	type Unit struct{ Health int }
	type Selected struct{}
	w := ecs.NewWorld()
	check(ecs.Register[Selected](w, ecs.Local()))
	unit := ecs.Spawn1(w, Unit{10})
	before, err := w.Checksum()
	check(err)

	check(ecs.Add(w, unit, Selected{}))
	after, err := w.Checksum()
	check(err)
	fmt.Println(before == after)
	// Output: true
}
