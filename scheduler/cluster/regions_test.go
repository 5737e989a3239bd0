package cluster_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/memory"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// tides collects the tides of a ring's regions.
type tides map[string]Tide

func (all tides) add(w *cluster.World) {
	if tide, ok := resource[Tide](w); ok {
		all[w.ID] = tide
	}
}

// check compares the heights with those of a plain loop that gets the sender's deposits at the frames of their receipts.
func (all tides) check(r *rig, s *sender, leastFrames int) {
	r.Helper()
	deposits := map[string][]uint64{}
	for id := range all {
		for i, receipt := range s.receipts[id] {
			key := fmt.Sprint(id, " ", r.wait(receipt))
			deposits[key] = append(deposits[key], uint64(i+1))
		}
	}
	frames, before := 1<<30, map[string]uint64{}
	for id, tide := range all {
		if frames = min(frames, len(tide.Heights)); tide.Mistimed > 0 || len(tide.Heights) < leastFrames {
			r.Errorf("%s has run %d frames, %d of them without the right waves", id, len(tide.Heights), tide.Mistimed)
		}
		before[id] = firstHeight(id)
	}
	for frame := range frames {
		now := map[string]uint64{}
		for id, tide := range all {
			height := before[id]
			for _, neighbor := range slices.Sorted(slices.Values(ringNeighbors(id, len(all)))) {
				if frame > 0 {
					height = mix(height, before[neighbor])
				}
			}
			for _, number := range deposits[fmt.Sprint(id, " ", frame)] {
				height = mix(height, number)
			}
			if now[id] = height; tide.Heights[frame] != height {
				r.Fatalf("%s differs from a plain loop in frame %d", id, frame)
			}
		}
		before = now
	}
}

func (r *rig) startRing() (*sender, []string) {
	r.config.Shards = 2
	r.start()
	r.start()
	client := r.dial()
	return newSender(client), r.create(client, "ring", 4)
}

func TestRegionsEndAsAnUndisturbedRunWould(t *testing.T) {
	long(t)
	simulate(t, 1, func(r *rig) {
		s, ids := r.startRing()
		time.Sleep(3 * time.Second)
		byHost := map[string]int{}
		for _, shard := range r.status(s.client).Shards[2:] {
			byHost[shard.Address]++
		}
		if byHost["host0"] != 2 || byHost["host1"] != 2 {
			r.Errorf("the regions are spread as %v", byHost)
		}
		r.owner(s.client, ids[0]).kill()
		third := r.start()
		time.Sleep(3 * time.Second)
		r.must(s.client.Move(r.ctx, ids[1], third.address))
		time.AfterFunc(3*time.Second, third.conn.Freeze())
		time.Sleep(6 * time.Second)
		all := tides{}
		r.audit(all.add)
		all.check(r, s, 120)
	})
}

func TestRegionsDoNotWaitForCommits(t *testing.T) {
	long(t)
	simulate(t, 2, func(r *rig) {
		r.config.Interval = 4 * time.Millisecond
		s, _ := r.startRing()
		time.Sleep(2 * time.Second)
		totals := func() (frames, commits uint64) {
			for _, h := range r.hosts {
				m := h.monitor.Metrics()
				frames, commits = frames+m.Frames, commits+m.Commits
			}
			return frames, commits
		}
		frames, commits := totals()
		time.Sleep(time.Second)
		moreFrames, moreCommits := totals()
		if frames, commits = moreFrames-frames, moreCommits-commits; frames < 4*245 || commits > 6*6 {
			r.Errorf("in a second, the regions ran %d frames, and all shards made %d commits", frames, commits)
		}
		all := tides{}
		r.audit(all.add)
		all.check(r, s, 500)
	})
}

// A region that dies has told its neighbors of frames that it has not committed. An input must not get into them when they are run again.
func TestAnInputChangesNoFrameThatNeighborsHaveSeen(t *testing.T) {
	long(t)
	for seed := range uint64(4) {
		simulate(t, seed, func(r *rig) {
			r.config.Interval = 20 * time.Millisecond
			s, ids := r.startRing()
			time.Sleep(2*time.Second + time.Duration(seed)*60*time.Millisecond)
			r.owner(s.client, ids[0]).kill()
			r.wait(s.post(ids...)...)
			r.keepPosting(s, ids, time.Second)
			all := tides{}
			r.auditDeposits(all.add, s)
			all.check(r, s, 100)
		})
	}
}

