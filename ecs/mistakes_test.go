package ecs_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// structuralCalls are all that the freeze refuses, by the name in their message.
func structuralCalls(t *testing.T, w *ecs.World, e ecs.Entity) map[string]func() {
	prefab, err := ecs.NewPrefab(w, e)
	must(t, err)
	es := []ecs.Entity{e}
	must(t, ecs.Add(w, e, numSparse{})) // so that the fast paths know their type
	return map[string]func(){
		"Spawn":                       func() { w.Spawn(); ecs.Spawn1(w, numA{}) },
		"SpawnBatch":                  func() { ecs.SpawnBatch1(w, make([]ecs.Entity, 1), numA{}) },
		"Add[ecs_test.numSparse]":     func() { _ = ecs.Add(w, e, numSparse{1}) },
		"Remove[ecs_test.numSparse]":  func() { _ = ecs.Remove[numSparse](w, e) },
		"AddBatch[ecs_test.numB]":     func() { _ = ecs.AddBatch(w, es, numB{}) },
		"RemoveBatch[ecs_test.numA]":  func() { _ = ecs.RemoveBatch[numA](w, es) },
		"Relate[ecs_test.linkLoose]":  func() { _ = ecs.Relate(w, e, e, linkLoose{}) },
		"Unrelate[ecs_test.linkLoose": func() { _ = ecs.Unrelate[linkLoose](w, e, e) },
		"Despawn":                     func() { w.Despawn(e) },
		"DespawnBatch":                func() { w.DespawnBatch(es) },
		"SetParent":                   func() { _ = ecs.SetParent(w, e, ecs.Entity{}) },
		"SetEntityEnabled":            func() { _ = w.SetEntityEnabled(e, false) },
		"Instantiate":                 func() { ecs.Instantiate(w, prefab) },
		"Clone":                       func() { _, _ = ecs.Clone(w, e) },
		"Apply":                       func() { _ = new(commands.List).Apply(w) },
		"ReserveEntities":             func() { w.ReserveEntities(1) },
		"Reserve":                     func() { ecs.Reserve[numA](w, 1) },
		"Shrink":                      w.Shrink,
	}
}

func TestStructureIsFrozenDuringEveryKindOfVisit(t *testing.T) {
	w := testWorld(t)
	w.Spawn()
	e, q := ecs.Spawn1(w, numA{}), ecs.NewQuery1(w, ecs.Read[numA]())
	ecs.Spawn1(w, numA{})
	calls := structuralCalls(t, w, e)
	before := checksumOf(t, w)
	for name, call := range calls {
		visit := func(ecs.Entity, *numA) { call() }
		for _, during := range []func(){
			func() { q.Each(w, visit) },
			func() { q.EachOf(w, slices.Values([]ecs.Entity{e}), visit) },
			func() { q.EachOf(w, func(func(ecs.Entity) bool) { call() }, func(ecs.Entity, *numA) {}) },
			func() { q.EachSorted(w, func(_, _ *numA) int { return 0 }, visit) },
			func() { q.EachSorted(w, func(_, _ *numA) int { call(); return 0 }, func(ecs.Entity, *numA) {}) },
			func() { q.EachWhile(w, func(ecs.Entity, *numA) bool { call(); return true }) },
			func() { q.Chunks(w, func([]ecs.Entity, []numA) { call() }) },
		} {
			expectMessage(t, panicOf(during), name, "commands.List", "w.Recover()")
			w.Recover()
			expect(t, "the checksum after "+name, checksumOf(t, w), before)
		}
	}
}

