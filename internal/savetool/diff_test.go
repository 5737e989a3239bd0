package savetool_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

func TestDiffAgreesWithThatOfWorlds(t *testing.T) {
	rounds, equal := uint64(1200), uint64(0)
	if testing.Short() {
		rounds = 300
	}
	for seed := range rounds {
		a, b := newGame(t, "here"), newGame(t, "there", ecs.Tracked())
		for side, g := range []*game{a, b} {
			g.play(seed, int(seed%60))
			// One game in three takes another turn before both go on alike.
			g.play(seed<<8+uint64(side), int(seed>>side)%3%2)
			g.play(^seed, int(seed%4))
		}
		want, err := ecs.Diff(a.World, b.World)
		must(t, err)
		saveA, saveB := saveOf(t, a.World), saveOf(t, b.World)
		got, reversed := differences(t, saveA, saveB), differences(t, saveB, saveA)
		if (want == nil) != (got == nil) || (want == nil) != (reversed == nil) {
			t.Fatalf("seed %d: got %q and %q, want %v", seed, got, reversed, want)
		}
		if want == nil {
			equal++
			continue
		}
		start := strings.TrimSuffix(ecs.Difference{Entity: want.Entity, Component: want.Component}.String(), ":  != ")
		if !slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line, start) }) {
			t.Fatalf("seed %d: none of %q is at the place of %v", seed, got, want)
		}
		shown(t, saveA)
	}
	if equal < rounds/10 || equal > rounds*9/10 {
		t.Errorf("%d of %d pairs are equal, which tests little", equal, rounds)
	}
}

func TestDiffNamesThePlace(t *testing.T) {
	type (
		before struct {
			Points int32
			Name   string
			Gone   bool
		}
		after struct {
			Name   string
			Added  uint8
			Marker tag
			Points int32
		}
		reordered struct {
			Gone   bool
			Name   string
			Points int32
		}
		widened struct {
			Points int64
			Name   string
			Gone   bool
		}
		xy   struct{ X, Y int8 }
		yx   struct{ Y, X int8 }
		text string
	)
	twice := func(w *ecs.World) *ecs.World {
		_, err := ecs.Clone(w, ecs.EntityFromBits(1<<32))
		must(t, err)
		return w
	}
	long := strings.Repeat("a", 1000)
	for _, c := range []struct {
		a, b *ecs.World
		want []string
	}{
		{holding(t, before{1, "a", true}), holding(t, reordered{true, "a", 1}), nil},
		{twice(holding(t, before{Points: 1})), twice(holding(t, after{Points: 2})), []string{
			"entity 0v1 v.Gone: present != absent", "entity 0v1 v.Added: absent != present", "entity 0v1 v.Points: 1 != 2", "entity 1v1 v.Points: 1 != 2",
		}},
		{twice(holding(t, before{})), twice(holding(t, widened{})), []string{"entity 0v1 v.Points: of type int32 != of type int64"}},
		{holding(t, [2]int8{}), holding(t, [3]int8{}), []string{"entity 0v1 v: length 2 != length 3"}},
		{holding(t, []int8{1, 2, 3}), holding(t, []int8{1, -3}), []string{"entity 0v1 v[1]: 2 != -3", "entity 0v1 v: length 3 != length 2"}},
		{holding(t, map[xy]int{{1, 2}: 3, {4, 5}: 6}), holding(t, map[yx]int{{2, 1}: 3, {5, 4}: 7}), []string{`entity 0v1 v[{"X": 4, "Y": 5}]: 6 != 7`}},
		{holding(t, map[string]int{"\x1b": 1}), holding(t, map[string]int{}), []string{`entity 0v1 v["\x1b"]: present != absent`}},
		{holding(t, pair{F: math.NaN()}), holding(t, pair{F: math.Float64frombits(0xfff8 << 48)}), []string{
			"entity 0v1 v.F: NaN (bytes 010000000000f87f) != NaN (bytes 000000000000f8ff)",
		}},
		{holding(t, text(long+"b")), holding(t, text(long)), []string{
			`entity 0v1 v: "aaaaaaaaaaaaaaaaaaaaaaaaab" (from byte 975 of 1001) != "aaaaaaaaaaaaaaaaaaaaaaaaa" (from byte 975 of 1000)`,
		}},
		{holding(t, tag{}, ecs.Sparse()), holding(t, tag{}, ecs.Toggled()), []string{"entity 0v1 v: sparse != not sparse", "entity 0v1 v: not toggled != toggled"}},
		{holding(t, xy{}), holding(t, xy{}, ecs.Transient()), []string{"entity 0v1 v: not transient != transient"}},
		{holding(t, tag{}), ecs.NewWorld(), []string{"entity 0v1: alive != dead"}},
	} {
		if got := differences(t, saveOf(t, c.a), saveOf(t, c.b)); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
