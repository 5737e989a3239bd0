package ecs_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	type Position struct{ X float64 }
	type Velocity struct{ X float64 }
	w := ecs.NewWorld()
	ecs.Spawn2(w, Position{1}, Velocity{2})
	ecs.Spawn1(w, Position{9})

	movers := ecs.NewQuery2(w, ecs.Write[Position](), ecs.Read[Velocity]())
	movers.Each(w, func(e ecs.Entity, p *Position, v *Velocity) {
		p.X += v.X
		fmt.Println(e, p.X)
	})
	// Output: 0v1 3
}

func ExampleWorld_Despawn() {
	w := ecs.NewWorld()
	old := w.Spawn()
	w.Despawn(old)
	fresh := w.Spawn()
	fmt.Println(old, w.Alive(old), fresh, w.Alive(fresh))
	// Output: 0v1 false 0v2 true
}

func ExampleEntity() {
	w := ecs.NewWorld()
	a, b := w.Spawn(), w.Spawn()
	party := []ecs.Entity{b, a}
	slices.SortFunc(party, ecs.Entity.Compare)
	text, err := json.Marshal(party)
	check(err)
	fmt.Println(string(text), ecs.EntityFromBits(a.Bits()) == a, ecs.Entity{})
	// Output: ["0v1","1v1"] true none
}

func ExampleAdd() {
	type Health struct{ Points int }
	type Poisoned struct{}
	w := ecs.NewWorld()
	hero := ecs.Spawn1(w, Health{10})

	check(ecs.Add(w, hero, Poisoned{}))
	if ecs.Has[Poisoned](w, hero) {
		ecs.Mut[Health](w, hero).Points -= 3
	}
	check(ecs.Remove[Poisoned](w, hero))
	fmt.Println(ecs.Get[Health](w, hero))

	w.Despawn(hero)
	fmt.Println(errors.Is(ecs.Add(w, hero, Poisoned{}), ecs.ErrDead))
	// Output:
	// {7} true
	// true
}

func ExampleNewLookup() {
	type Price int
	w := ecs.NewWorld()
	basket := []ecs.Entity{ecs.Spawn1(w, Price(3)), w.Spawn(), ecs.Spawn1(w, Price(4))}

	prices, total := ecs.NewLookup[Price](w), Price(0)
	for _, item := range basket {
		if price, ok := prices.Get(item); ok {
			total += price
		}
	}
	fmt.Println(total)
	// Output: 7
}

func ExampleAddBatch() {
	type Health struct{ Points int }
	type Shield struct{ Points int }
	w := ecs.NewWorld()
	army := make([]ecs.Entity, 1000)
	ecs.SpawnBatch1(w, army, Health{10})

	check(ecs.AddBatch(w, army[:600], Shield{5}))
	check(ecs.RemoveBatch[Shield](w, army[:100]))
	fmt.Println(w.DespawnBatch(army[500:]), ecs.NewQuery0(w, ecs.With[Shield]()).Count(w))
	// Output: 500 400
}

func ExampleSpawnBundle() {
	type Health struct{ Points int }
	type Armor struct{ Points int }
	type Hostile struct{}
	type Orc struct {
		Health
		Armor
		Hostile
	}
	w := ecs.NewWorld()
	orc := ecs.SpawnBundle(w, Orc{Health: Health{10}, Armor: Armor{2}})

	type Threat struct {
		Armor
		Hostile
	}
	check(ecs.RemoveBundle[Threat](w, orc))
	fmt.Println(ecs.Has[Health](w, orc), ecs.Has[Armor](w, orc))
	// Output: true false
}

func ExampleSparse() {
	type Position struct{ X float64 }
	type Burning struct{ Turns int }
	w := ecs.NewWorld()
	check(ecs.Register[Burning](w, ecs.Sparse()))

	ecs.Spawn1(w, Position{1})
	tree := ecs.Spawn1(w, Position{2})
	check(ecs.Add(w, tree, Burning{3})) // its Position stays where it is

	fires := ecs.NewQuery2(w, ecs.Read[Position](), ecs.Read[Burning]())
	fires.Each(w, func(_ ecs.Entity, p *Position, b *Burning) { fmt.Println(p.X, b.Turns) })
	// Output: 2 3
}

func ExampleReserve() {
	type Bullet struct{ X, Y float64 }
	w := ecs.NewWorld()
	w.ReserveEntities(10_000)
	ecs.Reserve[Bullet](w, 10_000)

	volley := make([]ecs.Entity, 10_000)
	ecs.SpawnBatch1(w, volley, Bullet{})
	w.DespawnBatch(volley)

	peak := w.Memory().Bytes
	w.Shrink()
	fmt.Println(w.Memory().Bytes < peak)
	// Output: true
}

func ExampleWorld_Components() {
	type Health struct{ Points int }
	w := ecs.NewWorld()
	check(ecs.Register[Health](w, ecs.Name("Health")))
	hero := ecs.Spawn1(w, Health{10})

	for _, c := range w.Components(hero) {
		fmt.Printf("%s %+v\n", c.Name, c.Value)
	}
	// Output: Health {Points:10}
}

func ExampleWorld_Memory() {
	type Health struct{ Points int }
	w := ecs.NewWorld()
	check(ecs.Register[Health](w, ecs.Name("Health")))
	ecs.SpawnBatch1(w, make([]ecs.Entity, 3000), Health{})

	for _, a := range w.Memory().Archetypes {
		if a.Entities > 0 {
			fmt.Println(a.Components, a.Entities, "entities in", a.Chunks, "chunks")
		}
	}
	// Output: [Health] 3000 entities in 3 chunks
}

// Fields that are always used together can share a component, and so lie side by side in memory.
func Example_arrayOfStructs() {
	type Body struct{ X, Y, SpeedX, SpeedY float32 }
	w := ecs.NewWorld()
	ball := ecs.Spawn1(w, Body{SpeedX: 1, SpeedY: 2})

	ecs.NewQuery1(w, ecs.Write[Body]()).Each(w, func(_ ecs.Entity, b *Body) {
		b.X += b.SpeedX
		b.Y += b.SpeedY
	})
	fmt.Println(ecs.Get[Body](w, ball))
	// Output: {1 2 1 2} true
}
