package main

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

const (
	frameTime = time.Second / 30
	patience  = 300 * time.Millisecond // After so long a silence, a player asks where the room is.
)

// A player keeps one client and one replica through any failover.
type player struct {
	name    string
	client  *cluster.Client
	socket  *net.UDPConn
	world   *ecs.World
	avatars *ecs.Query1[avatar]
	replica *replica.Client

	host  netip.AddrPort
	epoch uint64
	heard time.Time
	steps int
}

func newPlayer(name string, client *cluster.Client) (p *player, err error) {
	p = &player{name: name, client: client, world: ecs.NewWorld()}
	if p.replica, err = replica.NewClient(p.world, newSchema()); err != nil {
		return nil, err
	}
	p.avatars = ecs.NewQuery1(p.world, ecs.Read[avatar]())
	p.socket, err = listen()
	return p, err
}

// walk takes a step in each frame up to the goal, and watches until it sees so many players there.
// It never repeats a step: the client does that, until the room has it.
func (p *player) walk(ctx context.Context, goal, players int) error {
	var receipts []*cluster.Receipt
	for p.countAt(goal) < players {
		if p.steps < goal {
			receipts = append(receipts, cluster.Post(p.client, roomID, step{Player: p.name}))
			p.steps++
		}
		if err := p.follow(ctx); err != nil {
			return err
		}
		if err := p.watch(time.Now().Add(frameTime)); err != nil {
			return err
		}
	}
	for _, receipt := range receipts {
		if _, err := receipt.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// follow finds the room's host, if that has been silent. A game would go on drawing meanwhile.
func (p *player) follow(ctx context.Context) error {
	if time.Since(p.heard) < patience {
		return ctx.Err()
	}
	at, err := p.client.Locate(ctx, roomID)
	if err != nil {
		return err
	}
	p.epoch, p.heard = at.Epoch, time.Now()
	p.host, err = netip.ParseAddrPort(at.Address)
	return err
}

// watch applies what the host sends until a time. A former host, which may not know that it is one, is ignored.
func (p *player) watch(until time.Time) error {
	_, _ = p.socket.WriteToUDPAddrPort(append([]byte(roomID+"\x00"), p.replica.Ack()...), p.host) // Another follows soon.
	if err := p.socket.SetReadDeadline(until); err != nil {
		return err
	}
	packet := make([]byte, packetSize)
	for time.Now().Before(until) {
		if n, from, err := p.socket.ReadFromUDPAddrPort(packet); err == nil && from == p.host {
			p.heard = time.Now()
			if err := p.replica.Receive(packet[:n]); err != nil {
				return err
			}
		}
	}
	return nil
}

// view returns the steps of each player, as this one sees them.
func (p *player) view() map[string]int {
	view := map[string]int{}
	p.avatars.Each(p.world, func(_ ecs.Entity, a *avatar) { view[a.Player] = a.Steps })
	return view
}

func (p *player) countAt(goal int) (count int) {
	for _, steps := range p.view() {
		if steps >= goal {
			count++
		}
	}
	return count
}
