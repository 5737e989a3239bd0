package cluster_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/internal/value"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

func TestServeAndDialRefuseWhatTheyCannotUse(t *testing.T) {
	simulate(t, 1, func(r *rig) {
		r.start()
		r.dial()
		e, bank := wrap(r.broker.Connect()), bankKind()
		for words, config := range map[string]cluster.Config{
			`"a.*"`: {Name: "a.*"}, "Shards is -1": {Shards: -1}, "Shards is 5000": {Shards: 5000}, "Interval is -1s": {Interval: -time.Second},
			"Lease is 3ns": {Lease: 3}, "Checkpoint is -1s": {Checkpoint: -time.Second}, "address": {Address: "a\nb"},
			"made with 4 Shards": {Shards: 5}, "Interval of 50ms": {Interval: time.Second},
		} {
			config.Build = "1"
			r.fails(cluster.Serve(r.ctx, e, config, bank), cluster.ErrInvalid, words)
		}
		for words, kinds := range map[string][]cluster.Kind{
			"at least one kind": nil, "two of that name": {bank, bank}, "set Setup": {{Name: "a"}}, "kind name: it is empty": {{Setup: bank.Setup}},
		} {
			r.fails(cluster.Serve(r.ctx, e, r.config, kinds...), cluster.ErrInvalid, words)
		}
		r.fails(cluster.Serve(r.ctx, nil, r.config, bank), cluster.ErrInvalid, "embedded.Open")
		_, err := cluster.Dial(r.ctx, e, "a>")
		r.fails(err, cluster.ErrInvalid, `"a>"`)
		_, err = cluster.Dial(r.ctx, new(cluster.Engine), "")
		r.fails(err, cluster.ErrInvalid, "embedded.Open")
	})
}

// A Fussy cannot be encoded, decoded or survived, as its text says.
type Fussy struct{ text *string }

func (f Fussy) MarshalBinary() ([]byte, error) {
	if *f.text == "unwritable" {
		return nil, errors.New(*f.text)
	}
	return []byte(*f.text), nil
}

func (f *Fussy) UnmarshalBinary(data []byte) error {
	if f.text = new(string(data)); *f.text == "explosive" {
		panic(*f.text)
	}
	if *f.text == "unreadable" {
		return errors.New(*f.text)
	}
	return nil
}

func TestBadInputGetsAnErrorAndHarmsNothing(t *testing.T) {
	simulate(t, 2, func(r *rig) {
		r.config.Shards, r.config.Checkpoint = 1, 1000*time.Hour
		r.kinds = append(r.kinds, cluster.Kind{Name: "fussy", Setup: func(w *cluster.World) error {
			in := cluster.NewInput[Fussy](w)
			cluster.NewInput[Note](w)
			return w.Scheduler.Add(scheduler.System{Name: "taste", Uses: []ecs.Access{in}, Run: func(job *scheduler.Job) error {
				for _, f := range in.Read(job) {
					panic(*f.text)
				}
				return nil
			}})
		}, After: func(*cluster.World) { panic("in After") }, Close: func(*cluster.World) { panic("in Close") }})
		first := r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 1)
		r.create(client, "fussy", 1)
		for id, words := range map[string]string{"": "empty", "a\x00": "control", "\xff": "UTF-8", strings.Repeat("x", 257): "257 bytes", "weft:x": "weft:"} {
			r.fails(client.Create(r.ctx, id, "bank", nil), cluster.ErrInvalid, words)
			r.fails(client.Delete(r.ctx, id), cluster.ErrInvalid, words)
			r.fails(r.refusal(cluster.Post(client, id, Deposit{})), cluster.ErrInvalid, words)
			_, err := client.Locate(r.ctx, id)
			r.fails(err, cluster.ErrInvalid, words)
		}
		r.fails(client.Create(r.ctx, "x", "bnak", nil), cluster.ErrInvalid, `"bnak": the host serves ["bank" "fussy" "ring"]`)
		r.fails(client.Create(r.ctx, "x", "", nil), cluster.ErrInvalid, "kind name")
		r.fails(client.Create(r.ctx, "x", "bank", make([]byte, 512<<10+1)), cluster.ErrInvalid, "524288")

		type Deposit struct{ Number string } // It has the name of the world's type.
		for words, receipt := range map[string]*cluster.Receipt{
			"call NewInput": cluster.Post(client, "bank0", Note{}),
			"without &":     cluster.Post(client, "bank0", &Note{}),
			"Number":        cluster.Post(client, "bank0", Deposit{"one"}),
			"524288":        cluster.Post(client, "fussy0", Note{make([]byte, 512<<10)}),
			"unwritable":    cluster.Post(client, "fussy0", Fussy{new("unwritable")}),
			"unreadable":    cluster.Post(client, "fussy0", Fussy{new("unreadable")}),
			"explosive":     cluster.Post(client, "fussy0", Fussy{new("explosive")}),
		} {
			r.fails(r.refusal(receipt), cluster.ErrInvalid, words)
		}
		r.wait(cluster.Post(client, "fussy0", Fussy{new("poisonous")}), cluster.Post(client, "fussy0", Note{make([]byte, 511<<10)}))
		r.keepPosting(s, ids, time.Second)
		r.logged("in After")
		first.kill()
		r.start()
		r.keepPosting(s, ids, time.Second)
		r.auditDeposits(nil, s)
	})
}

