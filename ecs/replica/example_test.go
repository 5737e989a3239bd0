package replica_test

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/replica"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func Example() {
	type Position struct{ X, Y float32 }
	type Gold int
	schema := replica.NewSchema()
	replica.Component[Position](schema)
	replica.Component[Gold](schema, replica.OwnerOnly())

	world, screen := ecs.NewWorld(), ecs.NewWorld()
	server, err := replica.NewServer(world, schema)
	check(err)
	client, err := replica.NewClient(screen, schema)
	check(err)

	hero, rival := ecs.Spawn2(world, Position{1, 2}, Gold(30)), ecs.Spawn2(world, Position{5, 2}, Gold(99))
	peer := server.Connect(nil) // it sees everything
	peer.SetOwned(slices.Values([]ecs.Entity{hero}))

	check(server.Update()) // after each frame
	for packet := range peer.Packets(1200) {
		check(client.Receive(packet))
	}
	check(peer.Receive(client.Ack()))

	for _, onServer := range []ecs.Entity{hero, rival} {
		e, _ := client.Entity(onServer)
		position, _ := ecs.Get[Position](screen, e)
		fmt.Println(position, ecs.Has[Gold](screen, e))
	}
	// Output:
	// {1 2} true
	// {5 2} false
}
