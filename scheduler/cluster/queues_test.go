package cluster_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

// waits checks that an input is neither acknowledged nor refused for a time.
func (r *rig) waits(receipt *cluster.Receipt, d time.Duration) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.ctx, d)
	defer cancel()
	if frame, err := receipt.Wait(ctx); ctx.Err() == nil {
		r.Fatalf("an input that should wait has the frame %d and the error %v", frame, err)
	}
}

func TestAFullJournalTakesOnlyDeletions(t *testing.T) {
	simulate(t, 7, func(r *rig) {
		const bound = 16 << 10
		r.config.Shards, cluster.Bounds(&r.config).Journal = 1, bound
		r.kinds = append(r.kinds, fussyKind())
		h := r.start()
		s, operator := newSender(r.dial()), r.dial()
		ids := r.create(operator, "bank", 2)
		r.create(operator, "fussy", 1)
		for range 1000 {
			s.post(ids[0])
		}
		// A deletion does not overtake its own sender's inputs.
		last, deleted := cluster.Post(s.client, ids[1], Deposit{1}), make(chan error, 1)
		go func() { deleted <- s.client.Delete(r.ctx, ids[1]) }()
		r.waits(last, 5*time.Second)
		if m := h.monitor.Metrics(); m.Inputs < bound/512 || m.Inputs > bound/32 || m.Worlds != 3 {
			r.Errorf("with a full journal the metrics are %+v", m)
		}
		r.must(operator.Delete(r.ctx, "fussy0"))
		r.wait(last)
		r.must(<-deleted)
		r.auditDeposits(nil, s)
	})
}

// pumpKind is a world that sends a deposit to a world in each frame.
func pumpKind(to string) cluster.Kind {
	return cluster.Kind{Name: "pump", Setup: func(w *cluster.World) error {
		out := cluster.NewOutput[Deposit](w)
		return w.Scheduler.Add(scheduler.System{Name: "pump", Uses: []ecs.Access{out}, Run: func(job *scheduler.Job) error {
			out.Send(job, to, Deposit{int64(job.FrameNumber()) + 1})
			return nil
		}})
	}}
}

func TestMessagesForARegionThatIsAwayHoldUpTheirSender(t *testing.T) {
	simulate(t, 8, func(r *rig) {
		const bound = 2 << 10
		r.config.Shards, cluster.Bounds(&r.config).Outbox = 2, bound
		island := bankKind()
		island.Name, island.Neighbors = "island", func(string) []string { return nil }
		r.kinds = []cluster.Kind{island, pumpKind("island0")}
		// The pump's messages pass through the island's home, which is another shard than the pump's.
		settings, pump := wire.Settings{Shards: 2}, "pump"
		for i := 0; settings.Home(pump) == settings.Home("island0"); i++ {
			pump = fmt.Sprint("pump", i)
		}
		sending := r.start()
		client := r.dial()
		r.create(client, "island", 1)
		r.config.Build = "2"
		receiving := r.start()
		r.must(client.Move(r.ctx, "island0", receiving.address))
		r.wait(cluster.Post(client, "island0", Deposit{1}))
		receiving.kill()

		r.must(client.Create(r.ctx, pump, "pump", nil))
		time.Sleep(10 * time.Second)
		stopped := sending.monitor.Metrics().Frames
		time.Sleep(5 * time.Second)
		if frames := sending.monitor.Metrics().Frames; frames != stopped {
			r.Errorf("the pump has gone on from %d frames to %d", stopped, frames)
		}
		r.start()
		time.Sleep(10 * time.Second)
		var ledger Ledger
		r.audit(func(w *cluster.World) {
			if w.ID == "island0" {
				ledger = ledgerOf(w)
			}
		})
		if ledger.Disorder > 0 || ledger.Accounts[pump].Last <= int64(stopped) {
			r.Errorf("the pump stopped after %d frames, and the island ends with %+v", stopped, ledger)
		}
	})
}

// A Drop is numbered from 0.
type Drop struct{ Number int32 }

// A Tap has a cistern send so many drops to another, or read its own if there are none.
type Tap struct {
	To    string
	Drops int32
}

// A Cistern counts the drops that a world has read in their order, and those that have come back.
type Cistern struct{ Read, Returned int32 }

func setUpCistern(w *cluster.World) error {
	ecs.SetResource(w.ECS, Cistern{})
	taps, in, out := cluster.NewInput[Tap](w), cluster.NewInput[Drop](w), cluster.NewOutput[Drop](w)
	return w.Scheduler.Add(scheduler.System{Name: "tap", Uses: []ecs.Access{taps, in, out, ecs.WriteResource[Cistern]()}, Run: func(job *scheduler.Job) error {
		for _, tap := range taps.Read(job) {
			for i := range tap.Drops {
				out.Send(job, tap.To, Drop{i})
			}
			if tap.Drops > 0 {
				continue
			}
			cistern := ecs.MutResource[Cistern](job)
			for from, drop := range in.Read(job) {
				if _, returned := cluster.Returned(from); returned {
					cistern.Returned++
				} else if drop.Number == cistern.Read {
					cistern.Read++
				}
			}
		}
		return nil
	}})
}

// This runs at the real bound, because one above the limit of the world's events would lose inputs silently.
func TestAWorldRefusesInputsBeforeItWouldLoseUnreadOnes(t *testing.T) {
	long(t)
	simulate(t, 9, func(r *rig) {
		const bound = 1 << 20
		seen := map[string]Cistern{}
		r.config.Shards, r.config.Checkpoint = 1, 1000*time.Hour
		r.kinds = []cluster.Kind{{Name: "cistern", Setup: setUpCistern, Close: func(w *cluster.World) { seen[w.ID], _ = resource[Cistern](w) }}}
		h := r.start()
		client := r.dial()
		ids := r.create(client, "cistern", 2)
		r.wait(cluster.Post(client, ids[0], Tap{ids[1], bound + 2}))
		r.fails(r.refusal(cluster.Post(client, ids[1], Drop{bound})), cluster.ErrFull, "1048576 unread inputs")
		r.wait(cluster.Post(client, ids[0], Tap{}), cluster.Post(client, ids[1], Tap{}))
		time.Sleep(2 * interval)
		r.wait(cluster.Post(client, ids[1], Drop{bound}), cluster.Post(client, ids[1], Tap{}))
		time.Sleep(2 * interval)
		h.kill()
		if seen[ids[0]] != (Cistern{Returned: 2}) || seen[ids[1]] != (Cistern{Read: bound + 1}) {
			r.Errorf("the worlds end with %+v", seen)
		}
	})
}

func TestANewSessionWaitsUntilAnotherHasExpired(t *testing.T) {
	simulate(t, 10, func(r *rig) {
		var cancel context.CancelFunc
		r.ctx, cancel = context.WithTimeout(context.WithoutCancel(r.ctx), 20*time.Minute)
		defer cancel()
		r.config.Shards, r.config.Interval, r.config.Checkpoint = 1, time.Second, time.Minute
		cluster.Bounds(&r.config).Sessions = 2
		r.start()
		ids := r.create(r.dial(), "bank", 1)
		known, late := newSender(r.dial()), newSender(r.dial())
		r.wait(known.post(ids...)...)
		r.waits(late.post(ids...)[0], 5*time.Minute)
		r.wait(known.post(ids...)...)
		r.wait(late.post(ids...)...)
		time.Sleep(2 * time.Second)
		r.auditDeposits(nil, known, late)
	})
}
