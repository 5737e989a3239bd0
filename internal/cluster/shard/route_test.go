package shard

import (
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// wantSendable checks how many messages may be sent once a record with so many entries, a frame and a horizon is committed.
func wantSendable(t *testing.T, s *State, entries, frame, horizon uint64, want int) {
	t.Helper()
	got := 0
	for _, messages := range s.Sendable(&wire.Record{Position: entries, Frame: frame, Horizon: horizon}) {
		got += len(messages)
	}
	if got != want {
		t.Errorf("after %d entries, frame %d and horizon %d, it may send %d messages, want %d", entries, frame, horizon, got, want)
	}
}

// Otherwise the next owner might give the message's number to another.
func TestAMessageIsPassedOnOrReturnedOnlyOnceItsEntryIsCommitted(t *testing.T) {
	s := New(Config{Settings: wire.Settings{Shards: 1}, Key: "s0"})
	s.regions["island"] = true
	s.GoLive(quiet{})
	s.Receive(wire.Entry{Event: wire.Received, Name: "s1", Number: 1, Message: wire.Message{Op: wire.Input, From: "ship", To: "island"}})
	wantSendable(t, s, 0, 0, 0, 0)
	wantSendable(t, s, 1, 0, 0, 1)

	s.Receive(wire.Entry{Event: wire.Received, Name: "s1", Number: 2, Message: wire.Message{Op: wire.Input, From: "island", To: "nowhere"}})
	wantSendable(t, s, 1, 0, 0, 1)
	wantSendable(t, s, 2, 0, 0, 2)
}

// The next owner keeps inputs out of the frames up to the horizon, so only those are sure to turn out the same.
func TestABorderIsSentAheadOfItsCommitOnlyWithinTheHorizon(t *testing.T) {
	kind := &room.Kind{Name: "field", Setup: func(*room.Room) error { return nil }, Neighbors: func(string) []string { return []string{"east", "west"} }}
	s := New(Config{Settings: wire.Settings{Shards: 1, Interval: time.Second}, Key: wire.RegionKey("west"), Region: "west", Kinds: room.Kinds{kind.Name: kind}})
	defer s.Close()
	if err := s.open(wire.SavedWorld{ID: "west", Kind: kind.Name}); err != nil {
		t.Fatal(err)
	}
	s.GoLive(quiet{})
	s.Step()
	wantSendable(t, s, 0, 0, 0, 0)
	wantSendable(t, s, 0, 0, 1, 1)

	// A frame that follows an input also waits for that one's commit, though not for the border's.
	s.Receive(wire.Entry{Event: wire.Received, Name: "s0", Number: 1, Message: wire.Message{Op: wire.Input, To: "west"}})
	border := wire.Message{Op: wire.Exchange, From: "east", To: "west", Data: wire.BorderFormat.Encode(wire.Border{})}
	s.Receive(wire.Entry{Event: wire.Received, Name: wire.RegionKey("east"), Number: 1, Message: border})
	s.Step()
	wantSendable(t, s, 0, 1, 9, 1)
	wantSendable(t, s, 1, 1, 1, 1)
	wantSendable(t, s, 1, 1, 2, 2)
}
