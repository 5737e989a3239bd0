package ecs_test

import (
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func TestAVisitThatEndsEarlyLeavesTheWorldUsable(t *testing.T) {
	w := testWorld(t)
	spawnNumbered[numA](w, 10)
	q := ecs.NewQuery1(w, ecs.Read[numA]())
	for range 1000 {
		q.EachWhile(w, func(ecs.Entity, *numA) bool { return false })
	}
	expect(t, "the panic", panicOf(func() { q.Each(w, func(ecs.Entity, *numA) { panic("boom") }) }), "boom")
	expectMessage(t, panicOf(func() { w.Spawn() }), "w.Recover()")
	w.Recover()
	ecs.Spawn1(w, numA{})
	for range 2 {
		visited := 0
		q.Each(w, func(ecs.Entity, *numA) { visited++ })
		expect(t, "the number of visits", visited, 11)
	}
}

func TestAVisitGoesOnAfterAPanicFromANestedOneIsRecovered(t *testing.T) {
	w := testWorld(t)
	spawnNumbered[numSparse](w, 3)
	q, visited := ecs.NewQuery1(w, ecs.Read[numSparse]()), 0
	q.Each(w, func(ecs.Entity, *numSparse) {
		visited++
		expect(t, "the panic", panicOf(func() { q.Each(w, func(ecs.Entity, *numSparse) { panic("boom") }) }), "boom")
	})
	expect(t, "the number of visits", visited, 3)
	w.Spawn()
}

func TestQueriesNest(t *testing.T) {
	w := testWorld(t)
	for i, e := range spawnNumbered[numA](w, 100) {
		must(t, ecs.Add(w, e, numSparse{i}))
	}
	table, joined := ecs.NewQuery1(w, ecs.Read[numA]()), ecs.NewQuery1(w, ecs.Read[numA](), ecs.With[numSparse]())
	for _, outer := range []*ecs.Query1[numA]{table, joined} {
		for _, inner := range []*ecs.Query1[numA]{table, joined} {
			pairs := map[[2]int]bool{}
			outer.Each(w, func(_ ecs.Entity, a *numA) {
				inner.Each(w, func(_ ecs.Entity, b *numA) { pairs[[2]int{a.N, b.N}] = true })
			})
			expect(t, "the number of pairs", len(pairs), 10_000)
		}
	}
}

func TestAQueryFollowsArchetypesAsTheyComeAndGo(t *testing.T) {
	w := testWorld(t)
	q := ecs.NewQuery0(w, ecs.With[numA](), ecs.Without[numSparse]())
	expectList(t, "the matches", matchesOf(w, q))
	es := spawnNumbered[numA](w, 3)
	ecs.Spawn2(w, numA{}, numSparse{})
	expectList(t, "the matches", matchesOf(w, q), es...)
	es = append(es, ecs.Spawn2(w, numA{}, numC{}), ecs.Spawn2(w, numC{}, numA{}))
	expectList(t, "the matches", matchesOf(w, q), es...)
	w.DespawnBatch(es)
	expectList(t, "the matches", matchesOf(w, q))
	w.Shrink()
	last := ecs.Spawn2(w, numA{}, numC{})
	expectList(t, "the matches", matchesOf(w, q), last)
}

func TestArchetypesAreVisitedInTheOrderOfTheirNames(t *testing.T) {
	w := ecs.NewWorld()
	must(t, ecs.Register[numA](w, ecs.Name("~last")))
	a, c, bc, b := ecs.Spawn1(w, numA{}), ecs.Spawn1(w, numC{}), ecs.Spawn2(w, numC{}, numB{}), ecs.Spawn1(w, numB{})
	expectList(t, "the matches", matchesOf(w, ecs.NewQuery0(w)), b, bc, c, a)
}

func TestDespawningDuringAVisitTakesACommand(t *testing.T) {
	w := testWorld(t)
	spawnNumbered[numA](w, 100)
	q := ecs.NewQuery1(w, ecs.Read[numA]())
	expectMessage(t, panicOf(func() { q.Each(w, func(e ecs.Entity, _ *numA) { w.Despawn(e) }) }), "Despawn", "commands.List")
	w.Recover()
	expect(t, "Len", w.Len(), 100)

	var list commands.List
	q.Each(w, func(e ecs.Entity, a *numA) {
		if a.N%2 == 0 {
			list.Despawn(e)
		}
	})
	must(t, list.Apply(w))
	sum := 0
	q.Each(w, func(_ ecs.Entity, a *numA) { sum += a.N })
	expectList(t, "Len and the sum", []int{w.Len(), sum}, 50, 2500)
}

func TestADisabledFilterHandsOutItsComponent(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numToggled](w, 3)
	must(t, ecs.SetEnabled[numToggled](w, es[1], false))
	for _, term := range []ecs.Term[numToggled]{ecs.Read[numToggled](), ecs.Optional(ecs.Read[numToggled]())} {
		e, v, err := ecs.NewQuery1(w, term, ecs.WithDisabled[numToggled]()).Single(w)
		must(t, err)
		expect(t, "the match", e, es[1])
		expect(t, "its value", v, ecs.Mut[numToggled](w, e))
	}
}
