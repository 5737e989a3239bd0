package ecs_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type (
	// A picture holds a pointer, and so could be neither copied nor saved.
	picture  struct{ Image *int }
	selected struct{}
	soldier  struct{ Rank int32 }
	wounded  struct{}

	localKit struct{ Picture picture }
	mixedKit struct {
		Picture picture
		Soldier soldier
	}
)

func localWorld(t *testing.T) *ecs.World {
	w := ecs.NewWorld()
	must(t, ecs.Register[picture](w, ecs.Local(), ecs.Tracked()))
	must(t, ecs.Register[selected](w, ecs.Local(), ecs.Toggled()))
	must(t, ecs.Register[soldier](w))
	return w
}

func savedBytes(t *testing.T, w *ecs.World) []byte {
	var file bytes.Buffer
	must(t, w.Save(&file))
	return file.Bytes()
}

// One peer has local components, hooks on them and commands for them among the others. The other has none.
func TestNothingThatPeersShareDependsOnLocalTypes(t *testing.T) {
	for seed := range uint64(20) {
		plain, rich := ecs.NewWorld(), localWorld(t)
		shown := map[ecs.Entity]bool{}
		ecs.OnAdd(rich, func(e ecs.Entity, _ *picture) {
			shown[e] = true
			must(t, ecs.Add(rich, e, selected{}))
		})
		ecs.OnRemove(rich, func(e ecs.Entity, _ *picture) {
			expect(t, "whether an entity that loses its picture has one and is whole", shown[e] && ecs.Has[soldier](rich, e), true)
			delete(shown, e)
		})
		for _, w := range []*ecs.World{plain, rich} {
			shared, own := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
			for range 12 {
				churnWithLocals(t, w, shared, func() bool { return w == rich && own.IntN(8) == 0 })
			}
		}
		difference, err := ecs.Diff(plain, rich)
		must(t, err)
		if difference != nil || !bytes.Equal(savedBytes(t, plain), savedBytes(t, rich)) {
			t.Fatalf("seed %d: the worlds or their saves differ: %v", seed, difference)
		}
		expect(t, "the pictures that the hooks know", len(shown), ecs.NewQuery0(rich, ecs.With[picture]()).Count(rich))
	}
}

// churnWithLocals spawns, and then changes a run of entities in the order of a query, which reaches whole chunks.
func churnWithLocals(t *testing.T, w *ecs.World, random *rand.Rand, locally func() bool) {
	for range random.IntN(1500) {
		if locally() {
			ecs.Spawn2(w, soldier{}, picture{new(int)})
		} else {
			ecs.Spawn1(w, soldier{})
		}
	}
	all := matchesOf(w, ecs.NewQuery0(w, ecs.With[soldier]()))
	some, kind := all[:random.IntN(len(all)+1)], random.IntN(5)
	if len(some) > 2 && random.IntN(3) == 0 {
		must(t, ecs.SetParent(w, some[len(some)-1], some[len(some)-2]))
	}
	if kind == 0 {
		w.DespawnBatch(slices.Concat(some, some))
		return
	}
	var list commands.List
	for _, e := range some {
		if locally() {
			commands.Add(&list, e, picture{})
			commands.SetResource(&list, selected{})
		}
		switch kind {
		case 1:
			list.Despawn(e)
		case 2:
			commands.Remove[wounded](&list, e)
		default:
			commands.Add(&list, e, wounded{})
		}
	}
	must(t, list.Apply(w))
}

