// Package audit replays all journals of a cluster, and checks that they tell one story. Every fault test ends with it.
//
//   - audit.go: the whole cluster, and the messages between its shards.
//   - shard.go: one journal.
package audit

import (
	"cmp"
	"context"
	"fmt"

	"github.com/weft-ecs/weft/internal/cluster/client"
	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// Retain returns an engine that is e, but trims nothing. If all hosts use one, journals can be replayed from frame 0.
func Retain(e *cluster.Engine) *cluster.Engine {
	return (*cluster.Engine)(engine.Wrap(retaining{engine.Unwrap((*engine.Handle)(e))}))
}

type retaining struct{ engine.Driver }

func (retaining) Trim(context.Context, engine.Log, uint64) error { return nil }

// Config says what to audit.
type Config struct {
	Name string
	// Kinds are for the frames of any build that is not in Builds.
	Kinds  []cluster.Kind
	Builds map[string][]cluster.Kind
	// Visit, if set, sees each world as it is at the end of its journal.
	Visit func(*cluster.World)
}

// A Report counts what was found to be in order.
type Report struct {
	Shards, Records, Claims, Checksums, Checkpoints int
	// Trimmed is the number of shards that were replayed from a checkpoint, so that what came before is not counted.
	Trimmed int
	// Inputs are those of clients that were applied. Messages are those that shards have taken from each other,
	// and InTransit those that they have yet to. A piece, and a region's whole border, each count as one.
	Inputs, Messages, InTransit int
	Worlds                      map[string]World
}

// A World is a world at the end of its journal.
type World struct {
	Kind             string
	Frame, Checksum  uint64
	Entities, Inputs int
}

// A route leads from one shard to another.
type route struct{ from, to string }

// An auditor is one run of the audit.
type auditor struct {
	Config
	Report
	client *client.Client
	kinds  map[string]room.Kinds // The key is a build, or empty for all others.
	// These hold the hash of each message by its number.
	sent, received map[route]map[uint64]uint64
	// These hold the number of the last message on each route.
	lastSent, lastReceived map[route]uint64
}

// Run returns an error for a broken chain of records, a record of a former owner, a message that was applied twice or out of order,
// a checksum or a checkpoint that differs from the replay, a message that its sender's replay does not send,
// and frames that another build has replayed unasked.
// Hosts may be running meanwhile only if they trim nothing.
func Run(ctx context.Context, e *cluster.Engine, c Config) (*Report, error) {
	a := &auditor{
		Config: c, Report: Report{Worlds: map[string]World{}}, kinds: map[string]room.Kinds{},
		sent: map[route]map[uint64]uint64{}, received: map[route]map[uint64]uint64{},
		lastSent: map[route]uint64{}, lastReceived: map[route]uint64{},
	}
	var err error
	if c.Kinds != nil {
		if a.kinds[""], err = room.KindsOf(c.Kinds); err != nil {
			return nil, err
		}
	}
	for build, kinds := range c.Builds {
		if a.kinds[build], err = room.KindsOf(kinds); err != nil {
			return nil, err
		}
	}
	if a.client, err = client.Dial(ctx, engine.Unwrap((*engine.Handle)(e)), cmp.Or(c.Name, wire.DefaultCluster)); err != nil {
		return nil, err
	}
	defer a.client.Close()
	shards, err := a.client.Shards(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range shards {
		if err := a.auditShard(ctx, s); err != nil {
			return nil, fmt.Errorf("audit of shard %s: %w", s.Key, err)
		}
	}
	if err := a.compareMessages(ctx, shards); err != nil {
		return nil, fmt.Errorf("audit: %w", err)
	}
	return &a.Report, nil
}

func (a *auditor) compareMessages(ctx context.Context, before []client.Shard) error {
	for r, received := range a.received {
		for number, hash := range received {
			if sent, known := a.sent[r][number]; known && sent != hash {
				return fmt.Errorf("message %d from shard %s to %s differs from the one that the replay sends", number, r.from, r.to)
			}
		}
	}
	for r, last := range a.lastSent {
		a.InTransit += int(last - min(last, a.lastReceived[r]))
	}
	// The heads were not read at one moment, so a receiver may be ahead of a sender that is still running.
	after, err := a.client.Shards(ctx)
	if err != nil {
		return err
	}
	heads := map[string]uint64{}
	for _, s := range before {
		heads[s.Key] = s.Head.Sequence
	}
	for _, s := range after {
		for r, last := range a.lastReceived {
			// A region tells its neighbors of frames before it commits them.
			early := wire.IsRegion(r.from) && wire.IsRegion(r.to) && s.Head.Horizon > s.Head.Frame
			if r.from == s.Key && heads[s.Key] == s.Head.Sequence && last > a.lastSent[r] && !early {
				return fmt.Errorf("shard %s has taken %d messages from %s, whose replay sends %d", r.to, last, r.from, a.lastSent[r])
			}
		}
	}
	return nil
}
