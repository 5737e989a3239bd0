// Package host is one process's part in a cluster: it watches shards, claims those without an owner, runs them and hands them over.
//
//   - host.go: starting and draining.
//   - peers.go: announcements, orders to hosts, and rebalancing.
//   - keeper.go: watching one shard until it may be claimed.
//   - owner.go: one claim, from recovery to release or loss.
//   - owner_frames.go: the owner's loop, and its ticks.
//   - owner_mail.go: what the owner hears and sends.
//   - owner_checkpoint.go: checkpoints, and the release.
//   - hang.go: noticing a world whose code does not return.
//   - meter.go: metrics and complaints.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/room"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

// drainPatience is how long a host tries to release its shards.
const drainPatience = 10 * time.Second

var errDrainTimeout = fmt.Errorf("weft: the host could not release its shards within %v: others of its build take them over", drainPatience)

// Config is a cluster.Config that has been checked and completed.
type Config struct {
	Name, Build, Address string
	// Asked is what the caller has set, and Proposed the same with defaults for its zeros.
	Asked, Proposed   wire.Settings
	Lease, Checkpoint time.Duration
	Bounds            Bounds
	Kinds             room.Kinds
	Logger            *slog.Logger
	Meter             *Meter
}

type host struct {
	Config
	id       string
	started  time.Time
	settings wire.Settings
	cluster  *journal.Cluster
	regions  *journal.Regions

	// serving ends when the host starts to drain, and alive when it has done so or must give up.
	serving, alive context.Context
	drain          context.CancelFunc
	abort          context.CancelCauseFunc
	keeping        sync.WaitGroup

	announceNow, readRegions chan struct{}
	brokerTrouble            limiter

	mu      sync.Mutex
	keepers map[string]*keeper
	peers   map[string]peer
	// calmSince is when the set of hosts last changed, or this one last rebalanced.
	calmSince time.Time
}

// Serve runs a host until the context ends or a client drains it.
func Serve(ctx context.Context, driver engine.Driver, c Config) error {
	h := &host{
		Config: c, id: wire.NewID(), started: time.Now(), calmSince: time.Now(),
		announceNow: make(chan struct{}, 1), readRegions: make(chan struct{}, 1),
		keepers: map[string]*keeper{}, peers: map[string]peer{},
	}
	h.Logger = c.Logger.With("cluster", c.Name, "host", h.id)
	h.cluster = &journal.Cluster{Driver: driver, Name: c.Name, Timeout: c.Lease / 3, OnRetry: h.noteTrouble}
	h.regions = h.cluster.Regions()
	if err := h.join(ctx); errors.Is(err, context.Canceled) {
		return nil // There is nothing to drain.
	} else if err != nil {
		return fmt.Errorf("weft: joining the cluster %q: %w", c.Name, err)
	}
	h.alive, h.abort = context.WithCancelCause(context.WithoutCancel(ctx))
	defer h.abort(nil)
	h.serving, h.drain = context.WithCancel(h.alive)
	defer context.AfterFunc(ctx, h.drain)()
	return h.serve()
}

func (h *host) join(ctx context.Context) (err error) {
	if h.settings, err = h.cluster.Found(ctx, h.Proposed); err != nil {
		return err
	}
	if asked := h.Asked; asked.Shards != 0 && asked.Shards != h.settings.Shards || asked.Interval != 0 && asked.Interval != h.settings.Interval {
		return fmt.Errorf("%w Config: the cluster was made with %d Shards and an Interval of %v, which cannot change; pass those, or 0",
			wire.ErrInvalid, h.settings.Shards, h.settings.Interval)
	}
	return nil
}

func (h *host) serve() error {
	unsubscribe, err := h.cluster.Driver.Subscribe(h.topic(engine.Hosts, wire.HostsKey), h.hear)
	if err != nil {
		return err
	}
	defer unsubscribe()
	h.Logger.Info("serving", "address", h.Address, "build", h.Build, "shards", h.settings.Shards)
	var announcing sync.WaitGroup
	announcing.Go(h.announce)
	for n := range int(h.settings.Shards) {
		h.keep(wire.ShardKey(n), "")
	}
	h.followRegions()

	journal.Signal(h.announceNow)
	patience := time.AfterFunc(drainPatience, func() { h.abort(errDrainTimeout) })
	hung := h.awaitKeepers()
	patience.Stop()
	err = cmp.Or(hung, context.Cause(h.alive))
	h.abort(nil)
	announcing.Wait()
	h.publish(engine.Hosts, wire.HostsKey, wire.PresenceFormat.Encode(wire.Presence{Host: h.id, Gone: true}))
	if err == nil {
		h.Logger.Info("drained")
	}
	return err
}

// followRegions keeps the shards of the regions as they are listed, until the host drains.
func (h *host) followRegions() {
	ticker := time.NewTicker(4 * h.Lease) // Announcements usually tell of a new region long before.
	defer ticker.Stop()
	for kept := 0; ; {
		if err := h.regions.Refresh(h.serving); err != nil && h.serving.Err() == nil {
			h.noteTrouble(err)
		}
		ids, _ := h.regions.Known()
		for ; kept < len(ids); kept++ {
			h.keep(wire.RegionKey(ids[kept]), ids[kept])
		}
		select {
		case <-h.serving.Done():
			return
		case <-ticker.C:
		case <-h.readRegions:
		}
	}
}

func (h *host) keep(key, region string) {
	k := &keeper{
		host: h, key: key, region: region, journal: h.cluster.Journal(key), logger: h.Logger.With("shard", key),
		look: make(chan struct{}, 1), handOver: make(chan handover, 1),
	}
	h.mu.Lock()
	h.keepers[key] = k
	h.mu.Unlock()
	h.keeping.Go(k.run)
}

// heartbeat is the longest time between an owner's records.
func (h *host) heartbeat() time.Duration { return min(h.Lease/6, 250*time.Millisecond) }

func (h *host) topic(group engine.Group, key string) engine.Topic {
	return engine.Topic{Cluster: h.Name, Group: group, Key: key}
}

// publish ignores a message's loss, as its receivers must.
func (h *host) publish(group engine.Group, key string, data []byte) {
	if err := h.cluster.Driver.Publish(h.topic(group, key), data); err != nil {
		h.noteTrouble(err)
	}
}

// noteTrouble takes an error of the engine's.
func (h *host) noteTrouble(err error) {
	if errors.Is(err, engine.ErrClosed) && h.abort != nil {
		h.abort(fmt.Errorf("%w: %w", wire.ErrClosed, err))
		return
	}
	h.brokerTrouble.log(h.Logger, slog.LevelWarn, "the engine has failed, and is tried again", "error", err)
}
