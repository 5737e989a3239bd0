package rollback_test

import (
	"io"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

// steadyTick returns a tick of a recorded match with effects, a spectator and a player who has left.
// In each, both players roll back eight frames. idle is how many entities there are besides.
func steadyTick(t testing.TB, idle int) (tick func(), stats func() rollback.Stats) {
	const latency = 8
	var sessions [3]*rollback.Session[input]
	for i, local := range []int{0, 1, rollback.Spectator} {
		g := newGame(t, 3)
		ecs.SpawnBatch1(g.world, make([]ecs.Entity, idle), burst{})
		session, err := rollback.NewSession[input](g.world, g.scheduler, rollback.Config{Players: 3, Local: local, Delta: delta})
		must(t, err)
		rollback.OnEffect(session, func(rollback.Effect[burst]) {})
		must(t, session.Record(io.Discard))
		must(t, session.Drop(2))
		sessions[i] = session
	}
	var flying [latency][2][]byte
	for i := range flying {
		flying[i] = [2][]byte{make([]byte, 0, 1100), make([]byte, 0, 1100)}
	}
	now := 0
	tick = func() {
		packets := &flying[now%latency]
		for player, session := range sessions[:2] {
			if now >= latency {
				must(t, session.Receive(1-player, packets[1-player]))
			}
		}
		for player, session := range sessions[:2] {
			_, err := session.Advance(input{int16(now), now%3 == 0})
			must(t, err)
			packets[player] = append(packets[player][:0], session.Packet(1-player)...)
		}
		must(t, sessions[2].Receive(0, sessions[0].Packet(3)))
		_, err := sessions[2].Advance(input{})
		must(t, err)
		must(t, sessions[0].Receive(3, sessions[2].Packet(0)))
		now++
	}
	for range 300 {
		tick()
	}
	return tick, sessions[0].Stats
}

func TestASteadyFrameWithARollbackOfEightAllocatesNothing(t *testing.T) {
	// Go allocates a cache for a type assertion once, in a random call of about a thousand. Another match gets that over with.
	other, _ := steadyTick(t, 10)
	for range 1000 {
		other()
	}
	tick, stats := steadyTick(t, 10)
	before := stats()
	allocations := testing.AllocsPerRun(1, func() {
		for range 50 {
			tick()
		}
	})
	expect(t, "the allocations of 50 ticks", allocations, 0)
	expect(t, "the frames that ran again", stats().Rerun-before.Rerun, 100*8)
}

func BenchmarkSteadyTick(b *testing.B) {
	tick, _ := steadyTick(b, 1000)
	b.ReportAllocs()
	for b.Loop() {
		tick()
	}
}
