package cluster

import (
	"context"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/client"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// A Location says where a world runs.
type Location struct {
	// Shard is the name of its shard, and Host and Address are the id and the [Config.Address] of that one's owner.
	Shard, Host, Address string
	// Epoch is the [World.Epoch].
	Epoch uint64
}

// Locate asks the host that runs a world, and waits while none does. It returns [ErrNoWorld] if there is no such world.
func (c *Client) Locate(ctx context.Context, world string) (Location, error) {
	at, err := c.inner().Locate(ctx, world)
	return Location{Shard: at.Shard, Host: at.Host, Address: at.Address, Epoch: at.Epoch}, err
}

// Move has a host, which is given by its id or its address, run a world with all others of its shard, and returns once it does.
// The host may be of another build. Rebalancing leaves the shard there. If the host cannot load it, Move returns [ErrSetup]
// with the cause, and another host takes it back.
func (c *Client) Move(ctx context.Context, world, host string) error {
	return c.inner().Move(ctx, world, host)
}

// Drain has a host, which is given by its id or its address, release its shards and return from [Serve], and waits for that.
// It returns [ErrNoHost] if that was the last host of a build which a shard still needs, as it does after a failed checkpoint.
func (c *Client) Drain(ctx context.Context, host string) error { return c.inner().Drain(ctx, host) }

// Adopt has a host, which is given by its id or its address, take a shard that no host runs: its build is gone,
// or its replay fails on a checksum. The host replays the journal with its own code, and goes on from whatever that gives.
//
// It is a last resort. The worlds get every acknowledged input, but may end up other than players have seen them.
// If they then send other messages than they did, some are lost or repeated.
func (c *Client) Adopt(ctx context.Context, shard, host string) error {
	return c.inner().Adopt(ctx, shard, host)
}

// A Status describes a cluster.
type Status struct {
	// Interval is the [Config.Interval] that the first host has fixed.
	Interval time.Duration
	// Hosts are those that answered, by address.
	Hosts []HostStatus
	// Shards are those that [Config.Shards] counts, and then those of the regions by id.
	Shards []ShardStatus
}

// A HostStatus describes a host.
type HostStatus struct {
	// ID is new for each call of [Serve].
	ID, Address, Build string
	Draining           bool
	Shards, Worlds     int
}

// A ShardStatus describes a shard, as of its last commit.
type ShardStatus struct {
	// Region is the id of the region that the shard holds, or empty if it holds other worlds.
	Name, Region string
	State        ShardState
	// Host and Address are the owner's, or empty. Build is the one that can replay the shard, or empty if any can.
	Host, Address, Build string
	// Frame counts the shard's frames. A world's own count starts when it is created.
	Epoch, Frame uint64
	Worlds       int
	// Failure says why a host could not run the shard. It stays until one that has run it releases it.
	Failure string
}

// A ShardState says whether a shard runs.
type ShardState string

// These are the states of a shard.
const (
	ShardRunning  ShardState = "running"
	ShardLoading  ShardState = "loading"  // Its owner is loading and replaying it.
	ShardReleased ShardState = "released" // It has no owner.
	ShardOrphaned ShardState = "orphaned" // Its owner does not answer.
	ShardFailed   ShardState = "failed"   // Its last owner could not run it.
)

// Status reads the last record of each shard, and asks the hosts. That takes a tenth of a second, or a second if an owner does not answer.
func (c *Client) Status(ctx context.Context) (*Status, error) {
	shards, hosts, err := c.inner().Status(ctx)
	if err != nil {
		return nil, err
	}
	status := &Status{Interval: c.client.Settings.Interval}
	answers := map[string]bool{}
	for _, p := range hosts {
		h := HostStatus{ID: p.Host, Address: p.Address, Build: p.Build, Draining: p.Draining, Shards: len(p.Shards)}
		for _, s := range p.Shards {
			h.Worlds += int(s.Worlds)
		}
		status.Hosts, answers[p.Host] = append(status.Hosts, h), true
	}
	for _, s := range shards {
		status.Shards = append(status.Shards, describeShard(s, answers[s.Head.Host]))
	}
	return status, nil
}

func describeShard(s client.Shard, ownerAnswers bool) ShardStatus {
	head := &s.Head
	status := ShardStatus{
		Name: s.Key, Region: s.Region, State: ShardRunning, Host: head.Host, Address: head.Address, Build: head.Build,
		Epoch: head.Epoch, Frame: head.Frame, Worlds: int(head.Worlds), Failure: head.Failure,
	}
	switch {
	case head.Phase == wire.Released:
		status.State, status.Host, status.Address = ShardReleased, "", ""
		if head.Failure != "" {
			status.State = ShardFailed
		}
	case !ownerAnswers:
		status.State = ShardOrphaned
	case head.Phase == wire.Loading:
		status.State = ShardLoading
	}
	return status
}
