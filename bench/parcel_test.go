package bench

import (
	"errors"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

type (
	parcelPlace  struct{ X, Y, Z float32 }
	parcelHealth struct{ Points, Most int32 }
	parcelName   struct{ Text string }
	parcelAim    struct{ At ecs.Entity }
	parcelGuards struct{ Since int64 }
)

// parcelFamily spawns a root with nine children. A mixed family has three archetypes, strings, references and links.
func parcelFamily(b *testing.B, w *ecs.World, mixed bool) ecs.Entity {
	root := ecs.Spawn2(w, parcelPlace{}, parcelHealth{10, 10})
	for i := range 9 {
		child := ecs.Spawn2(w, parcelPlace{X: float32(i)}, parcelHealth{5, 5})
		err := ecs.SetParent(w, child, root)
		if mixed && i%3 == 1 {
			err = errors.Join(err, ecs.Add(w, child, parcelName{"turret"}))
		} else if mixed && i%3 == 2 {
			err = errors.Join(err, ecs.Add(w, child, parcelAim{root}), ecs.Relate(w, child, root, parcelGuards{}))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	return root
}

// BenchmarkParcel compares Pack and Unpack of a family of ten with Clone. Despawning the copies is not timed.
func BenchmarkParcel(b *testing.B) {
	const batch = 1000
	var parcel []byte
	ways := []struct {
		name string
		copy func(*ecs.World, ecs.Entity) (ecs.Entity, error)
	}{
		{"Clone", ecs.Clone},
		{"PackUnpack", func(w *ecs.World, root ecs.Entity) (_ ecs.Entity, err error) {
			if parcel, err = ecs.Pack(w, parcel[:0], root); err != nil {
				return root, err
			}
			roots, err := ecs.Unpack(w, parcel)
			if err != nil {
				return root, err
			}
			return roots[0], nil
		}},
	}
	for _, family := range []string{"plain", "mixed"} {
		for _, way := range ways {
			b.Run(family+"/"+way.name, func(b *testing.B) {
				w := ecs.NewWorld()
				root, copies := parcelFamily(b, w, family == "mixed"), make([]ecs.Entity, 0, batch)
				b.ReportAllocs()
				for b.Loop() {
					made, err := way.copy(w, root)
					if err != nil {
						b.Fatal(err)
					}
					copies = append(copies, made)
					if len(copies) == batch {
						b.StopTimer()
						w.DespawnBatch(copies)
						copies = copies[:0]
						b.StartTimer()
					}
				}
			})
		}
	}
}
