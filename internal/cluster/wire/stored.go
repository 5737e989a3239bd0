package wire

import (
	"errors"
	"fmt"
	"time"
)

// These are the formats of what is stored.
var (
	SettingsFormat   = Format[Settings]{'S', "cluster's settings", (*Settings).check}
	RegionFormat     = Format[Region]{'G', "entry in the list of regions", func(r *Region) error { return CheckID(r.ID) }}
	RecordFormat     = Format[Record]{'R', "record", (*Record).check}
	ChunkFormat      = Format[Chunk]{'K', "chunk of a checkpoint", nil}
	CheckpointFormat = Format[Checkpoint]{'C', "checkpoint", nil}
	BorderFormat     = Format[Border]{'E', "border", nil}
)

// MaxShards is the most shards of rooms in a cluster.
const MaxShards = 1024

// Settings are what the first host fixes for all.
type Settings struct {
	Shards   uint32
	Interval time.Duration
}

func (s *Settings) check() error {
	if s.Shards < 1 || s.Shards > MaxShards || s.Interval <= 0 {
		return fmt.Errorf("it has %d shards and an interval of %v", s.Shards, s.Interval)
	}
	return nil
}

// A Region is an entry in the list of the ids that have a shard of their own.
type Region struct{ ID string }

// A Phase says what a shard's owner is doing.
type Phase uint8

// These are the phases. The head of an empty journal has the first.
const (
	Released Phase = iota
	Loading
	Running
)

// A Record is an entry of a shard's journal. All but Entries repeats in each, so the last one describes the shard.
type Record struct {
	// Token is new with each claim, and Previous is the sequence of the record before, or 0.
	Token, Previous uint64
	// Epoch is the number of claims so far.
	Epoch uint64
	Phase Phase
	// Host and Address are the owner's. Others wait at least for its Lease.
	Host, Address string
	Lease         time.Duration
	// Build is that of the frames after the checkpoint. It is empty if there are none, and any build may then claim.
	Build string
	// Forced says that the owner took the shard on an order, and made its first checkpoint from a replay that may have differed.
	Forced bool

	// Frame counts the shard's frames up to this record's end, and Position the entries before its start.
	Frame, Position uint64
	// Horizon is a frame that a region may reach, and tell its neighbors of, before it commits again.
	// So a new owner must reach it too before it takes any other input than theirs.
	Horizon    uint64
	Worlds     uint32
	Checkpoint Pointer

	// Next is the host that should claim a released shard, and Pinned says that it was chosen by an order.
	Next   string
	Pinned bool
	// Failure says why the owner of FailedEpoch could not run the shard. The next owner that has run it clears both as it releases.
	Failure     string
	FailedEpoch uint64

	Entries []Entry
}

// End returns the number of entries up to the record's end.
func (r *Record) End() uint64 { return r.Position + uint64(len(r.Entries)) }

func (r *Record) check() error {
	if r.Phase > Running {
		return fmt.Errorf("it has phase %d", r.Phase)
	}
	frame := uint64(0)
	for i := range r.Entries {
		e := &r.Entries[i]
		switch {
		case e.Frame < frame || e.Frame > r.Frame:
			return errors.New("its entries are out of order")
		case e.Event < Received || e.Event > Expired:
			return fmt.Errorf("an entry has event %d", e.Event)
		case e.Event == Received:
			if err := errors.Join(checkSender(e.Name), e.Message.check()); err != nil {
				return err
			}
		}
		frame = e.Frame
	}
	return nil
}

// An Event says what an entry stands for, and what its Name and Number are.
type Event uint8

// These are the events.
const (
	Received  Event = iota + 1 // The sender Name's message Number was applied or refused.
	Sampled                    // The world Name had the checksum Number.
	Delivered                  // The shard Name has acknowledged the messages up to Number.
	Expired                    // The session Name has ended.
)

// An Entry is something that happened to a shard when it had run so many frames.
type Entry struct {
	Frame  uint64
	Event  Event
	Name   string
	Number uint64

	// These are only for a message. Era is that of its [Batch].
	Era     uint64
	Message Message
	Refusal Refusal
}

// Size returns at least the length of the entry's encoding.
func (e *Entry) Size() int { return e.Message.Size() + len(e.Name) + len(e.Refusal.Text) }

// A Pointer finds a checkpoint. The zero value stands for an empty shard before its first record.
type Pointer struct {
	// Attempt is in each of the chunks, and First is the sequence of the first.
	Attempt, First uint64
	Length, Hash   uint64
	// After is the sequence of a record of which the checkpoint holds all. A replay starts with the next.
	After uint64
}

// A Chunk is a piece of an encoded [Checkpoint].
type Chunk struct {
	Attempt, Offset uint64
	Data            []byte
}

// A Checkpoint is a shard after so many frames and entries. Its lists are sorted.
type Checkpoint struct {
	Frame, Position uint64
	// Floor is the latest era of a session that has expired.
	Floor    uint64
	Worlds   []SavedWorld
	Regions  []string
	Senders  []Sender
	Outboxes []SavedOutbox
	Borders  []SavedBorders
}

// A SavedWorld is a world in a checkpoint.
type SavedWorld struct {
	ID, Kind string
	Args     []byte
	Inputs   []string // These are the names of the types that it takes.
	Save     []byte
}

// A Sender is what a shard knows of a session or of another shard.
type Sender struct {
	Name string
	// Mark is the number of the last message that was taken, and Frame says when.
	Mark, Frame uint64
	Era         uint64
	// Partial is the data of the pieces of an unfinished message.
	Partial []byte
	// Results are those that a session may not have heard of.
	Results []Result
}

// A SavedOutbox holds the messages for a shard that come after those which it has acknowledged.
type SavedOutbox struct {
	To           string
	Acknowledged uint64
	Messages     []Message
}

// SavedBorders are those of one neighbor that a region has yet to take.
type SavedBorders struct {
	From    string
	Borders []Border
}
