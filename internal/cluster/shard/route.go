package shard

import (
	"iter"
	"strings"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// route passes on a world's message. One for this shard needs no entry, since a replay sends it again.
func (s *State) route(m *wire.Message) {
	err := wire.CheckID(m.To)
	switch {
	case err != nil:
	case s.addToBorder(m):
	case s.holds(m.To):
		err = s.deliver(m)
	default:
		s.send(s.Home(m.To), *m)
	}
	if err != nil {
		s.bounce(m, err)
	}
}

// bounce returns a message to the world that sent it. One that was being returned, or that answers such a one, ends here.
func (s *State) bounce(m *wire.Message, err error) {
	s.refused(m, err)
	if m.Op == wire.Input && wire.CheckID(m.From) == nil && !strings.HasPrefix(m.To, wire.ReturnedPrefix) {
		from := wire.ReturnedPrefix + m.To[:min(len(m.To), wire.MaxName)]
		s.route(&wire.Message{Op: wire.Input, From: from, To: m.From, Type: m.Type, Data: m.Data})
	}
}

// outboxes hold the messages that other shards have yet to acknowledge.
type outboxes struct {
	byShard map[string]*Outbox
	size    int
	// delivered are the outboxes that have shrunk since that was last journaled.
	delivered []*Outbox
}

// An Outbox holds the messages for one shard.
type Outbox struct {
	wire.SavedOutbox
	// gates belong to the last messages, one each. Those before them may be sent.
	gates []gate
	size  int
	noted bool // It is among the delivered.
}

// A gate says what must be committed before a message is sent, so that any replay sends it too.
type gate struct {
	position, frame uint64
	// early says that the frame need only be within the horizon.
	early bool
}

// send puts a message into the outbox for a shard, in pieces if it is long.
func (s *State) send(to string, m wire.Message) {
	o := s.byShard[to]
	if o == nil {
		o = &Outbox{SavedOutbox: wire.SavedOutbox{To: to}}
		s.byShard[to] = o
	}
	// The entry that is being applied, if there is one, is not counted yet, but lastInput has it.
	g := gate{max(s.Position, s.lastInput), s.Frame, false}
	if m.Op == wire.Exchange {
		g = gate{s.lastInput, s.Frame, true}
	} else {
		s.urgent = true
	}
	for rest, first := m.Data, true; first || m.More; first = false {
		n := min(len(rest), wire.PieceSize)
		m.Data, m.More, rest = rest[:n], n < len(rest), rest[n:]
		o.Messages = append(o.Messages, m)
		s.resize(o, m.Size())
		if s.reporter != nil {
			o.gates = append(o.gates, g)
		}
		if s.OnSend != nil {
			s.OnSend(to, o.Acknowledged+uint64(len(o.Messages)), &m)
		}
	}
}

// OutboxSize returns the size of all messages that await acknowledgement.
func (s *State) OutboxSize() int { return s.size }

// Forwarding returns the part of that size which is for a region whose home this shard is, and 0 for any other id.
func (s *State) Forwarding(id string) int {
	if s.regions[id] {
		if o := s.byShard[wire.RegionKey(id)]; o != nil {
			return o.size
		}
	}
	return 0
}

func (s *State) resize(o *Outbox, by int) { o.size, s.size = o.size+by, s.size+by }

// LastSent returns, by shard, the number of the last message that has gone into its outbox.
func (s *State) LastSent() map[string]uint64 {
	last := map[string]uint64{}
	for to, o := range s.byShard {
		last[to] = o.Acknowledged + uint64(len(o.Messages))
	}
	return last
}

// Sendable yields the outboxes that are not empty, with the messages that may be sent once a record is committed.
func (s *State) Sendable(committed *wire.Record) iter.Seq2[*Outbox, []wire.Message] {
	return func(yield func(*Outbox, []wire.Message) bool) {
		if s.size == 0 {
			return
		}
		for _, o := range s.byShard {
			for len(o.gates) > 0 && o.gates[0].opens(committed) {
				o.gates = o.gates[1:]
			}
			if len(o.Messages) > 0 && !yield(o, o.Messages[:len(o.Messages)-len(o.gates)]) {
				return
			}
		}
	}
}

func (g gate) opens(committed *wire.Record) bool {
	return g.position <= committed.End() && (g.frame <= committed.Frame || g.early && g.frame <= committed.Horizon)
}

// Acknowledge drops the messages for a shard up to a number. A region that has recovered may hear of some that it has yet to make again.
func (s *State) Acknowledge(to string, through uint64) {
	o := s.byShard[to]
	if o == nil || through <= o.Acknowledged {
		return
	}
	n := int(min(through-o.Acknowledged, uint64(len(o.Messages))))
	for i := range n {
		s.resize(o, -o.Messages[i].Size())
	}
	clear(o.Messages[:n])
	o.Messages, o.Acknowledged = o.Messages[n:], o.Acknowledged+uint64(n)
	o.gates = o.gates[max(len(o.gates)-len(o.Messages), 0):]
	if n > 0 && !o.noted && s.reporter != nil {
		o.noted, s.delivered = true, append(s.delivered, o)
	}
}

// noteDeliveries journals acknowledgements, so that a replay's outboxes stay as small as the live ones.
func (s *State) noteDeliveries() {
	for _, o := range s.delivered {
		o.noted = false
		s.journal(wire.Entry{Event: wire.Delivered, Name: o.To, Number: o.Acknowledged})
	}
	s.delivered = s.delivered[:0]
}
