package ecsjson_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
)

func readBack(t testing.TB, w *ecs.World) *ecs.World {
	t.Helper()
	again := newWorld(t)
	spawn(t, again, written(t, w))
	return again
}

func TestValuesSurviveToTheLastBit(t *testing.T) {
	w := newWorld(t)
	e := ecs.Spawn1(w, Exact{
		Floats: []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.MaxFloat64, 0.1},
		Big:    math.MinInt64 + 1, Huge: math.MaxUint64, hidden: -3,
		When: time.Date(2030, 1, 2, 3, 4, 5, 6, time.FixedZone("", -5400)), Address: netip.MustParseAddr("2001:db8::1"),
	})
	must(t, ecs.Add(w, e, ecs.Share(Squad{e})))
	ecs.SetResource(w, Bag{[]string{}, map[ecs.Entity]float32{e: 1, {}: 2}})
	expect(t, "the checksum", checksum(t, readBack(t, w)), checksum(t, w))
}

// randomWorld has entities whose Health numbers them, with all that a file can say of their flags, families and links.
func randomWorld(t *testing.T, r *rand.Rand) *ecs.World {
	w := newWorld(t)
	mana, _ := w.Type("mana")
	es := make([]ecs.Entity, 120)
	for i := range es {
		es[i] = ecs.Spawn1(w, Health{Points: i})
	}
	r.Shuffle(len(es), func(i, j int) { es[i], es[j] = es[j], es[i] })
	for i := 1; i < 80; i++ { // This chain is deeper than a file nests.
		must(t, ecs.SetParent(w, es[i], es[i-1]))
	}
	for range 300 {
		e, other := es[r.IntN(len(es))], es[r.IntN(12)*10]
		// Cycles, dead entities and absent components are refused, which does no harm.
		switch r.IntN(9) {
		case 0:
			_ = ecs.SetParent(w, es[80+r.IntN(40)], other)
		case 1, 2:
			_ = ecs.Relate(w, e, other, Follows{})
		case 3:
			_ = ecs.Relate(w, e, other, DockedAt{r.IntN(9)})
		case 4:
			_ = ecs.Add(w, e, Target{other})
		case 5:
			_ = errors.Join(mana.Add(e, r.Float32()), mana.SetEnabled(w, e, r.IntN(2) == 0))
		case 6:
			_ = w.SetEntityEnabled(e, false)
		case 7:
			_ = ecs.Add(w, e, Bag{Threat: map[ecs.Entity]float32{e: 1, other: 2}})
		default:
			if r.IntN(5) == 0 {
				w.Despawn(es[80+r.IntN(40)])
			}
		}
	}
	return w
}

// describe says all of a random world in terms of its entities' numbers. The dead count as none.
func describe(w *ecs.World) map[int]string {
	mana, _ := w.Type("mana")
	numbers := func(es ...ecs.Entity) (all []int) {
		for _, e := range es {
			if health, alive := ecs.Get[Health](w, e); alive {
				all = append(all, health.Points)
			}
		}
		return all
	}
	all := map[int]string{}
	ecs.NewQuery1(w, ecs.Read[Health](), ecs.IncludeDisabled()).Each(w, func(e ecs.Entity, health *Health) {
		level, _ := mana.Get(w, e)
		threats := map[int]float32{}
		for enemy, threat := range get[Bag](w, e).Threat {
			for _, number := range numbers(enemy) {
				threats[number] = threat
			}
		}
		text := fmt.Sprint(ecs.EntityEnabled(w, e), level, mana.Enabled(w, e), threats, numbers(get[Target](w, e).Entity), numbers(children(w, e)...),
			numbers(slices.Collect(ecs.Targets[Follows](w, e))...), numbers(slices.Collect(ecs.Sources[Follows](w, e))...))
		for source := range ecs.Sources[DockedAt](w, e) {
			bay, _ := ecs.GetRelation[DockedAt](w, source, e)
			text += fmt.Sprint(numbers(source), bay)
		}
		all[health.Points] = text
	})
	return all
}

func TestFlagsFamiliesAndLinksSurviveInOrderAndTheTextStaysTheSame(t *testing.T) {
	for seed := range uint64(10) {
		w := randomWorld(t, rand.New(rand.NewPCG(seed, 0)))
		before, text := checksum(t, w), written(t, w)
		expect(t, "having deep families and reordered links", strings.Contains(text, `"parent"`) && strings.Contains(text, `"order"`), true)
		again := readBack(t, w)
		expect(t, "the world that was read back", describe(again), describe(w))
		expect(t, "its text", written(t, again), text)
		expect(t, "the checksum of the original", checksum(t, w), before)
	}
}

func TestAnEditChangesFewLines(t *testing.T) {
	w := newWorld(t)
	first := ecs.Spawn1(w, Name("first"))
	spawn(t, w, squad)
	last := ecs.Spawn1(w, Bag{Items: slices.Repeat([]string{"arrow"}, 50)})
	before := written(t, w)
	w.Despawn(first)
	get[Bag](w, last).Items[49] = "bolt"
	const removed = "    {\n      \"components\": {\n        \"Name\": \"first\"\n      }\n    },\n"
	expect(t, "the text", written(t, w), strings.NewReplacer(removed, "", "\"arrow\"\n", "\"bolt\"\n").Replace(before))
}

func TestWhatBelongsToOneProcessIsLeftOut(t *testing.T) {
	w, plain := newWorld(t), newWorld(t)
	ecs.Spawn4(w, Sprite{new(1)}, Selected{}, Drawn{2, Sprite{new(1)}}, Scripted{})
	ecs.SetResource(w, Selected{})
	spawn(t, plain, `{"entities": [{"components": {"Drawn": {"Layer": 2}, "Scripted": {}}}]}`)
	expect(t, "the text", written(t, w), written(t, plain))

	// A file may give such components all the same.
	e := spawn(t, w, `{"entities": [{"id": "e", "components": {"Selected": {}, "Sprite": {}}}]}`).Entities["e"]
	expect(t, "having them", ecs.Has[Selected](w, e) && ecs.Has[Sprite](w, e), true)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestWriteReportsWhatItCannotWrite(t *testing.T) {
	w := newWorld(t)
	err := ecsjson.Write(writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe }), w)
	expect(t, "being the writer's error", errors.Is(err, io.ErrClosedPipe), true)

	e := ecs.Spawn1(w, Scripted{func() {}})
	var text strings.Builder
	err = ecsjson.Write(&text, w)
	expect(t, "being ErrOpaque", errors.Is(err, ecs.ErrOpaque), true)
	expectWords(t, err, "ecsjson_test.Scripted of entity "+e.String()+": Run|ecs.Transient")
	expect(t, "the text", text.String(), "")
}
