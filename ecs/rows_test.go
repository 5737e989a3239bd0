package ecs_test

import (
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func TestTagsAreCountedLikeAnyComponent(t *testing.T) {
	type (
		first  struct{}
		second struct{}
	)
	w, es := ecs.NewWorld(), make([]ecs.Entity, 10_000)
	ecs.SpawnBatch1(w, es, first{})
	must(t, ecs.AddBatch(w, es[:5000], second{}))
	must(t, ecs.RemoveBatch[first](w, es[:1000]))
	both, visited := ecs.NewQuery2(w, ecs.Read[first](), ecs.Write[second]()), 0
	both.Each(w, func(_ ecs.Entity, a *first, b *second) {
		if a != nil && b != nil {
			visited++
		}
	})
	expectList(t, "the counts", []int{
		ecs.NewQuery0(w, ecs.With[first]()).Count(w), ecs.NewQuery1(w, ecs.Read[second]()).Count(w), both.Count(w), visited,
	}, 9000, 5000, 4000, 4000)
}

func TestComponentsLargerThanAChunk(t *testing.T) {
	type (
		overChunk [64<<10 + 1]byte
		mebibyte  [1 << 20]byte
	)
	for _, options := range [][]ecs.ComponentOption{nil, {ecs.Sparse()}, {ecs.Tracked(), ecs.Toggled()}} {
		checkLargeComponent(t, func(v *overChunk) []byte { return v[:] }, options)
		checkLargeComponent(t, func(v *mebibyte) []byte { return v[:] }, options)
	}
}

func checkLargeComponent[T any](t *testing.T, bytesOf func(*T) []byte, options []ecs.ComponentOption) {
	w, v := ecs.NewWorld(), new(T)
	must(t, ecs.Register[T](w, options...))
	var list commands.List
	var es [3]ecs.Entity
	for i := range es {
		b := bytesOf(v)
		b[0], b[len(b)-1] = byte(i+1), byte(i+1)
		es[i] = commands.Spawn1(&list, *v)
	}
	commands.Add(&list, es[1], numA{})
	list.Despawn(es[0])
	must(t, list.Apply(w))
	var ends []byte
	ecs.NewQuery1(w, ecs.Write[T]()).Each(w, func(_ ecs.Entity, v *T) { b := bytesOf(v); ends = append(ends, b[0], b[len(b)-1]) })
	slices.Sort(ends)
	expectList(t, "the survivors' first and last bytes", ends, 2, 2, 3, 3)
}

func TestEveryRowKeepsItsValuesThroughRemovals(t *testing.T) {
	type wide struct { // so that a chunk has 64 rows, and every step can check all
		N       int
		Padding [1000]byte
	}
	const n = 2*64 + 1
	w := testWorld(t)
	q := ecs.NewQuery2(w, ecs.Read[wide](), ecs.Read[numB]())
	want := map[ecs.Entity]int{}
	check := func() {
		visited := 0
		q.Each(w, func(e ecs.Entity, a *wide, b *numB) {
			if visited++; a.N != want[e] || b.N != a.N || ecs.Mut[wide](w, e) != a || valueOf[numB](w, e) != a.N {
				t.Fatalf("%v holds %d and %d, want %d", e, a.N, b.N, want[e])
			}
		})
		expect(t, "the number of rows", visited, len(want))
	}
	for _, backwards := range []bool{false, true} {
		var es []ecs.Entity
		for i := range n {
			e := ecs.Spawn1(w, wide{N: i})
			must(t, ecs.Add(w, e, numB{i}))
			es, want[e] = append(es, e), i
			check()
		}
		for i := 0; i < n; i += 3 {
			must(t, ecs.Add(w, es[i], numSparse{i}))
			check()
			must(t, ecs.Remove[numSparse](w, es[i]))
			check()
		}
		if backwards {
			slices.Reverse(es)
		}
		for _, e := range es {
			w.Despawn(e)
			delete(want, e)
			check()
		}
		expect(t, "Len", w.Len(), 0)
	}
}

func TestABatchSpawnContinuesAPartlyFilledChunk(t *testing.T) {
	for _, n := range []int{0, 1, chunkRows - 1, chunkRows, chunkRows + 1, 3 * chunkRows} {
		w, es := ecs.NewWorld(), make([]ecs.Entity, n)
		before := ecs.Spawn1(w, numA{-7})
		ecs.SpawnBatch1(w, es, numA{})
		for i, e := range es {
			ecs.Mut[numA](w, e).N = i
		}
		after := ecs.Spawn1(w, numA{-8})
		for i, e := range es {
			expect(t, "a value of the batch", valueOf[numA](w, e), i)
		}
		expectList(t, "the other values, and Len", []int{valueOf[numA](w, before), valueOf[numA](w, after), w.Len()}, -7, -8, n+2)
	}
}

func TestAChunkThatIsHandedOverGoesBeforeAPartlyFilledOne(t *testing.T) {
	w, es := ecs.NewWorld(), make([]ecs.Entity, 2*chunkRows)
	ecs.SpawnBatch2(w, make([]ecs.Entity, 3), numA{}, numB{})
	ecs.SpawnBatch1(w, es, numA{})
	must(t, ecs.AddBatch(w, es, numB{}))
	var lengths []int
	ecs.NewQuery0(w).Chunks(w, func(es []ecs.Entity) { lengths = append(lengths, len(es)) })
	expectList(t, "the chunks' lengths", lengths, chunkRows, chunkRows, 3)
}

func TestAReaderOfRemovalsDoesNotChangeTheOrderOfRows(t *testing.T) {
	var orders [2][]ecs.Entity
	for i := range orders {
		w, es := ecs.NewWorld(), make([]ecs.Entity, 2*chunkRows+600)
		if ecs.SpawnBatch2(w, es, numA{}, numB{}); i == 1 {
			ecs.NewRemovalReader[numB](w) // has scattered rows move one by one
		}
		must(t, ecs.RemoveBatch[numB](w, slices.Concat(es[1:9], es[chunkRows:2*chunkRows])))
		orders[i] = matchesOf(w, ecs.NewQuery0(w))
	}
	expect(t, "the orders being equal", slices.Equal(orders[0], orders[1]), true)
}

func TestRowsThatFillABatchsHolesStayChangedAndDisabled(t *testing.T) {
	w := testWorld(t)
	es := spawnNumbered[numTracked](w, chunkRows+100)
	changed := ecs.NewQuery0(w, ecs.Changed[numTracked]())
	matchesOf(w, changed)
	touched, disabled := es[len(es)-1], es[len(es)-2]
	ecs.Mut[numTracked](w, touched)
	must(t, w.SetEntityEnabled(disabled, false))
	must(t, ecs.AddBatch(w, es[1:9], numB{})) // the last rows move to the first chunk, which had neither kind
	expectList(t, "the changed entities", matchesOf(w, changed), touched)
	expect(t, "the number of enabled entities", ecs.NewQuery0(w).Count(w), len(es)-1)
}

// triple makes a type of its own for each three marks.
type (
	triple[X, Y, Z any] struct{ N int }
	mark0               struct{}
	mark1               struct{}
	mark2               struct{}
	mark3               struct{}
	mark4               struct{}
	mark5               struct{}
	mark6               struct{}
	mark7               struct{}
	mark8               struct{}
	mark9               struct{}
)

// typeUse adds a component, and returns a function that reads it by entity and by query.
type typeUse func(t *testing.T, w *ecs.World, e ecs.Entity, n int) (read func() int)

func useOf[T number](t *testing.T, w *ecs.World, e ecs.Entity, n int) func() int {
	if n%5 == 0 {
		must(t, ecs.Register[T](w, ecs.Sparse()))
	}
	must(t, ecs.Add(w, e, T{n}))
	return func() int { return valueOf[T](w, e) * ecs.NewQuery0(w, ecs.With[T]()).Count(w) }
}

func sevenUses[X, Y any]() []typeUse {
	return []typeUse{
		useOf[triple[X, Y, mark0]], useOf[triple[X, Y, mark1]], useOf[triple[X, Y, mark2]], useOf[triple[X, Y, mark3]],
		useOf[triple[X, Y, mark4]], useOf[triple[X, Y, mark5]], useOf[triple[X, Y, mark6]],
	}
}

func fortyNineUses[X any]() []typeUse {
	return slices.Concat(sevenUses[X, mark0](), sevenUses[X, mark1](), sevenUses[X, mark2](), sevenUses[X, mark3](),
		sevenUses[X, mark4](), sevenUses[X, mark5](), sevenUses[X, mark6]())
}

func TestOneEntityCanHaveHundredsOfTypes(t *testing.T) {
	uses := slices.Concat(fortyNineUses[mark0](), fortyNineUses[mark1](), fortyNineUses[mark2](), fortyNineUses[mark3](),
		fortyNineUses[mark4](), fortyNineUses[mark5](), fortyNineUses[mark6]())
	w := ecs.NewWorld()
	e := w.Spawn()
	var reads []func() int
	for i, use := range uses {
		reads = append(reads, use(t, w, e, i))
	}
	for i, read := range reads {
		expect(t, "a value", read(), i)
	}
	expect(t, "the number of components", len(w.Components(e)), 343)
}
