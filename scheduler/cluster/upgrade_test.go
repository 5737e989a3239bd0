package cluster_test

import (
	"errors"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// Score is a resource of the first build, and Rating is what the second makes of it.
type (
	Score  struct{ Points int32 }
	Rating struct{ Points, Since float64 }
)

func firstBuild() []cluster.Kind {
	return []cluster.Kind{{Name: "bank", Setup: func(w *cluster.World) error {
		if err := errors.Join(bankKind().Setup(w), ecs.Register[Score](w.ECS, ecs.Name("score"))); err != nil {
			return err
		}
		ecs.SetResource(w.ECS, Score{})
		return w.Scheduler.Add(scheduler.System{Name: "score", Uses: []ecs.Access{ecs.WriteResource[Score]()}, Run: func(job *scheduler.Job) error {
			ecs.MutResource[Score](job).Points++
			return nil
		}})
	}}}
}

// secondBuild has dropped the trade and its inputs, and counts in halves.
func secondBuild(migrates bool) []cluster.Kind {
	return []cluster.Kind{{Name: "bank", Setup: func(w *cluster.World) error {
		if err := errors.Join(addLedger(w), ecs.Register[Rating](w.ECS, ecs.Name("score"))); err != nil {
			return err
		}
		if migrates {
			ecs.Migrate(w.ECS, "", func(old Score) (Rating, error) { return Rating{float64(old.Points), float64(old.Points)}, nil })
		}
		ecs.SetResource(w.ECS, Rating{})
		return w.Scheduler.Add(scheduler.System{Name: "score", Uses: []ecs.Access{ecs.WriteResource[Rating]()}, Run: func(job *scheduler.Job) error {
			ecs.MutResource[Rating](job).Points += 0.5
			return nil
		}})
	}}}
}

func (r *rig) wantBuild(client *cluster.Client, build string, state cluster.ShardState) {
	r.Helper()
	for _, s := range r.status(client).Shards {
		if s.Build != build || s.State != state {
			r.Errorf("shard %s is %s with build %q, want %s with %q", s.Name, s.State, s.Build, state, build)
		}
	}
}

func TestARollingUpgrade(t *testing.T) {
	long(t)
	simulate(t, 1, func(r *rig) {
		r.kinds = firstBuild()
		s, ids := r.startRooms()
		r.wait(cluster.Post(s.client, ids[0], Ship{ids[1]}))
		r.config.Build, r.kinds = "2", secondBuild(true)
		for i, old := range r.hosts {
			r.start()
			r.keepPosting(s, ids[:3], 2*lease)
			if i == 0 {
				r.wantBuild(s.client, "1", cluster.ShardRunning)
			}
			claims := r.hosts[2].monitor.Metrics().Claims
			time.AfterFunc(interval, old.cancel)
			if longest := r.keepPosting(s, ids, 10*interval); longest > 250*time.Millisecond {
				r.Errorf("the longest wait was %v", longest)
			}
			if r.must(old.drain()); r.hosts[2].monitor.Metrics().Claims != claims {
				r.Errorf("a shard has gone to a host of the old build")
			}
		}
		r.hosts[3].kill() // The new build replays from the old one's checkpoint, or from its own.
		r.keepPosting(s, ids, 2*lease)
		r.wantBuild(s.client, "2", cluster.ShardRunning)
		r.fails(r.refusal(cluster.Post(s.client, ids[0], Ship{})), cluster.ErrInvalid, "cluster_test.Ship")
		r.auditDeposits(func(w *cluster.World) {
			rating, _ := ecs.GetResource[Rating](w.ECS)
			if frames := float64(w.Scheduler.FrameNumber()); rating.Since == 0 || rating.Points != rating.Since+(frames-rating.Since)/2 {
				r.Errorf("after %v frames, %s has %+v", frames, w.ID, rating)
			}
		}, s)
	})
}

func TestABuildThatCannotLoadGivesTheShardBack(t *testing.T) {
	simulate(t, 2, func(r *rig) {
		r.kinds, r.config.Shards = firstBuild(), 1
		old := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 2)
		r.config.Build, r.kinds = "2", secondBuild(false)
		unfit := r.start()
		r.fails(client.Move(r.ctx, ids[0], unfit.address), cluster.ErrSetup, "Points")
		if r.owner(client, ids[0]) != old || unfit.monitor.Metrics().Failures != 1 {
			r.Error("the old host has not taken the shard back")
		}
		r.keepPosting(s, ids, time.Second)
		r.must(old.drain())
		time.Sleep(15 * time.Second)
		r.wantBuild(client, "", cluster.ShardFailed)
		r.logged("cannot run the shard")

		r.config.Build, r.kinds = "3", secondBuild(true)
		r.start()
		r.keepPosting(s, ids, time.Second)
		r.auditDeposits(nil, s)
	})
}

func TestReplayAcrossBuildsTakesAnOrder(t *testing.T) {
	simulate(t, 3, func(r *rig) {
		r.kinds, r.config.Shards = firstBuild(), 1
		old := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 2)
		r.config.Build, r.kinds = "2", secondBuild(true)
		heir := r.start()
		r.keepPosting(s, ids, 3*time.Second)
		r.fails(client.Adopt(r.ctx, "s0", heir.address), cluster.ErrInvalid, "runs it")
		r.fails(client.Adopt(r.ctx, "s1", heir.address), cluster.ErrInvalid, `"s1"`)
		old.kill()
		s.post(ids...)
		time.Sleep(10 * time.Second)
		r.wantBuild(client, "1", cluster.ShardOrphaned)
		r.logged("of another build")

		r.must(client.Adopt(r.ctx, "s0", heir.address))
		r.keepPosting(s, ids, 3*interval)
		heir.kill()
		r.start()
		r.keepPosting(s, ids, time.Second)
		r.auditDeposits(nil, s)
	})
}

func TestAWrongChecksumStopsTheShard(t *testing.T) {
	simulate(t, 4, func(r *rig) {
		r.config.Shards, r.config.Checkpoint = 1, 1000*time.Hour
		first := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 1)
		r.keepPosting(s, ids, time.Second)
		first.kill()
		// The code changes, and the build does not say so.
		honest := r.kinds
		r.kinds = firstBuild()
		changed := r.start()
		time.Sleep(3 * time.Second)
		if shard := r.status(client).Shards[0]; shard.State != cluster.ShardFailed || changed.monitor.Metrics().Frames > 0 {
			r.Errorf("the shard is %+v", shard)
		}
		r.logged(`world \"bank0\" has checksum`)
		_, err := audit.Run(r.ctx, wrap(r.broker.Archive()), audit.Config{Kinds: r.kinds})
		if err == nil {
			r.Error("the audit accepts the changed code")
		}
		// Nothing has been harmed.
		r.kinds = honest
		r.start()
		r.keepPosting(s, ids, time.Second)
		changed.kill()
		r.auditDeposits(nil, s)
	})
}
