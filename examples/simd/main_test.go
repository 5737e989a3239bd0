package main

import (
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

const testDrag, testDelta = 0.99, 1.0 / 60

func newParticles(n int) (*ecs.World, *ecs.Query2[position, velocity]) {
	w := ecs.NewWorld()
	for i := range n {
		x := float32(i)
		ecs.Spawn2(w, position{x, -x, 1}, velocity{0.1 * x, 1 / (x + 1), -3})
	}
	return w, ecs.NewQuery2(w, ecs.Write[position](), ecs.Write[velocity]())
}

// stepEach is step, one particle at a time.
func stepEach(scope ecs.Scope, particles *ecs.Query2[position, velocity], drag, dt float32) {
	particles.Each(scope, func(_ ecs.Entity, p *position, v *velocity) {
		v.X, v.Y, v.Z = v.X*drag, v.Y*drag, v.Z*drag
		p.X, p.Y, p.Z = p.X+float32(v.X*dt), p.Y+float32(v.Y*dt), p.Z+float32(v.Z*dt)
	})
}

func TestStepGivesTheBitsOfAPlainLoop(t *testing.T) {
	for _, n := range []int{1, 2, 3, 8, 11, 1024, 2501} {
		w, particles := newParticles(n)
		plain, plainParticles := newParticles(n)
		for range 20 {
			step(w, particles, testDrag, testDelta)
			stepEach(plain, plainParticles, testDrag, testDelta)
		}
		plainParticles.Each(plain, func(e ecs.Entity, wantP *position, wantV *velocity) {
			p, _ := ecs.Get[position](w, e)
			v, _ := ecs.Get[velocity](w, e)
			if p != *wantP || v != *wantV {
				t.Errorf("%v of %d: got %v and %v, want %v and %v", e, n, p, v, *wantP, *wantV)
			}
		})
	}
}

// The drag is 1 here, because velocities that have all but vanished are slow to multiply.
func BenchmarkStep(b *testing.B) {
	w, particles := newParticles(16384)
	b.Run("chunks", func(b *testing.B) {
		for b.Loop() {
			step(w, particles, 1, testDelta)
		}
	})
	b.Run("each", func(b *testing.B) {
		for b.Loop() {
			stepEach(w, particles, 1, testDelta)
		}
	})
}
