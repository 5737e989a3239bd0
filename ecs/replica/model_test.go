package replica

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/lossy"
)

// An entityState is all that is replicated of an entity, with the server's ids.
type entityState struct {
	Enabled, Marked, ShieldOn bool
	Parent                    ecs.Entity
	Position                  *position
	Shield                    *shield
	Secret                    *secret
	Cargo                     *cargo
	Aim                       *aim
	Likes                     [][2]ecs.Entity
	HeldBy                    []ecs.Entity
}

func optional[T any](v T, ok bool) *T {
	if !ok {
		return nil
	}
	return &v
}

func stateOf(w *ecs.World, e ecs.Entity) entityState {
	s := entityState{
		Enabled: ecs.EntityEnabled(w, e), Marked: ecs.Has[marker](w, e), ShieldOn: ecs.Enabled[shield](w, e), Parent: ecs.Parent(w, e),
		Position: optional(ecs.Get[position](w, e)), Shield: optional(ecs.Get[shield](w, e)), Secret: optional(ecs.Get[secret](w, e)),
		Cargo: optional(ecs.Get[cargo](w, e)), Aim: optional(ecs.Get[aim](w, e)), HeldBy: slices.Collect(ecs.Targets[heldBy](w, e)),
	}
	for target := range ecs.Targets[likes](w, e) {
		link, _ := ecs.GetRelation[likes](w, e, target)
		s.Likes = append(s.Likes, [2]ecs.Entity{target, link.Because})
	}
	return s
}

func (s entityState) populated() bool {
	return s.Marked || s.Position != nil || s.Shield != nil || s.Secret != nil || s.Cargo != nil || s.Aim != nil
}

// translated returns the state that a client must show.
func (s entityState) translated(local func(ecs.Entity) ecs.Entity, owned bool) entityState {
	out := s
	out.Parent, out.Likes, out.HeldBy = local(s.Parent), nil, nil
	if !owned {
		out.Secret = nil
	}
	if s.Aim != nil {
		out.Aim = &aim{At: local(s.Aim.At)}
		for _, e := range s.Aim.Others {
			out.Aim.Others = append(out.Aim.Others, local(e))
		}
	}
	for _, link := range s.Likes {
		if !local(link[0]).IsZero() {
			out.Likes = append(out.Likes, [2]ecs.Entity{local(link[0]), local(link[1])})
		}
	}
	for _, e := range s.HeldBy {
		if !local(e).IsZero() {
			out.HeldBy = append(out.HeldBy, local(e))
		}
	}
	return out
}

// A sighting is what one client was entitled to after one frame.
type sighting struct {
	states map[ecs.Entity]entityState
	owned  []ecs.Entity
}

type modelClient struct {
	world       *ecs.World
	client      *Client
	peer        *Peer
	viewless    bool
	view, owned []ecs.Entity
	size        int
	budget      int
	// sightings are by session and frame, and shown has the frame in which each entity was last shown in this session.
	sightings map[uint32]map[uint64]sighting
	latest    sighting
	session   uint32
	shown     map[ecs.Entity]uint64
}

type model struct {
	t        *testing.T
	random   *rand.Rand
	net      *lossy.Network
	world    *ecs.World
	server   *Server
	frame    uint64
	clients  []*modelClient
	known    []ecs.Entity // Some are dead, and can come back.
	snapshot [3]*ecs.Snapshot
	save     []byte
}

func newModel(t *testing.T, seed uint64) *model {
	m := &model{t: t, random: rand.New(rand.NewPCG(seed, 1)), world: newTestWorld(), known: []ecs.Entity{{}}}
	m.net = lossy.New(seed, lossy.Faults{Loss: float64(seed%4) * 0.15, Repeat: 0.1, Delay: int(seed % 3), Jitter: int(seed % 7)})
	m.server = must(NewServer(m.world, testSchema()))
	for i := range 4 {
		c := &modelClient{viewless: i < 2, size: []int{minPacket, 200, 1200}[m.random.IntN(3)], sightings: map[uint32]map[uint64]sighting{}}
		if m.random.IntN(3) == 0 {
			c.budget = 300
		}
		m.clients = append(m.clients, c)
		c.start()
		m.connect(c)
	}
	return m
}

func (c *modelClient) start() {
	c.world = newTestWorld()
	c.client, c.session = must(NewClient(c.world, testSchema())), 0
}

func (m *model) connect(c *modelClient) {
	if c.peer != nil {
		c.peer.Close()
	}
	view := listOf(&c.view)
	if c.viewless {
		view = nil
	}
	c.peer = m.server.Connect(view)
	c.peer.SetOwned(listOf(&c.owned))
	c.peer.SetBudget(c.budget)
	c.peer.SetPriority(func(e ecs.Entity) int { return int(e.Bits() % 4) })
}

func (m *model) any() ecs.Entity { return m.known[len(m.known)-1-m.random.IntN(min(len(m.known), 24))] }

