package ecs_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// ring links each of n new entities to the next few.
func ring(t testing.TB, w *ecs.World, n, degree int) []ecs.Entity {
	es := spawnNumbered[numA](w, n)
	for k := range degree {
		for i, e := range es {
			must(t, ecs.Relate(w, e, es[(i+1+k)%n], linkLoose{}))
		}
	}
	return es
}

func TestSystemsPickLinksInParallelWhileTheNetworkChanges(t *testing.T) {
	w := testWorld(t)
	ring(t, w, 200, 5)
	nodes := ecs.NewQuery0(w, ecs.With[numA]())
	s := scheduler.New(w, scheduler.Workers(4), scheduler.Checked())
	defer s.Close()
	must(t, s.Add(scheduler.System{
		Name: "despawn neighbors", Split: nodes, Grain: 8, Uses: []ecs.Access{ecs.With[linkLoose]()},
		Run: func(job *scheduler.Job) (err error) {
			nodes.Each(job, func(e ecs.Entity) {
				var got []ecs.Entity
				for k := range ecs.TargetCount[linkLoose](job, e) {
					got = append(got, ecs.TargetAt[linkLoose](job, e, k))
				}
				if want := slices.Collect(ecs.Targets[linkLoose](job, e)); !slices.Equal(got, want) {
					err = fmt.Errorf("the targets of %v are %v, want %v", e, got, want)
				}
				if n, random := ecs.SourceCount[linkLoose](job, e), job.Rand(e); n > 0 && random.IntN(10) == 0 {
					job.Commands().Despawn(ecs.SourceAt[linkLoose](job, e, random.IntN(n)))
				}
			})
			return err
		},
	}))
	for range 10 {
		must(t, s.Run(scheduler.Frame{}))
	}
	if w.Len() > 150 {
		t.Errorf("%d of 200 nodes are left", w.Len())
	}
}

func TestCountingLinksLeavesNoTrace(t *testing.T) {
	w := testWorld(t)
	es := ring(t, w, 10, 3)
	before, err := w.Checksum()
	must(t, err)
	expect(t, "the last target", ecs.TargetAt[linkLoose](w, es[0], 2), es[3])
	after, err := w.Checksum()
	must(t, err)
	expect(t, "the checksum", after, before)
	expect(t, "allocations", testing.AllocsPerRun(10, func() {
		must(t, ecs.Unrelate[linkLoose](w, es[0], ecs.TargetAt[linkLoose](w, es[0], 0)))
		for _, e := range es[1:4] {
			must(t, ecs.Relate(w, es[0], e, linkLoose{}))
		}
	}), 0)
}

func TestLinksThatAreNotThere(t *testing.T) {
	w := testWorld(t)
	es := ring(t, w, 4, 2)
	for _, k := range []int{-1, 2} {
		expectMessage(t, panicOf(func() { ecs.SourceAt[linkLoose](w, es[0], k) }), "SourceAt", "has 2", "linkLoose", "SourceCount")
	}
	expect(t, "a live entity's count", ecs.TargetCount[linkLoose](w, es[0]), 2)
	w.Despawn(es[0])
	must(t, ecs.Relate(w, w.Spawn(), es[1], linkLoose{})) // It reuses the index.
	expect(t, "a dead entity's count", ecs.TargetCount[linkLoose](w, es[0]), 0)
	expect(t, "the zero entity's count", ecs.TargetCount[linkLoose](w, ecs.Entity{}), 0)
	expect(t, "the count of an unknown relation", ecs.TargetCount[numUnknown](w, es[1]), 0)
	expectMessage(t, panicOf(func() { ecs.TargetAt[numUnknown](w, es[1], 0) }), "TargetAt", "has 0")
}

// BenchmarkRandomNeighbor picks a random target of each entity of a network of 100,000 links.
func BenchmarkRandomNeighbor(b *testing.B) {
	for _, degree := range []int{4, 100} {
		w, random := testWorld(b), seeded(1)
		es := ring(b, w, 100_000/degree, degree)
		b.Run(fmt.Sprint("TargetAt/degree=", degree), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				e := es[i%len(es)]
				ecs.TargetAt[linkLoose](w, e, random.IntN(ecs.TargetCount[linkLoose](w, e)))
			}
		})
		b.Run(fmt.Sprint("Targets/degree=", degree), func(b *testing.B) {
			var all []ecs.Entity
			for i := 0; b.Loop(); i++ {
				all = slices.AppendSeq(all[:0], ecs.Targets[linkLoose](w, es[i%len(es)]))
				_ = all[random.IntN(len(all))]
			}
		})
	}
}
