package rollback_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/lossy"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

const delta = time.Second / 60

// The frozen replay is of this game, so what it computes must stay as it is.
type (
	input struct {
		Move int16
		Fire bool
	}
	ship  struct{ Player, X int32 }
	spark struct{ Owner, Life int32 }
	burst struct{ Owner, Serial int32 }
	// tally counts each player's shots and, once it has left, the frames since.
	tally struct{ Shots, Absent []int32 }
)

type game struct {
	world     *ecs.World
	scheduler *scheduler.Scheduler
	// during, if set, is called in each frame by a system that may write the tally.
	during func(*scheduler.Job) error
}

func newGame(t testing.TB, players int) *game {
	w := ecs.NewWorld()
	g := &game{world: w, scheduler: scheduler.New(w, scheduler.Workers(1), scheduler.Seed(5))}
	t.Cleanup(g.scheduler.Close)
	ecs.SetResource(w, tally{make([]int32, players), make([]int32, players)})
	ships, sparks := ecs.NewQuery1(w, ecs.Write[ship]()), ecs.NewQuery1(w, ecs.Write[spark]())
	bursts := ecs.NewEventWriter[burst](w)
	start := scheduler.System{Name: "start", Stage: scheduler.Startup, Run: func(job *scheduler.Job) error {
		for player := range int32(players) {
			commands.Spawn1(job.Commands(), ship{Player: player})
		}
		return nil
	}}
	steer := scheduler.System{
		Name: "steer",
		Uses: []ecs.Access{ships, bursts, ecs.WriteResource[tally](), ecs.ReadResource[rollback.Inputs[input]](), ecs.ReadResource[rollback.Left]()},
		Run: func(job *scheduler.Job) error {
			inputs, _ := ecs.GetResource[rollback.Inputs[input]](job)
			left, _ := ecs.GetResource[rollback.Left](job)
			counts := ecs.MutResource[tally](job)
			ships.Each(job, func(e ecs.Entity, s *ship) {
				s.X = s.X*31 + int32(inputs[s.Player].Move)
				if left != nil && left[s.Player] {
					counts.Absent[s.Player]++
				}
				if inputs[s.Player].Fire {
					counts.Shots[s.Player]++
					bursts.Send(job, burst{s.Player, counts.Shots[s.Player]})
					commands.Spawn1(job.Commands(), spark{s.Player, 1 + job.Rand(e).Int32N(4)})
				}
			})
			if g.during != nil {
				return g.during(job)
			}
			return nil
		},
	}
	fade := scheduler.System{Name: "fade", Split: sparks, Run: func(job *scheduler.Job) error {
		sparks.Each(job, func(e ecs.Entity, s *spark) {
			if s.Life--; s.Life == 0 {
				job.Commands().Despawn(e)
			}
		})
		return nil
	}}
	must(t, g.scheduler.Add(start, steer, fade))
	return g
}

// A node is a player or a spectator, with all that it has been given and told.
type node struct {
	*game
	*rollback.Session[input]
	address int
	// taken are a player's inputs by frame, and confirmed the checksums that it has reported, by their frames.
	taken     []input
	confirmed map[uint64]uint64
	effects   []rollback.Effect[burst]
	held      input
	// host is a spectator's. A node that is off does nothing, and one that rests runs no new frame.
	host        int
	off, rests  bool
	err         error
	toleratesIt func(error) bool
}

// A match is some nodes on a network.
type match struct {
	t       testing.TB
	players int
	nodes   []*node
	network *lossy.Network
	random  *rand.Rand
	// restless is the chance that a player changes its input on a tick.
	restless float64
	// lies is set once a node has been told one, after which others may refuse its packets.
	lies bool
}

func newMatch(t testing.TB, seed uint64, faults lossy.Faults, config rollback.Config) *match {
	m := &match{t: t, players: config.Players, network: lossy.New(seed, faults), random: rand.New(rand.NewPCG(seed, 1)), restless: 0.3}
	for config.Local = 0; config.Local < config.Players; config.Local++ {
		m.nodes = append(m.nodes, m.newNode(config.Local, config))
	}
	return m
}

func (m *match) newNode(address int, config rollback.Config) *node {
	n := &node{game: newGame(m.t, m.players), address: address, taken: make([]input, config.Delay), confirmed: map[uint64]uint64{}}
	config.Players, config.Delta = m.players, delta
	var err error
	n.Session, err = rollback.NewSession[input](n.world, n.scheduler, config)
	must(m.t, err)
	rollback.OnEffect(n.Session, func(e rollback.Effect[burst]) { n.effects = append(n.effects, e) })
	return n
}

func (m *match) addSpectator(host int) *node {
	n := m.newNode(len(m.nodes), rollback.Config{Local: rollback.Spectator})
	n.host = host
	m.nodes = append(m.nodes, n)
	return n
}

// tolerate has errors that match kept in node.err, where others fail the test.
func (m *match) tolerate(matches func(error) bool) {
	for _, n := range m.nodes {
		n.toleratesIt = matches
	}
}

func (m *match) run(ticks int) {
	m.t.Helper()
	for range ticks {
		for _, n := range m.nodes {
			if !n.off {
				m.tick(n)
			}
		}
		m.network.Tick()
	}
}

