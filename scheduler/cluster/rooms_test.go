package cluster_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/audit"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

func TestWorldsAreCreatedFoundAndDeleted(t *testing.T) {
	simulate(t, 1, func(r *rig) {
		h := r.start()
		client := r.dial()
		// None of these may reach a subject.
		ids := []string{"plain", "a.b.*", ">", " spaces and \"quotes\" ", "世界", "s0", "client:1"}
		for _, id := range ids {
			r.must(client.Create(r.ctx, id, "bank", nil))
			r.fails(client.Create(r.ctx, id, "bank", nil), cluster.ErrExists, fmt.Sprintf("%q", id))
			if at, err := client.Locate(r.ctx, id); err != nil || at.Address != h.address || at.Epoch != 1 {
				r.Errorf("%q is at %+v: %v", id, at, err)
			}
		}
		r.wait(cluster.Post(client, "plain", Deposit{7}))
		r.must(client.Delete(r.ctx, "plain"))
		r.fails(client.Delete(r.ctx, "plain"), cluster.ErrNoWorld, `"plain"`)
		r.fails(r.refusal(cluster.Post(client, "plain", Deposit{1})), cluster.ErrNoWorld, `"plain"`)
		_, err := client.Locate(r.ctx, "plain")
		r.fails(err, cluster.ErrNoWorld, `"plain"`)
		r.must(client.Create(r.ctx, "plain", "bank", nil))

		s := newSender(client)
		r.keepPosting(s, ids, time.Second)
		if m := h.monitor.Metrics(); m.Shards != 4 || m.Worlds != len(ids) || m.Refused != uint64(len(ids))+2 || m.Frames < 20*uint64(len(ids)) ||
			m.Commits == 0 || m.CommitLatency[8*time.Millisecond] != m.Commits || m.Claims != 4 || m.Overruns != 0 {
			r.Errorf("the metrics are %+v", m)
		}
		if report := r.auditDeposits(nil, s); len(report.Worlds) != len(ids) || report.Checksums == 0 || report.Checkpoints == 0 {
			r.Errorf("the audit reports %+v", report)
		}
		if m := h.monitor.Metrics(); h.err != nil || m.Shards != 0 || m.Worlds != 0 || m.Releases != 4 {
			r.Errorf("after the drain the error is %v, and the metrics are %+v", h.err, m)
		}
	})
}

func TestTheChecksumIsThatOfOneProcess(t *testing.T) {
	simulate(t, 2, func(r *rig) {
		r.kinds[0].Options = func(_ string, args []byte) []scheduler.Option {
			return []scheduler.Option{scheduler.Seed(uint64(args[0])), scheduler.Workers(2)}
		}
		r.start()
		r.start()
		client := r.dial()
		r.must(client.Create(r.ctx, "room", "bank", []byte{42}))
		s := newSender(client)
		r.keepPosting(s, []string{"room"}, 3*time.Second)
		r.owner(client, "room").kill()
		r.keepPosting(s, []string{"room"}, 3*time.Second)
		hosted := r.auditDeposits(nil, s).Worlds["room"]

		byFrame := map[uint64][]Deposit{}
		for i, receipt := range s.receipts["room"] {
			frame := r.wait(receipt)
			byFrame[frame] = append(byFrame[frame], Deposit{int64(i + 1)})
		}
		w := ecs.NewWorld()
		plain := scheduler.New(w, scheduler.Seed(42), scheduler.Workers(1))
		defer plain.Close()
		r.must(plain.Add(ledgerSystems("room", func(job *scheduler.Job, yield func(string, Deposit) bool) {
			for _, d := range byFrame[job.FrameNumber()] {
				yield(client.Sender(), d)
			}
		})...))
		for range hosted.Frame {
			r.must(plain.Run(scheduler.Frame{Delta: interval}))
		}
		if sum, err := w.Checksum(); err != nil || sum != hosted.Checksum {
			r.Errorf("one process has checksum %x (%v), and the cluster %x", sum, err, hosted.Checksum)
		}
	})
}

func TestSeedsDifferByID(t *testing.T) {
	simulate(t, 3, func(r *rig) {
		type First uint64
		r.kinds = []cluster.Kind{{Name: "dice", Setup: func(w *cluster.World) error {
			ecs.SetResource(w.ECS, First(w.Scheduler.Stream("first").For().Uint64()))
			return nil
		}}}
		r.start()
		r.create(r.dial(), "dice", 5)
		seen := map[First]bool{}
		r.audit(func(w *cluster.World) {
			first, _ := ecs.GetResource[First](w.ECS)
			seen[first] = true
		})
		if len(seen) != 5 {
			r.Errorf("five worlds draw %d different numbers", len(seen))
		}
	})
}

