package ecs_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

func TestPlaceholderKeysThatCollideKeepTheLastSpawn(t *testing.T) {
	type squad struct{ Ranks map[ecs.Entity]int }
	for range 50 {
		w := ecs.NewWorld()
		model, leader := w.Spawn(), w.Spawn()
		var list commands.List
		list.Despawn(model)
		ranks := map[ecs.Entity]int{}
		for rank := range 4 {
			ranks[commands.Clone(&list, model)] = rank
		}
		commands.Add(&list, leader, squad{ranks})
		check(list.Apply(w))
		if got, _ := ecs.Get[squad](w, leader); fmt.Sprint(got.Ranks) != "map[none:3]" {
			t.Fatal(got)
		}
	}
}

func TestCloneTranslatesEntriesWithNaNKeys(t *testing.T) {
	type byDistance map[float64]ecs.Entity
	w := ecs.NewWorld()
	e := w.Spawn()
	check(ecs.Add(w, e, byDistance{math.NaN(): e}))
	clone, err := ecs.Clone(w, e)
	check(err)
	if got, _ := ecs.Get[byDistance](w, clone); fmt.Sprint(got) != fmt.Sprintf("map[NaN:%v]", clone) {
		t.Error(got)
	}
}

func TestSharedNaNsAreOneGroupByEveryRoad(t *testing.T) {
	type finish struct{ Gloss float64 }
	w, nan := ecs.NewWorld(), finish{math.NaN()}
	check(ecs.Register[ecs.Shared[finish]](w, ecs.Tracked()))
	first := ecs.Spawn1(w, ecs.Share(nan))
	ecs.Spawn1(w, ecs.Share(nan))
	_, err := ecs.Clone(w, first)
	check(err)
	expect := func(when string) {
		t.Helper()
		var sizes []int
		for _, holders := range ecs.Groups[finish](w) {
			sizes = append(sizes, len(holders))
		}
		if holders := slices.Collect(ecs.Holders(w, nan)); !slices.Equal(sizes, []int{3}) || len(holders) != 3 {
			t.Errorf("%s: groups of %v, and the holders %v", when, sizes, holders)
		}
	}
	expect("at first")

	changed := ecs.NewQuery1(w, ecs.Read[ecs.Shared[finish]](), ecs.Changed[ecs.Shared[finish]]())
	changed.Each(w, func(ecs.Entity, *ecs.Shared[finish]) {})
	ecs.NewQuery1(w, ecs.Write[ecs.Shared[finish]]()).Each(w, func(_ ecs.Entity, s *ecs.Shared[finish]) { *s = ecs.Share(nan) })
	if n := changed.Count(w); n != 0 {
		t.Errorf("writing the same NaN changed %d values", n)
	}

	var snapshot ecs.Snapshot
	check(w.Snapshot(&snapshot))
	check(w.Restore(&snapshot))
	expect("after Restore")
	var save bytes.Buffer
	check(w.Save(&save))
	check(w.Load(&save))
	expect("after Load")
}

// rowsOfAChunk returns the rows in the first chunk of many entities with a T.
func rowsOfAChunk[T any]() (rows int) {
	w := ecs.NewWorld()
	ecs.SpawnBatch1(w, make([]ecs.Entity, 1100), *new(T))
	ecs.NewQuery1(w, ecs.Read[T]()).Chunks(w, func(entities []ecs.Entity, _ []T) { rows = max(rows, len(entities)) })
	return rows
}

func TestChunksHoldTheSameRowsOnEveryPlatform(t *testing.T) {
	type padded struct {
		Team  int32
		State [7]float64
		Flags int32
	}
	type endsEmpty struct {
		State [8]int
		Tag   struct{}
	}
	got := []int{rowsOfAChunk[padded](), rowsOfAChunk[endsEmpty](), rowsOfAChunk[[8]int](), rowsOfAChunk[[5]string](), rowsOfAChunk[[6][]byte]()}
	if want := []int{512, 512, 1024, 512, 256}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
