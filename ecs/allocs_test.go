package ecs_test

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// fewestAllocations returns the least that a call allocates, each time after a new set-up.
// The runtime's own goroutines allocate now and then.
func fewestAllocations(setUp func() (call func())) uint64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	fewest := ^uint64(0)
	for try := 0; try < 3 && fewest > 0; try++ {
		call := setUp()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		call()
		runtime.ReadMemStats(&after)
		fewest = min(fewest, after.Mallocs-before.Mallocs)
	}
	return fewest
}

func TestGrowthUpToAReserveAllocatesNothing(t *testing.T) {
	type bulky [600]int64
	ways := map[string]func(*ecs.World, []ecs.Entity){
		"single spawns": func(w *ecs.World, es []ecs.Entity) {
			for range es {
				ecs.Spawn3(w, numA{}, numTracked{}, numToggled{})
			}
		},
		"a batch": func(w *ecs.World, es []ecs.Entity) { ecs.SpawnBatch3(w, es, numA{}, numTracked{}, numSparseBoth{}) },
		"large rows": func(w *ecs.World, es []ecs.Entity) {
			for range es {
				ecs.Spawn2(w, numA{}, bulky{})
			}
		},
		"single adds": func(w *ecs.World, es []ecs.Entity) {
			for range es {
				e := ecs.Spawn1(w, numA{})
				_, _ = ecs.Add(w, e, numTracked{}), ecs.Add(w, e, numSparseBoth{})
			}
		},
		"batch adds, and despawns": func(w *ecs.World, es []ecs.Entity) {
			ecs.SpawnBatch1(w, es, numA{})
			_, _ = ecs.AddBatch(w, es, numTracked{}), ecs.AddBatch(w, es, numSparseBoth{})
			w.DespawnBatch(es)
		},
		"links": func(w *ecs.World, es []ecs.Entity) {
			ecs.SpawnBatch1(w, es, numA{})
			for i, e := range es {
				_ = ecs.Relate(w, e, es[i/2], linkLoose{})
			}
		},
	}
	for name, grow := range ways {
		for _, n := range []int{1, 7, 100, chunkRows, 5000} {
			for _, existing := range []int{1, 700} {
				allocations := fewestAllocations(func() func() {
					w, es := testWorld(t), make([]ecs.Entity, n)
					grow(w, make([]ecs.Entity, existing)) // makes the archetypes
					w.ReserveEntities(n)
					for _, reserve := range []func(*ecs.World, int){
						ecs.Reserve[numA], ecs.Reserve[numTracked], ecs.Reserve[numToggled], ecs.Reserve[numSparseBoth], ecs.Reserve[linkLoose],
					} {
						reserve(w, n)
					}
					if name == "large rows" {
						ecs.Reserve[bulky](w, n)
					}
					return func() { grow(w, es) }
				})
				if allocations > 0 {
					t.Errorf("%s: %d allocations for %d entities after %d", name, allocations, n, existing)
				}
			}
		}
	}
}

