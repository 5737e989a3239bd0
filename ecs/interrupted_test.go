package ecs_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

// eachInterruption runs a test once for a panic and once for runtime.Goexit.
// The test passes a call to expectCut, in which its own code must call interrupt.
func eachInterruption(t *testing.T, test func(t *testing.T, interrupt func(), expectCut func(func()))) {
	t.Helper()
	for name, interrupt := range map[string]func(){"panic": func() { panic("boom") }, "Goexit": runtime.Goexit} {
		t.Run(name, func(t *testing.T) {
			test(t, interrupt, func(call func()) {
				t.Helper()
				var recovered any
				returned, done := false, make(chan struct{})
				go func() {
					defer close(done)
					recovered = panicOf(func() { call(); returned = true })
				}()
				<-done
				if returned || recovered != nil && recovered != "boom" {
					t.Fatalf("the call returned: %v, and panicked with %v", returned, recovered)
				}
			})
		})
	}
}

type (
	fragileCloned    struct{ N *int }
	fragileMarshaled struct{ trouble *func() }
)

// marshalTrouble is called by fragileMarshaled's method, unless it is nil.
var marshalTrouble func()

func (fragileMarshaled) MarshalBinary() ([]byte, error) { return []byte{1}, nil }

func (m *fragileMarshaled) UnmarshalBinary([]byte) error {
	m.trouble = &marshalTrouble
	if marshalTrouble != nil {
		marshalTrouble()
	}
	return nil
}

func TestACopyThatIsInterruptedLeavesNothing(t *testing.T) {
	eachInterruption(t, func(t *testing.T, interrupt func(), expectCut func(func())) {
		t.Cleanup(func() { marshalTrouble = nil })
		var cloneTrouble, translateTrouble func()
		for _, trouble := range []*func(){&cloneTrouble, &translateTrouble, &marshalTrouble} {
			for name, road := range copyRoads(t) {
				w := testWorld(t)
				cloneTrouble, translateTrouble, marshalTrouble = func() {}, func() {}, nil
				must(t, ecs.Register[fragileCloned](w,
					ecs.CloneWith(func(fragileCloned) fragileCloned { cloneTrouble(); return fragileCloned{new(1)} }),
					ecs.TranslateWith(func(*fragileCloned, func(ecs.Entity) ecs.Entity) { translateTrouble() })))
				root, child := ecs.Spawn1(w, numA{1}), ecs.Spawn3(w, fragileCloned{}, fragileMarshaled{&marshalTrouble}, numB{2})
				must(t, errors.Join(ecs.SetParent(w, child, root), ecs.Relate(w, root, child, linkLoose{})))
				copyOnce, before := road(w, root), w.Len()
				*trouble = interrupt
				expectCut(copyOnce)
				*trouble = func() {}
				expect(t, name+": Len", w.Len(), before)
				clone, err := ecs.Clone(w, root)
				must(t, err)
				expect(t, "a later copy's child", valueOf[numB](w, slices.Collect(ecs.Targets[linkLoose](w, clone))[0]), 2)
			}
		}
	})
}

func TestACloneFunctionCannotChangeTheStructure(t *testing.T) {
	w, armed := testWorld(t), false
	must(t, ecs.Register[fragileCloned](w, ecs.CloneWith(func(c fragileCloned) fragileCloned {
		if armed {
			w.Spawn()
		}
		return c
	})))
	e := ecs.Spawn1(w, fragileCloned{})
	p := prefabOf(t, w, e)
	armed = true
	expectMessage(t, panicOf(func() { ecs.Instantiate(w, p) }), "Instantiate", "clone function")
	expectMessage(t, panicOf(func() { _, _ = ecs.Clone(w, e) }), "Clone", "clone function")
	expect(t, "Len", w.Len(), 1)
}

func TestAnInterruptedHookLeavesNoEntityWithoutItsComponents(t *testing.T) {
	eachInterruption(t, func(t *testing.T, interrupt func(), expectCut func(func())) {
		w := testWorld(t)
		p := prefabOf(t, w, ecs.Spawn1(w, numC{1}))
		var first ecs.Entity
		var later []ecs.Entity
		spawnMore := func() {
			later = append(later, ecs.Spawn1(w, numC{}), ecs.Instantiate(w, p), ecs.InstantiateWith(w, p, bundleTag{}))
		}
		ecs.OnAdd(w, func(ecs.Entity, *numA) { first = ecs.Spawn2(w, numB{2}, numSparse{3}); spawnMore() })
		ecs.OnAdd(w, func(ecs.Entity, *numB) { spawnMore(); interrupt() })
		expectCut(func() {
			applied(t, w, func(list *commands.List) { commands.SpawnBatch1(list, make([]ecs.Entity, 2), numA{}) })
		})
		expectList(t, "the values of the spawn whose hook failed", []int{valueOf[numB](w, first), valueOf[numSparse](w, first)}, 2, 3)
		expect(t, "a later spawn being alive", slices.ContainsFunc(later, w.Alive), false)
		expect(t, "Len", w.Len(), 3)
	})
}

func TestAnInterruptedDespawnTakesAllOrNothing(t *testing.T) {
	eachInterruption(t, func(t *testing.T, interrupt func(), expectCut func(func())) {
		const hooks = 8 // These are of six entities and two links.
		for failing := range hooks {
			w, calls := testWorld(t), 0
			es := spawnNumbered[numA](w, 6)
			must(t, errors.Join(ecs.SetParent(w, es[1], es[0]), ecs.SetParent(w, es[2], es[0]), ecs.SetParent(w, es[5], es[4]),
				ecs.Relate(w, es[3], es[1], linkFatal{}), ecs.Relate(w, es[4], es[3], linkFatal{})))
			before := checksumOf(t, w)
			count := func() {
				if calls++; calls > failing {
					interrupt()
				}
			}
			ecs.OnRemove(w, func(ecs.Entity, *numA) { count() })
			ecs.OnUnrelate(w, func(_, _ ecs.Entity, _ *linkFatal) { count() })
			expectCut(func() { w.Despawn(es[0]) })
			expect(t, "the number of calls", calls, failing+1)
			if failing < 2 {
				expect(t, "the checksum", checksumOf(t, w), before)
			} else {
				expect(t, fmt.Sprint("Len after hook ", failing), w.Len(), 0)
			}
		}
	})
}

func TestAHookThatIsInterruptedInAQueryLeavesTheWorldUnfrozen(t *testing.T) {
	eachInterruption(t, func(t *testing.T, interrupt func(), expectCut func(func())) {
		w := testWorld(t)
		q := ecs.NewQuery1(w, ecs.Write[numTracked]())
		ecs.OnAdd(w, func(ecs.Entity, *numTracked) {
			w.Spawn()
			q.Each(w, func(ecs.Entity, *numTracked) { interrupt() })
		})
		expectCut(func() { ecs.Spawn1(w, numTracked{}) })
		w.Spawn()
		expect(t, "Len", w.Len(), 2)
	})
}
