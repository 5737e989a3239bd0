package ecs_test

import (
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

type age struct{ Frames int32 }

// Each pattern says after which frames the world goes back, how far, and after which it takes a version.
func TestDeltasAndMemoryStayFlatUnderRollbacks(t *testing.T) {
	for name, pattern := range map[string]struct{ every, back, versionEvery int }{
		"now and then":       {3, 5, 1},
		"in each frame":      {1, 7, 1},
		"with few versions":  {1, 2, 10},
		"to the last moment": {1, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := ecs.NewWorld()
			must(t, ecs.Register[age](w, ecs.Tracked()))
			w.KeepVersions(20)
			var ring [8]ecs.Snapshot
			const lifetime = 4
			generations := map[int][]ecs.Entity{}
			play := func(frame int) {
				must(t, w.Snapshot(&ring[frame%len(ring)]))
				w.DespawnBatch(generations[frame-lifetime])
				generations[frame] = make([]ecs.Entity, 10)
				ecs.SpawnBatch1(w, generations[frame], age{})
				for _, e := range generations[frame-1] {
					ecs.Mut[age](w, e).Frames++
				}
				delete(generations, frame-20)
			}
			var previous, latest ecs.Version
			frame := 0
			soak := func(frames int) (delta int, heap int64) {
				for end := frame + frames; frame < end; frame++ {
					play(frame)
					if frame > len(ring) && frame%pattern.every == 0 {
						must(t, w.Restore(&ring[(frame-pattern.back)%len(ring)]))
						for again := frame - pattern.back; again <= frame; again++ {
							play(again)
						}
					}
					if frame%pattern.versionEvery == 0 {
						previous, latest = latest, w.NextVersion()
					}
				}
				must(t, ecs.ChangesSince[age](w, previous, func(ecs.Entity, ecs.Change) { delta++ }))
				must(t, ecs.DespawnedSince(w, previous, func(ecs.Entity) { delta++ }))
				return delta, liveHeap()
			}
			deltaBefore, heapBefore := soak(300)
			deltaAfter, heapAfter := soak(1500)
			expect(t, "the size of a delta", deltaAfter, deltaBefore)
			if grown := heapAfter - heapBefore; grown > 256<<10 {
				t.Errorf("the heap grew by %d bytes", grown)
			}
		})
	}
}

func TestReturningToOneCheckpointKeepsVersionsAndFlatMemory(t *testing.T) {
	for _, takesVersions := range []bool{true, false} {
		w := ecs.NewWorld()
		must(t, ecs.Register[age](w, ecs.Tracked()))
		w.KeepVersions(4)
		veteran := ecs.Spawn1(w, age{})
		version := w.NextVersion()
		var checkpoint ecs.Snapshot
		must(t, w.Snapshot(&checkpoint))
		wave := make([]ecs.Entity, 100)
		before := liveHeap()
		for range 2000 {
			ecs.SpawnBatch1(w, wave, age{})
			w.Despawn(veteran)
			if takesVersions {
				version = w.NextVersion()
			}
			must(t, w.Restore(&checkpoint))
		}
		if grown := liveHeap() - before; grown > 512<<10 {
			t.Errorf("the heap grew by %d bytes", grown)
		}
		changes, deaths := map[ecs.Change]int{}, 0
		must(t, ecs.ChangesSince[age](w, version, func(_ ecs.Entity, c ecs.Change) { changes[c]++ }))
		must(t, ecs.DespawnedSince(w, version, func(ecs.Entity) { deaths++ }))
		expect(t, "the removals, additions and deaths", [3]int{changes[ecs.WasRemoved], changes[ecs.WasAdded], deaths}, [3]int{100, 1, 100})
	}
}
