package ecs_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

// The types of a sandbox.
type (
	sandPlain  struct{ X, Y int32 }
	sandPadded struct {
		on bool
		n  int
	}
	sandTag    struct{}
	sandSparse struct{ N int16 }
	sandBag    struct {
		items  []string
		counts map[string]int
	}
	sandLarge  struct{ Grid [100]int32 }
	sandLink   struct{ Weights []int }
	sandScore  struct{ History []int }
	sandSignal struct{ Text string }
)

// A sandbox is a world that uses every feature, and changes at random.
type sandbox struct {
	*ecs.World
	all      *ecs.Query0
	writer   *ecs.EventWriter[sandSignal]
	signals  *ecs.EventReader[sandSignal]
	removals *ecs.EventReader[ecs.Entity]
}

func newSandbox(t testing.TB) *sandbox {
	w := ecs.NewWorld()
	for _, err := range []error{
		ecs.Register[sandPlain](w, ecs.Tracked()), ecs.Register[sandPadded](w, ecs.Toggled()), ecs.Register[sandTag](w),
		ecs.Register[sandSparse](w, ecs.Sparse(), ecs.Tracked(), ecs.Toggled()), ecs.Register[sandBag](w), ecs.Register[sandLarge](w),
		ecs.Register[sandLink](w, ecs.Relation(), ecs.Tracked()), ecs.Register[sandScore](w), ecs.Register[ecs.Shared[string]](w),
	} {
		must(t, err)
	}
	return &sandbox{w, ecs.NewQuery0(w, ecs.IncludeDisabled()),
		ecs.NewEventWriter[sandSignal](w), ecs.NewEventReader[sandSignal](w), ecs.NewRemovalReader[sandPlain](w)}
}

func (s *sandbox) entities() (es []ecs.Entity) {
	s.all.Each(s.World, func(e ecs.Entity) { es = append(es, e) })
	return es
}

// play makes changes that depend only on the seed and the world's state. Refused ones are part of the play.
func (s *sandbox) play(seed uint64, steps, batch int) {
	w, rng := s.World, rand.New(rand.NewPCG(seed, 0))
	for range steps {
		es := s.entities()
		if len(es) == 0 {
			es = append(es, w.Spawn())
		}
		e, other, n := es[rng.IntN(len(es))], es[rng.IntN(len(es))], rng.IntN(100)
		some := es[rng.IntN(len(es)):]
		some = some[:min(len(some), rng.IntN(batch))]
		changes := []func(){
			func() {
				ecs.SpawnBatch2(w, make([]ecs.Entity, rng.IntN(batch)), sandPlain{X: int32(n)}, sandPadded{true, n})
			},
			func() { ecs.SpawnBatch1(w, make([]ecs.Entity, rng.IntN(batch)), sandPlain{Y: int32(n)}) },
			func() { w.Despawn(e) },
			func() { w.DespawnBatch(some) },
			func() { _ = ecs.AddBatch(w, some, sandTag{}) },
			func() { _ = ecs.AddBatch(w, es, sandPadded{n: n}) },
			func() { _ = ecs.RemoveBatch[sandPadded](w, some) },
			func() { _ = ecs.AddBatch(w, some, sandSparse{int16(n)}) },
			func() { _ = ecs.RemoveBatch[sandSparse](w, some) },
			func() { _ = ecs.AddBatch(w, some[:len(some)/8], sandLarge{[100]int32{99: int32(n)}}) },
			func() { _ = ecs.Add(w, e, sandBag{[]string{"a"}, map[string]int{"b": n, "c": 0}}) },
			func() { _ = ecs.Add(w, e, ecs.Share(fmt.Sprint("material ", n%3))) },
			func() { _ = ecs.Remove[sandPlain](w, e) },
			func() { _ = ecs.SetEnabled[sandPadded](w, e, n < 20) },
			func() { _ = ecs.SetEnabled[sandSparse](w, e, n < 20) },
			func() { _ = w.SetEntityEnabled(e, n < 30) },
			func() { _ = ecs.SetParent(w, e, es[n%min(len(es), 5)]) },
			func() { _ = ecs.SetParent(w, e, other) },
			func() { _ = ecs.Relate(w, es[n%min(len(es), 3)], e, sandLink{[]int{n}}) },
			func() { _ = ecs.Relate(w, e, other, sandLink{}) },
			func() { ecs.SetResource(w, sandScore{[]int{n}}) },
			func() { s.writer.Send(w, sandSignal{fmt.Sprint(n)}) },
			func() {
				for range s.signals.Read(w) {
					break
				}
			},
			func() { s.changeInPlace(es) },
			w.Shrink,
		}
		changes[rng.IntN(len(changes))]()
	}
}

