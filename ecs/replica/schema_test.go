package replica

import (
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func TestDifferentSchemasAreRefusedByName(t *testing.T) {
	type position struct{ X, Y float64 }
	cases := map[string]func(server, client *Schema){
		"only the server lists the component github.com/weft-ecs/weft/ecs/replica.aim": func(server, _ *Schema) {
			Component[shield](server)
			Component[aim](server)
		},
		"only the client lists the resource github.com/weft-ecs/weft/ecs/replica.weather": func(_, client *Schema) { Resource[weather](client) },
		"only the client lists the component github.com/weft-ecs/weft/ecs/replica.aim": func(server, client *Schema) {
			Resource[aim](server)
			Component[aim](client)
		},
		"replica.position has other fields": func(server, client *Schema) {
			Component[outerPosition](server)
			Component[position](client)
		},
	}
	for want, list := range cases {
		for _, size := range []int{minPacket, 1200} {
			ours, theirs := NewSchema(), NewSchema()
			Component[cargo](ours)
			Component[cargo](theirs)
			list(ours, theirs)
			p := newPair(NewSchema(), nil)
			p.server = must(NewServer(p.world, ours))
			p.peer = p.server.Connect(nil)
			p.size, p.client = size, must(NewClient(p.copy, theirs))
			ecs.Spawn1(p.world, cargo{})
			p.packets() // The first manifest is lost.
			check(p.peer.Receive(p.client.Ack()))
			var err error
			for _, packet := range p.packets() {
				if err = p.client.Receive(packet); err != nil {
					expectError(t, err, ErrSchema, want)
				}
			}
			expectError(t, err, ErrSchema, want)
			expectError(t, p.peer.Receive(p.client.Ack()), ErrSchema, want)
			expect(t, "entities", p.copy.Len(), 0)

			p.peer = must(NewServer(newTestWorld(), theirs)).Connect(nil)
			p.server = p.peer.server
			e := ecs.Spawn1(p.server.public, cargo{})
			p.sync(1)
			expect(t, "an entity from a server that fits", p.copy.Alive(p.local(e)), true)
		}
	}
}

type outerPosition = position

func TestTypesMatchByTheirNamesInAnyOrder(t *testing.T) {
	type place position
	ours, theirs := NewSchema(), NewSchema()
	Component[position](ours)
	Component[shield](ours)
	Component[shield](theirs)
	Component[place](theirs)
	Component[place](theirs)
	p := newPair(NewSchema(), nil)
	check(ecs.Register[position](p.world, ecs.Tracked(), ecs.Name("Place")))
	check(ecs.Register[place](p.copy, ecs.Name("Place")))
	p.server, p.client = must(NewServer(p.world, ours)), must(NewClient(p.copy, theirs))
	p.peer = p.server.Connect(nil)
	e := ecs.Spawn1(p.world, position{1, 2})
	p.sync(1)
	expect(t, "the place", onClient[place](p, e), place{1, 2})
}

func TestTypesThatDoNotFitAreRefused(t *testing.T) {
	type pointing struct{ To *int }
	cases := map[string]func(*ecs.World, *Schema){
		"private is replicated but not tracked": func(_ *ecs.World, s *Schema) { Component[private](s) },
		"heldBy is a relation":                  func(_ *ecs.World, s *Schema) { Component[heldBy](s) },
		"shield is no relation":                 func(_ *ecs.World, s *Schema) { Relation[shield](s) },
		"To":                                    func(_ *ecs.World, s *Schema) { Resource[pointing](s) },
		"aim is Local or Transient": func(w *ecs.World, s *Schema) {
			check(ecs.Register[aim](w, ecs.Tracked(), ecs.Local()))
			Component[aim](s)
		},
		"sealed": func(w *ecs.World, s *Schema) {
			w.Seal()
			Component[aim](s)
		},
	}
	for want, prepare := range cases {
		w, schema := newTestWorld(), NewSchema()
		prepare(w, schema)
		_, err := NewServer(w, schema)
		expectError(t, err, map[string]error{"To": ecs.ErrOpaque}[want], want)
	}
	schema := NewSchema()
	Resource[private](schema)
	must(NewServer(newTestWorld(), schema)) // A resource need not be tracked.
}

func TestMistakesNameTheirCure(t *testing.T) {
	p := newPair(testSchema(), nil)
	expectMistake(t, "replica.NewSchema", func() { Component[position](nil) })
	expectMistake(t, "always replicated", func() { Component[ecs.ChildOf](NewSchema()) })
	expectMistake(t, "list it once", func() { Component[secret](testSchema()) })
	expectMistake(t, "at least 48", func() { p.peer.SetBudget(-1) })
	expectMistake(t, "at least 48", func() { p.size = 47; p.packets() })
	ecs.OnAdd(p.copy, func(ecs.Entity, *position) { _ = p.client.Receive(nil) })
	expectMistake(t, "between frames", func() { ecs.Spawn1(p.copy, position{}) })
}

func TestAClosedPeerDoesNothing(t *testing.T) {
	p := newPair(testSchema(), nil)
	spawnMany(p.world, 500)
	for range p.peer.Packets(100) {
		p.peer.Close()
	}
	p.peer.Close()
	expect(t, "bytes", p.sync(2), 0)
}
