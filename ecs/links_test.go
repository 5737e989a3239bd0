package ecs_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func TestParentsAndChildrenAgree(t *testing.T) {
	w := testWorld(t)
	p, q, c := w.Spawn(), w.Spawn(), spawnNumbered[numA](w, 4)
	for _, child := range c {
		must(t, ecs.SetParent(w, child, p))
	}
	w.Despawn(c[0])
	must(t, errors.Join(ecs.SetParent(w, c[1], ecs.Entity{}), ecs.SetParent(w, c[2], q)))
	expectList(t, "p's children", slices.Collect(ecs.Children(w, p)), c[3])
	w.Despawn(p)
	expectList(t, "the lives", []bool{w.Alive(p), w.Alive(c[0]), w.Alive(c[1]), w.Alive(c[2]), w.Alive(c[3])}, false, false, true, true, false)
	expect(t, "the detached child's parent", ecs.Parent(w, c[1]), ecs.Entity{})
	expectList(t, "q's children", slices.Collect(ecs.Children(w, q)), c[2])
}

func chainOf(t *testing.T, w *ecs.World, n int, topDown bool) []ecs.Entity {
	chain := spawnNumbered[numA](w, n)
	for i := 1; i < n; i++ {
		child := i
		if !topDown {
			child = n - i
		}
		must(t, ecs.SetParent(w, chain[child], chain[child-1]))
	}
	return chain
}

func TestACycleIsRefused(t *testing.T) {
	w := testWorld(t)
	alone := w.Spawn()
	expectError(t, ecs.SetParent(w, alone, alone), ecs.ErrCycle, alone.String())
	chain := chainOf(t, w, 3, true)
	for _, parent := range chain {
		expectError(t, ecs.SetParent(w, chain[0], parent), ecs.ErrCycle, chain[0].String(), parent.String())
	}
	expectList(t, "the descendants", slices.Collect(ecs.Descendants(w, chain[0])), chain[1:]...)
}

func TestAChainCanBe100000Deep(t *testing.T) {
	const depth = 100_000
	for _, topDown := range []bool{true, false} {
		w := testWorld(t)
		chain := chainOf(t, w, depth, topDown)
		expectError(t, ecs.SetParent(w, chain[0], chain[depth-1]), ecs.ErrCycle)
		expect(t, "the descendants being the chain", slices.Equal(slices.Collect(ecs.Descendants(w, chain[0])), chain[1:]), true)
		next := depth - 1
		ecs.OnRemove(w, func(_ ecs.Entity, a *numA) {
			if next--; a.N != next+1 {
				t.Fatalf("number %d dies, want %d", a.N, next+1)
			}
		})
		copied, err := ecs.Clone(w, chain[0])
		must(t, err)
		w.Despawn(chain[0])
		expectList(t, "Len and the copy's descendants", []int{w.Len(), lengthOf(ecs.Descendants(w, copied))}, depth, depth-1)
	}
}

func TestAChainOfFatalLinksCanBe100000Long(t *testing.T) {
	w := testWorld(t)
	ring := spawnNumbered[numA](w, 100_000)
	for i, e := range ring {
		must(t, ecs.Relate(w, e, ring[(i+1)%len(ring)], linkFatal{}))
	}
	w.Despawn(ring[7])
	expect(t, "Len", w.Len(), 0)
}

func TestALoopOverLinksMayChangeThem(t *testing.T) {
	w := testWorld(t)
	hub, es := w.Spawn(), spawnNumbered[numA](w, 6)
	for _, e := range es {
		must(t, errors.Join(ecs.SetParent(w, e, hub), ecs.Relate(w, e, hub, linkLoose{})))
	}
	for e := range ecs.Sources[linkLoose](w, hub) {
		must(t, ecs.Unrelate[linkLoose](w, e, hub))
	}
	for e := range ecs.Children(w, hub) {
		w.Despawn(e)
		if w.Shrink(); e == es[3] {
			break
		}
	}
	expectList(t, "the children", slices.Collect(ecs.Children(w, hub)), es[4:]...)
	expect(t, "the number of sources", lengthOf(ecs.Sources[linkLoose](w, hub)), 0)
}

func TestLinksEndWithTheirTargets(t *testing.T) {
	type other struct{}
	for dying := 1; dying <= 2; dying++ {
		w, lost := testWorld(t), 0
		e, targets := ecs.Spawn1(w, numA{7}), []ecs.Entity{w.Spawn(), w.Spawn()}
		must(t, errors.Join(ecs.Relate(w, e, targets[0], linkLoose{}), ecs.Relate(w, e, targets[1], other{})))
		ecs.OnUnrelate(w, func(_, _ ecs.Entity, _ *linkLoose) { lost++ })
		ecs.OnUnrelate(w, func(_, _ ecs.Entity, _ *other) { lost++ })
		w.DespawnBatch(targets[:dying])
		expectList(t, "the first relation's targets", slices.Collect(ecs.Targets[linkLoose](w, e)))
		expectList(t, "the second relation's targets", slices.Collect(ecs.Targets[other](w, e)), targets[dying:]...)
		expectList(t, "the lost links and the source's value", []int{lost, valueOf[numA](w, e)}, dying, 7)
	}
}