// changeInPlace writes through every slice and map, which a copy must not share.
func (s *sandbox) changeInPlace(es []ecs.Entity) {
	for _, e := range es {
		if bag := ecs.Mut[sandBag](s.World, e); bag != nil {
			bag.items[0] += "+"
			bag.counts["c"]++
		}
		for target := range ecs.Targets[sandLink](s.World, e) {
			if link := ecs.MutRelation[sandLink](s.World, e, target); len(link.Weights) > 0 {
				link.Weights[0]++
			}
		}
	}
	if score := ecs.MutResource[sandScore](s.World); score != nil {
		score.History[0]++
	}
}

func listRows[T any](out *strings.Builder, w *ecs.World, show func(*T) any) {
	var rows []ecs.Entity
	ecs.NewQuery1(w, ecs.Read[T]()).Each(w, func(e ecs.Entity, _ *T) { rows = append(rows, e) })
	for _, e := range rows {
		v, _ := ecs.Get[T](w, e)
		fmt.Fprint(out, e.Bits(), show(&v), ";")
	}
	out.WriteByte('\n')
}

// observe returns what a program can see of the world by other means than those under test. It reads the events.
func (s *sandbox) observe() string {
	var out strings.Builder
	w := s.World
	listRows(&out, w, func(v *sandPlain) any { return *v })
	listRows(&out, w, func(v *sandPadded) any { return *v })
	listRows(&out, w, func(*sandTag) any { return nil })
	listRows(&out, w, func(v *sandSparse) any { return *v })
	listRows(&out, w, func(v *sandBag) any { return *v })
	listRows(&out, w, func(v *sandLarge) any { return v.Grid[99] })
	listRows(&out, w, func(v *ecs.Shared[string]) any { return v.Value() })
	for _, e := range s.entities() {
		fmt.Fprint(&out, e.Bits(), ecs.Has[sandSparse](w, e), ecs.Parent(w, e).Bits())
		for child := range ecs.Children(w, e) {
			fmt.Fprint(&out, "child", child)
		}
		for source := range ecs.Sources[sandLink](w, e) {
			link, _ := ecs.GetRelation[sandLink](w, source, e)
			fmt.Fprint(&out, source, link)
		}
	}
	score, _ := ecs.GetResource[sandScore](w)
	fmt.Fprint(&out, w.Len(), score, slices.Collect(s.signals.Read(w)), slices.Collect(s.removals.Read(w)))
	return out.String()
}

func checksumOf(t testing.TB, w *ecs.World) uint64 {
	t.Helper()
	sum, err := w.Checksum()
	must(t, err)
	return sum
}

func saveOf(t testing.TB, w *ecs.World) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, w.Save(&file))
	return file.Bytes()
}

func expectSameWorlds(t testing.TB, a, b *sandbox) {
	t.Helper()
	d, err := ecs.Diff(a.World, b.World)
	if d != nil || err != nil {
		t.Fatalf("the worlds differ: %v, %v", d, err)
	}
	expect(t, "the checksum", checksumOf(t, a.World), checksumOf(t, b.World))
	expect(t, "whether the saves are equal", bytes.Equal(saveOf(t, a.World), saveOf(t, b.World)), true)
	expect(t, "whether the worlds look the same", a.observe() == b.observe(), true)
}