func TestAnInputMayHaveOtherFieldsThanTheWorldKnows(t *testing.T) {
	simulate(t, 3, func(r *rig) {
		r.start()
		client := r.dial()
		r.create(client, "bank", 1)
		type Deposit struct {
			Memo   string
			Number int64
		}
		r.wait(cluster.Post(client, "bank0", Deposit{"from a newer client", 1}))
		r.auditDeposits(func(w *cluster.World) {
			if got := ledgerOf(w).Accounts[client.Sender()].Last; got != 1 {
				r.Errorf("the world has read %d", got)
			}
		})
	})
}

func TestAWorldThatCouldNotBeRecoveredIsNotCreated(t *testing.T) {
	simulate(t, 4, func(r *rig) {
		type Handle struct{ File *int }
		idle := func(*scheduler.Job) error { return nil }
		setups := map[string]func(w *cluster.World) error{
			"out of tables":       func(*cluster.World) error { return errors.New("out of tables") },
			"panic: out of order": func(*cluster.World) error { panic("out of order") },
			"ecs.Transient":       func(w *cluster.World) error { return ecs.Register[Handle](w.ECS) },
			"NewInput cannot":     func(w *cluster.World) error { cluster.NewInput[Handle](w); return nil },
			"NewOutput cannot":    func(w *cluster.World) error { cluster.NewOutput[func()](w); return nil },
			"needs a hosted":      func(*cluster.World) error { cluster.NewInput[Note](new(cluster.World)); return nil },
			`"ghost"`: func(w *cluster.World) error {
				return w.Scheduler.Add(scheduler.System{Name: "late", After: []string{"ghost"}, Run: idle})
			},
		}
		r.kinds = []cluster.Kind{{Name: "faulty", Setup: func(w *cluster.World) error { return setups[string(w.Args)](w) }}}
		r.start()
		client := r.dial()
		for words := range setups {
			r.fails(client.Create(r.ctx, "world", "faulty", []byte(words)), cluster.ErrSetup, words)
		}
		if report := r.audit(nil); len(report.Worlds) > 0 {
			r.Errorf("there are the worlds %v", report.Worlds)
		}
	})
}

func TestAHostedWorldRefusesWhatAReplayWouldMiss(t *testing.T) {
	simulate(t, 5, func(r *rig) {
		type Unknown struct{}
		panicOf := func(f func()) (err error) {
			defer func() { err, _ = recover().(error) }()
			f()
			return nil
		}
		var got map[string]error
		r.kinds[0].After = func(w *cluster.World) {
			var snapshot ecs.Snapshot
			var save bytes.Buffer
			if err := errors.Join(w.ECS.Snapshot(&snapshot), w.ECS.Save(&save)); err != nil || got != nil {
				return
			}
			got = map[string]error{
				"Restore cannot":     w.ECS.Restore(&snapshot),
				"Load cannot":        w.ECS.Load(&save),
				"undo SetEnabled":    w.Scheduler.SetEnabled("book", false),
				"undo Remove":        w.Scheduler.Remove("book"),
				"undo Add":           w.Scheduler.Add(),
				"undo AddState":      scheduler.AddState(w.Scheduler, 0),
				"undo SetCondition":  w.Scheduler.SetCondition("group", scheduler.Condition{}),
				"after Setup":        panicOf(func() { cluster.NewInput[Note](w) }),
				"cluster_test.Unkno": panicOf(func() { ecs.SetResource(w.ECS, Unknown{}) }),
			}
			local := scheduler.New(w.ECS, scheduler.Local(), scheduler.Workers(1))
			defer local.Close()
			if err := local.Add(); err != nil {
				r.Errorf("a Local scheduler is refused: %v", err)
			}
		}
		r.start()
		r.create(r.dial(), "bank", 1)
		r.audit(nil)
		for words, err := range got {
			if err == nil || !strings.Contains(err.Error(), words) {
				r.Errorf("got the error %v, want %q", err, words)
			}
		}
		if len(got) == 0 {
			r.Error("After was not called")
		}
	})
}

