package ecs_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

func ExampleOnAdd() {
	type Login string
	w := ecs.NewWorld()
	byLogin := map[Login]ecs.Entity{}
	ecs.OnAdd(w, func(e ecs.Entity, l *Login) { byLogin[*l] = e })
	ecs.OnRemove(w, func(_ ecs.Entity, l *Login) { delete(byLogin, *l) })

	guest := ecs.Spawn1(w, Login("guest"))
	ecs.Spawn1(w, Login("admin"))
	w.Despawn(guest)
	fmt.Println(byLogin)
	// Output: map[admin:1v1]
}

func ExampleOnRemove() {
	type Chest struct{ Coins int }
	type Loot struct{ Coins int }
	w := ecs.NewWorld()
	cancel := ecs.OnRemove(w, func(_ ecs.Entity, c *Chest) { ecs.Spawn1(w, Loot{c.Coins}) })

	w.Despawn(ecs.Spawn1(w, Chest{5}))
	cancel()
	w.Despawn(ecs.Spawn1(w, Chest{7}))
	ecs.NewQuery1(w, ecs.Read[Loot]()).Each(w, func(_ ecs.Entity, l *Loot) { fmt.Println(l.Coins) })
	// Output: 5
}

func ExampleChanged() {
	type Score int
	w := ecs.NewWorld()
	check(ecs.Register[Score](w, ecs.Tracked()))
	ecs.Spawn1(w, Score(3))
	ecs.Spawn1(w, Score(120))

	changed := ecs.NewQuery1(w, ecs.Read[Score](), ecs.Changed[Score]())
	show := func(e ecs.Entity, s *Score) { fmt.Println(e, *s) }
	changed.Each(w, show) // both are new

	ecs.NewQuery1(w, ecs.Write[Score]()).Each(w, func(_ ecs.Entity, s *Score) { *s = min(*s, 100) })
	changed.Each(w, show) // only one has another value
	// Output:
	// 0v1 3
	// 1v1 120
	// 1v1 100
}

func ExampleAdded() {
	type Player struct{}
	w := ecs.NewWorld()
	check(ecs.Register[Player](w, ecs.Tracked()))
	newcomers := ecs.NewQuery0(w, ecs.Added[Player]())

	for range 2 {
		ecs.Spawn1(w, Player{})
		newcomers.Each(w, func(e ecs.Entity) { fmt.Println("welcome", e) })
	}
	// Output:
	// welcome 0v1
	// welcome 1v1
}

func ExampleNewRemovalReader() {
	type Sound struct{}
	w := ecs.NewWorld()
	silenced := ecs.NewRemovalReader[Sound](w)

	bell, horn := ecs.Spawn1(w, Sound{}), ecs.Spawn1(w, Sound{})
	check(ecs.Remove[Sound](w, bell))
	w.Despawn(horn)
	fmt.Println(slices.Collect(silenced.Read(w)))
	// Output: [0v1 1v1]
}

func ExampleChangesSince() {
	type Health struct{ Points int }
	w := ecs.NewWorld()
	check(ecs.Register[Health](w, ecs.Tracked()))
	hero, wolf := ecs.Spawn1(w, Health{10}), ecs.Spawn1(w, Health{4})
	acknowledged := w.NextVersion() // the last that this client has confirmed

	ecs.Mut[Health](w, hero).Points--
	ecs.Spawn1(w, Health{6})
	w.Despawn(wolf)
	w.NextVersion()

	check(ecs.ChangesSince[Health](w, acknowledged, func(e ecs.Entity, change ecs.Change) {
		fmt.Println(e, change)
	}))
	check(ecs.DespawnedSince(w, acknowledged, func(e ecs.Entity) {
		fmt.Println(e, "died")
	}))
	// Output:
	// 1v1 removed
	// 2v1 added
	// 0v1 changed
	// 1v1 died
}

func ExampleWorld_KeepVersions() {
	w := ecs.NewWorld()
	w.KeepVersions(2)
	first := w.NextVersion()
	for range 3 {
		w.NextVersion()
	}
	err := ecs.DespawnedSince(w, first, func(ecs.Entity) {})
	fmt.Println(errors.Is(err, ecs.ErrVersion))
	// Output: true
}

func ExampleNewEventReader() {
	type Goal struct{ Team string }
	w := ecs.NewWorld()
	referee, scoreboard := ecs.NewEventWriter[Goal](w), ecs.NewEventReader[Goal](w)

	referee.Send(w, Goal{"red"})
	referee.Send(w, Goal{"blue"})
	for goal := range scoreboard.Read(w) {
		fmt.Println(goal.Team)
	}
	// Output:
	// red
	// blue
}

func ExampleEventLimit() {
	type Ping int
	w := ecs.NewWorld()
	check(ecs.Register[Ping](w, ecs.EventLimit(2)))
	writer, reader := ecs.NewEventWriter[Ping](w), ecs.NewEventReader[Ping](w)

	for ping := range Ping(5) {
		writer.Send(w, ping)
	}
	fmt.Println(slices.Collect(reader.Read(w)), reader.Missed(w))
	// Output: [3 4] 3
}