func (m *match) tick(n *node) {
	m.t.Helper()
	for from, packet := range m.network.Receive(n.address) {
		if err := n.Receive(from, packet); !m.lies {
			must(m.t, err)
		}
	}
	if m.random.Float64() < m.restless {
		n.held = input{int16(m.random.IntN(7) - 3), m.random.IntN(3) == 0}
	}
	m.advance(n)
	if n.Stats().Ready > 4 {
		m.advance(n)
		m.advance(n)
	}
	for _, to := range m.nodes {
		between := n.address < m.players && to.address < m.players
		watches := n.address >= m.players && n.host == to.address || to.address >= m.players && to.host == n.address
		if to != n && (between || watches) {
			packet := n.Packet(to.address)
			if len(packet) == 0 || len(packet) > 1100 {
				m.t.Fatalf("a packet has %d bytes", len(packet))
			}
			m.network.Send(n.address, to.address, packet)
		}
	}
}

func (m *match) advance(n *node) {
	m.t.Helper()
	var ran bool
	if n.rests {
		n.err = n.Correct()
	} else if ran, n.err = n.Advance(n.held); ran {
		n.taken = append(n.taken, n.held)
	}
	if n.err != nil && (n.toleratesIt == nil || !n.toleratesIt(n.err)) {
		m.t.Fatalf("peer %d: %v", n.address, n.err)
	}
	frames, checksum := n.Confirmed()
	if earlier, ok := n.confirmed[frames]; ok && earlier != checksum {
		m.t.Fatalf("peer %d has changed its checksum of %d frames", n.address, frames)
	}
	n.confirmed[frames] = checksum
}

// leftAt returns the frame in which a node's world has each player leave, or -1.
func (n *node) leftAt() []int {
	counts, _ := ecs.GetResource[tally](n.world)
	var frames []int
	for _, absent := range counts.Absent {
		if absent == 0 {
			frames = append(frames, -1)
		} else {
			frames = append(frames, int(n.Stats().Frames)-int(absent))
		}
	}
	return frames
}

// A model is the outcome of a plain loop.
type model struct {
	checksums []uint64 // The index is the number of frames.
	bursts    []rollback.Effect[burst]
}

// model plays the inputs that the players have given, without a session.
func (m *match) model(frames uint64, leftAt []int) (result model) {
	g := newGame(m.t, m.players)
	bursts := ecs.NewEventReader[burst](g.world)
	result.checksums = []uint64{checksumOf(m.t, g.world)}
	for frame := range int(frames) {
		inputs, left := make(rollback.Inputs[input], m.players), make(rollback.Left, m.players)
		for player := range inputs {
			if left[player] = leftAt[player] >= 0 && frame >= leftAt[player]; !left[player] {
				inputs[player] = m.nodes[player].taken[frame]
			}
		}
		ecs.SetResource(g.world, inputs)
		if slices.Contains(left, true) {
			ecs.SetResource(g.world, left)
		}
		must(m.t, g.scheduler.Run(scheduler.Frame{Delta: delta}))
		result.checksums = append(result.checksums, checksumOf(m.t, g.world))
		for event := range bursts.Read(g.world) {
			result.bursts = append(result.bursts, rollback.Effect[burst]{Frame: uint64(frame), Event: event})
		}
	}
	return result
}

// check compares all that the nodes that are on have confirmed with the model, and expects that to be so many frames at least.
func (m *match) check(least uint64) model {
	m.t.Helper()
	on := slices.DeleteFunc(slices.Clone(m.nodes), func(n *node) bool { return n.off })
	var most uint64
	for _, n := range on {
		frames, _ := n.Confirmed()
		if most = max(most, frames); frames < least {
			m.t.Fatalf("peer %d has confirmed %d frames, want %d or more: %+v", n.address, frames, least, n.Stats())
		}
	}
	want := m.model(most, on[0].leftAt())
	for _, n := range on {
		for frames, checksum := range n.confirmed {
			if checksum != want.checksums[frames] {
				m.t.Fatalf("peer %d differs from the model after %d frames", n.address, frames)
			}
		}
		m.checkEffects(n, want.bursts)
	}
	return want
}

func (m *match) checkEffects(n *node, want []rollback.Effect[burst]) {
	m.t.Helper()
	frames, _ := n.Confirmed()
	open := map[uint64]burst{}
	var lastID uint64
	for _, e := range n.effects {
		if e.Status == rollback.Predicted {
			lastID++
			expect(m.t, "a new effect's ID", e.ID, lastID)
			open[e.ID] = e.Event
			continue
		}
		if event, ok := open[e.ID]; !ok || event != e.Event {
			m.t.Fatalf("peer %d is told %+v, which is not open", n.address, e)
		}
		delete(open, e.ID)
		if e.Status == rollback.Confirmed {
			if len(want) == 0 || e.Frame != want[0].Frame || e.Event != want[0].Event {
				m.t.Fatalf("peer %d confirms %+v, which is not the model's next", n.address, e)
			}
			want = want[1:]
		}
	}
	if len(want) > 0 && want[0].Frame < frames {
		m.t.Fatalf("peer %d has confirmed %d frames, but not %+v", n.address, frames, want[0])
	}
	if frames == n.Stats().Frames && len(open) > 0 {
		m.t.Fatalf("peer %d has confirmed all frames, and has %d open effects", n.address, len(open))
	}
}

func checksumOf(t testing.TB, w *ecs.World) uint64 {
	t.Helper()
	checksum, err := w.Checksum()
	must(t, err)
	return checksum
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	if got != want {
		t.Helper()
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func expectError(t testing.TB, err, want error, words string) {
	t.Helper()
	if !errors.Is(err, want) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %v with %q", err, want, words)
	}
}

func isDesync(err error) bool {
	_, is := errors.AsType[*rollback.DesyncError](err)
	return is
}

func panicOf(f func()) (message string) {
	defer func() {
		if err, ok := recover().(error); ok {
			message = err.Error()
		}
	}()
	f()
	return ""
}

func seeds(n int) uint64 {
	if testing.Short() || raceDetector {
		return uint64(n / 4)
	}
	return uint64(n)
}
