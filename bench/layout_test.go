package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// extra makes a component of each type.
type extra[T any] struct{ X, Y float64 }

// extras has a function for each of 14 components, which registers it and returns how to add it.
var extras = []func(*ecs.World, ...ecs.ComponentOption) func(ecs.Entity){
	adder[[0]byte], adder[[1]byte], adder[[2]byte], adder[[3]byte], adder[[4]byte], adder[[5]byte], adder[[6]byte],
	adder[[7]byte], adder[[8]byte], adder[[9]byte], adder[[10]byte], adder[[11]byte], adder[[12]byte], adder[[13]byte],
}

func adder[T any](w *ecs.World, store ...ecs.ComponentOption) func(ecs.Entity) {
	must(ecs.Register[extra[T]](w, store...))
	return func(e ecs.Entity) { must(ecs.Add(w, e, extra[T]{})) }
}

// diversify gives entities the extras that spell out their position, so that there are so many kinds of them.
func diversify(w *ecs.World, es []ecs.Entity, kinds int, store ...ecs.ComponentOption) {
	var adds []func(ecs.Entity)
	for _, register := range extras {
		adds = append(adds, register(w, store...))
	}
	for i, e := range es {
		for bit, add := range adds {
			if i%kinds>>bit&1 == 1 {
				add(e)
			}
		}
	}
}

// fourShared returns a query over the four components that n entities of so many kinds share.
func fourShared(n, kinds int, store ...ecs.ComponentOption) func() {
	w, es := ecs.NewWorld(), make([]ecs.Entity, n)
	ecs.SpawnBatch4(w, es, position{}, velocity{1, 2}, health{}, extra[bool]{1, 1})
	diversify(w, es, kinds, store...)
	q := ecs.NewQuery4(w, ecs.Write[position](), ecs.Read[velocity](), ecs.Write[health](), ecs.Read[extra[bool]]())
	return func() { visitFour(w, q) }
}

//go:noinline
func visitFour(w *ecs.World, q *ecs.Query4[position, velocity, health, extra[bool]]) {
	q.Each(w, func(_ ecs.Entity, p *position, v *velocity, h *health, x *extra[bool]) {
		p.X += v.X
		h.X += x.X
	})
}

// No two entities have the same extras.
func BenchmarkFragmentation(b *testing.B) {
	for _, n := range []int{100, 10_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			eachStore(b, func(b *testing.B, store ...ecs.ComponentOption) {
				compare(b, n, side{"fragmented", nil, fourShared(n, n, store...)}, side{"whole", nil, fourShared(n, 1)})
			})
		})
	}
}

func BenchmarkTenThousandEmptyArchetypes(b *testing.B) {
	const n = 1000
	littered := newMovers(n)
	litter := make([]ecs.Entity, 10_000)
	ecs.SpawnBatch2(littered.w, litter, position{}, velocity{})
	diversify(littered.w, litter, len(litter))
	littered.move()
	littered.w.DespawnBatch(litter)
	compare(b, n, side{"littered", nil, littered.move}, side{"clean", nil, newMovers(n).move})
}

// Entities join 32 archetypes by turns, so that the chunks of one do not follow each other in memory. That shows once they outgrow the cache.
func BenchmarkArchetypesThatGrewTogether(b *testing.B) {
	for _, n := range []int{16_000, 256_000} {
		for _, shrink := range []bool{false, true} {
			b.Run(fmt.Sprintf("n=%d/shrunk=%t", n, shrink), func(b *testing.B) {
				many := newMovers(n)
				if diversify(many.w, many.es, 32); shrink {
					many.w.Shrink()
				}
				compare(b, n, side{"many", nil, many.move}, side{"one", nil, newMovers(n).move})
			})
		}
	}
}

// Each archetype has ten entities. Shrink lays their columns out in the order of visits.
func BenchmarkTenTimesTheArchetypes(b *testing.B) {
	frame := func(b *testing.B, archetypes int, shrink bool) side {
		m := newMovers(10 * archetypes)
		if diversify(m.w, m.es, archetypes); shrink {
			m.w.Shrink()
		}
		s := scheduler.New(m.w)
		b.Cleanup(s.Close)
		must(s.Add(scheduler.System{Name: "move", Split: m.q, Run: func(job *scheduler.Job) error {
			m.q.Each(job, func(_ ecs.Entity, p *position, v *velocity) { p.X += v.X })
			return nil
		}}))
		return side{fmt.Sprint(archetypes), nil, func() { must(s.Run(oneFrame)) }}
	}
	for _, shrink := range []bool{false, true} {
		b.Run(fmt.Sprint("shrunk=", shrink), func(b *testing.B) { compare(b, 1, frame(b, 10_000, shrink), frame(b, 1000, shrink)) })
	}
}

// The same growth in plain Go shows what the caches alone make of it.
func BenchmarkTenTimesTheSlices(b *testing.B) {
	frame := func(groups int) side {
		positions, velocities := make([][]position, groups), make([][]velocity, groups)
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(groups) {
			positions[i], velocities[i] = make([]position, 10, 16), make([]velocity, 10, 16)
		}
		return side{fmt.Sprint(groups), nil, func() {
			for i, ps := range positions {
				for j, v := range velocities[i][:len(ps)] {
					ps[j].X += v.X
				}
			}
		}}
	}
	compare(b, 1, frame(10_000), frame(1000))
}

// body keeps eight fields together. Its rival has a component for each.
type (
	body         struct{ A, B, C, D, E, F, G, H float64 }
	field[T any] float64
)

func BenchmarkArrayOfStructs(b *testing.B) {
	for _, n := range []int{10_000, 1_000_000} {
		w, es := ecs.NewWorld(), make([]ecs.Entity, n)
		ecs.SpawnBatch1(w, es, body{})
		ecs.SpawnBatch8(w, es, field[int8](0), field[int16](0), field[int32](0), field[int64](0),
			field[uint8](0), field[uint16](0), field[uint32](0), field[uint64](0))
		together, first := ecs.NewQuery1(w, ecs.Write[body]()), ecs.NewQuery1(w, ecs.Write[field[int8]]())
		apart := ecs.NewQuery8(w, ecs.Write[field[int8]](), ecs.Read[field[int16]](), ecs.Read[field[int32]](), ecs.Read[field[int64]](),
			ecs.Read[field[uint8]](), ecs.Read[field[uint16]](), ecs.Read[field[uint32]](), ecs.Read[field[uint64]]())

		b.Run(fmt.Sprintf("n=%d/fields=all", n), func(b *testing.B) {
			compare(b, n, side{"struct", nil, func() {
				together.Each(w, func(_ ecs.Entity, v *body) { v.A += v.B + v.C + v.D + v.E + v.F + v.G + v.H })
			}}, side{"columns", nil, func() {
				apart.Each(w, func(_ ecs.Entity, a *field[int8], b *field[int16], c *field[int32], d *field[int64],
					e *field[uint8], f *field[uint16], g *field[uint32], h *field[uint64]) {
					*a += field[int8](float64(*b) + float64(*c) + float64(*d) + float64(*e) + float64(*f) + float64(*g) + float64(*h))
				})
			}})
		})
		b.Run(fmt.Sprintf("n=%d/fields=one", n), func(b *testing.B) {
			compare(b, n,
				side{"struct", nil, func() { together.Each(w, func(_ ecs.Entity, v *body) { v.A++ }) }},
				side{"columns", nil, func() { first.Each(w, func(_ ecs.Entity, a *field[int8]) { *a++ }) }})
		})
	}
}
