package systems_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
)

func TestMovementIsSemiImplicitEulerBitForBit(t *testing.T) {
	w, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 1))
	vec := func() systems.Vec3 {
		return systems.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()}
	}
	flat := func(v systems.Vec3) systems.Vec2 { return systems.Vec2{X: v.X, Y: v.Y} }
	const dt = 0.017
	want := map[ecs.Entity]systems.Vec3{}
	for range 5003 {
		p, v, a := vec(), vec(), vec()
		e := ecs.Spawn6(w, systems.Position3(p), systems.Velocity3(v), systems.Acceleration3(a),
			systems.Position2(flat(p)), systems.Velocity2(flat(v)), systems.Acceleration2(flat(a)))
		want[e] = p.Add(v.Add(a.Scale(dt)).Scale(dt))
	}
	schedule(t, w, systems.Accelerate2(w), systems.Move2(w), systems.Accelerate3(w), systems.Move3(w))(17 * time.Millisecond)
	for e, p := range want {
		if p2, p3 := get[systems.Position2](w, e), get[systems.Position3](w, e); systems.Vec3(p3) != p || systems.Vec2(p2) != flat(p) {
			t.Fatalf("%v is at %v and %v, want %v", e, p2, p3, p)
		}
	}
}

func TestMovementHonorsFiltersSparseSetsAndTracking(t *testing.T) {
	type frozen struct{}
	w := ecs.NewWorld()
	check(ecs.Register[systems.Velocity2](w, ecs.Sparse()))
	check(ecs.Register[systems.Position2](w, ecs.Tracked()))
	ecs.Spawn3(w, systems.Position2{}, systems.Velocity2{X: 1}, frozen{})
	ecs.Spawn2(w, systems.Position2{}, systems.Velocity2{})
	moving := ecs.Spawn2(w, systems.Position2{}, systems.Velocity2{X: 1})
	changed := ecs.NewQuery0(w, ecs.Changed[systems.Position2]())
	changed.Each(w, func(ecs.Entity) {})

	schedule(t, w, systems.Move2(w, ecs.Without[frozen]()))(time.Second)
	var got []ecs.Entity
	changed.Each(w, func(e ecs.Entity) { got = append(got, e) })
	if !slices.Equal(got, []ecs.Entity{moving}) {
		t.Errorf("%v moved, want only %v", got, moving)
	}
}

func TestUnitOfNothingIsNothing(t *testing.T) {
	if a, b := (systems.Vec2{}).Unit(), (systems.Vec3{}).Unit(); a != (systems.Vec2{}) || b != (systems.Vec3{}) {
		t.Errorf("got %v and %v", a, b)
	}
	if got := (systems.Vec2{Y: -4}).Unit(); got != (systems.Vec2{Y: -1}) {
		t.Errorf("got %v", got)
	}
}
