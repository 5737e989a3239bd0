package systems

import (
	"math"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// Transform2 places an entity in its parent's plane: X and Y are its axes there, and Origin is where they meet.
// The zero value shrinks everything to a point, so start from [NewTransform2].
type Transform2 struct{ X, Y, Origin Vec2 }

// NewTransform2 returns the transform that scales, turns from X towards Y by an angle in radians, and then moves to origin.
// For an angle other than 0 it uses math.Sincos, whose last bit can differ between processors.
func NewTransform2(origin Vec2, angle, scale float64) Transform2 {
	sin, cos := math.Sincos(angle)
	return Transform2{Vec2{cos, sin}.Scale(scale), Vec2{0 - sin, cos}.Scale(scale), origin}
}

// Apply returns where a point of t's plane is in its parent's.
func (t Transform2) Apply(point Vec2) Vec2 { return t.turn(point).Add(t.Origin) }

// Mul returns the transform that applies child and then t.
func (t Transform2) Mul(child Transform2) Transform2 {
	var both Transform2
	both.setProduct(&t, &child)
	return both
}

func (t *Transform2) setProduct(parent, child *Transform2) {
	t.X, t.Y, t.Origin = parent.turn(child.X), parent.turn(child.Y), parent.turn(child.Origin).Add(parent.Origin)
}

func (t *Transform2) turn(v Vec2) Vec2 { return t.X.Scale(v.X).Add(t.Y.Scale(v.Y)) }

// Transform3 is [Transform2] in space. Start from [NewTransform3].
type Transform3 struct{ X, Y, Z, Origin Vec3 }

// NewTransform3 is [NewTransform2] in space. It turns about an axis of any length, by the
// right-hand rule, and not at all if the axis is zero.
func NewTransform3(origin, axis Vec3, angle, scale float64) Transform3 {
	sin, cos := math.Sincos(angle)
	axis = axis.Unit()
	turn := func(v Vec3) Vec3 {
		side := axis.Cross(v)
		return v.Add(side.Scale(sin)).Add(axis.Cross(side).Scale(1 - cos)).Scale(scale)
	}
	return Transform3{turn(Vec3{X: 1}), turn(Vec3{Y: 1}), turn(Vec3{Z: 1}), origin}
}

// Apply returns where a point of t's space is in its parent's.
func (t Transform3) Apply(point Vec3) Vec3 { return t.turn(point).Add(t.Origin) }

// Mul returns the transform that applies child and then t.
func (t Transform3) Mul(child Transform3) Transform3 {
	var both Transform3
	both.setProduct(&t, &child)
	return both
}

func (t *Transform3) setProduct(parent, child *Transform3) {
	t.X, t.Y, t.Z = parent.turn(child.X), parent.turn(child.Y), parent.turn(child.Z)
	t.Origin = parent.turn(child.Origin).Add(parent.Origin)
}

func (t *Transform3) turn(v Vec3) Vec3 { return t.X.Scale(v.X).Add(t.Y.Scale(v.Y)).Add(t.Z.Scale(v.Z)) }

// Place2 returns the system "systems.Place2", which copies [Position2] to the Origin of [Transform2],
// so that what [Move2] moves takes its children along. Make it after [Propagate], and add it before.
func Place2(w *ecs.World, filters ...ecs.Filter) scheduler.System {
	return place(w, "systems.Place2", filters, func(t *Transform2, p *Position2) { t.Origin = Vec2(*p) })
}

// Place3 is [Place2] in space.
func Place3(w *ecs.World, filters ...ecs.Filter) scheduler.System {
	return place(w, "systems.Place3", filters, func(t *Transform3, p *Position3) { t.Origin = Vec3(*p) })
}

func place[T, P any](w *ecs.World, name string, filters []ecs.Filter, set func(*T, *P)) scheduler.System {
	placed := ecs.NewQuery2(w, ecs.Write[T](), ecs.Read[P](), filters...)
	return scheduler.System{Name: name, Split: placed, Run: func(job *scheduler.Job) error {
		placed.Each(job, func(_ ecs.Entity, t *T, p *P) { set(t, p) })
		return nil
	}}
}
