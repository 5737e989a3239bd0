package client

import (
	"context"
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

// findHost returns the host with an id or an address.
func (c *Client) findHost(ctx context.Context, name string) (wire.Presence, error) {
	if err := wire.CheckName("host", name); err != nil {
		return wire.Presence{}, err
	}
	other := func(p wire.Presence) bool { return p.Host != name && p.Address != name }
	hosts, err := c.hosts(ctx, func(heard map[string]wire.Presence) bool {
		for _, p := range heard {
			if !other(p) {
				return true
			}
		}
		return false
	})
	switch hosts = slices.DeleteFunc(hosts, other); {
	case err != nil:
		return wire.Presence{}, err
	case len(hosts) == 0:
		return wire.Presence{}, fmt.Errorf("%w: none with the id or the address %q answers; Status lists those that do", wire.ErrNoHost, name)
	case len(hosts) > 1:
		return wire.Presence{}, fmt.Errorf("%w host %q: %d have that address; pass an id, such as %s", wire.ErrInvalid, name, len(hosts), hosts[0].Host)
	}
	return hosts[0], nil
}

// Move has the shard of a world run on a host.
func (c *Client) Move(ctx context.Context, id, host string) error {
	ctx, cancel := c.within(ctx)
	defer cancel()
	at, err := c.Locate(ctx, id)
	if err != nil {
		return err
	}
	return c.bring(ctx, at.Shard, host, func(head *journal.Stored, to string) error {
		c.publish(engine.Shards, at.Shard, wire.OrderFormat.Encode(wire.Order{Verb: wire.Move, Host: to, Epoch: head.Epoch}))
		return nil
	})
}

// Adopt has a host claim a shard that none runs, whatever its build and its checksums.
func (c *Client) Adopt(ctx context.Context, shard, host string) error {
	ctx, cancel := c.within(ctx)
	defer cancel()
	shards, hosts, err := c.Status(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(shards, func(s Shard) bool { return s.Key == shard })
	if i < 0 {
		return fmt.Errorf("%w shard %.80q: the cluster has none of that name; Status lists them", wire.ErrInvalid, shard)
	}
	first := shards[i].Head
	alive := slices.ContainsFunc(hosts, func(p wire.Presence) bool { return p.Host == first.Host })
	return c.bring(ctx, shard, host, func(head *journal.Stored, to string) error {
		if head.Phase == wire.Running && head.Host != to && (alive || head.Epoch > first.Epoch) {
			return fmt.Errorf("%w shard %s: host %s runs it, so it needs no adoption; use Move", wire.ErrInvalid, shard, head.Host)
		}
		c.publish(engine.Hosts, wire.HostsKey, wire.OrderFormat.Encode(wire.Order{Verb: wire.Adopt, Host: to, Shard: shard, Epoch: head.Epoch}))
		return nil
	})
}

// bring repeats an order until a host runs a shard, has failed to, or is gone.
func (c *Client) bring(ctx context.Context, shard, host string, order func(head *journal.Stored, to string) error) error {
	var to wire.Presence
	var first journal.Stored
	for asks := 0; ; asks++ {
		if asks%maxAsks == 0 {
			var err error
			if to, err = c.findHost(ctx, host); err != nil {
				return err
			}
			if host = to.Host; to.Draining {
				return fmt.Errorf("%w: %s is draining; choose another", wire.ErrNoHost, host)
			}
		}
		head, err := c.Cluster.Journal(shard).AwaitHead(ctx)
		if err != nil {
			return err
		}
		if asks == 0 {
			first = head
		}
		if head.FailedEpoch > first.Epoch {
			return fmt.Errorf("%w: host %s cannot run shard %s: %s", wire.ErrSetup, host, shard, head.Failure)
		}
		if err := order(&head, host); err != nil || head.Host == host && head.Phase == wire.Running {
			return err
		}
		if err := journal.Sleep(ctx, askInterval); err != nil {
			return err
		}
	}
}

// Drain has a host release its shards and end, and waits for that.
func (c *Client) Drain(ctx context.Context, host string) error {
	ctx, cancel := c.within(ctx)
	defer cancel()
	target, err := c.findHost(ctx, host)
	if err != nil {
		return err
	}
	for {
		c.publish(engine.Hosts, wire.HostsKey, wire.OrderFormat.Encode(wire.Order{Verb: wire.Drain, Host: target.Host}))
		hosts, err := c.hosts(ctx, func(map[string]wire.Presence) bool { return true })
		if err != nil {
			return err
		}
		shards, err := c.Shards(ctx)
		if err != nil {
			return err
		}
		answers := slices.ContainsFunc(hosts, func(p wire.Presence) bool { return p.Host == target.Host })
		owns := slices.ContainsFunc(shards, func(s Shard) bool { return s.Head.Host == target.Host && s.Head.Phase != wire.Released })
		if !answers && !owns {
			return checkNotStranded(shards, hosts, target)
		}
	}
}

// checkNotStranded returns an error if a host that has drained has left a shard which no other host can replay.
func checkNotStranded(shards []Shard, hosts []wire.Presence, drained wire.Presence) error {
	if slices.ContainsFunc(hosts, func(p wire.Presence) bool { return p.Build == drained.Build && !p.Draining }) {
		return nil
	}
	for _, s := range shards {
		if s.Head.Build == drained.Build {
			return fmt.Errorf("%w: host %s has ended, but shard %s needs a replay by the build %q, of which none answers; its log says why; start one, or use Adopt",
				wire.ErrNoHost, drained.Host, s.Key, drained.Build)
		}
	}
	return nil
}
