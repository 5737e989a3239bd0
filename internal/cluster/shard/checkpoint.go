package shard

import (
	"maps"
	"slices"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// Save returns a checkpoint of the state.
func (s *State) Save() ([]byte, error) {
	c := wire.Checkpoint{Frame: s.Frame, Position: s.Position, Floor: s.floor, Regions: slices.Sorted(maps.Keys(s.regions))}
	size := s.size + 4096
	for _, r := range s.rooms {
		saved, err := r.Save()
		if err != nil {
			return nil, err
		}
		c.Worlds, size = append(c.Worlds, saved), size+len(saved.Save)+len(saved.Args)
	}
	for _, sender := range s.Senders() {
		c.Senders = append(c.Senders, *sender)
	}
	for _, to := range slices.Sorted(maps.Keys(s.byShard)) {
		c.Outboxes = append(c.Outboxes, s.byShard[to].SavedOutbox)
	}
	for _, from := range slices.Sorted(maps.Keys(s.borders)) {
		c.Borders = append(c.Borders, wire.SavedBorders{From: from, Borders: s.borders[from]})
	}
	return wire.CheckpointFormat.Append(make([]byte, 0, size+size/8), c), nil
}

// Load gives a new state that of a checkpoint, which another build may have made. After an error, close the state.
func (s *State) Load(data []byte) error {
	c, err := wire.CheckpointFormat.Decode(data)
	if err != nil {
		return err
	}
	s.Frame, s.Position, s.floor = c.Frame, c.Position, c.Floor
	for _, saved := range c.Worlds {
		if err := s.open(saved); err != nil {
			return err
		}
	}
	for _, id := range c.Regions {
		s.regions[id] = true
	}
	for _, sender := range c.Senders {
		s.senders[sender.Name] = &sender
	}
	for _, saved := range c.Outboxes {
		s.byShard[saved.To] = &Outbox{SavedOutbox: saved}
		for i := range saved.Messages {
			s.resize(s.byShard[saved.To], saved.Messages[i].Size())
		}
	}
	for _, saved := range c.Borders {
		s.borders[saved.From] = saved.Borders
	}
	return nil
}
