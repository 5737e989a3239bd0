package shard

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// maxRegions is the most ids that one shard of rooms knows to be regions.
const maxRegions = 4096

// redirected is the refusal of a client's message for a region.
var redirected = wire.Refusal{Code: wire.Redirect}

// Receive applies or refuses a sender's next message, and journals which.
func (s *State) Receive(e wire.Entry) {
	e.Refusal = s.receive(&e)
	if e.Refusal.Code != wire.Accepted && wire.IsSession(e.Name) {
		e.Message.Type, e.Message.Data = wire.Type{}, nil // A replay does not try it.
	}
	s.journal(e)
	s.urgent = s.urgent || e.Message.Op != wire.Exchange
}

// receive tries an entry's message unless that has been refused before, as in a replay. So a refusal need not be repeatable.
func (s *State) receive(e *wire.Entry) wire.Refusal {
	if e.Message.Op != wire.Exchange {
		s.lastInput = s.Position + 1
	}
	sender := s.senders[e.Name]
	if sender == nil {
		sender = &wire.Sender{Name: e.Name, Era: e.Era}
		s.senders[e.Name] = sender
	}
	sender.Mark, sender.Frame = e.Number, s.Frame
	if wire.IsSession(e.Name) {
		return s.receiveFromClient(sender, e.Message, e.Refusal)
	}
	m := e.Message
	if m.More || len(sender.Partial) > 0 {
		sender.Partial = append(sender.Partial, m.Data...)
		if m.More {
			return wire.Refusal{}
		}
		m.Data, sender.Partial = sender.Partial, nil
	}
	err := e.Refusal.Err()
	if err == nil && m.Op == wire.Exchange {
		err = s.queueBorder(&m)
	} else if err == nil {
		err = s.deliver(&m)
	}
	if err != nil {
		s.bounce(&m, err)
	}
	return wire.RefusalOf(err)
}

func (s *State) receiveFromClient(sender *wire.Sender, m wire.Message, refusal wire.Refusal) wire.Refusal {
	m.From = wire.ClientPrefix + wire.ClientOf(sender.Name)
	if refusal.Code == wire.Accepted {
		refusal = s.obey(&m)
	}
	result := wire.Result{Through: sender.Mark, Refusal: refusal}
	switch {
	case refusal == redirected:
		s.regions[m.To] = true
	case refusal.Code != wire.Accepted:
		s.refused(&m, refusal.Err())
	case m.Op == wire.Input:
		result.Frame = s.room(m.To).Scheduler.FrameNumber()
	}
	results := sender.Results
	if n := len(results); n > 0 && results[n-1].Frame == result.Frame && results[n-1].Refusal == refusal {
		results = results[:n-1]
	}
	for len(results) > 0 && results[0].Through+wire.MaxOpen < sender.Mark {
		results = results[1:] // The client has heard of it, or could not have sent this message.
	}
	sender.Results = append(results, result)
	return refusal
}

// obey does what a client asks for. After a refusal nothing has changed.
func (s *State) obey(m *wire.Message) wire.Refusal {
	switch {
	case s.regions[m.To]:
		return redirected
	case m.Op == wire.Create:
		return s.create(m)
	case m.Op == wire.Input:
		return wire.RefusalOf(s.deliver(m))
	}
	i, found := s.search(m.To)
	if !found {
		return wire.RefusalOf(noWorld(m.To))
	}
	r := s.rooms[i]
	s.rooms = slices.Delete(s.rooms, i, i+1)
	s.close(r)
	return wire.Refusal{}
}

func noWorld(id string) error { return fmt.Errorf("%w: %q", wire.ErrNoWorld, id) }

func (s *State) create(m *wire.Message) wire.Refusal {
	regional, err := s.checkNew(m.To, m.Type.Value().Name)
	if err != nil {
		return wire.RefusalOf(err)
	}
	if regional && s.Region == "" {
		return redirected
	}
	return wire.RefusalOf(s.open(wire.SavedWorld{ID: m.To, Kind: m.Type.Value().Name, Args: m.Data}))
}

func (s *State) checkNew(id, kindName string) (regional bool, err error) {
	if err := wire.CheckID(id); err != nil {
		return false, err
	}
	if !s.holds(id) {
		return false, fmt.Errorf("%w world id %q: it does not belong to shard %s", wire.ErrInvalid, id, s.Key)
	}
	if r := s.room(id); r != nil {
		return false, fmt.Errorf("%w: %q, of kind %q", wire.ErrExists, id, r.Kind.Name)
	}
	kind, err := s.Kinds.Find(kindName)
	if err != nil || kind.Neighbors == nil {
		return false, err
	}
	if len(s.regions) >= maxRegions {
		return false, fmt.Errorf("%w region %q: shard %s has listed %d, which is all that it may", wire.ErrInvalid, id, s.Key, maxRegions)
	}
	return true, s.Kinds.CheckNeighbors(kind, id)
}

// holds reports whether messages for an id end up in this shard, or are passed on from here to a region.
func (s *State) holds(id string) bool {
	if s.Region != "" {
		return id == s.Region
	}
	return s.Home(id) == s.Key
}

func (s *State) open(saved wire.SavedWorld) error {
	s.running.Store(&saved.ID)
	defer s.running.Store(nil)
	r, err := s.Kinds.Open(saved, s.Epoch)
	if err == nil {
		i, _ := s.search(r.ID)
		s.rooms = slices.Insert(s.rooms, i, r)
	}
	return err
}

// deliver gives an input to its world, or passes it on to its region.
func (s *State) deliver(m *wire.Message) error {
	if r := s.room(m.To); r != nil {
		return r.Deliver(m)
	}
	if !s.regions[m.To] {
		return noWorld(m.To)
	}
	s.send(wire.RegionKey(m.To), *m)
	return nil
}

func (s *State) refused(m *wire.Message, err error) {
	if s.reporter != nil {
		s.reporter.Refused(m, err)
	}
}
