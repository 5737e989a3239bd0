package shard

import (
	"context"
	"errors"
	"fmt"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// ErrDiverged means that a replay does not do what the journal says was done.
var ErrDiverged = errors.New("weft: the replay differs from the journal")

// Replay does what a record says, as far as the state has not done it yet.
func (s *State) Replay(ctx context.Context, record *wire.Record) error {
	if record.Position > s.Position {
		return fmt.Errorf("%w: entries %d to %d are missing", ErrDiverged, s.Position, record.Position-1)
	}
	for s.Position < record.End() {
		e := &record.Entries[s.Position-record.Position]
		if err := s.advance(ctx, e.Frame); err != nil {
			return err
		}
		if err := s.repeat(e); err != nil && !s.Lenient {
			return fmt.Errorf("%w at the shard's frame %d: %w", ErrDiverged, s.Frame, err)
		}
		s.Position++
	}
	return s.advance(ctx, record.Frame)
}

func (s *State) advance(ctx context.Context, frame uint64) error {
	for s.Frame < frame {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !s.Ready() {
			return fmt.Errorf("%w: region %q lacks a border for the shard's frame %d", ErrDiverged, s.Region, s.Frame)
		}
		if len(s.rooms) == 0 {
			s.Frame = frame
			break
		}
		s.Step()
	}
	return nil
}

func (s *State) repeat(e *wire.Entry) error {
	switch e.Event {
	case wire.Received:
		return s.repeatMessage(e)
	case wire.Sampled:
		return s.compare(e.Name, e.Number)
	case wire.Delivered:
		s.Acknowledge(e.Name, e.Number)
		if o := s.byShard[e.Name]; o == nil || o.Acknowledged < e.Number {
			return fmt.Errorf("message %d for shard %s was not sent", e.Number, e.Name)
		}
	case wire.Expired:
		s.expire(e.Name)
	}
	return nil
}

func (s *State) repeatMessage(e *wire.Entry) error {
	mark := uint64(0)
	if sender := s.senders[e.Name]; sender != nil {
		mark = sender.Mark
	}
	if e.Number != mark+1 {
		return fmt.Errorf("message %d of %s follows its message %d", e.Number, e.Name, mark)
	}
	if refusal := s.receive(e); refusal.Code != e.Refusal.Code {
		return fmt.Errorf("a message that was accepted is refused: %w", refusal.Err())
	}
	return nil
}

func (s *State) compare(id string, journaled uint64) error {
	r := s.room(id)
	if r == nil {
		return noWorld(id)
	}
	sum, err := r.Checksum()
	if err == nil && sum != journaled {
		err = fmt.Errorf("world %q has checksum %016x before its frame %d, and had %016x: "+
			"its code has changed without a new Build, depends on something outside the world, or writes through a pointer in After",
			id, sum, r.Scheduler.FrameNumber(), journaled)
	}
	return err
}
