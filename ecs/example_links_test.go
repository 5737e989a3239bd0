package ecs_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

func ExampleSetParent() {
	w := ecs.NewWorld()
	tank, turret, barrel := w.Spawn(), w.Spawn(), w.Spawn()
	check(ecs.SetParent(w, turret, tank))
	check(ecs.SetParent(w, barrel, turret))
	fmt.Println(ecs.Parent(w, turret), slices.Collect(ecs.Descendants(w, tank)))
	fmt.Println(errors.Is(ecs.SetParent(w, tank, barrel), ecs.ErrCycle))

	w.Despawn(tank)
	fmt.Println(w.Len())
	// Output:
	// 0v1 [1v1 2v1]
	// true
	// 0
}

func ExampleChildOf() {
	w := ecs.NewWorld()
	menu := w.Spawn()
	check(ecs.SetParent(w, w.Spawn(), menu))
	check(ecs.SetParent(w, w.Spawn(), menu))

	roots := ecs.NewQuery0(w, ecs.Without[ecs.ChildOf]())
	roots.Each(w, func(root ecs.Entity) { fmt.Println(root, slices.Collect(ecs.Children(w, root))) })
	// Output: 0v1 [1v1 2v1]
}

func ExampleRelate() {
	type Name string
	type DockedAt struct{ Bay int }
	w := ecs.NewWorld()
	check(ecs.Register[DockedAt](w, ecs.Relation()))
	station, tug := ecs.Spawn1(w, Name("station")), ecs.Spawn1(w, Name("tug"))
	check(ecs.Relate(w, tug, station, DockedAt{Bay: 4}))

	names := ecs.NewQuery1(w, ecs.Read[Name]())
	names.EachOf(w, ecs.Sources[DockedAt](w, station), func(ship ecs.Entity, name *Name) {
		dock, _ := ecs.GetRelation[DockedAt](w, ship, station)
		fmt.Println(*name, "in bay", dock.Bay)
	})
	// Output: tug in bay 4
}

func ExampleTargets() {
	type Likes struct{ Strength int }
	w := ecs.NewWorld()
	cat, fish, milk := w.Spawn(), w.Spawn(), w.Spawn()
	check(ecs.Relate(w, cat, fish, Likes{9}))
	check(ecs.Relate(w, cat, milk, Likes{5}))
	ecs.MutRelation[Likes](w, cat, milk).Strength++

	w.Despawn(fish)
	for liked := range ecs.Targets[Likes](w, cat) {
		likes, _ := ecs.GetRelation[Likes](w, cat, liked)
		fmt.Println(liked, likes.Strength)
	}
	fmt.Println(ecs.NewQuery0(w, ecs.With[Likes]()).Count(w))
	// Output:
	// 2v1 6
	// 1
}

func ExampleDespawnWithTarget() {
	type SummonedBy struct{}
	w := ecs.NewWorld()
	check(ecs.Register[SummonedBy](w, ecs.DespawnWithTarget()))
	wizard, imp := w.Spawn(), w.Spawn()
	check(ecs.Relate(w, imp, wizard, SummonedBy{}))

	w.Despawn(wizard)
	fmt.Println(w.Alive(imp))
	// Output: false
}

func ExampleOnRelate() {
	type Follows struct{}
	w := ecs.NewWorld()
	ecs.OnRelate(w, func(source, target ecs.Entity, _ *Follows) { fmt.Println(source, "follows", target) })
	ecs.OnUnrelate(w, func(source, target ecs.Entity, _ *Follows) { fmt.Println(source, "leaves", target) })

	dog, shepherd := w.Spawn(), w.Spawn()
	check(ecs.Relate(w, dog, shepherd, Follows{}))
	check(ecs.Unrelate[Follows](w, dog, shepherd))
	// Output:
	// 0v1 follows 1v1
	// 0v1 leaves 1v1
}

func ExampleNewPrefab() {
	type Tank struct{ Gun ecs.Entity }
	w := ecs.NewWorld()
	gun := w.Spawn()
	model := ecs.Spawn1(w, Tank{Gun: gun})
	check(ecs.SetParent(w, gun, model))
	prefab, err := ecs.NewPrefab(w, model)
	check(err)
	w.Despawn(model)

	e := ecs.Instantiate(w, prefab)
	tank, _ := ecs.Get[Tank](w, e)
	fmt.Println(ecs.Parent(w, tank.Gun) == e) // it has a gun of its own
	// Output: true
}

func ExampleClone() {
	type Bag struct{ Items []string }
	w := ecs.NewWorld()
	original := ecs.Spawn1(w, Bag{[]string{"rope"}})
	twin, err := ecs.Clone(w, original)
	check(err)

	ecs.Mut[Bag](w, twin).Items[0] = "torch"
	fmt.Println(ecs.Get[Bag](w, original))
	// Output: {[rope]} true
}

func ExampleShare() {
	type Material struct{ Texture string }
	w := ecs.NewWorld()
	for _, texture := range []string{"brick", "glass", "brick"} {
		ecs.Spawn1(w, ecs.Share(Material{texture}))
	}

	for material, holders := range ecs.Groups[Material](w) {
		fmt.Println(material.Texture, holders)
	}
	fmt.Println(slices.Collect(ecs.Holders(w, Material{"glass"})))
	// Output:
	// brick [0v1 2v1]
	// glass [1v1]
	// [1v1]
}

func ExampleSetResource() {
	type Weather struct{ Wind int }
	w := ecs.NewWorld()
	ecs.SetResource(w, Weather{Wind: 3})
	ecs.MutResource[Weather](w).Wind++
	fmt.Println(ecs.GetResource[Weather](w))
	// Output: {4} true
}

func ExampleTranslateWith() {
	type Turret struct{ Base *ecs.Entity }
	w := ecs.NewWorld()
	err := ecs.Register[Turret](w,
		ecs.CloneWith(func(t Turret) Turret { return Turret{Base: new(*t.Base)} }),
		ecs.TranslateWith(func(t *Turret, translate func(ecs.Entity) ecs.Entity) { *t.Base = translate(*t.Base) }),
	)
	check(err)
	tank := w.Spawn()
	check(ecs.Add(w, tank, Turret{Base: &tank}))

	clone, err := ecs.Clone(w, tank)
	check(err)
	turret, _ := ecs.Get[Turret](w, clone)
	fmt.Println(*turret.Base == clone)
	// Output: true
}
