package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
	"github.com/weft-ecs/weft/ecs/replica"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

func TestAfterChangesOnlyLocalTypes(t *testing.T) {
	type shown struct{ Frames int }
	var drawing *scheduler.Scheduler
	for words, change := range map[string]func(*cluster.World){
		"After writes cluster_test.Ledger": func(w *cluster.World) { ecs.MutResource[Ledger](w.ECS).Noise++ },
		"After calls Spawn":                func(w *cluster.World) { ecs.Spawn1(w.ECS, Coin{}) },
		"After writes cluster_test.Coin": func(w *cluster.World) {
			ecs.NewQuery1(w.ECS, ecs.Write[Coin]()).Each(w.ECS, func(_ ecs.Entity, c *Coin) { c.Name = "" })
		},
		"After runs a frame": func(w *cluster.World) { panic(w.Scheduler.Run(scheduler.Frame{})) },
	} {
		simulate(t, 6, func(r *rig) {
			frames, drawn := 0, 0
			r.kinds = []cluster.Kind{{
				Name: "bank",
				Setup: func(w *cluster.World) error {
					drawing = scheduler.New(w.ECS, scheduler.Local(), scheduler.Workers(1))
					draw := scheduler.System{Name: "draw", Run: func(*scheduler.Job) error { drawn++; return nil }}
					err := errors.Join(ecs.Register[shown](w.ECS, ecs.Local()), addLedger(w), drawing.Add(draw))
					ecs.SetResource(w.ECS, shown{})
					return err
				},
				After: func(w *cluster.World) {
					if err := drawing.Run(scheduler.Frame{}); err != nil {
						r.Error(err)
					}
					ecs.MutResource[shown](w.ECS).Frames++
					frames++
					change(w)
				},
			}}
			first, client := r.start(), r.dial()
			s, ids := newSender(client), r.create(client, "bank", 1)
			r.keepPosting(s, ids, time.Second)
			r.logged(words)
			first.kill()
			r.start()
			r.keepPosting(s, ids, time.Second)
			r.audit(nil)
			if frames == 0 || drawn != frames {
				r.Errorf("a Local scheduler ran %d times in %d calls of After", drawn, frames)
			}
		})
	}
}

// An observer is a kind's After that uses all that only reads, and tries all that would change what a replay must repeat.
type observer struct {
	*rig
	server  *replica.Server
	peer    *replica.Peer
	version ecs.Version
	bells   *ecs.EventWriter[bell]
	rung    *ecs.EventReader[bell]
	cancel  func()
	seen    map[string]int
}

type (
	bell   struct{}
	candle struct{ Burnt int }
	season int
)

func (o *observer) setUp(w *cluster.World) (err error) {
	schema := replica.NewSchema()
	replica.Component[candle](schema)
	if o.server, err = replica.NewServer(w.ECS, schema); err != nil {
		return err
	}
	o.peer = o.server.Connect(nil)
	o.bells, o.rung = ecs.NewEventWriter[bell](w.ECS), ecs.NewEventReader[bell](w.ECS)
	o.cancel = ecs.OnRemove(w.ECS, func(ecs.Entity, *candle) {})
	ecs.Spawn1(w.ECS, candle{})
	bells, candles := o.bells, ecs.NewQuery1(w.ECS, ecs.Write[candle]())
	return errors.Join(addLedger(w), scheduler.AddState(w.Scheduler, season(0)), w.Scheduler.Add(scheduler.System{
		Name: "burn", Uses: []ecs.Access{bells, candles}, Run: func(job *scheduler.Job) error {
			candles.Each(job, func(_ ecs.Entity, c *candle) { c.Burnt++ })
			bells.Send(job, bell{})
			return nil
		}}))
}

func (o *observer) read(w *cluster.World) (lit ecs.Entity, parcel []byte) {
	changesErr := ecs.ChangesSince[candle](w.ECS, o.version, func(e ecs.Entity, _ ecs.Change) { lit = e; o.seen["changes"]++ })
	o.version = w.ECS.NextVersion()
	parcel, packErr := ecs.Pack(w.ECS, nil, lit)
	if err := errors.Join(changesErr, packErr, o.server.Update(), w.ECS.Save(io.Discard), ecsjson.Write(io.Discard, w.ECS)); err != nil {
		o.Error(err)
	}
	o.seen["packets"] += len(slices.Collect(o.peer.Packets(1200)))
	o.seen["events"] += len(slices.Collect(o.rung.Read(w.ECS)))
	w.Scheduler.Stream("sparks").For().Uint64()
	return lit, parcel
}

