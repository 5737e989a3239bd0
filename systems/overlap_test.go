package systems_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

func touching(w *ecs.World, es []ecs.Entity) map[[2]ecs.Entity]bool {
	positions, colliders := make([]systems.Vec2, len(es)), make([]systems.Collider, len(es))
	for i, e := range es {
		positions[i], colliders[i] = systems.Vec2(get[systems.Position2](w, e)), get[systems.Collider](w, e)
	}
	pairs := map[[2]ecs.Entity]bool{}
	for i, a := range colliders {
		for j, b := range colliders {
			if es[i].Compare(es[j]) < 0 && a.Radius >= 0 && b.Radius >= 0 && a.Layers&b.Ignores == 0 && b.Layers&a.Ignores == 0 &&
				positions[i].Sub(positions[j]).Len() <= a.Radius+b.Radius {
				pairs[[2]ecs.Entity{es[i], es[j]}] = true
			}
		}
	}
	return pairs
}

func TestOverlapEventsAddUpToThePairsThatTouch(t *testing.T) {
	w, random := ecs.NewWorld(), rand.New(rand.NewPCG(3, 4))
	overlaps := ecs.NewEventReader[systems.Overlap](w)
	step := schedule(t, w, systems.BuildGrid[systems.Collider](w, 1), systems.DetectOverlaps(w))
	radii := []float64{0, 0.5, 0.5, 0.5, 0.25, 1, 6, -0.25, math.NaN()}
	es, told := make([]ecs.Entity, 1100), map[[2]ecs.Entity]bool{}
	for frame := range 6 {
		for i, e := range es {
			at := systems.Position2{X: float64(random.IntN(200)-100) / 2, Y: float64(random.IntN(200)-100) / 2}
			if frame == 0 || random.IntN(10) == 0 {
				w.Despawn(e)
				es[i] = ecs.Spawn2(w, at, systems.Collider{Radius: radii[random.IntN(len(radii))], Layers: random.Uint32N(4), Ignores: random.Uint32N(2)})
			} else if random.IntN(4) == 0 {
				ecs.Mut[systems.Position2](w, e).X += 0.5
			}
		}
		step(0)
		for o := range overlaps.Read(w) {
			pair := [2]ecs.Entity{o.A, o.B}
			if told[pair] == o.Began {
				t.Fatalf("frame %d: %+v is no news", frame, o)
			}
			if delete(told, pair); o.Began {
				told[pair] = true
			}
		}
		if want := touching(w, es); len(want) < 100 || !maps.Equal(told, want) {
			t.Fatalf("frame %d: the events leave %d pairs, want %d", frame, len(told), len(want))
		}
	}
}

func TestDetectOverlapsAsksForItsGrid(t *testing.T) {
	w := ecs.NewWorld()
	err := scheduler.RunOnce(w, systems.DetectOverlaps(w), scheduler.Frame{})
	if err == nil || !strings.Contains(err.Error(), "add systems.BuildGrid[systems.Collider]") {
		t.Errorf("got %v", err)
	}
}
