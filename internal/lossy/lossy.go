// Package lossy is a network in memory for tests. It loses, repeats, delays and reorders
// packets as a seed decides, and its time passes only in calls of Tick.
package lossy

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// Faults say what a network does to packets. With the zero Faults each arrives once, at once and in order.
type Faults struct {
	// Loss is the chance that a packet is lost, and Repeat the chance that it is sent twice.
	Loss, Repeat float64
	// Each copy takes Delay ticks, and up to Jitter more. Jitter is what reorders packets.
	Delay, Jitter int
}

// A Network carries packets between nodes, which are any numbers. It is for one goroutine.
type Network struct {
	// Faults apply to the packets that are sent from now on.
	Faults Faults

	random *rand.Rand
	now    int
	// flying holds the packets on their way to each node, in the order in which they arrive.
	flying map[int][]packet
	cut    map[route]bool
}

type route struct{ from, to int }

type packet struct {
	from, due int
	data      []byte
}

// New returns an empty network. The same seed and calls give the same deliveries.
func New(seed uint64, faults Faults) *Network {
	return &Network{Faults: faults, random: rand.New(rand.NewPCG(seed, 0)), flying: map[int][]packet{}, cut: map[route]bool{}}
}

// Send puts a copy of data on its way.
func (n *Network) Send(from, to int, data []byte) {
	if n.cut[route{from, to}] {
		return
	}
	copies := 1
	if n.random.Float64() < n.Faults.Repeat {
		copies = 2
	}
	for range copies {
		if n.random.Float64() < n.Faults.Loss {
			continue
		}
		due := n.now + n.Faults.Delay + n.random.IntN(n.Faults.Jitter+1)
		queue := n.flying[to]
		at := len(queue)
		for at > 0 && queue[at-1].due > due {
			at--
		}
		n.flying[to] = slices.Insert(queue, at, packet{from, due, slices.Clone(data)})
	}
}

// Receive yields the sender and the bytes of each packet that has reached a node. The bytes are the caller's.
func (n *Network) Receive(to int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for len(n.flying[to]) > 0 && n.flying[to][0].due <= n.now {
			p := n.flying[to][0]
			n.flying[to] = n.flying[to][1:]
			if !yield(p.from, p.data) {
				return
			}
		}
	}
}

// Tick lets one unit of time pass.
func (n *Network) Tick() { n.now++ }

// Cut loses all that is sent in one direction from now on. Packets on their way still arrive.
func (n *Network) Cut(from, to int) { n.cut[route{from, to}] = true }

// Mend undoes Cut.
func (n *Network) Mend(from, to int) { delete(n.cut, route{from, to}) }
