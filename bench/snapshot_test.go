package bench

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	storedPosition struct{ X, Y float64 }
	storedVelocity struct{ X, Y float64 }
	storedTimer    struct {
		Running bool
		Left    time.Duration
		Laps    int32
	}
	// storedUnit has padding, a bool, a string and a slice, so none of it is copied in bulk.
	storedUnit struct {
		Active bool
		Name   string
		Path   []int32
	}
)

func storedWorld(n int) (*ecs.World, []ecs.Entity) {
	w, es := ecs.NewWorld(), make([]ecs.Entity, n)
	ecs.SpawnBatch2(w, es, storedPosition{}, storedVelocity{X: 1})
	return w, es
}

// storedSlices is what a storedWorld holds, as plain slices.
type storedSlices struct {
	positions  []storedPosition
	velocities []storedVelocity
	ids, slots []uint64
}

func newStoredSlices(n int) *storedSlices {
	s := &storedSlices{make([]storedPosition, n), make([]storedVelocity, n), make([]uint64, n), make([]uint64, n)}
	for i := range n { // untouched pages would all be one page in the cache
		s.positions[i].X, s.velocities[i].X, s.ids[i], s.slots[i] = 1, 1, 1, 1
	}
	return s
}

func (s *storedSlices) copyFrom(src *storedSlices) {
	copy(s.positions, src.positions)
	copy(s.velocities, src.velocities)
	copy(s.ids, src.ids)
	copy(s.slots, src.slots)
}

func BenchmarkSnapshot(b *testing.B) {
	const n = 100_000
	w, _ := storedWorld(n)
	var snapshot ecs.Snapshot
	must(w.Snapshot(&snapshot))
	from, to := newStoredSlices(n), newStoredSlices(n)
	plainCopy := side{"copy", nil, func() { to.copyFrom(from) }}

	b.Run("op=snapshot", func(b *testing.B) {
		compare(b, 1, side{"snapshot", nil, func() { must(w.Snapshot(&snapshot)) }}, plainCopy)
	})
	b.Run("op=restore", func(b *testing.B) {
		compare(b, 1, side{"restore", nil, func() { must(w.Restore(&snapshot)) }}, plainCopy)
	})
	b.Run("op=checksum", func(b *testing.B) {
		compare(b, 1, side{"checksum", nil, func() { _, err := w.Checksum(); must(err) }}, plainCopy)
	})
	// The worst case: the two states have no row in the same place.
	b.Run("op=restore-elsewhere", func(b *testing.B) {
		other, es := storedWorld(n)
		must(ecs.AddBatch(other, es[1:], struct{}{}))
		var moved ecs.Snapshot
		must(other.Snapshot(&moved))
		states := [2]*ecs.Snapshot{&moved, &snapshot}
		there := newStoredSlices(n)
		compare(b, 1, side{"restore", nil, func() {
			states[0], states[1] = states[1], states[0]
			must(w.Restore(states[0]))
		}}, side{"copy", nil, func() {
			from, there = there, from
			plainCopy.run()
		}})
	})
}

// BenchmarkRollback restores 10,000 entities and runs 8 frames again, with a snapshot after each.
// In each frame all move, and about 100 are replaced through commands.
func BenchmarkRollback(b *testing.B) {
	const entities, replaced, frames = 10_000, 100, 8
	w, _ := storedWorld(entities)
	movers := ecs.NewQuery2(w, ecs.Write[storedPosition](), ecs.Read[storedVelocity]())
	s := scheduler.New(w, scheduler.Workers(1))
	defer s.Close()
	must(s.Add(scheduler.System{Name: "move", Uses: []ecs.Access{movers}, Run: func(job *scheduler.Job) error {
		movers.Chunks(job, func(es []ecs.Entity, ps []storedPosition, vs []storedVelocity) {
			for i := range ps {
				ps[i].X += vs[i].X
				ps[i].Y += vs[i].Y
			}
			for i := int(job.FrameNumber()); i < len(es); i += entities / replaced {
				job.Commands().Despawn(es[i])
				commands.Spawn2(job.Commands(), storedPosition{}, storedVelocity{Y: 1})
			}
		})
		return nil
	}}))
	var ring [1 + frames]ecs.Snapshot
	must(w.Snapshot(&ring[0]))
	rollBack := func() {
		must(w.Restore(&ring[0]))
		for frame := range frames {
			must(s.Run(scheduler.Frame{Delta: time.Second / 60}))
			must(w.Snapshot(&ring[1+frame]))
		}
	}
	rollBack()
	b.ReportAllocs()
	for b.Loop() {
		rollBack()
	}
}

func BenchmarkSaveAndLoad(b *testing.B) {
	for _, data := range []string{"plain", "padded", "mixed"} {
		for _, n := range []int{100_000, 1_000_000} {
			name := fmt.Sprintf("data=%s/n=%d", data, n)
			prepare := func(b *testing.B) (*ecs.World, *bytes.Buffer) {
				w, es := storedWorld(n)
				switch data {
				case "padded":
					must(ecs.AddBatch(w, es, storedTimer{true, 1, 2}))
				case "mixed":
					must(ecs.AddBatch(w, es, storedUnit{true, "a unit", []int32{1, 2, 3}}))
				}
				file := new(bytes.Buffer)
				must(w.Save(file))
				b.SetBytes(int64(file.Len()))
				b.ReportAllocs()
				return w, file
			}
			b.Run("op=save/"+name, func(b *testing.B) {
				w, _ := prepare(b)
				for b.Loop() {
					must(w.Save(io.Discard))
				}
			})
			b.Run("op=load/"+name, func(b *testing.B) {
				w, file := prepare(b)
				for b.Loop() {
					must(w.Load(bytes.NewReader(file.Bytes())))
				}
			})
		}
	}
}