// change makes one random call. Many are on dead entities, and fail.
func (m *model) change() {
	w, e, other, n := m.world, m.any(), m.any(), m.random.IntN(4)
	calls := []func(){
		func() { m.known = append(m.known, ecs.Spawn1(w, position{X: float32(n)})) },
		func() { m.known = append(m.known, ecs.Spawn1(w, private{n})) },
		func() { w.Despawn(e) },
		func() { _ = ecs.Add(w, e, position{Y: m.random.Float32()}) },
		func() { _ = ecs.Add(w, e, position{X: float32(n)}) },
		func() { _ = ecs.Add(w, e, marker{}) },
		func() { _ = ecs.Add(w, e, shield{n == 0}) },
		func() { _ = ecs.Add(w, e, secret{strings.Repeat("s", n)}) },
		func() { _ = ecs.Add(w, e, cargo{bytes.Repeat([]byte{byte(m.frame)}, n*n*n*20)}) },
		func() { _ = ecs.Add(w, e, aim{other, []ecs.Entity{m.any(), e}}) },
		func() {
			_ = []func(*ecs.World, ecs.Entity) error{ecs.Remove[position], ecs.Remove[marker], ecs.Remove[cargo], ecs.Remove[secret]}[n](w, e)
		},
		func() { _ = ecs.SetEnabled[shield](w, e, n < 2) },
		func() { _ = w.SetEntityEnabled(e, n < 2) },
		func() { _ = ecs.SetParent(w, e, other) },
		func() {
			if parent := ecs.Parent(w, e); !parent.IsZero() {
				check(ecs.SetParent(w, e, ecs.Entity{}))
				check(ecs.SetParent(w, parent, e))
			}
		},
		func() { _ = ecs.Relate(w, e, other, likes{m.any()}) },
		func() {
			if ecs.TargetCount[likes](w, e) > 0 {
				target := ecs.TargetAt[likes](w, e, 0)
				if check(ecs.Unrelate[likes](w, e, target)); n < 2 {
					check(ecs.Relate(w, e, target, likes{}))
				}
			}
		},
		func() { _ = ecs.Relate(w, e, other, heldBy{}) },
		func() {
			if ecs.SetResource(w, weather{n, e, strings.Repeat("n", n*30)}); n == 0 {
				ecs.RemoveResource[weather](w)
			}
		},
	}
	calls[m.random.IntN(len(calls))]()
}

// upset now and then does something drastic.
func (m *model) upset() {
	i, s := m.random.IntN(len(m.clients)), m.random.IntN(len(m.snapshot))
	switch c := m.clients[i]; m.random.IntN(120) {
	case 0, 1, 2, 3, 4, 5:
		m.snapshot[s] = new(ecs.Snapshot)
		check(m.world.Snapshot(m.snapshot[s]))
	case 6, 7, 8, 9, 10, 11:
		if m.snapshot[s] != nil {
			check(m.world.Restore(m.snapshot[s]))
		}
	case 12, 13:
		var save bytes.Buffer
		check(m.world.Save(&save))
		m.save = save.Bytes()
	case 14:
		m.load()
	case 15:
		m.world, m.frame = newTestWorld(), 0
		m.server = must(NewServer(m.world, testSchema()))
		m.load()
		for _, c := range m.clients {
			m.connect(c)
		}
	case 16:
		m.connect(c)
	case 17:
		c.start()
	case 18:
		m.net.Cut(2*i, 2*i+1)
	case 19:
		m.net.Cut(2*i+1, 2*i)
	case 20, 21, 22, 23, 24, 25, 26, 27:
		m.mend(i)
	case 28:
		m.world.Shrink()
	}
}

func (m *model) load() {
	if m.save != nil {
		check(m.world.Load(bytes.NewReader(m.save)))
	}
}

func (m *model) mend(i int) {
	m.net.Mend(2*i, 2*i+1)
	m.net.Mend(2*i+1, 2*i)
}

func (m *model) vary(list []ecs.Entity, most int) []ecs.Entity {
	for range m.random.IntN(3) {
		list = slices.Insert(list, m.random.IntN(len(list)+1), m.any())
	}
	for len(list) > most {
		i := m.random.IntN(len(list))
		list = slices.Delete(list, i, i+1)
	}
	return list
}

// tidy removes the dead and the repeats, which a peer treats in another way, and swaps two entities.
func (m *model) tidy(list []ecs.Entity) (out []ecs.Entity) {
	for _, e := range list {
		if m.world.Alive(e) && !slices.Contains(out, e) {
			out = append(out, e)
		}
	}
	if len(out) > 0 {
		i, j := m.random.IntN(len(out)), m.random.IntN(len(out))
		out[i], out[j] = out[j], out[i]
	}
	return out
}