func TestASteadyWorldAllocatesNothing(t *testing.T) {
	w := testWorld(t)
	es, spawned := spawnNumbered[numA](w, 3000), make([]ecs.Entity, 2500)
	root, seen := es[0], 0
	for i, e := range es[1:40] {
		must(t, ecs.SetParent(w, e, es[i/3]))
		must(t, ecs.Relate(w, e, root, linkLoose{}))
		must(t, ecs.Add(w, e, ecs.Share(i%3)))
		must(t, ecs.Add(w, e, numSparseBoth{i}))
		must(t, ecs.Add(w, e, numTracked{i}))
	}
	prefab, err := ecs.NewPrefab(w, root)
	must(t, err)
	ecs.OnAdd(w, func(e ecs.Entity, _ *numC) { _ = ecs.SetParent(w, ecs.Spawn1(w, numB{}), e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *numC) { _ = ecs.Add(w, root, numSparse{}) })
	type owner struct{ Of ecs.Entity }
	var list commands.List
	writer, reader, removals := ecs.NewEventWriter[numA](w), ecs.NewEventReader[numA](w), ecs.NewRemovalReader[numSparseBoth](w)
	q := ecs.NewQuery2(w, ecs.Read[numA](), ecs.Optional(ecs.Write[numSparseBoth]()))
	changed := ecs.NewQuery1(w, ecs.Write[numTracked](), ecs.AnyOf(ecs.Changed[numTracked](), ecs.With[ecs.ChildOf]()))
	visit := func(ecs.Entity, *numA, *numSparseBoth) { seen++ }
	w.KeepVersions(2)

	for _, c := range []struct {
		name string
		step func()
	}{
		{"Each", func() { q.Each(w, visit) }},
		{"Chunks", func() { q.Chunks(w, func([]ecs.Entity, []numA, []numSparseBoth) { seen++ }) }},
		{"EachWhile", func() { q.EachWhile(w, func(ecs.Entity, *numA, *numSparseBoth) bool { seen++; return false }) }},
		{"Count and Single", func() { _, _, _, _ = q.Single(w); seen += q.Count(w) }},
		{"EachSorted", func() { q.EachSorted(w, func(x, y *numA) int { return cmp.Compare(y.N, x.N) }, visit) }},
		{"EachOf a slice", func() { q.EachOf(w, slices.Values(es), visit) }},
		{"EachOf sources", func() { q.EachOf(w, ecs.Sources[linkLoose](w, root), visit) }},
		{"EachOf children", func() { q.EachOf(w, ecs.Children(w, root), visit) }},
		{"EachOf holders", func() { q.EachOf(w, ecs.Holders(w, 1), visit) }},
		{"changes", func() { changed.Each(w, func(_ ecs.Entity, v *numTracked) { v.N++; seen++ }) }},
		{"Get, Mut and Lookup", func() {
			v, _ := ecs.NewLookup[numA](w).Get(es[1])
			seen += v.N + valueOf[numA](w, root) + ecs.Mut[numTracked](w, es[1]).N
		}},
		{"Children and Descendants", func() {
			for child := range ecs.Children(w, root) {
				for range ecs.Descendants(w, child) {
					seen++
				}
			}
		}},
		{"Groups", func() {
			for _, group := range ecs.Groups[int](w) {
				seen += len(group)
			}
		}},
		{"events", func() {
			for i := range 100 {
				writer.Send(w, numA{i})
			}
			for range reader.Read(w) {
				seen++
			}
		}},
		{"resources", func() { ecs.SetResource(w, numA{1}); seen += ecs.MutResource[numA](w).N; ecs.RemoveResource[numA](w) }},
		{"flips", func() {
			for _, on := range [...]bool{false, true} {
				_, _ = ecs.SetEnabled[numSparseBoth](w, es[1], on), w.SetEntityEnabled(es[2], on)
				seen += q.Count(w)
			}
		}},
		{"single changes", func() {
			e := ecs.Spawn2(w, numA{}, numSparse{})
			_, _, _ = ecs.Add(w, e, numB{}), ecs.Remove[numA](w, e), ecs.Remove[numSparse](w, e)
			seen += w.DespawnBatch([]ecs.Entity{e})
		}},
		{"batches", func() {
			ecs.SpawnBatch2(w, spawned, numA{}, numSparse{})
			_, _ = ecs.AddBatch(w, spawned, numB{}), ecs.RemoveBatch[numA](w, spawned[7:])
			seen += w.DespawnBatch(spawned)
		}},
		{"hooks", func() { w.Despawn(ecs.Spawn1(w, numC{})); seen++ }},
		{"relations", func() {
			target := w.Spawn()
			_, _ = ecs.Relate(w, w.Spawn(), target, linkFatal{}), ecs.Relate(w, root, target, linkLoose{})
			for range ecs.Targets[linkLoose](w, root) {
				seen++
			}
			w.Despawn(target)
		}},
		{"Instantiate and removals", func() {
			w.Despawn(ecs.Instantiate(w, prefab))
			for range removals.Read(w) {
				seen++
			}
		}},
		{"commands", func() {
			parent := list.Spawn()
			for range 50 {
				e := commands.Spawn2(&list, numA{}, owner{parent})
				commands.Add(&list, e, numC{})
				commands.SetParent(&list, e, parent)
				commands.Relate(&list, e, root, linkLoose{})
				commands.Remove[numA](&list, e)
			}
			list.Despawn(parent)
			commands.Add(&list, parent, numB{}) // skipped
			seen += list.Len()
			must(t, list.Apply(w))
		}},
		{"versions", func() {
			seen += int(w.NextVersion())
			w.Despawn(ecs.Spawn1(w, numTracked{}))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			seen = 0
			for range 20 {
				c.step()
			}
			expect(t, fmt.Sprint("having done something: ", seen), seen > 0, true)
			expect(t, "the number of allocations", testing.AllocsPerRun(10, c.step), 0)
		})
	}
}
