package ecs_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type (
	bundleTag    struct{}
	bundleNested struct {
		numA
		numB
	}
	bundleRef struct{ To []ecs.Entity }
	// bundleCoded lends its methods to a struct that embeds it.
	bundleCoded struct{ N uint8 }

	everyField struct {
		numA
		Exported numB
		hidden   numSparse
		numTracked
		numToggled
		numSparseBoth
		bundleNested
		heapHolder
		_    numC
		Last bundleTag
	}
)

func (c bundleCoded) MarshalBinary() ([]byte, error) { return []byte{c.N}, nil }

func (c *bundleCoded) UnmarshalBinary(data []byte) error {
	c.N = data[0]
	return nil
}

func applied(t *testing.T, w *ecs.World, record func(*commands.List)) {
	t.Helper()
	var list commands.List
	record(&list)
	must(t, list.Apply(w))
}

// bundleRoads are the ways in which an entity comes to have a bundle.
func bundleRoads[B any](t *testing.T) map[string]func(*ecs.World, B) {
	t.Helper()
	empty := func(w *ecs.World) *ecs.Prefab {
		e := w.Spawn()
		defer w.Despawn(e)
		return prefabOf(t, w, e)
	}
	roads := map[string]func(*ecs.World, B){
		"SpawnBundle":      func(w *ecs.World, b B) { ecs.SpawnBundle(w, b) },
		"SpawnBundleBatch": func(w *ecs.World, b B) { ecs.SpawnBundleBatch(w, make([]ecs.Entity, 2), b) },
		"AddBundle":        func(w *ecs.World, b B) { must(t, ecs.AddBundle(w, w.Spawn(), b)) },
		"InstantiateWith":  func(w *ecs.World, b B) { ecs.InstantiateWith(w, empty(w), b) },
		"commands.SpawnBundleBatch": func(w *ecs.World, b B) {
			applied(t, w, func(list *commands.List) { commands.SpawnBundleBatch(list, make([]ecs.Entity, 2), b) })
		},
		"commands.AddBundle": func(w *ecs.World, b B) {
			applied(t, w, func(list *commands.List) { commands.AddBundle(list, list.Spawn(), b) })
		},
		"commands.InstantiateWith": func(w *ecs.World, b B) {
			applied(t, w, func(list *commands.List) { commands.InstantiateWith(list, empty(w), b) })
		},
	}
	all := map[string]func(*ecs.World, B){}
	for name, road := range roads {
		all[name] = road
		all[name+" in a hook"] = func(w *ecs.World, b B) {
			defer ecs.OnAdd(w, func(ecs.Entity, *numUnknown) { road(w, b) })()
			ecs.Spawn1(w, numUnknown{})
		}
	}
	return all
}

func TestEachFieldOfABundleIsOneComponent(t *testing.T) {
	for name, road := range bundleRoads[everyField](t) {
		t.Run(name, func(t *testing.T) {
			w := testWorld(t)
			added, removals := ecs.NewQuery0(w, ecs.Added[numTracked](), ecs.Added[numSparseBoth]()), ecs.NewRemovalReader[numB](w)
			for range 2 { // The first call resolves the bundle, and takes another path.
				road(w, everyField{
					numA{1}, numB{2}, numSparse{3}, numTracked{4}, numToggled{5}, numSparseBoth{6},
					bundleNested{numA{7}, numB{8}}, onHeap(9), numC{10}, bundleTag{},
				})
			}
			reuseFreedMemory()
			es := matchesOf(w, added)
			expect(t, "there being entities", len(es) >= 2, true)
			for _, e := range es {
				expectList(t, "the values", []int{
					valueOf[numA](w, e), valueOf[numB](w, e), valueOf[numSparse](w, e), valueOf[numTracked](w, e),
					valueOf[numToggled](w, e), valueOf[numSparseBoth](w, e), ecs.Mut[bundleNested](w, e).numB.N, valueOf[numC](w, e),
				}, 1, 2, 3, 4, 5, 6, 8, 0)
				expectIntact(t, *ecs.Mut[heapHolder](w, e), 9)
				expectList(t, "the tag and the flag", []bool{ecs.Has[bundleTag](w, e), ecs.Enabled[numToggled](w, e)}, true, true)
				must(t, ecs.RemoveBundle[everyField](w, e))
				expect(t, "the components left", len(w.Components(e)), 0)
			}
			expectList(t, "the removals", slices.Collect(removals.Read(w)), es...)
		})
	}
}