func TestAfterSeesLiveFramesAndCloseEachDeparture(t *testing.T) {
	simulate(t, 4, func(r *rig) {
		type visit struct{ first, last uint64 }
		var mu sync.Mutex
		visits, open := map[uint64]*visit{}, 0
		setup := r.kinds[0].Setup
		r.kinds[0].Setup = func(w *cluster.World) error {
			mu.Lock()
			defer mu.Unlock()
			open++
			return setup(w)
		}
		r.kinds[0].Close = func(*cluster.World) {
			mu.Lock()
			defer mu.Unlock()
			open--
		}
		r.kinds[0].After = func(w *cluster.World) {
			mu.Lock()
			defer mu.Unlock()
			if w.ID != "bank0" {
				return
			}
			frame, v := w.Scheduler.FrameNumber(), visits[w.Epoch]
			if v == nil {
				visits[w.Epoch] = &visit{frame, frame}
			} else if v.last++; v.last != frame {
				r.Errorf("After sees frame %d, want %d", frame, v.last)
			}
		}
		r.config.Shards, r.config.Checkpoint = 1, time.Hour
		first := r.start()
		client := r.dial()
		r.create(client, "bank", 1)
		time.Sleep(2 * time.Second)
		durable := r.wait(cluster.Post(client, "bank0", Deposit{1}))
		first.kill()
		second := r.start()
		r.must(client.Delete(r.ctx, "bank0"))
		r.must(client.Create(r.ctx, "bank1", "bank", nil))
		r.must(second.drain())
		if m := second.monitor.Metrics(); m.Replays != 1 || m.ReplayedFrames < durable {
			r.Errorf("the metrics are %+v, want a replay of %d frames", m, durable)
		}
		if len(visits) != 2 || visits[1].first != 1 || visits[1].last <= durable || open != 0 {
			r.Errorf("After saw %v, and %d worlds were not closed", visits, open)
		}
	})
}

func TestInputsWaitForEachSystemAcrossFailovers(t *testing.T) {
	simulate(t, 5, func(r *rig) {
		type Seen map[string][]int64
		r.kinds = []cluster.Kind{{Name: "slow", Setup: func(w *cluster.World) error {
			ecs.SetResource(w.ECS, Seen{})
			reader := func(name string, every int, fatal int64) scheduler.System {
				in := cluster.NewInput[Deposit](w)
				return scheduler.System{Name: name, Every: every, Uses: []ecs.Access{in, ecs.WriteResource[Seen]()}, Run: func(job *scheduler.Job) error {
					seen := *ecs.MutResource[Seen](job)
					for _, d := range in.Read(job) {
						if seen[name] = append(seen[name], d.Number); d.Number == fatal {
							panic("a poisoned input")
						}
					}
					return nil
				}}
			}
			return w.Scheduler.Add(reader("fast", 1, 0), reader("fragile", 1, 2), reader("rare", 150, 0))
		}}}
		r.config.Shards = 1
		first := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "slow", 1)
		r.wait(s.post("slow0", "slow0", "slow0")...)
		time.Sleep(3 * time.Second) // A checkpoint holds them.
		r.wait(s.post(ids...)...)
		first.kill()
		r.start()
		time.Sleep(10 * time.Second)
		r.logged("a poisoned input")
		r.audit(func(w *cluster.World) {
			seen, _ := ecs.GetResource[Seen](w.ECS)
			if got, want := fmt.Sprint(seen), "map[fast:[1 2 3 4] fragile:[1 2 3 4] rare:[1 2 3 4]]"; got != want {
				r.Errorf("the systems have read %s, want %s", got, want)
			}
		})
	})
}

func TestTheDefaults(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("there is no executable")
	}
	simulate(t, 8, func(r *rig) {
		r.config = cluster.Config{Logger: r.config.Logger}
		r.start()
		client := r.dial()
		r.create(client, "bank", 1)
		if s := r.status(client); s.Interval != time.Second/60 || len(s.Shards) != 16 || len(s.Hosts[0].Build) != 16 || s.Hosts[0].Worlds != 1 {
			r.Errorf("the status is %+v", s)
		}
	})
}

func TestDialWaitsForTheFirstHost(t *testing.T) {
	simulate(t, 6, func(r *rig) {
		ctx, cancel := context.WithTimeout(r.ctx, time.Second)
		defer cancel()
		_, err := cluster.Dial(ctx, wrap(r.broker.Connect()), "")
		r.fails(err, context.DeadlineExceeded, `no host has made the cluster "weft"`)
		started := make(chan *host)
		time.AfterFunc(time.Second, func() { started <- r.start() })
		client := r.dial()
		<-started
		r.create(client, "bank", 1)
	})
}

func TestJournalsAreTrimmedAndIdleShardsWriteFourRecordsASecond(t *testing.T) {
	long(t)
	simulate(t, 7, func(r *rig) {
		r.config.Checkpoint = 5 * time.Second
		h := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 8)
		r.keepPosting(s, ids, 2*time.Second)
		before := h.monitor.Metrics().Commits
		time.Sleep(30 * time.Second)
		if perSecond := float64(h.monitor.Metrics().Commits-before) / 30 / 4; perSecond < 3.9 || perSecond > 4.3 {
			r.Errorf("an idle shard writes %.2f records a second", perSecond)
		}
		if entries, _ := r.broker.Size(); entries > 4*(5*4+4) {
			r.Errorf("the logs have %d entries", entries)
		}
		whole := r.auditDeposits(nil, s)
		trimmed, err := audit.Run(r.ctx, wrap(r.broker.Connect()), audit.Config{Kinds: r.kinds})
		r.must(err)
		for id, w := range whole.Worlds {
			if other := trimmed.Worlds[id]; trimmed.Trimmed != 4 || other.Checksum != w.Checksum {
				r.Errorf("from frame 0, %s is %+v, and from its checkpoint %+v", id, w, other)
			}
		}
	})
}

func TestCreatingAWorldAgainIsNoCauseForAWarning(t *testing.T) {
	simulate(t, 11, func(r *rig) {
		r.start()
		client := r.dial()
		ids := r.create(client, "bank", 1)
		r.fails(client.Create(r.ctx, ids[0], "bank", nil), cluster.ErrExists, ids[0])
		if strings.Contains(r.log.String(), "level=WARN") {
			r.Error("the host has warned")
		}
	})
}
