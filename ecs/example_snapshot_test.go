package ecs_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/weft-ecs/weft/ecs"
)

func ExampleWorld_Snapshot() {
	type Health struct{ Points int }
	w := ecs.NewWorld()
	hero := ecs.Spawn1(w, Health{10})

	var before ecs.Snapshot
	if err := w.Snapshot(&before); err != nil {
		log.Fatal(err)
	}
	w.Despawn(hero)
	if err := w.Restore(&before); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.Get[Health](w, hero))
	// Output: {10} true
}

func ExampleDiff() {
	type Bag struct{ Counts []int }
	peer := func(count int) *ecs.World {
		w := ecs.NewWorld()
		if err := ecs.Register[Bag](w, ecs.Name("Bag")); err != nil {
			log.Fatal(err)
		}
		ecs.Spawn1(w, Bag{[]int{1, count}})
		return w
	}
	here, there := peer(2), peer(3)

	difference, err := ecs.Diff(here, there)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(difference)
	// Output: entity 0v1 Bag.Counts[1]: 2 != 3
}

func ExampleWorld_Checksum() {
	type Gold int
	w := ecs.NewWorld()
	ecs.SetResource(w, Gold(5))
	before, _ := w.Checksum()
	*ecs.MutResource[Gold](w)++
	after, _ := w.Checksum()
	fmt.Println(before == after)
	// Output: false
}

func ExampleCloneWith() {
	type Brain struct{ Mood *int }
	w := ecs.NewWorld()
	err := ecs.Register[Brain](w, ecs.CloneWith(func(b Brain) Brain {
		return Brain{Mood: new(*b.Mood)}
	}))
	ecs.Spawn1(w, Brain{new(1)})
	fmt.Println(err, w.Snapshot(new(ecs.Snapshot)))
	// Output: <nil> <nil>
}

func ExampleWorld_Save() {
	type Health struct{ Points int }
	w := ecs.NewWorld()
	hero := ecs.Spawn1(w, Health{10})

	var file bytes.Buffer
	if err := w.Save(&file); err != nil {
		log.Fatal(err)
	}

	later := ecs.NewWorld()
	if err := ecs.Register[Health](later); err != nil {
		log.Fatal(err)
	}
	if err := later.Load(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.Get[Health](later, hero))
	// Output: {10} true
}

func ExampleMigrate() {
	type OldHealth struct{ Percent int }
	type Health struct{ Fraction float64 }
	var file bytes.Buffer
	old := ecs.NewWorld()
	if err := ecs.Register[OldHealth](old, ecs.Name("health")); err != nil {
		log.Fatal(err)
	}
	hero := ecs.Spawn1(old, OldHealth{75})
	if err := old.Save(&file); err != nil {
		log.Fatal(err)
	}

	w := ecs.NewWorld()
	ecs.Migrate(w, "health", func(old OldHealth) (Health, error) {
		return Health{Fraction: float64(old.Percent) / 100}, nil
	})
	if err := w.Load(&file); err != nil {
		log.Fatal(err)
	}
	fmt.Println(ecs.Get[Health](w, hero))
	// Output: {0.75} true
}

func Example_portableFloatingPoint() {
	position, velocity, dt := 1.0, 0.3, 1.0/60
	position += float64(velocity * dt) // the conversion rounds, which forbids fusing
	fmt.Println(position)
	// Output: 1.005
}
