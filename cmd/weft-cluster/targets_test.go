//go:build unix

package main

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"

	"github.com/weft-ecs/weft/internal/clusterkinds"
	"github.com/weft-ecs/weft/internal/localcluster"
	"github.com/weft-ecs/weft/scheduler/cluster"
	"github.com/weft-ecs/weft/scheduler/cluster/embedded"
)

// These benchmarks give the figures of the manual. They use the hosts' defaults and no proxies, and end with the audit.

const (
	settling = 2 * time.Second  // for the moves that follow a start
	window   = 10 * time.Second // holds one checkpoint of each shard
)

func newRooms(b *testing.B, rooms, hertz int) *rig {
	r := newRig(b, nil, 1, fmt.Sprint("--interval=", time.Second/time.Duration(hertz)))
	must(b, r.players.AddRooms(r.ctx, rooms, 32))
	return r
}

func (r *rig) settle() *cluster.Status {
	r.awaitHosts(rigHosts)
	r.play(10, func() { pause(r.ctx, settling) })
	return r.awaitHosts(rigHosts)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// A usage is the CPU time that processes have used, and the memory that they hold.
type usage struct{ seconds, bytes float64 }

// usageOf skips the benchmark unless it runs on Linux.
func usageOf(b *testing.B, processes []*localcluster.Process) (u usage) {
	for _, p := range processes {
		proc, err := procfs.NewProc(p.ID())
		if err != nil {
			b.Skip(err)
		}
		stat, err := proc.Stat()
		must(b, err)
		u.seconds += stat.CPUTime()
		u.bytes += float64(stat.ResidentMemory())
	}
	return u
}

func BenchmarkRooms(b *testing.B) {
	for _, load := range []struct{ rooms, hertz, rate int }{{600, 30, 10}, {1008, 60, 10}, {1008, 60, 0}, {5000, 10, 1}} {
		b.Run(fmt.Sprintf("rooms=%d,hertz=%d,inputs=%d", load.rooms, load.hertz, load.rate), func(b *testing.B) {
			r := newRooms(b, load.rooms, load.hertz)
			r.settle()
			_, before := r.journals()
			servers, hosts := usageOf(b, r.Servers), usageOf(b, r.Hosts)
			waits := r.play(load.rate, func() {
				for b.Loop() {
					pause(r.ctx, window)
				}
			})
			seconds := b.Elapsed().Seconds()
			_, after := r.journals()
			b.ReportMetric(float64(after-before)/seconds, "records/s")
			b.ReportMetric((usageOf(b, r.Servers).seconds-servers.seconds)/seconds, "server-cores")
			b.ReportMetric((usageOf(b, r.Hosts).seconds-hosts.seconds)/seconds, "host-cores")
			b.ReportMetric(usageOf(b, r.Hosts).bytes/(1<<20), "host-MiB")
			b.ReportMetric(milliseconds(waits.Quantile(0.5)), "median-ms")
			b.ReportMetric(milliseconds(waits.Quantile(0.99)), "p99-ms")
			r.auditStopped()
		})
	}
}

// BenchmarkOutage reports the longest wait for an acknowledgement, and how many shards of living hosts changed hands.
func BenchmarkOutage(b *testing.B) {
	killHost := func(_ *rig, host *localcluster.Process) { host.Kill() }
	killLeader := func(r *rig, _ *localcluster.Process) {
		leader, _ := r.journals()
		leader.Kill()
	}
	for _, outage := range []struct {
		name     string
		entities int // of the room whose host is struck
		strike   func(*rig, *localcluster.Process)
	}{
		{"kill", 32, killHost},
		{"freeze", 32, func(r *rig, host *localcluster.Process) { must(r.t, host.Signal(syscall.SIGSTOP)) }},
		{"drain", 32, func(r *rig, host *localcluster.Process) { must(r.t, host.Stop()) }},
		{"million", 1_000_000, killHost},
		{"leader", 32, killLeader},
		{"both", 32, func(r *rig, host *localcluster.Process) { killLeader(r, host); host.Kill() }},
		{"servers", 32, func(r *rig, _ *localcluster.Process) {
			for _, server := range r.Servers {
				server.Kill()
			}
			r.start(r.Servers...)
		}},
	} {
		b.Run(outage.name, func(b *testing.B) {
			const rooms = 300
			r := newRooms(b, rooms-1, 30)
			must(b, r.players.AddRooms(r.ctx, 1, outage.entities))
			var longest time.Duration
			var taken int
			for b.Loop() {
				before, host := r.settle(), r.owner(clusterkinds.RoomID(rooms))
				waits := r.play(10, func() {
					pause(r.ctx, 500*time.Millisecond)
					outage.strike(r, host)
					pause(r.ctx, time.Second)
				})
				longest = max(longest, waits.Quantile(1))
				taken += r.takenFromLiving(before)
				if outage.name == "freeze" {
					must(b, host.Signal(syscall.SIGCONT))
				}
				r.start(slices.Concat(r.Servers, r.Hosts)...)
			}
			b.ReportMetric(milliseconds(longest), "longest-ms")
			b.ReportMetric(float64(taken), "shards-taken")
			r.awaitHosts(rigHosts)
			r.auditStopped()
		})
	}
}

// takenFromLiving counts the shards that have been claimed since a status, though their host of then still answers.
func (r *rig) takenFromLiving(before *cluster.Status) (taken int) {
	now, err := r.client.Status(r.ctx)
	must(r.t, err)
	for i, shard := range before.Shards {
		if now.Shards[i].Epoch != shard.Epoch && slices.ContainsFunc(now.Hosts, func(h cluster.HostStatus) bool { return h.ID == shard.Host }) {
			taken++
		}
	}
	return taken
}

// BenchmarkRegions has so short an interval that the regions step as fast as they can.
func BenchmarkRegions(b *testing.B) {
	const regions, entities, interval = 6, 20_000, time.Millisecond
	r := newRig(b, nil, 1, "--shards=1", fmt.Sprint("--interval=", interval))
	must(b, clusterkinds.CreateField(r.ctx, r.client, regions, entities))
	r.awaitHosts(rigHosts)
	pause(r.ctx, settling)
	frame := func() (uint64, time.Time) {
		asked, shards := time.Now(), r.awaitHosts(rigHosts).Shards
		first := slices.IndexFunc(shards, func(s cluster.ShardStatus) bool { return s.Region == clusterkinds.RegionID(1, regions) })
		return shards[first].Frame, asked
	}
	before, begin := frame()
	for b.Loop() {
		pause(r.ctx, window)
	}
	after, end := frame()
	b.ReportMetric(float64(after-before)/end.Sub(begin).Seconds(), "frames/s")
	must(b, clusterkinds.CheckField(r.auditStopped(), regions, entities, interval))
}

// BenchmarkEmbedded measures from an empty directory to a durable world.
func BenchmarkEmbedded(b *testing.B) {
	silent := slog.New(slog.DiscardHandler)
	for b.Loop() {
		engine, err := embedded.Open(b.TempDir(), embedded.Logger(silent))
		must(b, err)
		ctx, drain := context.WithCancel(withPatience(b))
		var host errgroup.Group
		host.Go(func() error { return cluster.Serve(ctx, engine, cluster.Config{Logger: silent}, clusterkinds.All()...) })
		client, err := cluster.Dial(ctx, engine, "")
		must(b, err)
		must(b, clusterkinds.NewPlayers(client, 1).AddRooms(ctx, 1, 32))
		b.StopTimer()
		drain()
		must(b, host.Wait())
		must(b, client.Close())
		must(b, engine.Close())
		b.StartTimer()
	}
}
