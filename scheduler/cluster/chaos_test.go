package cluster_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/memory"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

var (
	seeds     = flag.Uint64("seeds", 4, "the number of runs of TestRandomFaults")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first run of TestRandomFaults")
)

// A seed fixes the series of faults. The order in which goroutines meet them still varies, and the audit must hold for any.
func TestRandomFaults(t *testing.T) {
	n := *seeds
	if testing.Short() {
		n = 1
	}
	for seed := *firstSeed; seed < *firstSeed+n; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			simulate(t, seed, func(r *rig) { runFaults(r, rand.New(rand.NewPCG(seed, 1))) })
		})
	}
}

func runFaults(r *rig, random *rand.Rand) {
	r.config.Shards, r.config.Checkpoint = 3, 700*time.Millisecond
	for range 3 {
		r.start()
	}
	links := []*memory.Conn{r.broker.Connect(), r.broker.Connect()}
	senders := []*sender{newSender(r.dialThrough(links[0])), newSender(r.dialThrough(links[1]))}
	client := r.dial()
	ids := slices.Concat(r.create(client, "bank", 6), r.create(client, "ring", 4))
	weather := memory.Faults{
		Latency: 10 * time.Millisecond, LostRequest: 0.02, LostReply: 0.03, LateAppend: 0.02, StaleRead: 0.2, LostMessage: 0.05, RepeatedMessage: 0.05,
	}
	r.broker.SetFaults(weather)

	var healing sync.WaitGroup
	heal := func(f func()) {
		d := time.Duration(random.Int64N(int64(4 * time.Second)))
		healing.Go(func() { time.Sleep(d); f() })
	}
	var orders []*cluster.Receipt
	healthy, frozen := slices.Clone(r.hosts), map[*host]time.Time{}
	for range 16 {
		i := random.IntN(len(healthy))
		switch h := healthy[i]; random.IntN(8) {
		case 0:
			h.conn.Close()
			healthy[i] = r.start()
		case 1:
			h.cancel()
			healthy[i] = r.start()
		case 2:
			if time.Now().After(frozen[h]) {
				frozen[h] = time.Now().Add(4 * time.Second)
				heal(h.conn.Freeze())
			}
		case 3, 4:
			conn := []*memory.Conn{h.conn, h.conn, links[0]}[i]
			conn.SetCut(true)
			heal(func() { conn.SetCut(false) })
		case 5:
			election := weather
			election.NoLeader = true
			r.broker.SetFaults(election)
			heal(func() { r.broker.SetFaults(weather) })
		case 6:
			id := ids[random.IntN(len(ids))]
			healing.Go(func() {
				ctx, cancel := context.WithTimeout(r.ctx, 3*time.Second)
				defer cancel()
				_ = client.Move(ctx, id, h.address) // The host may be gone by then.
			})
		}
		for range 5 + random.IntN(20) {
			// The last two regions get no deposits, so that they run ahead of their commits.
			senders[0].post(ids[random.IntN(len(ids)-2)])
			senders[1].post(ids[random.IntN(6)])
			orders = append(orders, cluster.Post(client, ids[random.IntN(len(ids)-2)], Ship{ids[random.IntN(len(ids)-1)]}))
			time.Sleep(interval)
		}
	}
	healing.Wait()
	r.broker.SetFaults(memory.Faults{})
	r.wait(orders...)
	r.wait(senders[0].post(ids...)...)
	time.Sleep(5 * time.Second)

	coins, all := purse{}, tides{}
	report := r.auditDeposits(func(w *cluster.World) { coins.add(w); all.add(w) }, senders...)
	coins.check(r, len(ids))
	all.check(r, senders[0], 50)
	for _, h := range r.hosts {
		if failures := h.monitor.Metrics().Failures; failures > 0 {
			r.Errorf("%s could not recover %d shards", h.address, failures)
		}
	}
	r.Logf("%d inputs, %d messages, %d claims, %d checksums, %d checkpoints", report.Inputs, report.Messages, report.Claims, report.Checksums, report.Checkpoints)
}
