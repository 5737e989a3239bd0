package cluster_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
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