func TestRegionsThatHaveJustRecoveredCanGoToAnotherBuild(t *testing.T) {
	simulate(t, 5, func(r *rig) {
		s, ids := r.startRing()
		time.Sleep(3 * time.Second)
		r.hosts[0].kill()
		r.config.Build = "2"
		r.start()
		for r.hosts[1].monitor.Metrics().Shards < 6 {
			time.Sleep(time.Millisecond)
		}
		r.must(r.hosts[1].drain())
		r.keepPosting(s, ids, time.Second)
		r.wantBuild(s.client, "2", cluster.ShardRunning)
		all := tides{}
		r.auditDeposits(all.add, s)
		all.check(r, s, 60)
	})
}

func TestARegionWaitsForItsNeighborsAndCanBeMadeAgain(t *testing.T) {
	long(t)
	simulate(t, 3, func(r *rig) {
		r.start()
		client := r.dial()
		r.create(client, "ring", 3)
		time.Sleep(time.Second)
		for id, want := range map[string]uint64{"ring0": 1, "ring1": 2, "ring2": 1} {
			if frame := r.wait(cluster.Post(client, id, Deposit{1})); frame != want {
				r.Errorf("%s waits before frame %d, want %d", id, frame, want)
			}
		}
		r.must(client.Create(r.ctx, "ring3", "ring", nil))
		r.fails(r.dial().Create(r.ctx, "ring3", "bank", nil), cluster.ErrExists, `"ring"`)
		time.Sleep(time.Second)
		for i := range 4 {
			r.must(client.Delete(r.ctx, fmt.Sprint("ring", i)))
		}
		_, err := client.Locate(r.ctx, "ring0")
		r.fails(err, cluster.ErrNoWorld, "ring0")

		// A new client learns that they are regions while its inputs are on their way.
		ids := r.create(client, "ring", 4)
		s := newSender(r.dial())
		r.broker.SetFaults(memory.Faults{Latency: 30 * time.Millisecond})
		r.keepPosting(s, ids, 2*time.Second)
		time.Sleep(time.Second)
		all := tides{}
		r.auditDeposits(all.add, s)
		all.check(r, s, 10)
	})
}

func TestALongBorderArrivesWholeThroughAFailover(t *testing.T) {
	simulate(t, 6, func(r *rig) {
		pair := relayKind()
		pair.Neighbors = func(string) []string { return []string{"relay0", "relay1"} }
		r.kinds, r.config.Shards = []cluster.Kind{pair}, 1
		first := r.start()
		client := r.dial()
		r.create(client, "relay", 2)
		r.wait(cluster.Post(client, "relay0", Relay{To: "relay1", Size: 2 << 20}), cluster.Post(client, "relay0", Relay{To: "relay1", Size: 1}))
		time.Sleep(4 * time.Millisecond) // The pieces are on their way.
		first.kill()
		r.start()
		time.Sleep(3 * time.Second)
		r.wantNotes(map[string]Notes{"relay1": {"relay0: 2097152", "relay0: 1"}})
	})
}

func TestNeighborsMustBeSymmetric(t *testing.T) {
	simulate(t, 4, func(r *rig) {
		r.kinds[0].Neighbors = func(id string) []string {
			if id == "panicky" {
				panic("no such place")
			}
			return []string{id + "'s friend"}
		}
		r.kinds = r.kinds[:1]
		r.start()
		client := r.dial()
		r.fails(client.Create(r.ctx, "a", "bank", nil), cluster.ErrSetup, "symmetric")
		r.fails(client.Create(r.ctx, "panicky", "bank", nil), cluster.ErrSetup, "no such place")
		ctx, cancel := context.WithCancel(r.ctx)
		cancel()
		r.fails(client.Create(ctx, "b", "bank", nil), context.Canceled, "")
		if shards := r.status(client).Shards; len(shards) != 4 {
			r.Errorf("there are %d shards", len(shards))
		}
	})
}
