package main

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/quic-go/quic-go"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler"
)

// A player is the server's side of a client.
type player struct {
	*link
	ship  ecs.Entity
	peer  *replica.Peer
	input input // This is the latest.
}

// serve runs the game until ctx is done.
func serve(ctx context.Context, listener *quic.Listener) error {
	w := ecs.NewWorld()
	s := scheduler.New(w)
	defer s.Close()
	server, err := replica.NewServer(w, newSchema())
	if err == nil {
		err = setup(w, s)
	}
	if err != nil {
		return err
	}
	joining := make(chan *link, 16)
	go func() {
		for conn, err := listener.Accept(ctx); err == nil; conn, err = listener.Accept(ctx) {
			joining <- newLink(conn)
		}
	}()

	var players []*player
	placed := ecs.NewQuery1(w, ecs.Read[position]())
	return scheduler.Ticker{Interval: interval}.Run(ctx, func(frame scheduler.Frame) error {
		for range len(joining) {
			ship := ecs.Spawn3(w, position{}, helm{}, order{})
			peer := server.Connect(func(yield func(ecs.Entity) bool) {
				center, _ := ecs.Get[position](w, ship)
				placed.EachWhile(w, func(e ecs.Entity, p *position) bool { return max(p.X-center.X, center.X-p.X) > sight || yield(e) })
			})
			peer.SetOwned(slices.Values([]ecs.Entity{ship}))
			peer.SetBudget(4 * packetSize)
			players = append(players, &player{link: <-joining, ship: ship, peer: peer})
		}
		players = slices.DeleteFunc(players, func(p *player) bool {
			gone := p.listen(w) != nil
			if gone {
				p.close()
				p.peer.Close()
				w.Despawn(p.ship)
			}
			return gone
		})
		if err := s.Run(frame); err != nil {
			return err
		}
		err := server.Update()
		for _, p := range players {
			for packet := range p.peer.Packets(packetSize) {
				p.send(packet)
			}
		}
		return err
	})
}

// listen takes in what a player has sent, and gives its ship one move at most. It fails for one who has left or sends nonsense.
func (p *player) listen(w *ecs.World) error {
	for range len(p.in) {
		datagram := <-p.in
		n, err := binary.Decode(datagram, binary.LittleEndian, &p.input)
		if err == nil {
			err = p.peer.Receive(datagram[n:])
		}
		if err != nil {
			return err
		}
	}
	if h, _ := ecs.Get[helm](w, p.ship); h.Moves-p.input.First < window {
		ecs.Mut[order](w, p.ship).Move = p.input.Moves[h.Moves-p.input.First]
	}
	return context.Cause(p.conn.Context())
}
