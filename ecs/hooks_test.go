package ecs_test

import (
	"errors"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func TestAHooksStructuralCallsWaitForItsEntity(t *testing.T) {
	w := testWorld(t)
	var spawned []ecs.Entity
	ecs.OnAdd(w, func(e ecs.Entity, a *numA) {
		expect(t, "the value's address", a, ecs.Mut[numA](w, e))
		for _, earlier := range spawned {
			expect(t, "an earlier hook's spawn having its value", valueOf[numC](w, earlier), 3)
		}
		child := ecs.Spawn1(w, numC{3})
		must(t, errors.Join(ecs.Add(w, e, numB{}), ecs.SetParent(w, child, e), ecs.Remove[numA](w, e)))
		expectList(t, "the answers inside the hook",
			[]bool{w.Alive(child), ecs.Has[numC](w, child), ecs.Has[numB](w, e), ecs.Has[numA](w, e)}, true, false, false, true)
		spawned = append(spawned, child)
	})
	es := make([]ecs.Entity, 3)
	ecs.SpawnBatch1(w, es, numA{})
	for i, e := range es {
		expect(t, "the child's parent", ecs.Parent(w, spawned[i]), e)
		expectList(t, "having A and B", []bool{ecs.Has[numA](w, e), ecs.Has[numB](w, e)}, false, true)
	}
}

func TestHooksCanAddAndCancelHooks(t *testing.T) {
	w := testWorld(t)
	var calls []string
	var cancelFirst, cancelSecond func()
	cancelFirst = ecs.OnAdd(w, func(ecs.Entity, *numA) {
		calls = append(calls, "first")
		cancelFirst()
		cancelSecond()
		ecs.OnAdd(w, func(ecs.Entity, *numA) { calls = append(calls, "third") })
	})
	cancelSecond = ecs.OnAdd(w, func(ecs.Entity, *numA) { calls = append(calls, "second") })
	ecs.SpawnBatch1(w, make([]ecs.Entity, 2), numA{})
	cancelFirst()
	ecs.Spawn1(w, numA{})
	expectList(t, "the calls", calls, "first", "third", "third")
}

func TestAPanicInAHookDropsItsCallsAndLeavesTheWorldUsable(t *testing.T) {
	w := testWorld(t)
	e := ecs.Spawn1(w, numA{1})
	cancel := ecs.OnRemove(w, func(e ecs.Entity, _ *numA) {
		must(t, ecs.Add(w, e, numB{}))
		panic("boom")
	})
	expect(t, "the panic", panicOf(func() { w.Despawn(e) }), "boom")
	cancel()
	ecs.OnAdd(w, func(ecs.Entity, *numC) {})
	must(t, ecs.Add(w, e, numC{3}))
	expectList(t, "the values", []int{valueOf[numA](w, e), valueOf[numB](w, e), valueOf[numC](w, e)}, 1, -1, 3)
}

func TestAnEndlessCascadeIsAMistake(t *testing.T) {
	skipIfHeavy(t)
	for name, c := range map[string]struct {
		hook func(*ecs.World, ecs.Entity)
		word string
	}{
		"flipping": {func(w *ecs.World, e ecs.Entity) { _, _ = ecs.Remove[numA](w, e), ecs.Add(w, e, numA{}) }, "numA"},
		"spawning": {func(w *ecs.World, e ecs.Entity) { w.Despawn(e); ecs.Spawn1(w, numA{}) }, "without end"},
		"doubling": {func(w *ecs.World, _ ecs.Entity) { ecs.SpawnBatch1(w, make([]ecs.Entity, 2), numA{}) }, "numA"},
	} {
		t.Run(name, func(t *testing.T) {
			w := testWorld(t)
			cancel := ecs.OnAdd(w, func(e ecs.Entity, _ *numA) { c.hook(w, e) })
			expectMessage(t, panicOf(func() { ecs.Spawn1(w, numA{}) }), c.word, "condition")
			cancel()
			expect(t, "a later spawn's value", valueOf[numA](w, ecs.Spawn1(w, numA{5})), 5)
		})
	}
}

func TestALongCascadeThatEndsIsAllowed(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numA](w, 100_000)
	ecs.OnRemove(w, func(_ ecs.Entity, a *numA) { w.Despawn(es[min(a.N+1, len(es)-1)]) })
	w.Despawn(es[0])
	expect(t, "Len", w.Len(), 0)
}

func TestAHookCanApplyAList(t *testing.T) {
	w := testWorld(t)
	var inner, outer commands.List
	ecs.OnAdd(w, func(e ecs.Entity, _ *numA) {
		child := commands.Spawn1(&inner, numB{2})
		commands.SetParent(&inner, child, e)
		commands.SetParent(&inner, e, child)
		must(t, inner.Apply(w))
		expect(t, "the inner list's length", inner.Len(), 0)
	})
	commands.SpawnBatch1(&outer, make([]ecs.Entity, 2), numA{})
	expectError(t, outer.Apply(w), ecs.ErrCycle)
	expect(t, "the number of children", ecs.NewQuery0(w, ecs.With[numB](), ecs.With[ecs.ChildOf]()).Count(w), 2)
}

func TestACascadeCountsWhatIsQueued(t *testing.T) {
	skipIfHeavy(t)
	const fanOut, mostEntities = 1000, 12_000_000
	burst := make([]ecs.Entity, fanOut)
	for name, prepare := range map[string]func(w *ecs.World, family ecs.Entity) (hook func()){
		"batches": func(w *ecs.World, _ ecs.Entity) func() { return func() { ecs.SpawnBatch1(w, burst, numA{}) } },
		"prefabs": func(w *ecs.World, family ecs.Entity) func() {
			p := prefabOf(t, w, family)
			return func() { ecs.Instantiate(w, p) }
		},
		"lists": func(w *ecs.World, _ ecs.Entity) func() {
			return func() {
				applied(t, w, func(list *commands.List) { commands.SpawnBatch1(list, burst, numA{}) })
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := testWorld(t)
			family := ecs.Spawn1(w, numA{})
			for range fanOut {
				must(t, ecs.SetParent(w, w.Spawn(), family))
			}
			hook := prepare(w, family)
			ecs.OnAdd(w, func(ecs.Entity, *numA) {
				if w.Len() > mostEntities {
					t.Fatalf("the cascade has made %d entities", w.Len())
				}
				hook()
			})
			expectMessage(t, panicOf(func() { ecs.Spawn1(w, numA{}) }), "without end")
		})
	}
}

func TestACascadeMayUseAllItsCalls(t *testing.T) {
	skipIfHeavy(t)
	const furtherCalls = 1 << 21
	for excess, wantPanic := range []bool{false, true} {
		w := testWorld(t)
		ecs.OnAdd(w, func(e ecs.Entity, _ *numA) {
			must(t, errors.Join(ecs.Add(w, e, numB{}), ecs.Add(w, e, numB{}), ecs.Add(w, e, numB{})))
		})
		ecs.OnAdd(w, func(e ecs.Entity, _ *numB) {
			for range furtherCalls + 16 + excess {
				_ = ecs.Add(w, e, numC{})
			}
		})
		expect(t, "panicking", panicOf(func() { ecs.Spawn1(w, numA{}) }) != nil, wantPanic)
	}
}
