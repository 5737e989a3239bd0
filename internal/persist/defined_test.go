package persist

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/internal/structure"
)

func newWorld() *core.World {
	w := new(core.World)
	w.Init()
	return w
}

// define makes a type of strings that no Go type stands for.
func define(w *core.World, name string) *structure.Type {
	return w.Define(mem.KindFor(reflect.TypeFor[string]()), registry.Options{Settings: registry.Settings{Name: name}})
}

func TestTypesWithoutAGoTypeOfTheirOwnAreRestoredAndLoaded(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w := newWorld()
	id := structure.Spawn1(&w.World, "the Go type's own")
	for _, name := range []string{"title", "motto"} {
		cell, _ := w.Store.Insert(w.ComponentOf(define(w, name)), id)
		*mem.As[string](cell) = "a " + name
	}
	var s Snapshot
	var file bytes.Buffer
	check(s.Take(w))
	check(new(State).Save(w, &file))

	restored, loaded := newWorld(), newWorld()
	check(new(State).Restore(restored, &s))
	define(loaded, "motto")
	define(loaded, "title")
	structure.TypeFor[string](&loaded.World)
	check(new(State).Load(loaded, &file))
	want := []structure.Named{{Name: "motto", Value: "a motto"}, {Name: "string", Value: "the Go type's own"}, {Name: "title", Value: "a title"}}
	for _, other := range []*core.World{restored, loaded} {
		if got := other.Inspect(id); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestDiffLooksAtEverySection(t *testing.T) {
	for _, s := range sections {
		found := false
		for _, other := range diffOrder {
			found = found || other == s
		}
		if !found {
			t.Errorf("diffOrder lacks %T", s)
		}
	}
}