func TestOneQueryServesEveryTarget(t *testing.T) {
	w := testWorld(t)
	lasting, earlier := w.Spawn(), ecs.Entity{}
	q := ecs.NewQuery0(w, ecs.With[linkLoose]())
	sourcesOf := func(target ecs.Entity) (es []ecs.Entity) {
		q.EachOf(w, ecs.Sources[linkLoose](w, target), func(e ecs.Entity) { es = append(es, e) })
		return es
	}
	for range 100 {
		target, es := w.Spawn(), spawnNumbered[numA](w, 3)
		for _, e := range es {
			must(t, errors.Join(ecs.Relate(w, e, target, linkLoose{}), ecs.Relate(w, e, lasting, linkFatal{})))
		}
		expectList(t, "the sources of the target", sourcesOf(target), es...)
		expectList(t, "the sources of the lasting target", slices.Collect(ecs.Sources[linkFatal](w, lasting)), es...)
		expectList(t, "the sources of any target", matchesOf(w, q), es...)
		expectList(t, "the sources of a dead target", sourcesOf(earlier))
		w.DespawnBatch(append(es, target))
		earlier = target
	}
}

func TestAMillionTargetsMakeNoArchetypes(t *testing.T) {
	skipIfHeavy(t)
	w, es := testWorld(t), make([]ecs.Entity, 1_000_000)
	ecs.SpawnBatch1(w, es, numA{})
	for i, e := range es {
		if err := ecs.Relate(w, es[(i+1)%len(es)], e, linkLoose{i}); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, "the number of archetypes", len(w.Memory().Archetypes), 1)
	link, _ := ecs.GetRelation[linkLoose](w, es[777_778], es[777_777])
	expect(t, "a link's value", link.N, 777_777)
}

func TestCopiesShareNothingAndReferToEachOther(t *testing.T) {
	type squad struct {
		Members []ecs.Entity
		Ranks   map[string]ecs.Entity
	}
	w := testWorld(t)
	root, child, outsider := w.Spawn(), ecs.Spawn1(w, numA{1}), w.Spawn()
	must(t, ecs.SetParent(w, child, root))
	must(t, ecs.Add(w, root, squad{[]ecs.Entity{child, outsider}, map[string]ecs.Entity{"lead": root}}))
	prefab, err := ecs.NewPrefab(w, root)
	must(t, err)
	ecs.Mut[squad](w, root).Members[1] = root
	w.Despawn(root)
	for range 2 {
		copied := ecs.Instantiate(w, prefab)
		s := ecs.Mut[squad](w, copied)
		expectList(t, "the members", s.Members, append(slices.Collect(ecs.Children(w, copied)), outsider)...)
		expect(t, "the lead", s.Ranks["lead"], copied)
		clear(s.Members)
		clear(s.Ranks)
	}
}

func TestAFamilyThatCannotBeCopiedSpawnsNothing(t *testing.T) {
	w := testWorld(t)
	withPointer, withLink := ecs.Spawn1(w, onHeap(1)), w.Spawn()
	must(t, ecs.Relate(w, withLink, withLink, heapLink(onHeap(1))))
	for _, e := range []ecs.Entity{withPointer, withLink} {
		_, err := ecs.Clone(w, e)
		expectError(t, err, ecs.ErrOpaque, "Pointer", "CloneWith")
	}
	expect(t, "Len", w.Len(), 2)
}

func TestSharedValuesAreEqualByValue(t *testing.T) {
	w := ecs.NewWorld()
	var es []ecs.Entity
	for _, held := range []ecs.Shared[numA]{ecs.Share(numA{1}), {}, ecs.Share(numA{1}), ecs.Share(numA{})} {
		es = append(es, ecs.Spawn1(w, held))
	}
	expectList(t, "the holders of 1", slices.Collect(ecs.Holders(w, numA{1})), es[0], es[2])
	expectList(t, "the holders of zero", slices.Collect(ecs.Holders(w, numA{})), es[1], es[3])
	for v, group := range ecs.Groups[numA](w) {
		expect(t, "the first group's value", ecs.Share(v).String(), "{N:1}")
		expectList(t, "its holders", group, es[0], es[2])
		break
	}
}
