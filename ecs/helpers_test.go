package ecs_test

import (
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

// chunkRows is the number of small rows in a chunk.
const chunkRows = 1024

// The types that testWorld registers, and some that need no options.
type (
	numA          struct{ N int }
	numB          struct{ N int }
	numC          struct{ N int }
	numSparse     struct{ N int }
	numTracked    struct{ N int }
	numToggled    struct{ N int }
	numSparseBoth struct{ N int } // tracked and toggled
	linkLoose     struct{ N int }
	linkFatal     struct{ N int }
	numUnknown    struct{ N int }
)

// number is any of the types above.
type number interface{ ~struct{ N int } }

func numberOf[T number](v T) int { return struct{ N int }(v).N }

func testWorld(t testing.TB) *ecs.World {
	t.Helper()
	w := ecs.NewWorld()
	must(t, errors.Join(
		ecs.Register[numSparse](w, ecs.Sparse()),
		ecs.Register[numTracked](w, ecs.Tracked()),
		ecs.Register[numToggled](w, ecs.Toggled()),
		ecs.Register[numSparseBoth](w, ecs.Sparse(), ecs.Tracked(), ecs.Toggled()),
		ecs.Register[linkLoose](w, ecs.Relation()),
		ecs.Register[linkFatal](w, ecs.DespawnWithTarget()),
	))
	return w
}

// spawnNumbered spawns n entities, of which number i has a T that holds i.
func spawnNumbered[T number](w *ecs.World, n int) []ecs.Entity {
	es := make([]ecs.Entity, n)
	for i := range es {
		es[i] = ecs.Spawn1(w, T{i})
	}
	return es
}

// valueOf returns the number in e's T, or -1 if it has none.
func valueOf[T number](scope ecs.Scope, e ecs.Entity) int {
	if v, ok := ecs.Get[T](scope, e); ok {
		return numberOf(v)
	}
	return -1
}

// matchesOf visits a query, and so moves its cursor.
func matchesOf(scope ecs.Scope, q *ecs.Query0) (es []ecs.Entity) {
	q.Each(scope, func(e ecs.Entity) { es = append(es, e) })
	return es
}

func lengthOf[T any](seq iter.Seq[T]) (n int) {
	for range seq {
		n++
	}
	return n
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func expectList[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s are %v, want %v", what, got, want)
	}
}

// expectMessage checks an error or the value of a panic.
func expectMessage(t testing.TB, got any, words ...string) {
	t.Helper()
	text := fmt.Sprint(got)
	for _, word := range append(words, "weft: ") {
		if !strings.Contains(text, word) {
			t.Fatalf("the message is %q, want one with %q", text, word)
		}
	}
}

func expectError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("the error is %v, want %v", err, kind)
	}
	expectMessage(t, err, words...)
}

// panicOf returns what f panics with.
func panicOf(f func()) (r any) {
	defer func() { r = recover() }()
	f()
	return nil
}

// liveHeap returns the bytes that are still in use after a collection.
func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func skipIfHeavy(t *testing.T) {
	if testing.Short() || raceDetector {
		t.Skip("takes too much memory and time under -short and -race")
	}
}
