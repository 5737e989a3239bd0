package systems_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
)

// A path shows exactly which values were multiplied, and in which order.
type path string

func (p path) Mul(child path) path { return p + "/" + child }

func pathOf(w *ecs.World, e ecs.Entity) path {
	var parts []string
	for ; !e.IsZero(); e = ecs.Parent(w, e) {
		if p, has := ecs.Get[path](w, e); has {
			parts = append(parts, string(p))
		}
	}
	slices.Reverse(parts)
	return path(strings.Join(parts, "/"))
}

func TestGlobalsFollowEveryKindOfChange(t *testing.T) {
	w, random := ecs.NewWorld(), rand.New(rand.NewPCG(5, 6))
	step := schedule(t, w, must(systems.Propagate[path](w)))
	es := make([]ecs.Entity, 1500)
	ecs.SpawnBatch1(w, es, path("."))
	for frame := range 60 {
		for range []int{2000, 0, 1, 30}[frame%4] {
			i, name := random.IntN(len(es)), path(rune('a'+random.IntN(26)))
			if !w.Alive(es[i]) {
				es[i] = ecs.Spawn2(w, name, systems.Global[path]{})
			}
			switch e := es[i]; random.IntN(12) {
			case 0:
				check(ecs.Remove[path](w, e))
			case 1:
				check(ecs.Remove[systems.Global[path]](w, e))
			case 2:
				check(ecs.SetParent(w, e, ecs.Entity{}))
			case 3:
				w.Despawn(e)
			case 4:
				check(w.SetEntityEnabled(e, random.IntN(2) == 0))
			case 5, 6:
				check(ecs.Add(w, e, name))
			default:
				_ = ecs.SetParent(w, e, es[random.IntN(len(es))]) // refused for the dead and for cycles
			}
		}
		step(0)
		for _, e := range es {
			if got := get[systems.Global[path]](w, e).Value; ecs.Has[path](w, e) && got != pathOf(w, e) {
				t.Fatalf("frame %d: %v has %q, want %q", frame, e, got, pathOf(w, e))
			}
		}
	}
}

func TestUnchangedSubtreesAreSkipped(t *testing.T) {
	w := ecs.NewWorld()
	step := schedule(t, w, must(systems.Propagate[path](w)))
	es := make([]ecs.Entity, 7)
	ecs.SpawnBatch1(w, es, path("x"))
	for i := 1; i < len(es); i++ {
		check(ecs.SetParent(w, es[i], es[(i-1)/2]))
	}
	changed := ecs.NewQuery0(w, ecs.Changed[systems.Global[path]]())
	recomputed := func() (all []ecs.Entity) {
		step(0)
		changed.Each(w, func(e ecs.Entity) { all = append(all, e) })
		return all
	}
	if first, second := recomputed(), recomputed(); len(first) != 7 || len(second) != 0 {
		t.Errorf("recomputed %v and then %v", first, second)
	}
	check(ecs.Add(w, es[2], path("y")))
	if got, want := recomputed(), []ecs.Entity{es[2], es[5], es[6]}; !slices.Equal(got, want) {
		t.Errorf("recomputed %v, want %v", got, want)
	}
}

func TestDeepChainIsPropagated(t *testing.T) {
	w := ecs.NewWorld()
	step := schedule(t, w, must(systems.Propagate[systems.Transform2](w)))
	es := make([]ecs.Entity, 50_000)
	ecs.SpawnBatch1(w, es, systems.NewTransform2(systems.Vec2{X: 1}, 0, 1))
	for i := 1; i < len(es); i++ {
		check(ecs.SetParent(w, es[i], es[i-1]))
	}
	step(0)
	if got := get[systems.Global[systems.Transform2]](w, es[len(es)-1]).Value.Origin.X; got != 50_000 {
		t.Errorf("the last is at %v", got)
	}
}

func TestChildrenTurnAndMoveWithTheirParentInSpace(t *testing.T) {
	w := ecs.NewWorld()
	propagate := must(systems.Propagate[systems.Transform3](w))
	step := schedule(t, w, systems.Move3(w), systems.Place3(w), propagate)
	// A third of a turn about the diagonal takes X to Y, Y to Z and Z to X.
	turned := systems.NewTransform3(systems.Vec3{}, systems.Vec3{X: 1, Y: 1, Z: 1}, 2*math.Pi/3, 2)
	parent := ecs.Spawn3(w, turned, systems.Position3{}, systems.Velocity3{X: 10})
	child := ecs.Spawn1(w, systems.NewTransform3(systems.Vec3{X: 1}, systems.Vec3{Z: 5}, math.Pi/2, 1))
	check(ecs.SetParent(w, child, parent))
	step(time.Second)
	got := get[systems.Global[systems.Transform3]](w, child).Value.Apply(systems.Vec3{X: 3, Z: 4})
	if want := (systems.Vec3{X: 18, Y: 2, Z: 6}); got.Sub(want).Len() > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPropagateRefusesATypeInUseUntracked(t *testing.T) {
	w := ecs.NewWorld()
	ecs.Spawn1(w, path("early"))
	if _, err := systems.Propagate[path](w); err == nil || !strings.Contains(err.Error(), "before its types are first used") {
		t.Errorf("got %v", err)
	}
}