func (o *observer) after(w *cluster.World) {
	lit, parcel := o.read(w)
	for name, change := range map[string]func(){
		"Send":             func() { o.bells.Send(w.ECS, bell{}) },
		"SetState":         func() { scheduler.SetState(w.ECS, season(1)) },
		"SetSeed":          func() { panic(w.Scheduler.SetSeed(1)) },
		"New":              func() { scheduler.New(w.ECS, scheduler.Seed(1)).Close() },
		"RunStage":         func() { panic(w.Scheduler.RunStage(scheduler.Update, scheduler.Frame{})) },
		"OnAdd":            func() { ecs.OnAdd(w.ECS, func(ecs.Entity, *candle) {}) },
		"a hook's cancel":  o.cancel,
		"Unpack":           func() { _, _ = ecs.Unpack(w.ECS, parcel) },
		"Clone":            func() { _, _ = ecs.Clone(w.ECS, lit) },
		"SetParent":        func() { _ = ecs.SetParent(w.ECS, lit, ecs.Entity{}) },
		"SetEntityEnabled": func() { _ = w.ECS.SetEntityEnabled(lit, false) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "After") || !strings.Contains(got, "only Local types") {
					o.Errorf("%s in After gives %s", name, got)
				}
			}()
			change()
		}()
	}
}

func TestAfterReadsAllAndLeavesNoTrace(t *testing.T) {
	simulate(t, 6, func(r *rig) {
		seen := map[string]int{}
		var observers sync.Map // The key is a world. The audit sets up its own.
		r.kinds = []cluster.Kind{{
			Name: "bank",
			Setup: func(w *cluster.World) error {
				o := &observer{rig: r, seen: seen}
				observers.Store(w, o)
				return o.setUp(w)
			},
			After: func(w *cluster.World) {
				o, _ := observers.Load(w)
				o.(*observer).after(w)
			},
		}}
		first, client := r.start(), r.dial()
		s, ids := newSender(client), r.create(client, "bank", 1)
		r.keepPosting(s, ids, time.Second)
		first.kill()
		r.start()
		r.keepPosting(s, ids, time.Second)
		r.auditDeposits(nil, s)
		if min(seen["changes"], seen["packets"], seen["events"]) == 0 {
			r.Errorf("After has seen %v", seen)
		}
		if log := r.log.String(); strings.Contains(log, "After") {
			r.Errorf("After has failed:\n%s", log)
		}
	})
}

func TestAWorldThatHangsIsNamed(t *testing.T) {
	simulate(t, 7, func(r *rig) {
		stuck := make(chan struct{})
		defer close(stuck)
		r.kinds = []cluster.Kind{{Name: "trap", Setup: func(w *cluster.World) error {
			deposits := cluster.NewInput[Deposit](w)
			return w.Scheduler.Add(scheduler.System{Name: "wait", Uses: []ecs.Access{deposits}, Run: func(job *scheduler.Job) error {
				for range deposits.Read(job) {
					<-stuck
				}
				return nil
			}})
		}}}
		h, client := r.start(), r.dial()
		r.create(client, "trap", 2)
		time.Sleep(10 * time.Second)
		if log := r.log.String(); strings.Contains(log, "does not return") {
			r.Errorf("a world that runs is said to hang:\n%s", log)
		}

		ctx, cancel := context.WithTimeout(r.ctx, 10*time.Second)
		defer cancel()
		_, err := cluster.Post(client, "trap1", Deposit{}).Wait(ctx)
		r.fails(err, context.DeadlineExceeded, `no host has answered for world "trap1"`)
		r.logged("does not return")
		r.logged("world=trap1")
		if err := h.drain(); err == nil || !strings.Contains(err.Error(), `worlds ["trap1"] does not return`) {
			r.Errorf("Serve returns %v", err)
		}
	})
}
