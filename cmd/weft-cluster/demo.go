package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/weft-ecs/weft/internal/clusterkinds"
	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

const (
	demoHosts    = 3
	demoPatience = 2 * time.Minute // All but the playing must be done in this time.
)

func newDemo() *cobra.Command {
	var d demo
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run rooms on this machine, kill a host, and check that nothing is lost",
		Long: `Start three NATS servers and three hosts on loopback, each as a process, and send input to rooms.
Kill a host halfway through. Then replay all journals, and compare them with what was acknowledged.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := d.check(); err != nil {
				return err
			}
			dir, err := os.MkdirTemp("", "weft-demo-")
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), demoPatience+d.duration)
			defer cancel()
			d.out = cmd.OutOrStdout()
			if err = d.run(ctx, dir); err != nil && cmd.Context().Err() == nil {
				return fmt.Errorf("%w; the logs are in %s", err, dir)
			}
			return cmp.Or(err, os.RemoveAll(dir))
		},
	}
	d.addFlags(cmd, 4*time.Second)
	return cmd
}

type demo struct {
	load
	out     io.Writer
	local   *localcluster.Cluster
	engine  *cluster.Engine
	client  *cluster.Client
	players *clusterkinds.Players
}

func (d *demo) say(format string, args ...any) { fmt.Fprintf(d.out, format+"\n", args...) }

func (d *demo) run(ctx context.Context, dir string) (err error) {
	d.say("Starting %d NATS servers and %d hosts on loopback.", localcluster.Replicas, demoHosts)
	if d.local, err = localcluster.Start(dir, localcluster.ServerConfig, nil); err != nil {
		return err
	}
	defer d.local.Close()
	nc, err := d.local.Connect(ctx, "demo", localcluster.HostUser) // The audit reads checkpoints, which a client may not.
	if err != nil {
		return err
	}
	engine, release, err := engineOn(nc, localcluster.Replicas)
	if err != nil {
		return err
	}
	defer release()
	for range demoHosts {
		if _, err := d.local.StartHost("--keep-journals"); err != nil {
			return err
		}
	}
	d.engine = engine
	if d.client, err = cluster.Dial(ctx, engine, localcluster.Name); err != nil {
		return err
	}
	defer d.client.Close()
	d.players = clusterkinds.NewPlayers(d.client, 1)
	if err := d.players.AddRooms(ctx, d.rooms, d.entities); err != nil {
		return err
	}
	if err := d.playAndKill(ctx); err != nil {
		return err
	}
	return d.audit(ctx)
}

func (d *demo) playAndKill(ctx context.Context) error {
	status, err := d.showHosts(ctx, demoHosts)
	if err != nil {
		return err
	}
	d.say("\nEach room gets %d inputs a second, and some of those send an entity to another room.", d.rate)
	waits, err := playFor(ctx, d.players, d.rate, d.duration/2)
	if err != nil {
		return err
	}
	d.say("  %v", waits)

	busiest := slices.MaxFunc(status.Hosts, func(a, b cluster.HostStatus) int { return cmp.Compare(a.Worlds, b.Worlds) })
	d.say("\nKilling %s in the middle of play.", busiest.Address)
	stop := d.players.Play(ctx, d.rate)
	pause(ctx, d.duration/8)
	d.local.Host(busiest.Address).Kill()
	pause(ctx, d.duration*3/8)
	if waits, err = stop(); err != nil {
		return err
	}
	d.say("  %v", waits)
	_, err = d.showHosts(ctx, demoHosts-1)
	return err
}

func (d *demo) showHosts(ctx context.Context, count int) (*cluster.Status, error) {
	status, err := awaitHosts(ctx, d.client, count)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(status.Hosts, func(a, b cluster.HostStatus) int { return cmp.Compare(a.Address, b.Address) })
	for _, host := range status.Hosts {
		d.say("  %s runs %d rooms", host.Address, host.Worlds)
	}
	return status, nil
}

func (d *demo) audit(ctx context.Context) error {
	d.say("\nReplaying every journal from frame 0.")
	report, err := d.players.AuditRunning(ctx, d.engine, localcluster.Name)
	if err != nil {
		return fmt.Errorf("the audit has failed: %w", err)
	}
	d.say("  %d inputs were each applied once, in order, in the frame that was acknowledged", report.Inputs)
	d.say("  %d entities are each in one room, after %d journeys between shards", d.rooms*d.entities, report.Messages)
	d.say("  %d checksums in %d records equal the replay's, and no record is a former owner's", report.Checksums, report.Records)
	d.say("Nothing was lost.")
	return nil
}

// awaitHosts waits until every shard runs, on so many hosts that each have some.
func awaitHosts(ctx context.Context, client *cluster.Client, count int) (*cluster.Status, error) {
	for {
		status, err := client.Status(ctx)
		if err == nil && len(status.Hosts) == count && allRun(status) &&
			!slices.ContainsFunc(status.Hosts, func(h cluster.HostStatus) bool { return h.Shards == 0 }) {
			return status, nil
		}
		if pause(ctx, 100*time.Millisecond); ctx.Err() != nil {
			return nil, fmt.Errorf("waiting for %d hosts to share the shards: %w", count, ctx.Err())
		}
	}
}

func allRun(status *cluster.Status) bool {
	return !slices.ContainsFunc(status.Shards, func(s cluster.ShardStatus) bool { return s.State != cluster.ShardRunning })
}
