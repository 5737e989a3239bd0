package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// BenchmarkStructureSweep looks for cliffs in structural calls: a time per entity that jumps with the number of entities,
// with a component's size or store, with the rows that a batch names, or with a feature that the entities do not use.
func BenchmarkStructureSweep(b *testing.B) {
	for _, sweep := range append(structureSweeps(), bundleSweeps()...) {
		for _, n := range sweep.sizes {
			b.Run(fmt.Sprint(sweep.name, "/", n), func(b *testing.B) {
				run := sweep.build(ecs.NewWorld(), make([]ecs.Entity, n))
				for b.Loop() {
					run()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
			})
		}
	}
}

// A structureSweep sets a world up for each of some numbers of entities, and returns changes that end where they began.
type structureSweep struct {
	name  string
	sizes []int
	build buildChanges
}

type buildChanges func(w *ecs.World, es []ecs.Entity) (run func())

type (
	part[T any] struct{ X, Y float64 }
	partA       = part[[1]bool]
	partB       = part[[2]bool]
	partC       = part[[3]bool]
	partLink    struct{}
	partText    struct{ Text string }
	partList    struct{ Items []int32 }
)

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

func structureSweeps() []structureSweep {
	counts, some := []int{1, 2, 4, 16, 100, 1024, 1500, 16384}, []int{1000}
	sweeps := []structureSweep{
		{"spawn", counts, spawnSingly},
		{"spawn-batch", counts, spawnTogether},
		{"spawn-alternating", some, spawnAlternating},
		{"add", counts, addSingly[partC]},
		{"add-alternating", some, addAlternating},
		{"add-batch", counts, addTogether[partC](0, everyOne)},
		{"add-batch-to-filled", counts, addTogether[partC](5, everyOne)},
		{"add-batch-first-half", counts[3:], addTogether[partC](0, func(es []ecs.Entity) []ecs.Entity { return es[:len(es)/2] })},
		{"add-batch-shuffled", counts[3:], addTogether[partC](0, shuffled)},
		{"add-batch-1-byte", some, addTogether[struct{ B byte }](5, everyOne)},
		{"add-batch-256-bytes", some, addTogether[[256]byte](5, everyOne)},
		{"add-batch-pointers", some, addTogether[partText](5, everyOne)},
		{"commands", counts, recordChanges},
		{"instantiate", []int{1, 1000}, copyFamily(0, false, partC{})},
		{"instantiate-family", some, copyFamily(4, false, partC{})},
		{"instantiate-slice", some, copyFamily(0, false, partList{[]int32{1}})},
		{"clone", some, copyFamily(0, true, partC{})},
		{"clone-family", some, copyFamily(4, true, partC{})},
		{"clone-slice", some, copyFamily(0, true, partList{[]int32{1}})},
	}
	for _, f := range structureFeatures() {
		for _, s := range []structureSweep{
			{"spawn", some, spawnSingly}, {"spawn-batch", some, spawnTogether}, {"add", some, addSingly[partC]},
			{"add-batch", some, addTogether[partC](5, everyOne)}, {"clone", some, copyFamily(0, true, partC{})},
			{"instantiate", some, copyFamily(0, false, partC{})},
		} {
			sweeps = append(sweeps, structureSweep{s.name + "-" + f.name, s.sizes, func(w *ecs.World, es []ecs.Entity) func() {
				f.switchOn(w)
				return s.build(w, es)
			}})
		}
	}
	return sweeps
}

// A structureFeature is switched on for the sweeps' own components, or beside them.
type structureFeature struct {
	name     string
	switchOn func(*ecs.World)
}

func structureFeatures() []structureFeature {
	with := func(option ecs.ComponentOption) func(*ecs.World) {
		return func(w *ecs.World) {
			succeed(ecs.Register[partB](w, option))
			succeed(ecs.Register[partC](w, option))
		}
	}
	return []structureFeature{
		{"sparse", with(ecs.Sparse())},
		{"tracked", with(ecs.Tracked())},
		{"hooked", func(w *ecs.World) { hookBoth[partB](w); hookBoth[partC](w) }},
		{"beside-hooks", bystanders("hooks")},
		{"beside-sparse", bystanders("sparse")},
		{"beside-relations", bystanders("relations")},
		{"beside-disabled", func(w *ecs.World) { succeed(w.SetEntityEnabled(w.Spawn(), false)) }},
	}
}

func hookBoth[T any](w *ecs.World) {
	ecs.OnAdd(w, func(ecs.Entity, *T) {})
	ecs.OnRemove(w, func(ecs.Entity, *T) {})
}

// bystanders gives sixteen types a feature, and one entity those types.
func bystanders(feature string) func(*ecs.World) {
	return func(w *ecs.World) {
		e := w.Spawn()
		fourBystanders[int8](w, e, feature)
		fourBystanders[int16](w, e, feature)
		fourBystanders[int32](w, e, feature)
		fourBystanders[int64](w, e, feature)
	}
}

func fourBystanders[T any](w *ecs.World, e ecs.Entity, feature string) {
	bystander[part[[1]T]](w, e, feature)
	bystander[part[[2]T]](w, e, feature)
	bystander[part[[3]T]](w, e, feature)
	bystander[part[[4]T]](w, e, feature)
}

func bystander[T any](w *ecs.World, e ecs.Entity, feature string) {
	var zero T
	switch feature {
	case "relations":
		succeed(ecs.Relate(w, e, e, zero))
		return
	case "sparse":
		succeed(ecs.Register[T](w, ecs.Sparse()))
	default:
		hookBoth[T](w)
	}
	succeed(ecs.Add(w, e, zero))
}

func despawnSingly(w *ecs.World, es []ecs.Entity) {
	for _, e := range es {
		w.Despawn(e)
	}
}

func spawnSingly(w *ecs.World, es []ecs.Entity) func() {
	return func() {
		for i := range es {
			es[i] = ecs.Spawn2(w, partA{}, partB{})
		}
		despawnSingly(w, es)
	}
}

func spawnTogether(w *ecs.World, es []ecs.Entity) func() {
	return func() {
		ecs.SpawnBatch2(w, es, partA{}, partB{})
		w.DespawnBatch(es)
	}
}

func spawnAlternating(w *ecs.World, es []ecs.Entity) func() {
	return func() {
		for pair := range slices.Chunk(es, 2) {
			pair[0], pair[1] = ecs.Spawn2(w, partA{}, partB{}), ecs.Spawn2(w, partA{}, partC{})
		}
		despawnSingly(w, es)
	}
}

func addSingly[T any](w *ecs.World, es []ecs.Entity) func() {
	ecs.SpawnBatch2(w, es, partA{}, partB{})
	var zero T
	return func() {
		for _, e := range es {
			succeed(ecs.Add(w, e, zero))
		}
		for _, e := range es {
			succeed(ecs.Remove[T](w, e))
		}
	}
}

func addAlternating(w *ecs.World, es []ecs.Entity) func() {
	ecs.SpawnBatch1(w, es, partA{})
	return func() {
		for _, e := range es {
			succeed(ecs.Add(w, e, partB{}))
			succeed(ecs.Add(w, e, partC{}))
		}
		for _, e := range es {
			succeed(ecs.Remove[partB](w, e))
			succeed(ecs.Remove[partC](w, e))
		}
	}
}

func everyOne(es []ecs.Entity) []ecs.Entity { return es }

// shuffled returns another order each time, because a batch leaves its rows in the order in which it named them.
func shuffled(es []ecs.Entity) []ecs.Entity {
	es = slices.Clone(es)
	rand.Shuffle(len(es), func(i, j int) { es[i], es[j] = es[j], es[i] })
	return es
}

// addTogether adds and removes a T for the entities that pick chooses, while some others stay in both archetypes.
func addTogether[T any](others int, pick func([]ecs.Entity) []ecs.Entity) buildChanges {
	return func(w *ecs.World, es []ecs.Entity) func() {
		var zero T
		ecs.SpawnBatch3(w, make([]ecs.Entity, others), partA{}, partB{}, zero)
		ecs.SpawnBatch2(w, make([]ecs.Entity, others), partA{}, partB{})
		ecs.SpawnBatch2(w, es, partA{}, partB{})
		gaining, losing := pick(es), pick(es)
		return func() {
			succeed(ecs.AddBatch(w, gaining, zero))
			succeed(ecs.RemoveBatch[T](w, losing))
		}
	}
}

func recordChanges(w *ecs.World, es []ecs.Entity) func() {
	var list commands.List
	return func() {
		commands.SpawnBatch2(&list, es, partA{}, partB{})
		commands.AddBatch(&list, es, partC{})
		commands.RemoveBatch[partB](&list, es)
		list.DespawnBatch(es)
		succeed(list.Apply(w))
	}
}

// copyFamily copies and despawns an entity with a value and some children, which have links to it.
func copyFamily[T any](children int, clone bool, value T) buildChanges {
	return func(w *ecs.World, es []ecs.Entity) func() {
		model := ecs.Spawn3(w, partA{}, partB{}, value)
		for range children {
			child := ecs.Spawn2(w, partA{}, partText{"child"})
			succeed(ecs.SetParent(w, child, model))
			succeed(ecs.Relate(w, child, model, partLink{}))
		}
		prefab, err := ecs.NewPrefab(w, model)
		succeed(err)
		return func() {
			for i := range es {
				if clone {
					es[i], _ = ecs.Clone(w, model)
				} else {
					es[i] = ecs.Instantiate(w, prefab)
				}
			}
			despawnSingly(w, es)
		}
	}
}

type partBundle struct {
	partB
	partC
	partText
}

func bundleSweeps() []structureSweep {
	counts := []int{1, 16, 1000}
	return []structureSweep{
		{"spawn-bundle", counts, func(w *ecs.World, es []ecs.Entity) func() {
			return func() {
				for i := range es {
					es[i] = ecs.SpawnBundle(w, partBundle{})
				}
				despawnSingly(w, es)
			}
		}},
		{"add-bundle", counts, func(w *ecs.World, es []ecs.Entity) func() {
			ecs.SpawnBatch1(w, es, partA{})
			return func() {
				for _, e := range es {
					succeed(ecs.AddBundle(w, e, partBundle{}))
				}
				for _, e := range es {
					succeed(ecs.RemoveBundle[partBundle](w, e))
				}
			}
		}},
	}
}
