package cluster_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

func TestCoinsCrossShardsOnceThroughFailovers(t *testing.T) {
	long(t)
	simulate(t, 1, func(r *rig) {
		s, ids := r.startRooms()
		time.AfterFunc(time.Second, func() { r.hosts[0].conn.Close() })
		time.AfterFunc(4*time.Second, r.hosts[1].cancel)
		var receipts []*cluster.Receipt
		for round := range 100 {
			for i, id := range ids {
				receipts = append(receipts, cluster.Post(s.client, id, Ship{ids[(i+round)%len(ids)]}))
			}
			time.Sleep(interval)
		}
		r.wait(receipts...)
		time.Sleep(time.Second)
		coins := purse{}
		report := r.auditDeposits(coins.add)
		if coins.check(r, len(ids)); report.Messages < 300 || report.InTransit != 0 {
			r.Errorf("the audit reports %d messages, and %d in transit", report.Messages, report.InTransit)
		}
	})
}

// A Relay asks a world to send a Note of some size. With Fail, the system fails afterwards.
type Relay struct {
	To   string
	Size int32
	Fail bool
}

type Note struct{ Text []byte }

// Notes is a resource with a line for each note that has arrived.
type Notes []string

func relayKind() cluster.Kind {
	return cluster.Kind{Name: "relay", Setup: func(w *cluster.World) error {
		orders, in, out := cluster.NewInput[Relay](w), cluster.NewInput[Note](w), cluster.NewOutput[Note](w)
		ecs.SetResource(w.ECS, Notes{})
		return w.Scheduler.Add(scheduler.System{Name: "relay", Uses: []ecs.Access{orders, in, out, ecs.WriteResource[Notes]()}, Run: func(job *scheduler.Job) error {
			notes := ecs.MutResource[Notes](job)
			for from, note := range in.Read(job) {
				if to, returned := cluster.Returned(from); returned {
					out.Send(job, from, note) // This must not come back for ever.
					from = "back from " + to
				}
				*notes = append(*notes, fmt.Sprint(from, ": ", bytes.Count(note.Text, []byte{7})))
			}
			for _, order := range orders.Read(job) {
				text := bytes.Repeat([]byte{7}, int(order.Size))
				out.Send(job, order.To, Note{text})
				if clear(text); order.Fail {
					return errors.New("failed as asked")
				}
			}
			return nil
		}})
	}}
}

func (r *rig) wantNotes(want map[string]Notes) {
	r.Helper()
	r.audit(func(w *cluster.World) {
		if got, _ := resource[Notes](w); !slices.Equal(got, want[w.ID]) {
			r.Errorf("%s has the notes %q, want %q", w.ID, got, want[w.ID])
		}
	})
}

func TestMessagesThatCannotBeDeliveredComeBack(t *testing.T) {
	long(t)
	for _, shards := range []int{1, 8} {
		simulate(t, 2, func(r *rig) {
			r.kinds, r.config.Shards = append(r.kinds, relayKind()), shards
			r.start()
			client := r.dial()
			r.create(client, "relay", 2)
			r.create(client, "bank", 1)
			r.create(client, "ring", 4)
			var want Notes
			for i, to := range []string{"nowhere", "bank0", "ring1", "", "\n", client.Sender(), strings.Repeat("x", 300)} {
				r.wait(cluster.Post(client, "relay0", Relay{To: to, Size: int32(i)}))
				want = append(want, fmt.Sprintf("back from %.256s: %d", to, i))
				time.Sleep(time.Second)
			}
			r.wait(cluster.Post(client, "relay0", Relay{To: "relay1", Size: 1, Fail: true}))
			r.wait(cluster.Post(client, "relay0", Relay{To: "relay0", Size: 2}), cluster.Post(client, "relay0", Relay{To: "relay1", Size: 3}))
			time.Sleep(time.Second)
			r.logged("refused a message")
			r.wantNotes(map[string]Notes{"relay0": append(want, "relay0: 2"), "relay1": {"relay0: 3"}})
		})
	}
}

func TestLongMessagesGoInPieces(t *testing.T) {
	long(t)
	simulate(t, 3, func(r *rig) {
		r.kinds, r.config.Shards = []cluster.Kind{relayKind()}, 8
		first := r.start()
		client := r.dial()
		r.create(client, "relay", 2)
		r.wait(
			cluster.Post(client, "relay0", Relay{To: "relay1", Size: 6 << 20}),
			cluster.Post(client, "relay0", Relay{To: "relay1", Size: 1}),
			cluster.Post(client, "relay0", Relay{To: "nowhere", Size: 1 << 20}))
		time.Sleep(interval + 5*time.Millisecond) // Some pieces are committed.
		first.kill()
		r.start()
		time.Sleep(3 * time.Second)
		r.wantNotes(map[string]Notes{"relay0": {"back from nowhere: 1048576"}, "relay1": {"relay0: 6291456", "relay0: 1"}})
	})
}

func TestASplitSystemSendsInTheOrderOfASerialRun(t *testing.T) {
	simulate(t, 4, func(r *rig) {
		const n = 500
		r.kinds = append(r.kinds, cluster.Kind{
			Name: "crowd",
			Options: func(string, []byte) []scheduler.Option {
				return []scheduler.Option{scheduler.Workers(4), scheduler.Checked()}
			},
			Setup: func(w *cluster.World) error {
				for i := range int64(n) {
					ecs.Spawn1(w.ECS, Deposit{i + 1})
				}
				q, out := ecs.NewQuery1(w.ECS, ecs.Read[Deposit]()), cluster.NewOutput[Deposit](w)
				return w.Scheduler.Add(scheduler.System{Name: "pay", Stage: scheduler.Startup, Split: q, Grain: 16, Uses: []ecs.Access{out}, Run: func(job *scheduler.Job) error {
					q.Each(job, func(_ ecs.Entity, d *Deposit) { out.Send(job, "bank0", *d) })
					return nil
				}})
			},
		})
		r.start()
		client := r.dial()
		r.create(client, "bank", 1)
		r.create(client, "crowd", 1)
		time.Sleep(time.Second)
		r.auditDeposits(func(w *cluster.World) {
			if last := ledgerOf(w).Accounts["crowd0"].Last; w.ID == "bank0" && last != n {
				r.Errorf("the bank has %d deposits", last)
			}
		})
	})
}
