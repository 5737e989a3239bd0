package commands_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type (
	partA int
	partB int
	partC int
	// refers holds an entity in each place where Apply must find it.
	refers struct {
		field ecs.Entity
		Array [2]ecs.Entity
		Slice []struct{ Inner ecs.Entity }
		Map   map[ecs.Entity]ecs.Entity
	}
)

func referTo(e ecs.Entity) refers {
	return refers{e, [2]ecs.Entity{1: e}, []struct{ Inner ecs.Entity }{{e}}, map[ecs.Entity]ecs.Entity{e: e}}
}

func apply(t *testing.T, list *commands.List, w *ecs.World) {
	t.Helper()
	if err := list.Apply(w); err != nil {
		t.Fatal(err)
	}
}

// expectText compares values as they are printed.
func expectText(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func valuesOf(w *ecs.World, e ecs.Entity) (values []any) {
	for _, c := range w.Components(e) {
		values = append(values, c.Value)
	}
	return values
}

func TestAPlaceholderBecomesItsEntityEverywhereInItsList(t *testing.T) {
	w := ecs.NewWorld()
	var list commands.List
	placeholder := list.Spawn()
	commands.SetParent(&list, commands.Spawn1(&list, referTo(placeholder)), placeholder)
	commands.SetResource(&list, referTo(placeholder))
	expectText(t, "alive before Apply", w.Alive(placeholder), false)
	apply(t, &list, w)

	child, value, err := ecs.NewQuery1(w, ecs.Read[refers]()).Single(w)
	parent := ecs.Parent(w, child)
	resource, _ := ecs.GetResource[refers](w)
	expectText(t, "the error, and who is alive", []any{err, w.Alive(parent), w.Alive(placeholder)}, []any{nil, true, false})
	expectText(t, "the component", *value, referTo(parent))
	expectText(t, "the resource", resource, referTo(parent))
}

func TestAPlaceholderIsRefusedOutsideItsList(t *testing.T) {
	w := ecs.NewWorld()
	var list, other commands.List
	applied := list.Spawn()
	apply(t, &list, w)
	reset := list.Spawn()
	list.Reset()
	for _, stray := range []ecs.Entity{applied, reset, other.Spawn()} {
		own := list.Spawn() // has the same position in its list
		commands.Add(&list, stray, partA(1))
		commands.SetParent(&list, own, stray)
		commands.Add(&list, own, referTo(stray))
		commands.Add(&list, commands.Spawn1(&list, referTo(stray)), partA(1))
		list.Despawn(stray)
		for _, err := range []error{list.Apply(w), ecs.Add(w, stray, partA(1))} {
			if !errors.Is(err, ecs.ErrPlaceholder) || !strings.Contains(err.Error(), "only in the list that made it") {
				t.Errorf("the error is %v", err)
			}
		}
		expectText(t, "skipped", len(list.Skipped()), 6)
	}
	expectText(t, "entities, and those with any component",
		[]int{w.Len(), ecs.NewQuery0(w, ecs.AnyOf(ecs.With[partA](), ecs.With[refers](), ecs.With[ecs.ChildOf]())).Count(w)}, []int{4, 0})
}

func TestNoneOfAnEntitysCommandsIsLost(t *testing.T) {
	w := ecs.NewWorld()
	first, second := ecs.Spawn1(w, partA(0)), ecs.Spawn1(w, partA(0))
	var list commands.List
	commands.Add(&list, first, partB(9))
	commands.Add(&list, first, partB(1))
	commands.Add(&list, first, partC(2))
	commands.Remove[partA](&list, first)
	commands.Add(&list, second, partB(1))
	commands.Remove[partB](&list, second)
	commands.Remove[partA](&list, second)
	expectText(t, "Len", list.Len(), 7)
	apply(t, &list, w)
	expectText(t, "the values", []any{valuesOf(w, first), valuesOf(w, second), w.Alive(second), list.Len()}, "[[1 2] [] true 0]")
}

func TestSkippedAndRefusedCommandsAreReportedAndTheRestApplied(t *testing.T) {
	w := ecs.NewWorld()
	x, y, dead := w.Spawn(), w.Spawn(), w.Spawn()
	var list commands.List
	list.Despawn(dead)
	commands.Add(&list, dead, partA(1))
	commands.SetParent(&list, x, y)
	commands.SetParent(&list, y, x)
	commands.Add(&list, x, partA(2))
	err := list.Apply(w)
	skipped := list.Skipped()
	if !errors.Is(err, ecs.ErrCycle) || len(skipped) != 2 || !errors.Is(skipped[1].Err, ecs.ErrCycle) {
		t.Fatalf("Apply returned %v and skipped %v", err, skipped)
	}
	expectText(t, "the refused command", []any{skipped[1].Command, skipped[1].Entity}, []any{"SetParent", y})
	expectText(t, "the skipped command", skipped[0], commands.Skip{Command: "Add", Component: "commands_test.partA", Entity: dead})
	expectText(t, "the parents and the value", []any{ecs.Parent(w, x), ecs.Parent(w, y), valuesOf(w, x)}, []any{y, "none", "[2]"})
	apply(t, &list, w)
	expectText(t, "skipped by the next Apply", list.Skipped(), "[]")
}

func TestAListServesOneWorldAfterAnother(t *testing.T) {
	table, sparse := ecs.NewWorld(), ecs.NewWorld()
	if err := ecs.Register[partA](sparse, ecs.Sparse()); err != nil {
		t.Fatal(err)
	}
	var list commands.List
	for i, w := range []*ecs.World{table, sparse, table, sparse} {
		commands.Add(&list, commands.Spawn1(&list, partA(1)), partB(2))
		apply(t, &list, w)
		expectText(t, "the matches", ecs.NewQuery2(w, ecs.Read[partA](), ecs.Read[partB]()).Count(w), 1+i/2)
		w.Shrink()
	}
}

func TestAMistakeInATypeShowsBeforeAnyCommandIsApplied(t *testing.T) {
	for word, record := range map[string]func(*commands.List, ecs.Entity){
		"two values": func(list *commands.List, _ ecs.Entity) { commands.Spawn2(list, partA(1), partA(2)) },
		"Toggled":    func(list *commands.List, e ecs.Entity) { commands.SetEnabled[partA](list, e, true) },
		"Relation":   func(list *commands.List, e ecs.Entity) { commands.Relate(list, e, e, partA(1)) },
	} {
		w := ecs.NewWorld()
		var list commands.List
		record(&list, commands.Spawn1(&list, partA(0)))
		func() {
			defer func() { expectText(t, "the panic naming "+word, strings.Contains(fmt.Sprint(recover()), word), true) }()
			apply(t, &list, w)
		}()
		expectText(t, "Len", w.Len(), 0)
	}
}