func TestEachMistakePanicsWithItsCure(t *testing.T) {
	var (
		w    *ecs.World
		e    ecs.Entity
		list *commands.List
	)
	inHook := func(f func()) {
		ecs.OnAdd(w, func(ecs.Entity, *numC) { f() })
		commands.Add(list, e, numC{})
		_ = list.Apply(w)
	}
	read := func() *ecs.Query1[numA] { return ecs.NewQuery1(w, ecs.Read[numA]()) }
	for _, c := range []struct {
		words   string
		mistake func()
	}{
		{"*ecs_test.numA|without &", func() { ecs.Spawn1(w, &numA{}) }},
		{"*ecs_test.numA|without &", func() { _ = ecs.Add(w, e, &numA{}) }},
		{"*ecs_test.numA|without &", func() { _ = ecs.Remove[*numA](w, e) }},
		{"*ecs_test.numA|without &", func() { ecs.Get[*numA](w, e) }},
		{"*ecs_test.numA|without &", func() { ecs.Has[*numA](w, e) }},
		{"*ecs_test.numA|without &", func() { ecs.SetResource(w, &numA{}) }},
		{"*ecs_test.numA|without &", func() { ecs.GetResource[*numA](w) }},
		{"*ecs_test.numA|without &", func() { ecs.NewEventWriter[*numA](w) }},
		{"*ecs_test.numA|without &", func() { ecs.NewQuery1(w, ecs.Read[*numA]()) }},
		{"*ecs_test.numA|without &", func() { _ = ecs.Relate(w, e, e, &numA{}) }},
		{"*ecs_test.numA|without &", func() { commands.Add(list, e, &numA{}) }},
		{"*ecs_test.numA|without &", func() { commands.Spawn2(list, numB{}, &numA{}) }},
		{"two values|numA|define a type", func() { ecs.Spawn2(w, numA{}, numA{}) }},
		{"two terms|numA|keep one", func() { ecs.NewQuery2(w, ecs.Read[numA](), ecs.Write[numA]()) }},
		{"two types|ecs.Name", func() { type numA int; ecs.Spawn1(w, numA(0)) }},
		{"Added[ecs_test.numA]|ecs.Tracked()", func() { ecs.NewQuery0(w, ecs.Added[numA]()) }},
		{"Changed[ecs_test.numA]|ecs.Tracked()", func() { ecs.NewQuery0(w, ecs.AnyOf(ecs.Changed[numA]())) }},
		{"ChangesSince[ecs_test.numB]|ecs.Tracked()", func() { _ = ecs.ChangesSince[numB](w, 0, nil) }},
		{"DespawnedSince|nil function", func() { _ = ecs.DespawnedSince(w, 0, nil) }},
		{"WithDisabled[ecs_test.numA]|ecs.Toggled()", func() { ecs.NewQuery0(w, ecs.WithDisabled[numA]()) }},
		{"SetEnabled[ecs_test.numA]|ecs.Toggled()", func() { _ = ecs.SetEnabled[numA](w, e, true) }},
		{"SetEnabled[ecs_test.numB]|ecs.Toggled()", func() { _ = ecs.SetEnabled[numB](w, e, true) }},
		{"numA|ecs.Relation()", func() { _ = ecs.Relate(w, e, e, numA{}) }},
		{"numA|ecs.Relation()", func() { ecs.GetRelation[numA](w, e, e) }},
		{"linkLoose|ecs.Relate", func() { _ = ecs.Add(w, e, linkLoose{}) }},
		{"linkLoose|ecs.Relate", func() { _ = ecs.Remove[linkLoose](w, e) }},
		{"linkLoose|ecs.Relate", func() { ecs.Get[linkLoose](w, e) }},
		{"linkLoose|ecs.Relate", func() { ecs.NewQuery1(w, ecs.Read[linkLoose]()) }},
		{"linkLoose|ecs.Relate", func() { ecs.OnAdd(w, func(ecs.Entity, *linkLoose) {}) }},
		{"ChildOf|ecs.SetParent", func() { _ = ecs.Add(w, e, ecs.ChildOf{}) }},
		{"ChildOf|ecs.SetParent", func() { _ = ecs.Remove[ecs.ChildOf](w, e) }},
		{"ChildOf|ecs.SetParent", func() { ecs.Get[ecs.ChildOf](w, e) }},
		{"ChildOf|ecs.SetParent", func() { ecs.SetResource(w, ecs.ChildOf{}) }},
		{"ChildOf|ecs.SetParent", func() { ecs.NewEventWriter[ecs.ChildOf](w) }},
		{"ChildOf|ecs.SetParent", func() { commands.SetResource(list, ecs.ChildOf{}); _ = list.Apply(w) }},
		{"ecs.Read", func() { ecs.NewQuery1(w, ecs.Term[numA]{}) }},
		{"ecs.With", func() { ecs.NewQuery0(w, ecs.Filter{}) }},
		{"at least one", func() { ecs.NewQuery0(w, ecs.AnyOf()) }},
		{"the query itself", func() { ecs.NewQuery0(w, ecs.AnyOf(ecs.IncludeDisabled())) }},
		{"slices.Values", func() { read().EachOf(w, nil, func(ecs.Entity, *numA) {}) }},
		{"EachSorted|nil", func() { read().EachSorted(w, nil, func(ecs.Entity, *numA) {}) }},
		{"nil function", func() { ecs.OnAdd[numA](w, nil) }},
		{"nil function", func() { ecs.OnUnrelate[linkLoose](w, nil) }},
		{"ecs.NewPrefab", func() { ecs.Instantiate(w, nil) }},
		{"ecs.NewPrefab", func() { commands.Instantiate(list, new(ecs.Prefab)) }},
		{"prefab|another world", func() { p, _ := ecs.NewPrefab(w, e); ecs.Instantiate(ecs.NewWorld(), p) }},
		{"numA|another world", func() { read().Count(ecs.NewWorld()) }},
		{"writer|another world", func() { ecs.NewEventWriter[numA](w).Send(ecs.NewWorld(), numA{}) }},
		{"reader|another world", func() { lengthOf(ecs.NewEventReader[numA](w).Read(ecs.NewWorld())) }},
		{"ecs.NewWorld", func() { ecs.Get[numA](nil, e) }},
		{"ecs.NewWorld", func() { ecs.Has[numA](new(ecs.World), e) }},
		{"ecs.NewWorld", func() { read().Each(new(ecs.World), func(ecs.Entity, *numA) {}) }},
		{"ecs.NewWorld", func() { new(ecs.World).Spawn() }},
		{"ecs.NewWorld", func() { ecs.NewQuery0(new(ecs.World)) }},
		{"ReserveEntities|-1|zero or more", func() { w.ReserveEntities(-1) }},
		{"Reserve|-1|zero or more", func() { ecs.Reserve[numA](w, -1) }},
		{"Reserve|at most", func() { ecs.Reserve[numA](w, math.MaxInt) }},
		{"KeepVersions|-1|zero or more", func() { w.KeepVersions(-1) }},
		{"outermost Each", func() { read().Each(w, func(ecs.Entity, *numA) { w.Recover() }) }},
		{"Shrink|after the change", func() { inHook(w.Shrink) }},
		{"being applied|call the world directly", func() { inHook(func() { _ = list.Apply(w) }) }},
		{"being applied|call the world directly", func() { inHook(func() { commands.Add(list, e, numC{}) }) }},
		{"being applied|call the world directly", func() { inHook(list.Reset) }},
	} {
		t.Run(c.words, func(t *testing.T) {
			w, list = testWorld(t), new(commands.List)
			e = ecs.Spawn1(w, numA{1})
			expectMessage(t, panicOf(c.mistake), strings.Split(c.words, "|")...)
			expectList(t, "Len and the value", []int{w.Len(), valueOf[numA](w, e)}, 1, 1)
			expect(t, "despawning afterwards", w.Despawn(e), true)
		})
	}
}

func TestRegisterRefusesWithTheCure(t *testing.T) {
	w := testWorld(t)
	ecs.Spawn1(w, numA{})
	for words, err := range map[string]error{
		"numA|other options|before":  ecs.Register[numA](w, ecs.Sparse()),
		"numSparse|other options":    ecs.Register[numSparse](w),
		"two types|ecs.Name":         ecs.Register[numB](w, ecs.Name("github.com/weft-ecs/weft/ecs_test.numA")),
		"empty name":                 ecs.Register[numB](w, ecs.Name("")),
		"EventLimit|1 or more":       ecs.Register[numB](w, ecs.EventLimit(0)),
		"zero value|ecs.Sparse":      ecs.Register[numB](w, ecs.ComponentOption{}),
		"cannot be Toggled|unrelate": ecs.Register[numB](w, ecs.Relation(), ecs.Toggled()),
		"without &":                  ecs.Register[*numB](w),
	} {
		expectMessage(t, err, strings.Split(words, "|")...)
	}
	must(t, ecs.Register[numSparse](w, ecs.Sparse()))
	must(t, ecs.Register[numB](w, ecs.Tracked())) // no refusal has left it registered
}
