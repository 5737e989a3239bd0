package main

import (
	"fmt"
	"maps"
	"runtime"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// playLate runs 100 frames whose inputs arrive some frames late, and calls afterTick after each.
func playLate(t *testing.T, delay uint64, afterTick func(*room)) *room {
	t.Helper()
	r := must(newRoom())
	t.Cleanup(r.scheduler.Close)
	for now := range uint64(100) {
		if frame := now - delay; now >= delay && frame%3 == 1 && frame < 90 {
			r.inputs <- arrival{input: input{Frame: frame, Seat: uint8(frame % seats), Move: 1}}
		}
		if err := r.tick(); err != nil {
			t.Fatal(err)
		}
		afterTick(r)
	}
	return r
}

func TestLateInputHasTheEffectOfPunctualInputWithinTheWindow(t *testing.T) {
	want := must(playLate(t, 0, func(*room) {}).world.Checksum())
	for _, delay := range []uint64{1, window - 1, window} {
		r := playLate(t, delay, func(*room) {})
		if same := must(r.world.Checksum()) == want; same != (delay < window) || same != (r.rollbacks == 30) {
			t.Errorf("delay %d: %d rollbacks, same world: %v", delay, r.rollbacks, same)
		}
	}
}

func TestAClientStaysRightOnSmallDeltasDespiteLossAndRollbacks(t *testing.T) {
	var v view
	playLate(t, 4, func(r *room) {
		if r.version%5 == 0 {
			return // lost
		}
		if err := v.apply(must(r.delta(v.Version))); err != nil {
			t.Fatal(err)
		}
		want := map[uint64]position{}
		ecs.NewQuery1(r.world, ecs.Read[position]()).Each(r.world, func(e ecs.Entity, p *position) { want[e.Bits()] = *p })
		if !maps.Equal(v.positions, want) {
			t.Fatalf("frame %d: the client sees %v, want %v", v.Frame, v.positions, want)
		}
		if v.Frame > 0 && (v.Base == 0 || len(r.packet) > 17*rocks) {
			t.Fatalf("frame %d: %d bytes since version %d, want a delta", v.Frame, len(r.packet), v.Base)
		}
	})
}

func TestBotsPlayOverTheNetwork(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("there are no sockets")
	}
	var out strings.Builder
	if err := run(&out, 3, 20); err != nil {
		t.Fatal(err)
	}
	var ticks int
	if _, err := fmt.Sscanf(out.String(), "3 rooms, %d ticks", &ticks); err != nil || ticks <= 20 {
		t.Errorf("got %q, want more than 20 ticks", out.String())
	}
}

func TestScheduleHasOneResult(t *testing.T) {
	input := func(w *ecs.World, frame uint64) error {
		ecs.SetResource(w, moves{int8(frame % 2), -1})
		return nil
	}
	if err := schedtest.Check(schedtest.Config{Setup: setup, Input: input, Frames: 30, Rollbacks: true}); err != nil {
		t.Fatal(err)
	}
}
