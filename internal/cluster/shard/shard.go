// Package shard is a shard's state, as a function of its journal: its worlds, its senders' marks and its outboxes.
// The owner, a recovery and the audit all run this code. It does no I/O and reads no clock.
//
//   - shard.go: the state, and its frames.
//   - receive.go: applying or refusing the messages of clients and of other shards.
//   - route.go: where the messages of worlds go, and the outboxes.
//   - region.go: frames in lockstep.
//   - replay.go: following records.
//   - checkpoint.go: saving and loading.
package shard

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// sessionLifetime is how long a shard runs before it forgets a silent session.
const sessionLifetime = 10 * time.Minute

// Config says which shard a state is, and who runs it.
type Config struct {
	wire.Settings
	Key    string
	Region string // This is the id that a region's shard is for.
	Epoch  uint64
	Kinds  room.Kinds
	// Lenient has a replay go on where it differs from the journal.
	Lenient bool
	// OnSend, if set, sees each message that goes into an outbox.
	OnSend func(to string, number uint64, m *wire.Message)
}

// A Reporter is told of what goes wrong in live frames.
type Reporter interface {
	// Failed is for the errors of systems, and the panics of After and Close.
	Failed(world string, err error)
	// Refused is for messages.
	Refused(m *wire.Message, err error)
}

// A State is a shard. It is for one goroutine at a time.
type State struct {
	Config
	// Frame counts the frames that have been run, and Position the entries that have been applied.
	Frame, Position uint64

	rooms   []*room.Room // They are sorted by id.
	regions map[string]bool
	senders map[string]*wire.Sender
	floor   uint64
	outboxes
	lockstep

	// running is the id of the world whose code is running, or nil. steps is Frame for other goroutines.
	running atomic.Pointer[string]
	steps   atomic.Uint64

	reporter Reporter // This is nil until the state goes live.
	entries  []wire.Entry
	urgent   bool
	sampled  int
	sent     []wire.Message // This is a frame's working memory.
}

// New returns a shard as it is before its first record.
func New(c Config) *State {
	return &State{
		Config: c, regions: map[string]bool{}, senders: map[string]*wire.Sender{},
		outboxes: outboxes{byShard: map[string]*Outbox{}}, lockstep: lockstep{borders: map[string][]wire.Border{}},
	}
}

// GoLive ends the replay: from here on frames are followed by After, and what goes wrong is reported.
func (s *State) GoLive(reporter Reporter) { s.reporter, s.urgent = reporter, false }

// Rooms returns the worlds by id. The slice is read-only.
func (s *State) Rooms() []*room.Room { return s.rooms }

func (s *State) search(id string) (int, bool) {
	return slices.BinarySearchFunc(s.rooms, id, func(r *room.Room, id string) int { return cmp.Compare(r.ID, id) })
}

func (s *State) room(id string) *room.Room {
	if i, found := s.search(id); found {
		return s.rooms[i]
	}
	return nil
}

// Locate says whether the shard holds a world, or knows it to be a region.
func (s *State) Locate(id string) wire.Code {
	switch {
	case s.regions[id]:
		return wire.Redirect
	case s.room(id) == nil:
		return wire.NoWorld
	}
	return wire.Accepted
}

// Sender returns what the shard knows of a sender, or nil.
func (s *State) Sender(name string) *wire.Sender { return s.senders[name] }

// Senders returns all senders by name.
func (s *State) Senders() []*wire.Sender {
	return slices.SortedFunc(maps.Values(s.senders), func(a, b *wire.Sender) int { return cmp.Compare(a.Name, b.Name) })
}

// Floor returns the latest era of a session that has expired.
func (s *State) Floor() uint64 { return s.floor }

// Step runs a frame of each world, and then passes on what they have sent, in the order of their ids. The state must be [State.Ready].
func (s *State) Step() {
	s.Frame++
	s.steps.Store(s.Frame)
	s.takeBorders()
	sent := s.sent
	for _, r := range s.rooms {
		s.running.Store(&r.ID)
		var err error
		sent, err = r.Step(s.Interval, sent)
		s.report(r, err)
		if s.reporter != nil {
			s.report(r, r.After())
		}
	}
	s.running.Store(nil)
	for i := range sent {
		s.route(&sent[i])
	}
	clear(sent)
	s.sent = sent[:0]
	s.sendBorders()
}

// Running returns the id of the world whose code is running, or "", and the last frame that has begun. Any goroutine may call it.
func (s *State) Running() (id string, frame uint64) {
	if running := s.running.Load(); running != nil {
		id = *running
	}
	return id, s.steps.Load()
}

func (s *State) report(r *room.Room, err error) {
	if err != nil && s.reporter != nil {
		s.reporter.Failed(r.ID, err)
	}
}

// journal adds an entry whose effect the state has.
func (s *State) journal(e wire.Entry) {
	e.Frame = s.Frame
	s.entries = append(s.entries, e)
	s.Position++
}

// TakeEntries returns the entries since the last call, and whether somebody waits for their commit or for that of the frames.
func (s *State) TakeEntries() (entries []wire.Entry, urgent bool) {
	s.noteDeliveries()
	entries, urgent = s.entries, s.urgent
	s.entries, s.urgent = nil, false
	return entries, urgent
}

// Sample journals the checksum of one world after another.
func (s *State) Sample() {
	if len(s.rooms) == 0 {
		return
	}
	s.sampled = (s.sampled + 1) % len(s.rooms)
	r := s.rooms[s.sampled]
	sum, err := r.Checksum()
	if s.report(r, err); err == nil {
		s.journal(wire.Entry{Event: wire.Sampled, Name: r.ID, Number: sum})
	}
}

// ExpireSessions ends the sessions that have long been silent, if forget agrees.
func (s *State) ExpireSessions(forget func(session string) bool) {
	lifetime := uint64(sessionLifetime/s.Interval) + 1
	for name, sender := range s.senders {
		if wire.IsSession(name) && s.Frame-sender.Frame > lifetime && forget(name) {
			s.expire(name)
			s.journal(wire.Entry{Event: wire.Expired, Name: name})
		}
	}
}

// expire raises the floor, so that the session is refused from now on although its name is forgotten.
func (s *State) expire(session string) {
	if sender := s.senders[session]; sender != nil {
		s.floor = max(s.floor, sender.Era)
		delete(s.senders, session)
	}
}

// Close closes the worlds.
func (s *State) Close() {
	rooms := s.rooms
	s.rooms = nil
	for _, r := range rooms {
		s.close(r)
	}
}

func (s *State) close(r *room.Room) {
	s.running.Store(&r.ID)
	defer s.running.Store(nil)
	s.report(r, r.Close())
}
