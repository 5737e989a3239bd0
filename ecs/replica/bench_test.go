package replica

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
)

// A crowd is a world of which a tenth moves, and clients that each see a twentieth, chosen at random.
type crowd struct {
	world    *ecs.World
	entities []ecs.Entity
	lists    [][]ecs.Entity
	views    []iter.Seq[ecs.Entity]
	frame    int
	// In each frame, rotating has another tenth move, and drifting has nearly each view gain and lose an entity.
	rotating, drifting bool

	server  *Server
	peers   []*Peer
	clients []*Client
	// outboxes stand for sockets: each has a frame's packets for one client, after their lengths.
	outboxes, acks [][]byte
}

func newCrowd(entities, clients int) *crowd {
	schema := NewSchema()
	Component[position](schema)
	c := &crowd{world: ecs.NewWorld(), lists: make([][]ecs.Entity, clients), outboxes: make([][]byte, clients), acks: make([][]byte, clients)}
	c.server = must(NewServer(c.world, schema))
	for range entities {
		c.entities = append(c.entities, ecs.Spawn1(c.world, position{}))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range clients {
		for _, n := range random.Perm(entities)[:entities/20] {
			c.lists[i] = append(c.lists[i], c.entities[n])
		}
		c.views = append(c.views, slices.Values(c.lists[i]))
		c.peers, c.clients = append(c.peers, c.server.Connect(c.views[i])), append(c.clients, must(NewClient(ecs.NewWorld(), schema)))
		c.acks[i] = c.clients[i].Ack()
	}
	for range 50 {
		c.move()
		c.update()
		c.deliver()
	}
	return c
}

func (c *crowd) move() {
	c.frame++
	first := 0
	if c.rotating {
		first = c.frame % 10
	}
	for i := first; i < len(c.entities); i += 10 {
		ecs.Mut[position](c.world, c.entities[i]).X++
	}
	for i := 0; c.drifting && i < len(c.lists); i++ {
		if e := c.entities[(c.frame*7919+i*104729)%len(c.entities)]; !slices.Contains(c.lists[i], e) {
			c.lists[i][c.frame%len(c.lists[i])] = e
		}
	}
}

// update is all that a server does for a frame.
func (c *crowd) update() {
	for i, peer := range c.peers {
		check(peer.Receive(c.acks[i]))
	}
	check(c.server.Update())
	for i, peer := range c.peers {
		out := c.outboxes[i][:0]
		for packet := range peer.Packets(1200) {
			out = appendSized(out, packet)
		}
		c.outboxes[i] = out
	}
}

func (c *crowd) deliver() {
	for i, client := range c.clients {
		for in := newReader(c.outboxes[i]); in.More(); {
			check(client.Receive(in.sized(varying)))
		}
		c.acks[i] = client.Ack()
	}
}

// byHand walks the same views and appends their changes. It knows nothing of loss, arrivals, departures or packets.
type byHand struct {
	version  ecs.Version
	changed  []ecs.Version
	values   []position
	outboxes [][]byte
}

func (h *byHand) update(c *crowd) {
	check(ecs.ChangesSince[position](c.world, h.version, func(e ecs.Entity, _ ecs.Change) {
		i := uint32(e.Bits())
		h.values[i], _ = ecs.Get[position](c.world, e)
		h.changed[i] = h.version
	}))
	for n, view := range c.views {
		out := h.outboxes[n][:0]
		for e := range view {
			if i := uint32(e.Bits()); h.changed[i] == h.version {
				out = binary.LittleEndian.AppendUint32(out, i)
				out = binary.LittleEndian.AppendUint32(out, math.Float32bits(h.values[i].X))
				out = binary.LittleEndian.AppendUint32(out, math.Float32bits(h.values[i].Y))
			}
		}
		h.outboxes[n] = out
	}
	h.version = c.world.NextVersion()
}

// BenchmarkUpdate times a server's frame for 10,000 entities and 100 clients, in turns with a hand-written loop.
// The clients run too, outside the times that it reports.
func BenchmarkUpdate(b *testing.B) {
	for _, variant := range []string{"steady", "rotating", "drifting"} {
		b.Run(variant, func(b *testing.B) {
			c := newCrowd(10_000, 100)
			c.rotating, c.drifting = variant == "rotating", variant == "drifting"
			hand := byHand{changed: make([]ecs.Version, len(c.entities)), values: make([]position, len(c.entities)), outboxes: make([][]byte, len(c.views))}
			hand.update(c)
			var ours, theirs, clients []time.Duration
			timed := func(all []time.Duration, f func()) []time.Duration {
				start := time.Now()
				f()
				return append(all, time.Since(start))
			}
			for b.Loop() {
				c.move()
				if c.frame%2 == 0 { // Whichever comes first after the clients finds the caches cold.
					ours, theirs = timed(ours, c.update), timed(theirs, func() { hand.update(c) })
				} else {
					theirs, ours = timed(theirs, func() { hand.update(c) }), timed(ours, c.update)
				}
				clients = timed(clients, c.deliver)
			}
			median := func(all []time.Duration) float64 { return float64(slices.Sorted(slices.Values(all))[len(all)/2]) }
			b.ReportMetric(median(ours), "ns/op")
			b.ReportMetric(median(theirs), "by-hand-ns/op")
			b.ReportMetric(median(ours)/median(theirs), "ratio")
			b.ReportMetric(median(clients)/float64(len(c.clients)), "client-ns/op")
		})
	}
}

// BenchmarkIdle times a frame in which nothing changes, for a peer without a view.
func BenchmarkIdle(b *testing.B) {
	for _, entities := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(entities), func(b *testing.B) {
			p := newPair(testSchema(), nil)
			spawnMany(p.world, entities)
			p.sync(2)
			for b.Loop() {
				p.sync(1)
			}
		})
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	c := newCrowd(2000, 5)
	frame := func() {
		c.move()
		c.update()
		c.deliver()
	}
	for range 300 { // The world's list of versions grows until then.
		frame()
	}
	expect(t, "allocations", testing.AllocsPerRun(100, frame), 0)
}