func TestAHostOutlivesAWorldThatEndsItsGoroutine(t *testing.T) {
	simulate(t, 6, func(r *rig) {
		r.config.Shards = 1
		r.kinds[0].After = func(w *cluster.World) {
			if w.Epoch == 1 && w.Scheduler.FrameNumber() == 10 {
				runtime.Goexit()
			}
		}
		r.start()
		client := r.dial()
		s := newSender(client)
		r.keepPosting(s, r.create(client, "bank", 1), time.Second)
		r.logged("runtime.Goexit")
		r.auditDeposits(nil, s)
	})
}

func TestStrayMessagesAreIgnored(t *testing.T) {
	simulate(t, 7, func(r *rig) {
		r.config.Shards = 1
		r.start()
		client := r.dial()
		s, ids := newSender(client), r.create(client, "bank", 1)
		values, err := wire.ValuesOf[Deposit]()
		r.must(err)
		input := func(sender string, m wire.Message) []byte {
			return wire.BatchFormat.Encode(wire.Batch{Sender: sender, Era: 1, First: 1, Messages: []wire.Message{m}})
		}
		strays := [][]byte{
			nil, []byte("hello"), {'W', 'B', 9, 0}, {'W', 'A', 1}, {'W', 'O', 1}, {'W', 'P', 1},
			wire.OrderFormat.Encode(wire.Order{Verb: wire.Report, Client: "a.>"}),
			wire.AckFormat.Encode(wire.Ack{Shard: "s0", Sender: "s0", Durable: 1 << 60}),
			input("c*", wire.Message{Op: wire.Delete, To: ids[0]}),
			input("s7", wire.Message{Op: wire.Delete, To: ids[0]}),
			input("s8", wire.Message{Op: wire.Exchange, To: ids[0]}),
			input(wire.SessionKey(wire.NewID(), 1), wire.Message{Op: wire.Input, To: ids[0], Type: values.Type, Data: []byte{1}}),
			input(wire.SessionKey(wire.NewID(), 1), wire.Message{Op: wire.Input, To: ids[0], Type: value.Intern(wire.TypeInfo{Name: values.Type.Value().Name})}),
			input(wire.SessionKey(wire.NewID(), 1), wire.Message{Op: wire.Create, To: "weft:", Type: wire.KindType("bank")}),
		}
		conn := r.broker.Connect()
		for _, data := range strays {
			for group, key := range map[engine.Group]string{engine.Shards: "s0", engine.Hosts: "all", engine.Clients: strings.TrimPrefix(client.Sender(), "weft:client:")} {
				r.must(conn.Publish(engine.Topic{Cluster: "weft", Group: group, Key: key}, data))
			}
		}
		r.keepPosting(s, ids, time.Second)
		r.logged("ignored a message to the shard")
		if report := r.auditDeposits(nil, s); len(report.Worlds) != 1 || report.Inputs != len(s.receipts[ids[0]]) {
			r.Errorf("the audit reports %+v", report)
		}
	})
}

func TestClosingAClientFailsItsCalls(t *testing.T) {
	simulate(t, 8, func(r *rig) {
		h := r.start()
		client := r.dial()
		r.create(client, "bank", 1)
		done := cluster.Post(client, "bank0", Deposit{1})
		r.wait(done)
		r.must(h.drain())
		open := cluster.Post(client, "bank0", Deposit{2})
		ctx, cancel := context.WithTimeout(r.ctx, time.Second)
		defer cancel()
		_, err := open.Wait(ctx)
		r.fails(err, context.DeadlineExceeded, "")
		if _, err := done.Wait(ctx); err != nil {
			r.Errorf("a receipt that has its result gives %v", err)
		}
		time.AfterFunc(time.Second, func() { client.Close() })
		_, err = client.Locate(r.ctx, "bank0")
		r.fails(err, cluster.ErrClosed, "")
		r.fails(r.refusal(open), cluster.ErrClosed, "may still be applied")
		r.fails(r.refusal(cluster.Post(client, "bank0", Deposit{3})), cluster.ErrClosed, "")
		_, err = client.Status(r.ctx)
		r.fails(err, cluster.ErrClosed, "")
	})
}
