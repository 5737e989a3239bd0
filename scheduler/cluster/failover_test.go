package cluster_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/memory"
	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// startRooms starts three hosts, and waits until they share the shards of some rooms.
func (r *rig) startRooms() (*sender, []string) {
	r.config.Shards = 6
	for range 3 {
		r.start()
	}
	client := r.dial()
	ids := r.create(client, "bank", 12)
	time.Sleep(2 * lease)
	r.wantShards(client, 2, 2, 2)
	return newSender(client), ids
}

func (r *rig) wantShards(client *cluster.Client, want ...int) {
	r.Helper()
	if counts := r.shardsByHost(client); !slices.Equal(slices.Sorted(maps.Values(counts)), want) {
		r.Errorf("the hosts run %v shards, want %v", counts, want)
	}
}

func (r *rig) losses() (n uint64) {
	for _, h := range r.hosts {
		n += h.monitor.Metrics().Losses
	}
	return n
}

func TestInputsOutliveTheirHost(t *testing.T) {
	long(t)
	for name, fault := range map[string]func(*host){
		"killed": func(h *host) { h.conn.Close() },
		"frozen": func(h *host) { time.AfterFunc(3*time.Second, h.conn.Freeze()) },
		"cut off": func(h *host) {
			h.conn.SetCut(true)
			time.AfterFunc(3*time.Second, func() { h.conn.SetCut(false) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 1, func(r *rig) {
				s, ids := r.startRooms()
				victim := r.owner(s.client, ids[0])
				time.AfterFunc(time.Second+7*time.Millisecond, func() { fault(victim) })
				if longest := r.keepPosting(s, ids, 5*time.Second); longest < lease || longest > lease+time.Second {
					r.Errorf("the longest wait was %v", longest)
				}
				if losses := victim.monitor.Metrics().Losses; losses != 2 || r.losses() != 2 {
					r.Errorf("the host has lost %d shards, and all hosts %d; want 2", losses, r.losses())
				}
				r.keepPosting(s, ids, 2*lease)
				if name == "killed" {
					<-victim.done
					r.fails(victim.err, cluster.ErrClosed, "engine")
					r.wantShards(s.client, 3, 3)
				} else {
					r.wantShards(s.client, 2, 2, 2)
				}
				r.auditDeposits(nil, s)
			})
		})
	}
}

func TestAHostDiesInTheMiddleOfACheckpointOrARelease(t *testing.T) {
	long(t)
	for appends := range 4 {
		t.Run(fmt.Sprint("after ", appends), func(t *testing.T) {
			simulate(t, uint64(appends), func(r *rig) {
				r.config.Shards, r.config.Checkpoint = 1, time.Hour
				r.kinds[0].Name = "large"
				first := r.start()
				s := newSender(r.dial())
				ids := []string{"a", "b"}
				for _, id := range ids {
					r.must(s.client.Create(r.ctx, id, "large", make([]byte, 300<<10))) // A checkpoint has three chunks.
				}
				r.start()
				r.keepPosting(s, ids, time.Second)
				left := make(chan bool, appends)
				first.conn.BeforeAppend(func(log engine.Log, _ []byte) {
					if log.Store == engine.Checkpoints || len(left) > 0 {
						select {
						case left <- true:
						default:
							first.conn.Close()
						}
					}
				})
				first.cancel()
				r.keepPosting(s, ids, time.Second)
				if <-first.done; first.err == nil {
					r.Error("the host has drained before it died")
				}
				r.auditDeposits(nil, s)
			})
		})
	}
}

func TestAnElectionCostsNoHostAShard(t *testing.T) {
	long(t)
	simulate(t, 2, func(r *rig) {
		s, ids := r.startRooms()
		r.broker.SetFaults(memory.Faults{NoLeader: true})
		time.AfterFunc(7*time.Second, func() { r.broker.SetFaults(memory.Faults{}) })
		if longest := r.keepPosting(s, ids[:4], 9*time.Second); longest > 7500*time.Millisecond || r.losses() > 0 {
			r.Errorf("the longest wait was %v, and %d shards were lost", longest, r.losses())
		}
		r.auditDeposits(nil, s)
	})
}

func TestAHostThatWasAwayClaimsNothingFromLiveOwners(t *testing.T) {
	simulate(t, 3, func(r *rig) {
		r.config.Shards = 1
		r.start()
		client := r.dial()
		r.create(client, "bank", 1)
		watcher := r.start()
		time.Sleep(time.Second)
		thaw := watcher.conn.Freeze()
		time.Sleep(5 * time.Second)
		thaw()
		time.Sleep(5 * time.Second)
		if claims := watcher.monitor.Metrics().Claims; claims != 0 {
			r.Errorf("it has made %d claims", claims)
		}
	})
}

func TestAllHostsRestart(t *testing.T) {
	simulate(t, 4, func(r *rig) {
		s, ids := r.startRooms()
		r.keepPosting(s, ids, time.Second)
		s.post(ids...)
		for _, h := range r.hosts {
			h.kill()
		}
		for _, shard := range r.status(s.client).Shards {
			if shard.State != cluster.ShardOrphaned {
				r.Errorf("shard %s is %s", shard.Name, shard.State)
			}
		}
		r.config.Shards, r.config.Interval = 0, 0
		r.start()
		r.keepPosting(s, ids, time.Second)
		r.auditDeposits(nil, s)
	})
}

func TestHostsComeAndGo(t *testing.T) {
	simulate(t, 5, func(r *rig) {
		s, ids := r.startRooms()
		time.AfterFunc(time.Second, r.hosts[0].cancel)
		if longest := r.keepPosting(s, ids, 2*time.Second); longest > 250*time.Millisecond {
			r.Errorf("the longest wait in a drain was %v", longest)
		}
		r.must(r.hosts[0].drain())
		r.wantShards(s.client, 3, 3)
		r.start()
		r.start()
		if longest := r.keepPosting(s, ids, 2*lease); longest > 250*time.Millisecond {
			r.Errorf("the longest wait in a rebalancing was %v", longest)
		}
		r.wantShards(s.client, 1, 1, 2, 2)
		r.must(s.client.Drain(r.ctx, "host1"))
		if !r.hosts[1].ended() || r.hosts[1].err != nil {
			r.Errorf("the host that was drained by a client has not ended cleanly")
		}
		r.wantShards(s.client, 2, 2, 2)
		r.fails(s.client.Drain(r.ctx, "host1"), cluster.ErrNoHost, `"host1"`)
		if r.auditDeposits(nil, s); r.losses() > 0 {
			r.Errorf("%d shards were lost", r.losses())
		}
	})
}

func TestAMovedShardStays(t *testing.T) {
	simulate(t, 6, func(r *rig) {
		s, ids := r.startRooms()
		target := r.status(s.client).Hosts[2]
		for i, id := range ids {
			s.post(ids...)
			r.must(s.client.Move(r.ctx, id, []string{target.ID, target.Address}[i%2]))
		}
		r.keepPosting(s, ids[:1], 3*lease)
		for _, id := range ids {
			if h := r.owner(s.client, id); h.address != target.Address {
				r.Errorf("%s is on %s", id, h.address)
			}
		}
		r.fails(s.client.Move(r.ctx, "nowhere", target.ID), cluster.ErrNoWorld, "nowhere")
		r.fails(s.client.Move(r.ctx, ids[0], "nobody"), cluster.ErrNoHost, "nobody")
		r.auditDeposits(nil, s)
	})
}
