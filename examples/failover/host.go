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

	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/jetstream"
)

const (
	packetSize = 1200
	maxSilence = 300 // the frames after which a silent player is forgotten
)

// A host runs rooms, and shows them on a UDP socket.
type host struct {
	nc        *nats.Conn
	socket    *net.UDPConn
	logger    *slog.Logger
	audiences sync.Map // an *audience for the id of each room that is live here
	drain     func()
}

// An audience is those who watch a room. It is not saved: after a failover the players come by themselves.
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
		room := cluster.Kind{Name: "room", Setup: setUpRoom, After: h.show, Close: h.forget}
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
		if a, live := h.audiences.Load(string(id)); live {
			select {
			case a.(*audience).acks <- ack{from, bytes.Clone(data)}:
			default:
			}
		}
	}
}

// show runs after each live frame, and never in a replay.
func (h *host) show(w *cluster.World) {
	a, err := h.audienceOf(w)
	if err == nil {
		err = a.server.Update()
	}
	if err != nil {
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

func (h *host) audienceOf(w *cluster.World) (*audience, error) {
	if a, known := h.audiences.Load(w.ID); known {
		return a.(*audience), nil
	}
	server, err := replica.NewServer(w.ECS, newSchema())
	if err != nil {
		return nil, err
	}
	a := &audience{acks: make(chan ack, 256), server: server, watchers: map[netip.AddrPort]*watcher{}}
	h.audiences.Store(w.ID, a)
	return a, nil
}

func (h *host) forget(w *cluster.World) { h.audiences.Delete(w.ID) }

func (a *audience) take(received ack) {
	if a.watchers[received.from] == nil {
		a.watchers[received.from] = &watcher{peer: a.server.Connect(nil)}
	}
	if watcher := a.watchers[received.from]; watcher.peer.Receive(received.data) == nil {
		watcher.silence = 0
	}
}
