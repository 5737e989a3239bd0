package client

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

const (
	// askInterval is the time after which a question or an order is repeated.
	askInterval = 50 * time.Millisecond
	// Hosts are asked for their presence at least minAsks times, and at most maxAsks times if one is missed.
	minAsks, maxAsks = 2, 20
	parallelReads    = 16
)

// seeStatus is the cure for a shard that does not answer.
const seeStatus = "Client.Status shows whether its shard has an owner, has failed or waits for another build"

// Locate asks the owner of a world's shard, and waits while there is none.
func (c *Client) Locate(ctx context.Context, id string) (wire.Location, error) {
	if err := wire.CheckID(id); err != nil {
		return wire.Location{}, err
	}
	ctx, cancel := c.within(ctx)
	defer cancel()
	at, err := c.locateIn(ctx, c.Settings.Home(id), id)
	if err == nil && at.Code == wire.Redirect {
		at, err = c.locateIn(ctx, wire.RegionKey(id), id)
	}
	if err == nil && at.Code != wire.Accepted {
		return wire.Location{}, fmt.Errorf("%w: %q", wire.ErrNoWorld, id)
	}
	return at, err
}

func (c *Client) locateIn(ctx context.Context, shard, id string) (wire.Location, error) {
	question := wire.NewToken()
	answers := make(chan wire.Location, 1)
	defer c.listen(&listener{location: func(at wire.Location) {
		if at.Question == question && len(answers) == 0 {
			answers <- at
		}
	}})()
	ticker := time.NewTicker(askInterval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		c.publish(engine.Shards, shard, wire.OrderFormat.Encode(wire.Order{Verb: wire.Locate, Client: c.ID, Question: question, World: id}))
		select {
		case at := <-answers:
			return at, nil
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
	return wire.Location{}, fmt.Errorf("weft: no host answers for shard %s of world %q; %s: %w", shard, id, seeStatus, context.Cause(ctx))
}

// hosts returns the hosts that answer, by address. It asks for longer while they are not enough.
func (c *Client) hosts(ctx context.Context, enough func(map[string]wire.Presence) bool) ([]wire.Presence, error) {
	heard := map[string]wire.Presence{}
	defer c.listen(&listener{presence: func(p wire.Presence) { heard[p.Host] = p }})()
	for asks := 1; ; asks++ {
		c.publish(engine.Hosts, wire.HostsKey, wire.OrderFormat.Encode(wire.Order{Verb: wire.Report, Client: c.ID}))
		if err := journal.Sleep(ctx, askInterval); err != nil {
			return nil, err
		}
		c.mu.Lock()
		all := maps.Clone(heard)
		c.mu.Unlock()
		if asks >= maxAsks || asks >= minAsks && enough(all) {
			return slices.SortedFunc(maps.Values(all), func(a, b wire.Presence) int {
				return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Host, b.Host))
			}), nil
		}
	}
}

// A Shard is a shard and the head of its journal.
type Shard struct {
	Key, Region string
	Head        journal.Stored
}

// Shards returns those of the rooms and then those of the regions.
func (c *Client) Shards(ctx context.Context) ([]Shard, error) {
	if err := c.regions.Refresh(ctx); err != nil {
		return nil, err
	}
	var shards []Shard
	for n := range int(c.Settings.Shards) {
		shards = append(shards, Shard{Key: wire.ShardKey(n)})
	}
	ids, _ := c.regions.Known()
	for _, id := range slices.Sorted(slices.Values(ids)) {
		shards = append(shards, Shard{Key: wire.RegionKey(id), Region: id})
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(parallelReads)
	for i := range shards {
		reads.Go(func() (err error) {
			shards[i].Head, err = c.Cluster.Journal(shards[i].Key).AwaitHead(ctx)
			return err
		})
	}
	return shards, reads.Wait()
}

// Status returns the shards, and the hosts that answer.
func (c *Client) Status(ctx context.Context) ([]Shard, []wire.Presence, error) {
	ctx, cancel := c.within(ctx)
	defer cancel()
	shards, err := c.Shards(ctx)
	if err != nil {
		return nil, nil, err
	}
	hosts, err := c.hosts(ctx, func(heard map[string]wire.Presence) bool {
		return !slices.ContainsFunc(shards, func(s Shard) bool {
			_, answers := heard[s.Head.Host]
			return s.Head.Phase != wire.Released && !answers
		})
	})
	return shards, hosts, err
}
