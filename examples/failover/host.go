package main

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

const (
	packetSize = 1200
	maxSilence = 300 // A player who is silent for so many frames is forgotten.
)

// A host runs rooms, and shows them on a UDP socket.
type host struct {
	nc     *nats.Conn
	socket *net.UDPConn
	logger *slog.Logger
	acks   sync.Map // This has the channel of each room's audience, by the room's id.
	drain  func()
}

// An audience is those who watch a room. It is a Local resource, and so not saved: after a failover the players come by themselves.
type audience struct {
	acks     chan ack
	server   *replica.Server
	watchers map[netip.AddrPort]*watcher
}

type ack struct {
	from netip.AddrPort
	data []byte
}

type watcher struct {
	peer    *replica.Peer
	silence int
}

func listen() (*net.UDPConn, error) {
	return net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
}

func startHost(ctx context.Context, url string) (*host, error) {
	nc, err := jetstream.Connect(url)
	if err != nil {
		return nil, err
	}
	engine, err := jetstream.New(nc, 1)
	if err != nil {
		return nil, err
	}
	h := &host{nc: nc, logger: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))}
	if h.socket, err = listen(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(h.receive)
	running.Go(func() {
		defer h.crash()
		defer engine.Close()
		config := cluster.Config{Address: h.address(), Shards: 2, Logger: h.logger}
		room := cluster.Kind{Name: "room", Setup: h.setUp, After: h.show, Close: h.forget}
		if err := cluster.Serve(ctx, engine, config, room); err != nil && !nc.IsClosed() {
			h.logger.Error("the host has failed", "error", err)
		}
	})
	h.drain = func() {
		stop()
		running.Wait()
	}
	return h, nil
}

func (h *host) address() string { return h.socket.LocalAddr().String() }

// crash leaves the others with what a dead process would: silence.
func (h *host) crash() {
	h.nc.Close()
	h.socket.Close()
}

// receive hands each packet to its room. A packet is the room's id, a zero byte and an acknowledgement.
func (h *host) receive() {
	packet := make([]byte, 2*packetSize)
	for {
		n, from, err := h.socket.ReadFromUDPAddrPort(packet)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		id, data, _ := bytes.Cut(packet[:max(n, 0)], []byte{0})
		if acks, here := h.acks.Load(string(id)); here {
			select {
			case acks.(chan ack) <- ack{from, bytes.Clone(data)}:
			default:
			}
		}
	}
}

// setUp runs on each host that takes a room, before the room is loaded.
// The server comes first, since it registers the replicated types.
func (h *host) setUp(w *cluster.World) error {
	server, err := replica.NewServer(w.ECS, newSchema())
	if err != nil {
		return err
	}
	if err := errors.Join(ecs.Register[audience](w.ECS, ecs.Local()), addRules(w)); err != nil {
		return err
	}
	acks := make(chan ack, 256)
	ecs.SetResource(w.ECS, audience{acks: acks, server: server, watchers: map[netip.AddrPort]*watcher{}})
	h.acks.Store(w.ID, acks)
	return nil
}

// show runs after each live frame, and never in a replay.
func (h *host) show(w *cluster.World) {
	a := ecs.MutResource[audience](w.ECS)
	if err := a.server.Update(); err != nil {
		h.logger.Error("a room cannot be shown", "room", w.ID, "error", err)
		return
	}
	for range len(a.acks) {
		a.take(<-a.acks)
	}
	for address, watcher := range a.watchers {
		if watcher.silence++; watcher.silence > maxSilence {
			watcher.peer.Close()
			delete(a.watchers, address)
		}
		for packet := range watcher.peer.Packets(packetSize) {
			_, _ = h.socket.WriteToUDPAddrPort(packet, address) // What is lost is sent again.
		}
	}
}

func (h *host) forget(w *cluster.World) {
	h.acks.CompareAndDelete(w.ID, ecs.MutResource[audience](w.ECS).acks)
}

func (a *audience) take(received ack) {
	if a.watchers[received.from] == nil {
		a.watchers[received.from] = &watcher{peer: a.server.Connect(nil)}
	}
	if watcher := a.watchers[received.from]; watcher.peer.Receive(received.data) == nil {
		watcher.silence = 0
	}
}