func TestABundleIsOneMove(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn1(w, numC{})
	must(t, ecs.AddBundle(w, e, bundleNested{}))
	must(t, ecs.RemoveBundle[struct {
		numA
		numC
	}](w, e))
	expect(t, "the number of archetypes", len(w.Memory().Archetypes), 3)
}

func TestHooksSeeAWholeBundle(t *testing.T) {
	w := testWorld(t)
	var calls []string
	note := func(what string, e ecs.Entity) {
		calls = append(calls, fmt.Sprint(what, valueOf[numA](w, e), valueOf[numB](w, e)))
	}
	ecs.OnAdd(w, func(e ecs.Entity, _ *numA) { note("+A", e) })
	ecs.OnAdd(w, func(e ecs.Entity, _ *numB) { note("+B", e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *numA) { note("-A", e) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *numB) { note("-B", e) })
	type backwards struct {
		numB
		numA
	}
	e := ecs.Spawn1(w, numA{1})
	prefab := prefabOf(t, w, e)
	must(t, errors.Join(ecs.AddBundle(w, e, backwards{numB{2}, numA{3}}), ecs.RemoveBundle[backwards](w, e)))
	ecs.SpawnBundle(w, backwards{numB{4}, numA{5}})
	ecs.InstantiateWith(w, prefab, backwards{numB{6}, numA{7}})
	expectList(t, "the calls", calls, "+A1 -1", "+B3 2", "-B3 2", "-A3 2", "+B5 4", "+A5 4", "+A7 6", "+B7 6")
}

func TestPlaceholdersInABundleAreReplaced(t *testing.T) {
	type coded struct {
		bundleCoded
		Ref bundleRef
	}
	w := testWorld(t)
	prefab := prefabOf(t, w, w.Spawn())
	applied(t, w, func(list *commands.List) {
		target := commands.Spawn1(list, numA{7})
		b := func() coded { return coded{Ref: bundleRef{[]ecs.Entity{target}}} }
		commands.SpawnBundle(list, b())
		commands.AddBundle(list, list.Spawn(), b())
		commands.InstantiateWith(list, prefab, b())
	})
	var found []int
	ecs.NewQuery1(w, ecs.Read[bundleRef]()).Each(w, func(_ ecs.Entity, r *bundleRef) { found = append(found, valueOf[numA](w, r.To[0])) })
	expectList(t, "the targets' values", found, 7, 7, 7)
}

func TestOneStructCanBeAComponentAndABundle(t *testing.T) {
	w := testWorld(t)
	e := w.Spawn()
	applied(t, w, func(list *commands.List) {
		commands.Add(list, e, bundleNested{numA: numA{1}})
		commands.AddBundle(list, e, bundleNested{numA: numA{2}})
	})
	expectList(t, "the values", []int{ecs.Mut[bundleNested](w, e).numA.N, valueOf[numA](w, e)}, 1, 2)
}

func TestRemoveBundleRegistersNothing(t *testing.T) {
	w := ecs.NewWorld()
	e := ecs.Spawn1(w, numA{})
	must(t, errors.Join(ecs.RemoveBundle[bundleNested](w, e), ecs.Register[numB](w, ecs.Tracked())))
	must(t, errors.Join(ecs.Add(w, e, numA{}), ecs.Add(w, e, numB{}), ecs.RemoveBundle[bundleNested](w, e)))
	expect(t, "the components left", len(w.Components(e)), 0)
}

func TestABundleOnADeadEntityIsAnError(t *testing.T) {
	w := testWorld(t)
	expectError(t, ecs.AddBundle(w, ecs.Entity{}, bundleNested{}), ecs.ErrDead, "AddBundle", "bundleNested")
	expectError(t, ecs.RemoveBundle[bundleNested](w, ecs.Entity{}), ecs.ErrDead, "RemoveBundle", "bundleNested")
}

// expectBadBundle tries a bundle that must not even make numUnknown known.
func expectBadBundle[B any](t *testing.T, words ...string) {
	t.Helper()
	var b B
	w := testWorld(t)
	e := w.Spawn()
	prefab, before := prefabOf(t, w, e), checksumOf(t, w)
	for _, call := range []func(){
		func() { ecs.SpawnBundle(w, b) },
		func() { ecs.SpawnBundleBatch(w, make([]ecs.Entity, 2), b) },
		func() { _ = ecs.AddBundle(w, e, b) },
		func() { _ = ecs.RemoveBundle[B](w, e) },
		func() { ecs.InstantiateWith(w, prefab, b) },
		func() { applied(t, w, func(list *commands.List) { list.Spawn(); commands.SpawnBundle(list, b) }) },
		func() { applied(t, w, func(list *commands.List) { list.Spawn(); commands.AddBundle(list, e, b) }) },
		func() { applied(t, w, func(list *commands.List) { list.Spawn(); commands.RemoveBundle[B](list, e) }) },
		func() { applied(t, w, func(list *commands.List) { commands.InstantiateWith(list, prefab, b) }) },
	} {
		expectMessage(t, panicOf(call), words...)
		expect(t, "the checksum", checksumOf(t, w), before)
	}
	must(t, ecs.Register[numUnknown](w, ecs.Sparse()))
}

type withField[T any] struct {
	First numUnknown
	Odd   T
}

func TestABadBundleIsAMistakeThatChangesNothing(t *testing.T) {
	expectBadBundle[withField[numUnknown]](t, "two fields", "numUnknown", "define a type for field Odd")
	expectBadBundle[withField[int]](t, "field Odd", "type int", "define one")
	expectBadBundle[withField[error]](t, "field Odd", "type error", "define one")
	expectBadBundle[withField[[]numA]](t, "field Odd", "[]ecs_test.numA", "define one")
	expectBadBundle[withField[struct{}]](t, "field Odd", "struct {}", "define one")
	expectBadBundle[withField[*numA]](t, "field Odd", "pointer", "hold the ecs_test.numA itself")
	expectBadBundle[withField[linkLoose]](t, "linkLoose is a relation", "ecs.Relate")
	expectBadBundle[withField[ecs.ChildOf]](t, "ecs.SetParent")
	expectBadBundle[numA](t, "field N", "use Spawn1")
	expectBadBundle[ecs.Shared[numA]](t, "no bundle", "use Spawn1")
	expectBadBundle[ecs.Entity](t, "no bundle", "use Spawn1")
	expectBadBundle[*bundleNested](t, "no pointer")
	expectBadBundle[[]numA](t, "pass a struct")
}

func TestBundlesPrefabsAndClonesAllocateNothingInASteadyWorld(t *testing.T) {
	w := testWorld(t)
	ecs.OnAdd(w, func(ecs.Entity, *numB) {})
	ecs.OnRemove(w, func(ecs.Entity, *numB) {})
	model := ecs.Spawn2(w, numC{}, numSparse{})
	for range 2 {
		child := w.Spawn()
		must(t, errors.Join(ecs.SetParent(w, child, model), ecs.Relate(w, child, model, linkLoose{})))
	}
	prefab, es := prefabOf(t, w, model), make([]ecs.Entity, 20)
	var list commands.List
	frame := func() {
		ecs.SpawnBundleBatch(w, es, everyField{})
		clone, err := ecs.Clone(w, model)
		must(t, err)
		must(t, ecs.AddBundle(w, clone, everyField{}))
		must(t, ecs.RemoveBundle[withField[numA]](w, clone))
		w.Despawn(clone)
		w.Despawn(ecs.SpawnBundle(w, everyField{}))
		w.Despawn(ecs.InstantiateWith(w, prefab, everyField{}))
		commands.AddBundle(&list, es[0], bundleNested{})
		commands.RemoveBundle[bundleNested](&list, es[1])
		list.Despawn(commands.InstantiateWith(&list, prefab, bundleNested{}))
		must(t, list.Apply(w))
		w.DespawnBatch(es)
	}
	for range 5 {
		frame()
	}
	expect(t, "the allocations of a frame", testing.AllocsPerRun(10, frame), 0)
}
