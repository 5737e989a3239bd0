package shard

import (
	"slices"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// lockstep is the state of a region's exchange with its neighbors.
type lockstep struct {
	// borders are those that have arrived and that no frame has taken, by neighbor. They may come before the world is created.
	borders map[string][]wire.Border
	// outgoing has a border for each neighbor while a frame runs.
	outgoing []wire.Border
	// lastInput is the position after the last message that was no border. All else that a region does follows from its neighbors.
	lastInput uint64
}

// neighbors returns those of the shard's region, if it has one.
func (s *State) neighbors() []string {
	if s.Region == "" || len(s.rooms) == 0 {
		return nil
	}
	return s.rooms[0].Neighbors
}

// Lockstep reports whether the shard holds a region with neighbors.
func (s *State) Lockstep() bool { return len(s.neighbors()) > 0 }

// Ready reports whether the next frame can run: a region needs each neighbor's border of the frame before.
func (s *State) Ready() bool {
	for _, neighbor := range s.neighbors() {
		frame, queue := s.rooms[0].Scheduler.FrameNumber(), s.borders[neighbor]
		if frame > 0 && (len(queue) == 0 || queue[0].Frame != frame-1) {
			return false
		}
	}
	return true
}

func (s *State) queueBorder(m *wire.Message) error {
	border, err := wire.BorderFormat.Decode(m.Data)
	if err != nil {
		return err
	}
	if border.Frame == 0 {
		delete(s.borders, m.From) // What is left is from a world that has been deleted.
	}
	s.borders[m.From] = append(s.borders[m.From], border)
	return nil
}

func (s *State) takeBorders() {
	if !s.Lockstep() {
		return
	}
	region := s.rooms[0]
	frame := region.Scheduler.FrameNumber()
	for range region.Neighbors {
		s.outgoing = append(s.outgoing, wire.Border{Frame: frame})
	}
	if frame == 0 {
		return
	}
	for _, neighbor := range region.Neighbors {
		queue := s.borders[neighbor]
		messages := queue[0].Messages
		queue[0], s.borders[neighbor] = wire.Border{}, queue[1:]
		for i := range messages {
			if err := s.deliver(&messages[i]); err != nil {
				s.bounce(&messages[i], err)
			}
		}
	}
}

// addToBorder takes a message if it is for a neighbor, and a frame is running.
func (s *State) addToBorder(m *wire.Message) bool {
	i, found := slices.BinarySearch(s.neighbors(), m.To)
	if !found || len(s.outgoing) == 0 {
		return false
	}
	s.outgoing[i].Messages = append(s.outgoing[i].Messages, *m)
	return true
}

func (s *State) sendBorders() {
	for i, border := range s.outgoing {
		to := s.neighbors()[i]
		s.send(wire.RegionKey(to), wire.Message{Op: wire.Exchange, From: s.Region, To: to, Data: wire.BorderFormat.Encode(border)})
	}
	clear(s.outgoing)
	s.outgoing = s.outgoing[:0]
}
