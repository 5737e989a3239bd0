package ecs_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func TestShuffledGivesEveryOrderEquallyOften(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numA](w, 4)
	must(t, ecs.Add(w, es[1], numB{})) // a second archetype
	q, random := ecs.NewQuery1(w, ecs.Read[numA]()), seeded(1)
	const orders, each = 24, 500
	seen := map[[4]ecs.Entity]float64{}
	for range orders * each {
		seen[[4]ecs.Entity(slices.Collect(ecs.Shuffled(w, q, random)))]++
	}
	expect(t, "the number of orders", len(seen), orders)
	chiSquared := 0.0
	for _, n := range seen {
		chiSquared += (n - each) * (n - each) / each
	}
	if chiSquared > 50 { // One in a thousand fair shuffles exceeds this.
		t.Errorf("chi squared is %.1f with 23 degrees of freedom", chiSquared)
	}
}

func TestShuffledDrawsBeforeItYields(t *testing.T) {
	w := testWorld(t)
	spawnNumbered[numSparse](w, 3*chunkRows)
	q := ecs.NewQuery1(w, ecs.Read[numSparse]())
	want := slices.Collect(ecs.Shuffled(w, q, seeded(2)))
	var got []ecs.Entity
	random := seeded(2)
	for e := range ecs.Shuffled(w, q, random) {
		random.Uint64()
		w.Despawn(e)
		ecs.Spawn1(w, numSparse{})
		got = append(got, e)
	}
	expectList(t, "the entities", got, want...)
}

func TestShuffledMovesNoCursor(t *testing.T) {
	w := testWorld(t)
	spawnNumbered[numTracked](w, 9)
	q := ecs.NewQuery0(w, ecs.Changed[numTracked]())
	order := slices.Collect(ecs.Shuffled(w, q, seeded(3)))
	expect(t, "the number of matches", len(order), 9)

	var visited []ecs.Entity
	q.EachOf(w, ecs.Shuffled(w, q, seeded(3)), func(e ecs.Entity) { visited = append(visited, e) })
	expectList(t, "the visits of EachOf", visited, order...)
	expect(t, "the number of matches after EachOf", lengthOf(ecs.Shuffled(w, q, seeded(3))), 0)
}

func TestShuffledAllocatesNothing(t *testing.T) {
	w := testWorld(t)
	spawnNumbered[numA](w, 100)
	q, random := ecs.NewQuery1(w, ecs.Write[numA]()), seeded(4)
	expect(t, "allocations", testing.AllocsPerRun(10, func() {
		q.EachOf(w, ecs.Shuffled(w, q, random), func(_ ecs.Entity, a *numA) { a.N++ })
	}), 0)
}

func TestMistakesWithShuffled(t *testing.T) {
	w := testWorld(t)
	q := ecs.NewQuery0(w)
	expectMessage(t, panicOf(func() { lengthOf(ecs.Shuffled(w, nil, seeded(1))) }), "no query")
	expectMessage(t, panicOf(func() { lengthOf(ecs.Shuffled(w, q, nil)) }), "no random numbers")
	expectMessage(t, panicOf(func() { lengthOf(ecs.Shuffled(ecs.NewWorld(), q, seeded(1))) }), "another world")
}