// exchange ends a frame. Node 2i is client i's peer, and 2i+1 that client.
func (m *model) exchange() {
	check(m.server.Update())
	m.frame++
	all := map[ecs.Entity]entityState{}
	for _, e := range m.known {
		if m.world.Alive(e) {
			all[e] = stateOf(m.world, e)
		}
	}
	for i, c := range m.clients {
		c.note(all, m.frame)
		sent := 0
		for packet := range c.peer.Packets(c.size) {
			if sent += len(packet); len(packet) > c.size || c.budget != 0 && sent > c.budget {
				m.t.Fatalf("a packet of %d bytes makes %d; the size is %d and the budget %d", len(packet), sent, c.size, c.budget)
			}
			m.net.Send(2*i, 2*i+1, packet)
		}
		for _, packet := range m.net.Receive(2*i + 1) {
			check(c.client.Receive(packet))
			if m.random.IntN(8) == 0 {
				m.checkPast(c)
			}
		}
		m.checkPast(c)
		m.net.Send(2*i+1, 2*i, c.client.Ack())
		for _, ack := range m.net.Receive(2 * i) {
			check(c.peer.Receive(ack))
		}
	}
	m.net.Tick()
}

func (c *modelClient) note(all map[ecs.Entity]entityState, frame uint64) {
	c.latest = sighting{maps.Clone(all), slices.Clone(c.owned)}
	maps.DeleteFunc(c.latest.states, func(e ecs.Entity, s entityState) bool {
		return c.viewless && !s.populated() || !c.viewless && !slices.Contains(c.view, e)
	})
	if c.sightings[c.peer.id] == nil {
		c.sightings[c.peer.id] = map[uint64]sighting{}
	}
	c.sightings[c.peer.id][frame] = c.latest
}

func (c *modelClient) local(e ecs.Entity) ecs.Entity {
	local, _ := c.client.Entity(e)
	return local
}

// differs says how the client's copy of an entity differs from a sighting, or returns "".
func (c *modelClient) differs(e ecs.Entity, s sighting) string {
	state, seen := s.states[e]
	if !seen || c.local(e).IsZero() {
		return fmt.Sprintf("%v: in view %v, on the client %v", e, seen, c.local(e))
	}
	got, want := stateOf(c.world, c.local(e)), state.translated(c.local, slices.Contains(s.owned, e))
	for above := want.Parent; !above.IsZero(); above = ecs.Parent(c.world, above) {
		if above == c.local(e) {
			want.Parent = ecs.Entity{} // States from different frames make a cycle.
		}
	}
	if !reflect.DeepEqual(got, want) {
		return fmt.Sprintf("%v:\n got %+v\nwant %+v", e, got, want)
	}
	return ""
}

// checkPast checks that each entity is in the state of the frame that the client names, and that this never falls.
func (m *model) checkPast(c *modelClient) {
	if c.session != c.client.session {
		c.session, c.shown = c.client.session, map[ecs.Entity]uint64{}
	}
	expect(m.t, "entities on the client", c.world.Len(), len(c.client.byLocal))
	for local := range c.client.byLocal {
		e, _ := c.client.OnServer(local)
		frame, _ := c.client.FrameOf(local)
		if frame < c.shown[e] || frame > c.client.Frame() {
			m.t.Fatalf("%v has gone from frame %d to %d, on a client at %d", e, c.shown[e], frame, c.client.Frame())
		}
		c.shown[e] = frame
		if difference := c.differs(e, c.sightings[c.session][frame]); difference != "" {
			m.t.Fatalf("frame %d: %s", frame, difference)
		}
	}
}

// lag says how a client differs from the present, or returns "".
func (m *model) lag(c *modelClient) string {
	for e := range c.latest.states {
		if difference := c.differs(e, c.latest); difference != "" {
			return difference
		}
	}
	got, want := optional(ecs.GetResource[weather](c.world)), optional(ecs.GetResource[weather](m.world))
	if want != nil {
		want.Focus = c.local(want.Focus)
	}
	if c.world.Len() != len(c.latest.states) || !reflect.DeepEqual(got, want) {
		return fmt.Sprintf("%d entities and %v, want %d and %v", c.world.Len(), got, len(c.latest.states), want)
	}
	return ""
}

// settle waits, over the same faulty network, until all clients are right and nothing more is due.
func (m *model) settle() {
	for i := range m.clients {
		m.mend(i)
	}
	const mostFrames, quietFrames = 600, 10
	lag := ""
	for frames, quiet := 0, 0; quiet < quietFrames; frames++ {
		if frames == mostFrames {
			m.t.Fatalf("a client has not caught up: %s", lag)
		}
		m.exchange()
		quiet++
		for _, c := range m.clients {
			if now := m.lag(c); now != "" {
				lag, quiet = now, 0
			}
		}
	}
}

func TestClientsFollowAModelOverAFaultyNetwork(t *testing.T) {
	seeds := uint64(16)
	if testing.Short() {
		seeds = 4
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newModel(t, seed)
			for range 3 {
				for range 60 {
					for range m.random.IntN(10) {
						m.change()
					}
					m.upset()
					for _, c := range m.clients {
						c.view, c.owned = m.vary(c.view, 16), m.vary(c.owned, 8)
					}
					if c := m.clients[3]; m.random.IntN(5) > 0 {
						c.view = m.tidy(c.view)
					}
					m.exchange()
				}
				m.settle()
			}
			for _, c := range m.clients {
				c.peer.Close()
			}
			expect(t, "mirrors without peers", slices.ContainsFunc(m.server.mirrors, func(m *mirror) bool { return m != nil }), false)
		})
	}
}
