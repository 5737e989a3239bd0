package cluster_test

import (
	"context"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/memory"
	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

func TestPostRefusesBeyondItsLimit(t *testing.T) {
	long(t)
	simulate(t, 1, func(r *rig) {
		r.config.Shards, r.config.Checkpoint = 1, time.Hour
		r.start()
		conn := r.broker.Connect()
		client := r.dialThrough(conn)
		s, ids := newSender(client), r.create(client, "bank", 1)
		conn.SetCut(true)
		for range 65536 {
			s.post(ids...)
		}
		r.fails(r.refusal(cluster.Post(client, ids[0], Deposit{})), cluster.ErrFull, "65536")
		conn.SetCut(false)
		r.wait(s.receipts[ids[0]]...)
		s.post(ids...)
		r.auditDeposits(nil, s)
	})
}

func TestFramesStopWhileNothingCanBeCommitted(t *testing.T) {
	for name, faults := range map[string]memory.Faults{
		"away": {NoLeader: true},
		"full": {Full: map[engine.Store]bool{engine.Journals: true, engine.Checkpoints: true}},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, 2, func(r *rig) {
				r.config.Shards = 1
				h := r.start()
				client := r.dial()
				s, ids := newSender(client), r.create(client, "bank", 1)
				r.broker.SetFaults(faults)
				receipt := s.post(ids...)[0]
				ctx, cancel := context.WithTimeout(r.ctx, 30*time.Second)
				defer cancel()
				_, err := receipt.Wait(ctx)
				r.fails(err, context.DeadlineExceeded, "")
				if frames := h.monitor.Metrics().Frames; frames < 190 || frames > 210 {
					r.Errorf("in 30 s without a commit it has run %d frames, want those of 10 s", frames)
				}
				r.logged("the engine has failed")
				r.broker.SetFaults(memory.Faults{})
				r.keepPosting(s, ids, time.Second)
				if m := h.monitor.Metrics(); m.CommitRetries == 0 || m.FailedCheckpoints == 0 || m.Losses > 0 {
					r.Errorf("the metrics are %+v", m)
				}
				r.auditDeposits(nil, s)
			})
		})
	}
}

func TestFramesStopWhileTooManyMessagesWait(t *testing.T) {
	long(t)
	simulate(t, 5, func(r *rig) {
		r.kinds, r.config.Shards, r.config.Checkpoint = []cluster.Kind{relayKind()}, 8, 1000*time.Hour
		sending := r.start()
		client := r.dial()
		r.create(client, "relay", 2)
		r.config.Build = "2"
		receiving := r.start()
		r.must(client.Move(r.ctx, "relay1", receiving.address))
		receiving.kill()
		r.wait(cluster.Post(client, "relay0", Relay{To: "relay1", Size: 64<<20 + 1}))
		r.logged("cut it into values")
		var last uint64
		for range 3 {
			last = r.wait(cluster.Post(client, "relay0", Relay{To: "relay1", Size: 43 << 20}))
		}
		time.Sleep(time.Second)
		if frame := r.wait(cluster.Post(client, "relay0", Note{})); frame != last+1 || sending.monitor.Metrics().Losses > 0 {
			r.Errorf("the world has gone on from frame %d to %d", last, frame)
		}
	})
}

func TestADrainDoesNotWaitForEver(t *testing.T) {
	simulate(t, 3, func(r *rig) {
		r.config.Shards = 1
		first := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 1)
		r.keepPosting(s, ids, time.Second)
		// Without a checkpoint, the shard is released for its own build to replay.
		r.broker.SetFaults(memory.Faults{Full: map[engine.Store]bool{engine.Checkpoints: true}})
		r.must(first.drain())
		r.wantBuild(client, "1", cluster.ShardReleased)

		second := r.start()
		r.keepPosting(s, ids, time.Second)
		second.conn.SetCut(true)
		start := time.Now()
		if err := second.drain(); err == nil || time.Since(start) > 11*time.Second {
			r.Errorf("the drain ends with %v after %v", err, time.Since(start))
		}
		r.auditDeposits(nil, s)
	})
}

// fussyKind is a world that cannot be saved.
func fussyKind() cluster.Kind {
	return cluster.Kind{Name: "fussy", Setup: func(w *cluster.World) error {
		ecs.SetResource(w.ECS, Fussy{new("unwritable")})
		return nil
	}}
}

func TestAWorldThatCannotBeSavedLosesNoInputOfAnother(t *testing.T) {
	simulate(t, 6, func(r *rig) {
		r.config.Shards = 1
		r.kinds = append(r.kinds, fussyKind())
		first := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 1)
		r.create(client, "fussy", 1)
		r.keepPosting(s, ids, 3*time.Second)
		r.logged(`cannot make a checkpoint`)
		r.fails(client.Drain(r.ctx, first.address), cluster.ErrNoHost, `shard s0 needs a replay by the build "1"`)
		second := r.start()
		r.must(client.Delete(r.ctx, "fussy0"))
		r.keepPosting(s, ids, 3*time.Second)
		if m := second.monitor.Metrics(); m.Checkpoints == 0 || first.monitor.Metrics().FailedCheckpoints == 0 {
			r.Errorf("the metrics are %+v", m)
		}
		r.auditDeposits(nil, s)
	})
}

func TestSessionsExpire(t *testing.T) {
	long(t)
	simulate(t, 4, func(r *rig) {
		var cancel context.CancelFunc
		r.ctx, cancel = context.WithTimeout(context.WithoutCancel(r.ctx), 20*time.Minute)
		defer cancel()
		r.config.Shards, r.config.Interval, r.config.Checkpoint = 1, time.Second, time.Minute
		first := r.start()
		idle, conn := newSender(r.dial()), r.broker.Connect()
		away := r.dialThrough(conn)
		ids := r.create(idle.client, "bank", 1)
		r.wait(idle.post(ids...)...)

		// Its first input is applied, but it does not hear of that. It must not be taken for a new session's.
		r.broker.SetFaults(memory.Faults{})
		time.Sleep(100 * time.Millisecond)
		doubtful := cluster.Post(away, ids[0], Deposit{1})
		time.Sleep(100 * time.Millisecond)
		conn.SetCut(true)
		time.Sleep(12 * time.Minute)
		first.kill()
		r.start()
		conn.SetCut(false)
		r.fails(r.refusal(doubtful), cluster.ErrExpired, "may or may not")
		r.wait(cluster.Post(away, ids[0], Deposit{2}))
		idle.post(ids...)
		if report := r.auditDeposits(nil, idle); report.Inputs != 4 {
			r.Errorf("%d inputs were applied, want 4", report.Inputs)
		}
	})
}