func TestRestoreLeavesLocalComponentsOnTheEntitiesThatStay(t *testing.T) {
	w := localWorld(t)
	dropped, image := ecs.NewRemovalReader[picture](w), new(int)
	changed := ecs.NewQuery0(w, ecs.Changed[picture]())
	ecs.OnRemove(w, func(e ecs.Entity, _ *picture) {
		if !w.Alive(e) {
			t.Error("a restore has fired a hook")
		}
	})
	stays, returns := ecs.Spawn1(w, soldier{}), ecs.Spawn2(w, soldier{}, picture{image})
	var before ecs.Snapshot
	must(t, w.Snapshot(&before))
	matchesOf(w, changed) // This moves the clock.
	must(t, ecs.Add(w, stays, picture{image}))
	w.Despawn(returns)
	goes := ecs.Spawn1(w, picture{image})
	ecs.SetResource(w, picture{image})

	must(t, w.Restore(&before))
	expectList(t, "the entities with a picture", matchesOf(w, changed), stays)
	expectList(t, "those whose picture changes afterwards", matchesOf(w, changed))
	expectList(t, "the pictures that were dropped", slices.Collect(dropped.Read(w)), returns, goes)
	kept, _ := ecs.Get[picture](w, stays)
	expect(t, "the picture", kept.Image, image)

	other := ecs.NewWorld()
	must(t, other.Restore(&before))
	must(t, other.Snapshot(&before))
	for _, replace := range []func() error{
		func() error { return w.Restore(&before) },
		func() error { return w.Load(bytes.NewReader(savedBytes(t, w))) },
	} {
		must(t, ecs.Add(w, stays, picture{image}))
		must(t, replace())
		expect(t, "whether the entity has its picture", ecs.Has[picture](w, stays), false)
		expectList(t, "the pictures that were dropped", slices.Collect(dropped.Read(w)), stays)
		resource, _ := ecs.GetResource[picture](w)
		expect(t, "the resource", resource.Image, image)
	}
}

func TestCopiesLackLocalComponents(t *testing.T) {
	w := localWorld(t)
	original := ecs.Spawn2(w, soldier{3}, picture{new(int)})
	prefab, err := ecs.NewPrefab(w, original)
	must(t, err)
	clone, err := ecs.Clone(w, original)
	must(t, err)
	for _, e := range []ecs.Entity{clone, ecs.Instantiate(w, prefab)} {
		expect(t, "what the copy has", [2]bool{ecs.Has[soldier](w, e), ecs.Has[picture](w, e)}, [2]bool{true, false})
	}
}

func TestLocalEventsOutlastARestore(t *testing.T) {
	w := localWorld(t)
	out, in := ecs.NewEventWriter[picture](w), ecs.NewEventReader[picture](w)
	var before ecs.Snapshot
	must(t, w.Snapshot(&before))
	out.Send(w, picture{})
	expect(t, "the events", lengthOf(in.Read(w)), 1)
	out.Send(w, picture{})
	must(t, w.Restore(&before))
	expect(t, "the events after a restore", lengthOf(in.Read(w)), 1)
	expectList(t, "the save", savedBytes(t, w), savedBytes(t, ecs.NewWorld())...)
}

func TestALocalHookMayChangeOnlyLocalTypes(t *testing.T) {
	w := localWorld(t)
	e := ecs.Spawn1(w, soldier{})
	soldiers, orders := ecs.NewQuery1(w, ecs.Write[soldier]()), ecs.NewEventWriter[soldier](w)
	var deed func()
	ecs.OnAdd(w, func(ecs.Entity, *selected) { deed() })
	try := func(f func()) any {
		deed = f
		must(t, ecs.Remove[selected](w, e))
		return panicOf(func() { must(t, ecs.Add(w, e, selected{})) })
	}
	before := savedBytes(t, w)
	for _, forbidden := range []func(){
		func() { w.Spawn() },
		func() { ecs.Spawn1(w, picture{}) },
		func() { w.Despawn(e) },
		func() { _ = ecs.Add(w, e, wounded{}) },
		func() { _ = ecs.Remove[soldier](w, e) },
		func() { _ = w.SetEntityEnabled(e, false) },
		func() { _ = ecs.SetParent(w, e, ecs.Entity{}) },
		func() { ecs.Mut[soldier](w, e).Rank++ },
		func() { ecs.SetResource(w, soldier{}) },
		func() { soldiers.Each(w, func(ecs.Entity, *soldier) {}) },
		func() { soldiers.Get(w, e) },
		func() { _ = ecs.AddBundle(w, e, mixedKit{}) },
		func() { _ = ecs.RemoveBundle[mixedKit](w, e) },
		func() { ecs.SpawnBundle(w, localKit{}) },
		func() { orders.Send(w, soldier{}) },
		func() {
			var list commands.List
			list.Despawn(e)
			_ = list.Apply(w)
		},
	} {
		expectMessage(t, try(forbidden), "a hook of the Local type", "selected", "only Local types")
	}
	expect(t, "the panic of a hook that keeps to local types", try(func() {
		var list commands.List
		commands.RemoveBundle[localKit](&list, e)
		commands.Add(&list, e, picture{})
		must(t, ecs.AddBundle(w, e, localKit{}))
		must(t, list.Apply(w))
		must(t, ecs.SetEnabled[selected](w, e, false))
		ecs.SetResource(w, selected{})
		ecs.Get[soldier](w, e)
	}), nil)
	expect(t, "whether its list was applied", ecs.Has[picture](w, e), true)
	expectList(t, "the save", savedBytes(t, w), before...)
	ecs.Mut[soldier](w, e).Rank++
}

