package ecs_test

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/ecs"
)

func ExampleWithout() {
	type Name string
	type Enemy struct{}
	type Asleep struct{}
	w := ecs.NewWorld()
	ecs.Spawn1(w, Name("hero"))
	ecs.Spawn2(w, Name("wolf"), Enemy{})
	ecs.Spawn3(w, Name("bear"), Enemy{}, Asleep{})

	threats := ecs.NewQuery1(w, ecs.Read[Name](), ecs.With[Enemy](), ecs.Without[Asleep]())
	threats.Each(w, func(_ ecs.Entity, name *Name) { fmt.Println(*name) })
	// Output: wolf
}

func ExampleAnyOf() {
	type Wings struct{}
	type Jetpack struct{}
	w := ecs.NewWorld()
	ecs.Spawn1(w, Wings{})
	ecs.Spawn1(w, Jetpack{})
	w.Spawn()

	fliers := ecs.NewQuery0(w, ecs.AnyOf(ecs.With[Wings](), ecs.With[Jetpack]()))
	fmt.Println(fliers.Count(w))
	// Output: 2
}

func ExampleOptional() {
	type Health struct{ Points int }
	type Armor struct{ Points int }
	w := ecs.NewWorld()
	peasant, knight := ecs.Spawn1(w, Health{10}), ecs.Spawn2(w, Health{10}, Armor{3})

	victims := ecs.NewQuery2(w, ecs.Write[Health](), ecs.Optional(ecs.Read[Armor]()))
	victims.Each(w, func(_ ecs.Entity, h *Health, armor *Armor) {
		damage := 5
		if armor != nil {
			damage -= armor.Points
		}
		h.Points -= damage
	})
	fmt.Println(ecs.Get[Health](w, peasant))
	fmt.Println(ecs.Get[Health](w, knight))
	// Output:
	// {5} true
	// {8} true
}

func ExampleQuery2_Get() {
	type Health struct{ Points int }
	type Armor struct{ Points int }
	type Ghost struct{}
	w := ecs.NewWorld()
	knight, ghost := ecs.Spawn2(w, Health{10}, Armor{3}), ecs.Spawn3(w, Health{10}, Armor{3}, Ghost{})

	victims := ecs.NewQuery2(w, ecs.Write[Health](), ecs.Read[Armor](), ecs.Without[Ghost]())
	for _, target := range []ecs.Entity{knight, ghost} {
		if health, armor, ok := victims.Get(w, target); ok {
			health.Points -= 5 - armor.Points
			fmt.Println(health.Points)
		}
	}
	// Output: 8
}

func ExampleQuery1_Chunks() {
	type Mass float32
	w := ecs.NewWorld()
	ecs.SpawnBatch1(w, make([]ecs.Entity, 2500), Mass(2))

	var total Mass
	ecs.NewQuery1(w, ecs.Read[Mass]()).Chunks(w, func(_ []ecs.Entity, masses []Mass) {
		for _, m := range masses {
			total += m
		}
	})
	fmt.Println(total)
	// Output: 5000
}

func ExampleQuery1_EachWhile() {
	type Seat struct{ Taken bool }
	w := ecs.NewWorld()
	ecs.Spawn1(w, Seat{Taken: true})
	ecs.SpawnBatch1(w, make([]ecs.Entity, 9), Seat{})

	ecs.NewQuery1(w, ecs.Read[Seat]()).EachWhile(w, func(e ecs.Entity, s *Seat) bool {
		fmt.Println(e, s.Taken)
		return s.Taken
	})
	// Output:
	// 0v1 true
	// 1v1 false
}

func ExampleQuery1_Single() {
	type Camera struct{ Zoom int }
	w := ecs.NewWorld()
	cameras := ecs.NewQuery1(w, ecs.Read[Camera]())
	_, _, err := cameras.Single(w)
	fmt.Println(errors.Is(err, ecs.ErrNoMatch))

	ecs.Spawn1(w, Camera{2})
	_, camera, err := cameras.Single(w)
	check(err)
	fmt.Println(camera.Zoom)
	// Output:
	// true
	// 2
}

func ExampleQuery2_EachSorted() {
	type Depth int
	type Sprite string
	w := ecs.NewWorld()
	ecs.Spawn2(w, Depth(2), Sprite("hero"))
	ecs.Spawn2(w, Depth(1), Sprite("grass"))

	sprites := ecs.NewQuery2(w, ecs.Read[Depth](), ecs.Read[Sprite]())
	byDepth := func(a, b *Depth) int { return cmp.Compare(*a, *b) }
	sprites.EachSorted(w, byDepth, func(_ ecs.Entity, _ *Depth, s *Sprite) { fmt.Println(*s) })
	// Output:
	// grass
	// hero
}

func ExampleSetEnabled() {
	type Lamp struct{ Watts int }
	w := ecs.NewWorld()
	check(ecs.Register[Lamp](w, ecs.Toggled()))
	lit, dark := ecs.NewQuery0(w, ecs.With[Lamp]()), ecs.NewQuery0(w, ecs.WithDisabled[Lamp]())
	porch := ecs.Spawn1(w, Lamp{40})

	check(ecs.SetEnabled[Lamp](w, porch, false))
	fmt.Println(lit.Count(w), dark.Count(w), ecs.Has[Lamp](w, porch))
	// Output: 0 1 true
}

func ExampleWorld_SetEntityEnabled() {
	type Bullet struct{}
	w := ecs.NewWorld()
	flying := ecs.NewQuery0(w, ecs.With[Bullet]())
	all := ecs.NewQuery0(w, ecs.With[Bullet](), ecs.IncludeDisabled())

	spare := ecs.Spawn1(w, Bullet{})
	check(w.SetEntityEnabled(spare, false))
	fmt.Println(flying.Count(w), all.Count(w))
	// Output: 0 1
}

func ExampleWorld_Recover() {
	w := ecs.NewWorld()
	w.Spawn()
	func() {
		defer func() {
			if recover() != nil {
				w.Recover()
			}
		}()
		ecs.NewQuery0(w).Each(w, func(ecs.Entity) { panic("a bug") })
	}()
	w.Spawn()
	fmt.Println(w.Len())
	// Output: 2
}
