package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/host"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

// Config configures a host. Each field has a default for its zero.
type Config struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Name tells the clusters of one engine apart. It has 1 to 64 of the characters A-Z, a-z, 0-9, - and _. The default is "weft".
	Name string
	// Build names the code of the kinds. Hosts of one build must compute the same frames, floating point included.
	// A host replays only frames of its own build. The default is a hash of the executable.
	Build string
	// Address is where players reach this host. The cluster only passes it on, in a [Location].
	Address string

	// Shards is the number of groups, up to 1,024, in which the worlds that are not regions are owned, journaled and moved.
	// The worlds of one run on one core. The first host fixes it, by default at 16, and later ones pass the same, or 0.
	Shards int
	// Interval is the time between frames, and the Delta of each. It is fixed as Shards is, by default at 1/60 s.
	Interval time.Duration
	// Lease is how long a shard's journal must stand still before another host takes over. The default is 1.5 s.
	Lease time.Duration
	// Checkpoint is the time between the checkpoints of a shard, and so about the most that a failover replays. The default is 10 s.
	Checkpoint time.Duration

	// Logger is told of shards that come and go, and of the errors of systems. The default is [slog.Default].
	Logger *slog.Logger
	// Monitor, if set, counts what the host does.
	Monitor *Monitor

	bounds host.Bounds // Only tests set these.
}

const minLease = 10 * time.Millisecond

// Serve makes the cluster if it does not exist, and hosts its share of the worlds until ctx is done or [Client.Drain] asks.
// Then it drains: it checkpoints its shards, releases them to other hosts, and returns nil. If the engine does not let it
// do so within 10 seconds, or is closed, or a world's code hangs, it returns an error, and the shards are taken over as after a crash.
// Code that hangs is left running: end the process.
//
// Shards are spread evenly over the hosts of a build. A draining host prefers the newest build,
// so a rolling upgrade is to start new hosts and then to drain the old ones.
func Serve(ctx context.Context, engine *Engine, config Config, kinds ...Kind) error {
	if err := engine.check("Serve"); err != nil {
		return err
	}
	c, err := config.complete()
	if err != nil {
		return err
	}
	if c.Kinds, err = convertKinds(kinds); err != nil {
		return err
	}
	return host.Serve(ctx, engine.driver(), c)
}

func (e *Engine) check(call string) error {
	if e.driver() == nil {
		return fmt.Errorf("%w engine: %s needs one from embedded.Open or jetstream.New", ErrInvalid, call)
	}
	return nil
}

func (c Config) complete() (complete host.Config, err error) {
	switch {
	case c.Shards < 0 || c.Shards > wire.MaxShards:
		return complete, fmt.Errorf("%w Config: Shards is %d; set 1 to %d, or 0 for the default", ErrInvalid, c.Shards, wire.MaxShards)
	case c.Interval < 0 || c.Checkpoint < 0:
		return complete, fmt.Errorf("%w Config: Interval is %v and Checkpoint is %v; set positive times, or 0 for the defaults", ErrInvalid, c.Interval, c.Checkpoint)
	case c.Lease != 0 && c.Lease < minLease:
		return complete, fmt.Errorf("%w Config: Lease is %v; set at least %v, or 0 for the default", ErrInvalid, c.Lease, minLease)
	case c.Build == "":
		if c.Build, err = hashExecutable(); err != nil {
			return complete, fmt.Errorf("%w Config: Build is empty, and the executable cannot be read; set it: %w", ErrInvalid, err)
		}
	}
	asked := wire.Settings{Shards: uint32(c.Shards), Interval: c.Interval}
	complete = host.Config{
		Name: cmp.Or(c.Name, wire.DefaultCluster), Build: c.Build, Address: c.Address,
		Asked: asked, Proposed: wire.Settings{Shards: cmp.Or(asked.Shards, 16), Interval: cmp.Or(asked.Interval, time.Second/60)},
		Lease: cmp.Or(c.Lease, 1500*time.Millisecond), Checkpoint: cmp.Or(c.Checkpoint, 10*time.Second),
		Bounds: cmp.Or(c.bounds, host.DefaultBounds),
		Logger: cmp.Or(c.Logger, slog.Default()), Meter: &cmp.Or(c.Monitor, new(Monitor)).meter,
	}
	if c.Address != "" {
		err = wire.CheckName("address", c.Address)
	}
	return complete, cmp.Or(err, wire.CheckCluster(complete.Name), wire.CheckName("build", c.Build))
}

var hashExecutable = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)[:8]), nil
})
