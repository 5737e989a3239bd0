package ecs_test

import (
	"errors"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func TestRepeatedReservesStayFlat(t *testing.T) {
	w, es := testWorld(t), make([]ecs.Entity, 3000)
	waves := func(count int) {
		for i := range count {
			wave := es[:len(es)>>(i%5)]
			w.ReserveEntities(len(wave))
			ecs.Reserve[numA](w, len(wave))
			ecs.Reserve[numSparseBoth](w, len(wave))
			ecs.Reserve[linkLoose](w, len(wave))
			ecs.SpawnBatch2(w, wave, numA{}, numSparseBoth{})
			must(t, ecs.Relate(w, wave[0], wave[1], linkLoose{}))
			w.DespawnBatch(wave)
		}
	}
	waves(10)
	before := w.Memory().Bytes
	waves(100)
	expect(t, "the world's bytes", w.Memory().Bytes, before)
}

// oneRow is so large that each takes a chunk.
type oneRow [33 << 10]byte

// peaks each make a world large in another way, and leave only a few entities, the last spawned among them.
func peaks(t *testing.T) map[string]func(w *ecs.World, es []ecs.Entity) {
	t.Helper()
	return map[string]func(*ecs.World, []ecs.Entity){
		"chunks": func(w *ecs.World, es []ecs.Entity) {
			ecs.SpawnBatch3(w, es[:1500], oneRow{}, numTracked{}, numToggled{})
			last := ecs.Spawn3(w, numA{}, numTracked{}, numSparseBoth{})
			must(t, w.SetEntityEnabled(last, false))
			w.DespawnBatch(es[:1500])
		},
		"archetypes": func(w *ecs.World, es []ecs.Entity) {
			adders := []func(ecs.Entity) error{
				adderOf[mark0](w), adderOf[mark1](w), adderOf[mark2](w), adderOf[mark3](w), adderOf[mark4](w), adderOf[mark5](w),
				adderOf[mark6](w), adderOf[mark7](w), adderOf[mark8](w), adderOf[mark9](w), adderOf[numB](w), adderOf[numC](w),
			}
			ecs.OnRemove(w, func(ecs.Entity, *numA) {})
			es = es[:1<<len(adders)]
			ecs.SpawnBatch1(w, es, numA{})
			for i, e := range es {
				for bit, add := range adders {
					if i>>bit&1 != 0 {
						must(t, add(e))
					}
				}
			}
			w.DespawnBatch(es[:len(es)-1])
		},
		"sparse and disabled": func(w *ecs.World, es []ecs.Entity) {
			ecs.SpawnBatch2(w, es, numSparse{}, numSparseBoth{})
			for _, e := range es {
				must(t, w.SetEntityEnabled(e, false))
			}
			w.DespawnBatch(es[1:])
		},
		"a cascade": func(w *ecs.World, es []ecs.Entity) {
			ecs.OnAdd(w, func(ecs.Entity, *numA) { ecs.SpawnBatch1(w, es, [8]int{}) })
			ecs.Spawn1(w, numA{})
			w.DespawnBatch(es)
		},
		"a clone and its sources": func(w *ecs.World, es []ecs.Entity) {
			es = es[:len(es)/2]
			ecs.SpawnBatch1(w, es, numA{})
			for _, e := range es[1:] {
				must(t, errors.Join(ecs.SetParent(w, e, es[0]), ecs.Relate(w, e, es[0], linkLoose{})))
			}
			clone, err := ecs.Clone(w, es[0])
			must(t, err)
			w.Despawn(clone)
			for _, e := range es[1:] {
				must(t, errors.Join(ecs.SetParent(w, e, ecs.Entity{}), ecs.Relate(w, e, es[0], linkFatal{})))
			}
			w.Despawn(es[0])
		},
		"large values": func(w *ecs.World, _ []ecs.Entity) {
			type huge [1 << 20]byte
			e := ecs.SpawnBundle(w, withField[huge]{})
			must(t, ecs.AddBatch(w, []ecs.Entity{e}, huge{}))
			w.Despawn(e)
		},
	}
}

func adderOf[T any](w *ecs.World) func(ecs.Entity) error {
	return func(e ecs.Entity) error { return ecs.Add(w, e, *new(T)) }
}

func TestShrinkLeavesTwelveBytesForEachEntityOfAnyPeak(t *testing.T) {
	es := make([]ecs.Entity, 40_000)
	for name, peak := range peaks(t) {
		t.Run(name, func(t *testing.T) {
			peak(testWorld(t), es) // The process keeps some things for each type.
			before := liveHeap()
			w := testWorld(t)
			peak(w, es)
			checksum := checksumOf(t, w)
			w.Shrink()
			held := liveHeap() - before
			expect(t, "the checksum", checksumOf(t, w), checksum)
			for reused := true; reused; {
				reused = w.Spawn().Bits()>>32 > 1
			}
			const fixed = 64 << 10
			if limit := 12*int64(w.Len()) + fixed; held > limit {
				t.Errorf("the world holds %d bytes, want at most %d", held, limit)
			}
		})
	}
}
