package audit

import (
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/internal/cluster/client"
	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/shard"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// A replay follows one journal.
type replay struct {
	*auditor
	client.Shard
	journal journal.Journal
	state   *shard.State
	// build is that of the state, pointer the last that a record has had, and adopted the last epoch that was forced.
	build   string
	pointer wire.Pointer
	adopted uint64
	// needs is the build that the record before has asked of a replay, if any.
	needs  string
	epoch  uint64
	inputs map[string]int
}

func (a *auditor) auditShard(ctx context.Context, s client.Shard) error {
	a.Shards++
	if s.Head.Sequence == 0 {
		return nil
	}
	r := &replay{auditor: a, Shard: s, journal: a.client.Cluster.Journal(s.Key), inputs: map[string]int{}}
	whole, err := r.journal.Whole(ctx)
	if err != nil {
		return err
	}
	if !whole {
		a.Trimmed++
		r.build, r.pointer, r.adopted = s.Head.Build, s.Head.Checkpoint, s.Head.Epoch
	}
	if r.state, err = r.load(ctx, r.pointer, r.pointer.After); err != nil {
		return err
	}
	defer func() { r.state.Close() }()
	r.state.OnSend = r.noteSent
	err = r.journal.Each(ctx, r.pointer.After, s.Head.Sequence, func(stored *journal.Stored) error {
		if err := r.follow(ctx, stored, whole); err != nil {
			return fmt.Errorf("record %d: %w", stored.Sequence, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.finish()
}

// load returns what a host of the current build recovers from a checkpoint and the records up to a sequence.
func (r *replay) load(ctx context.Context, pointer wire.Pointer, through uint64) (state *shard.State, err error) {
	kinds := r.kinds[r.build]
	if kinds == nil {
		kinds = r.kinds[""]
	}
	state = shard.New(shard.Config{Settings: r.client.Settings, Key: r.Key, Region: r.Region, Epoch: r.Head.Epoch, Kinds: kinds})
	if pointer != (wire.Pointer{}) {
		var data []byte
		if data, err = r.journal.Download(ctx, pointer); err == nil {
			err = state.Load(data)
		}
	}
	if err == nil {
		err = r.journal.Each(ctx, pointer.After, through, func(stored *journal.Stored) error { return state.Replay(ctx, &stored.Record) })
	}
	if err != nil {
		state.Close()
		return nil, err
	}
	return state, nil
}

func (r *replay) follow(ctx context.Context, stored *journal.Stored, whole bool) error {
	r.count(stored)
	adopting := stored.Forced && stored.Epoch > r.adopted
	if r.needs != "" && stored.Build != "" && stored.Build != r.needs && !stored.Forced {
		return fmt.Errorf("build %q has replayed the frames of build %q without an order to adopt them", stored.Build, r.needs)
	}
	r.needs = stored.Build
	if whole && (adopting || stored.Build != "" && stored.Build != r.build) {
		// The new build has started from the checkpoint, and perhaps migrated it.
		r.build, r.pointer, r.adopted = stored.Build, stored.Checkpoint, stored.Epoch
		state, err := r.load(ctx, r.pointer, stored.Previous)
		if err != nil {
			return err
		}
		r.state.Close()
		r.state, state.OnSend = state, r.noteSent
	}
	if err := r.state.Replay(ctx, &stored.Record); err != nil || !whole || stored.Checkpoint == r.pointer {
		return err
	}
	r.pointer = stored.Checkpoint
	return r.compareCheckpoint(ctx, stored.Sequence)
}

// compareCheckpoint checks that a recovery from the current checkpoint gives the worlds of the replay.
func (r *replay) compareCheckpoint(ctx context.Context, sequence uint64) error {
	recovered, err := r.load(ctx, r.pointer, sequence)
	if err != nil {
		return err
	}
	defer recovered.Close()
	r.Checkpoints++
	rooms := r.state.Rooms()
	if len(recovered.Rooms()) != len(rooms) {
		return fmt.Errorf("its checkpoint leads to %d worlds, and the replay to %d", len(recovered.Rooms()), len(rooms))
	}
	for i, other := range recovered.Rooms() {
		want, err := rooms[i].Checksum()
		if err != nil {
			return err
		}
		got, err := other.Checksum()
		if err != nil {
			return err
		}
		if got != want || other.ID != rooms[i].ID {
			return fmt.Errorf("its checkpoint leads to another world %q than the replay", rooms[i].ID)
		}
	}
	return nil
}

func (r *replay) count(stored *journal.Stored) {
	r.Records++
	if stored.Epoch > r.epoch {
		r.epoch = stored.Epoch
		r.Claims++
	}
	for i := range stored.Entries {
		e := &stored.Entries[i]
		switch {
		case e.Event == wire.Sampled:
			r.Checksums++
		case e.Event != wire.Received:
		case !wire.IsSession(e.Name):
			r.Messages++
			note(r.received, route{e.Name, r.Key}, e.Number, &e.Message)
		case e.Refusal.Code != wire.Accepted:
		case e.Message.Op == wire.Input:
			r.Inputs++
			r.inputs[e.Message.To]++
		default:
			delete(r.inputs, e.Message.To)
		}
	}
}

func (r *replay) noteSent(to string, number uint64, m *wire.Message) {
	note(r.sent, route{r.Key, to}, number, m)
}

func note(hashes map[route]map[uint64]uint64, r route, number uint64, m *wire.Message) {
	if hashes[r] == nil {
		hashes[r] = map[uint64]uint64{}
	}
	hashes[r][number] = xxh3.Hash(wire.BatchFormat.Encode(wire.Batch{Messages: []wire.Message{*m}}))
}

func (r *replay) finish() error {
	for to, last := range r.state.LastSent() {
		r.lastSent[route{r.Key, to}] = last
	}
	for _, sender := range r.state.Senders() {
		if !wire.IsSession(sender.Name) {
			r.lastReceived[route{sender.Name, r.Key}] = sender.Mark
		}
	}
	for _, room := range r.state.Rooms() {
		sum, err := room.Checksum()
		if err != nil {
			return err
		}
		if _, twice := r.Worlds[room.ID]; twice {
			return fmt.Errorf("world %q is in another shard too", room.ID)
		}
		r.Worlds[room.ID] = World{room.Kind.Name, room.Scheduler.FrameNumber(), sum, room.ECS.Len(), r.inputs[room.ID]}
		if r.Visit != nil {
			r.Visit(room.Public.(*cluster.World))
		}
	}
	return nil
}
