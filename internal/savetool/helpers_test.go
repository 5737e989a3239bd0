package savetool_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/savetool"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileOf(t testing.TB, w *ecs.World) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, w.Save(&file))
	return file.Bytes()
}

func saveOf(t testing.TB, w *ecs.World) *savetool.Save {
	t.Helper()
	s, err := savetool.Read(bytes.NewReader(fileOf(t, w)))
	must(t, err)
	return s
}

// holding returns a world of one entity, which has a value under the name "v".
func holding[T any](t testing.TB, v T, options ...ecs.ComponentOption) *ecs.World {
	w := ecs.NewWorld()
	must(t, ecs.Register[T](w, append(options, ecs.Name("v"))...))
	ecs.Spawn1(w, v)
	return w
}

func shown(t testing.TB, s *savetool.Save) string {
	t.Helper()
	var text strings.Builder
	must(t, s.Show(&text))
	if !json.Valid([]byte(text.String())) {
		t.Fatalf("not JSON: %s", text.String())
	}
	return text.String()
}

func differences(t testing.TB, a, b *savetool.Save) (lines []string) {
	t.Helper()
	must(t, savetool.Diff(a, b, func(d persist.Difference) bool {
		lines = append(lines, ecs.Difference{Entity: ecs.EntityFromBits(uint64(d.Entity)), Component: d.Name, Field: d.Field, A: d.A, B: d.B}.String())
		return true
	}))
	return lines
}

// The types of a random world.
type (
	spot  struct{ X, Y float32 }
	tag   struct{}
	fuse  int16
	owes  struct{ Coins []int }
	likes struct{}
	view  struct{ Window *int }
	ping  struct{ N int }
	pair  struct {
		At time.Time
		F  float64
	}
	soup struct {
		on     bool
		Text   string
		Nested []soup
		Stock  map[string]int64
		ByPair map[pair][]int8
		Friend ecs.Entity
		Born   time.Time
		Home   netip.Addr
		Look   [2]ecs.Shared[ecs.Shared[string]]
		Marks  []tag
		Wave   complex64
		View   view
	}
)

// A game makes changes that follow from a seed. Its values come from few, so that two games often agree.
type game struct {
	*ecs.World
	all    *ecs.Query0
	writer *ecs.EventWriter[ping]
	reader *ecs.EventReader[ping]
	// zone names the zone of all times, which no comparison sees.
	zone string
}

func newGame(t testing.TB, zone string, spotOptions ...ecs.ComponentOption) *game {
	w := ecs.NewWorld()
	must(t, errors.Join(
		ecs.Register[spot](w, spotOptions...), ecs.Register[fuse](w, ecs.Sparse(), ecs.Toggled()), ecs.Register[view](w, ecs.Transient()),
		ecs.Register[owes](w, ecs.Relation()), ecs.Register[likes](w, ecs.Relation(), ecs.Tracked()), ecs.Register[soup](w), ecs.Register[tag](w),
	))
	return &game{w, ecs.NewQuery0(w, ecs.IncludeDisabled()), ecs.NewEventWriter[ping](w), ecs.NewEventReader[ping](w), zone}
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func (g *game) changeSoup(rng *rand.Rand, s *soup, e ecs.Entity) {
	when := time.Unix(int64(rng.IntN(2)), 0).In(time.FixedZone(g.zone, pick(rng, 0, 3600)))
	float := pick(rng, 0, math.Copysign(0, -1), math.NaN(), math.Float64frombits(0x7ff8000000000002))
	pick(rng,
		func() { s.on = !s.on },
		func() { s.Text = pick(rng, "", "a", "\xff", strings.Repeat("long", 100)) },
		func() { s.Nested = pick(rng, nil, []soup{}, append(s.Nested, soup{})) },
		func() {
			s.Nested = append(s.Nested, soup{})
			g.changeSoup(rng, &s.Nested[0], e)
		},
		func() { s.Stock = pick(rng, nil, map[string]int64{}, map[string]int64{"a": 1, "b": rng.Int64N(2)}) },
		func() { s.ByPair = map[pair][]int8{{when, float}: {1}, {when, math.NaN()}: {pick[int8](rng, 1, 2)}} },
		func() { s.Friend = e },
		func() { s.Born = when },
		func() { s.Home = pick(rng, netip.Addr{}, netip.IPv4Unspecified(), netip.IPv6Loopback()) },
		func() {
			s.Look[rng.IntN(2)] = ecs.Share(ecs.Share(pick(rng, "", "stone", strings.Repeat("wood", 100))))
		},
		func() { s.Marks = make([]tag, rng.IntN(2)*70) },
		func() { s.Wave = complex(1, float32(float)) },
		func() { s.View.Window = new(rng.Int()) },
	)()
}

// play makes some changes. Refused ones are part of the play.
func (g *game) play(seed uint64, steps int) {
	w, rng := g.World, rand.New(rand.NewPCG(seed, 0))
	for range steps {
		var es []ecs.Entity
		g.all.Each(w, func(e ecs.Entity) { es = append(es, e) })
		if len(es) == 0 {
			es = append(es, w.Spawn())
		}
		e, other := pick(rng, es...), pick(rng, es...)
		changeSoup := func() {
			if !ecs.Has[soup](w, es[0]) {
				_ = ecs.Add(w, es[0], soup{})
			}
			g.changeSoup(rng, ecs.Mut[soup](w, es[0]), other)
		}
		pick(rng,
			changeSoup, changeSoup, changeSoup, changeSoup, changeSoup,
			func() { ecs.SpawnBatch1(w, make([]ecs.Entity, 2), spot{}) },
			func() { w.Despawn(e) },
			func() { w.Despawn(w.Spawn()) },
			func() { _ = ecs.Add(w, e, spot{X: float32(rng.IntN(2))}) },
			func() { _ = errors.Join(ecs.Add(w, e, tag{}), ecs.Remove[tag](w, e)) },
			func() { _ = ecs.Add(w, e, fuse(0)) },
			func() { _ = errors.Join(ecs.Remove[fuse](w, e), ecs.Add(w, e, fuse(0))) },
			func() { _ = ecs.SetEnabled[fuse](w, e, rng.IntN(2) == 0) },
			func() { _ = w.SetEntityEnabled(e, rng.IntN(2) == 0) },
			func() { _ = ecs.Add(w, es[0], view{new(rng.Int())}) },
			func() { _ = ecs.SetParent(w, e, es[0]) },
			func() { _ = ecs.Relate(w, es[0], e, owes{[]int{rng.IntN(2)}}) },
			func() { _ = ecs.Relate(w, e, other, likes{}) },
			func() {
				for _, target := range slices.Collect(ecs.Targets[likes](w, e)) {
					_ = errors.Join(ecs.Unrelate[likes](w, e, target), ecs.Relate(w, e, target, likes{}))
				}
			},
			func() { ecs.SetResource(w, fuse(rng.IntN(2))) },
			func() { ecs.SetResource(w, view{new(rng.Int())}) },
			func() { g.writer.Send(w, ping{rng.IntN(2)}) },
			func() { _ = slices.Collect(g.reader.Read(w)) },
		)()
	}
}
