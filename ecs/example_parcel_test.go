package ecs_test

import (
	"fmt"
	"log"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type Wielded struct{ Weapon ecs.Entity }

type Sword struct{ Damage int }

func newZone() *ecs.World {
	w := ecs.NewWorld()
	if err := ecs.Register[Wielded](w); err != nil {
		log.Fatal(err)
	}
	if err := ecs.Register[Sword](w); err != nil {
		log.Fatal(err)
	}
	return w
}

func ExamplePack() {
	town, dungeon := newZone(), newZone()
	sword := ecs.Spawn1(town, Sword{Damage: 7})
	player := ecs.Spawn1(town, Wielded{sword})
	if err := ecs.SetParent(town, sword, player); err != nil {
		log.Fatal(err)
	}

	parcel, err := ecs.Pack(town, nil, player)
	if err != nil {
		log.Fatal(err)
	}
	roots, err := ecs.Unpack(dungeon, parcel)
	if err != nil {
		log.Fatal(err)
	}
	town.Despawn(player)

	wielded, _ := ecs.Get[Wielded](dungeon, roots[0])
	fmt.Println(ecs.Get[Sword](dungeon, wielded.Weapon))
	// Output: {7} true
}

func ExamplePack_commands() {
	town, dungeon := newZone(), newZone()
	player, gate := ecs.Spawn1(town, Wielded{}), dungeon.Spawn()
	list := new(commands.List)
	var outbox [][]byte

	commands.Pack(list, func(parcel []byte, err error) {
		if err != nil {
			log.Fatal(err)
		}
		outbox = append(outbox, parcel)
	}, player)
	list.Despawn(player)

	if err := list.Apply(town); err != nil {
		log.Fatal(err)
	}

	roots, err := commands.Unpack(list, outbox[0])
	if err != nil {
		log.Fatal(err)
	}
	for _, root := range roots {
		commands.SetParent(list, root, gate)
	}

	fmt.Println(list.Apply(dungeon), town.Len(), dungeon.Len())
	// Output: <nil> 0 2
}