func TestADespawnThatAHookEndsRepeatsNoFinishedLocalHook(t *testing.T) {
	w := localWorld(t)
	es := make([]ecs.Entity, 3)
	ecs.SpawnBatch2(w, es, soldier{}, picture{})
	var released []ecs.Entity
	failing := es[1]
	ecs.OnRemove(w, func(e ecs.Entity, _ *picture) {
		if e == failing {
			panic("boom")
		}
		released = append(released, e)
	})
	expect(t, "the panic", panicOf(func() { w.DespawnBatch(es) }), any("boom"))
	expect(t, "the number of entities", w.Len(), 3)
	expectList(t, "the entities with a picture", slices.DeleteFunc(slices.Clone(es), func(e ecs.Entity) bool { return !ecs.Has[picture](w, e) }), es[1:]...)

	failing = ecs.Entity{}
	w.DespawnBatch(es)
	expectList(t, "the entities whose picture was released", released, es...)
}

func TestLocalRefusesRelationsAndSavedValues(t *testing.T) {
	expectMessage(t, ecs.Register[wounded](ecs.NewWorld(), ecs.Local(), ecs.Relation()), "cannot be Local")
	earlier := ecs.NewWorld()
	must(t, ecs.Register[selected](earlier, ecs.Sparse()))
	ecs.Spawn1(earlier, selected{})
	expectError(t, localWorld(t).Load(bytes.NewReader(savedBytes(t, earlier))), ecs.ErrMismatch, "Local", "DiscardOnLoad")
}

func TestASealedWorldRefusesNewTypes(t *testing.T) {
	type oldNote struct{ Text string }
	w := localWorld(t)
	ecs.Migrate(w, "", func(oldNote) (note, error) { return 0, nil })
	w.Seal()
	e := ecs.Spawn2(w, soldier{}, note(0))
	must(t, ecs.SetParent(w, w.Spawn(), e))
	ecs.SetResource(w, soldier{})
	expect(t, "whether it has a parent", ecs.Has[ecs.ChildOf](w, e), false)
	before := savedBytes(t, w)
	for _, use := range []func(){
		func() { ecs.Spawn2(w, soldier{}, wounded{}) },
		func() { _ = ecs.Add(w, e, wounded{}) },
		func() { _ = ecs.Remove[wounded](w, e) },
		func() { _ = ecs.Relate(w, e, e, wounded{}) },
		func() { ecs.Has[wounded](w, e) },
		func() { ecs.Get[wounded](w, e) },
		func() { ecs.SetResource(w, wounded{}) },
		func() { ecs.NewQuery0(w, ecs.Without[wounded]()) },
		func() { ecs.NewEventWriter[wounded](w) },
		func() {
			var list commands.List
			list.Despawn(e)
			commands.Add(&list, e, wounded{})
			_ = list.Apply(w)
		},
	} {
		expectMessage(t, panicOf(use), "wounded", "sealed", "ecs.Register")
	}
	expectMessage(t, ecs.Register[wounded](w), "sealed")
	must(t, ecs.Register[soldier](w))
	expectList(t, "the save", savedBytes(t, w), before...)

	other := ecs.NewWorld()
	ecs.Spawn1(other, wounded{})
	var state ecs.Snapshot
	must(t, other.Snapshot(&state))
	expectError(t, w.Restore(&state), ecs.ErrMismatch, "wounded", "sealed")
}
