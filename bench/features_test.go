package bench

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
)

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
	health   struct{ X, Y float64 }
)

// movers is a world of entities with a position and a velocity.
type movers struct {
	w  *ecs.World
	es []ecs.Entity
	q  *ecs.Query2[position, velocity]
}

func newMovers(n int, positionOptions ...ecs.ComponentOption) *movers {
	m := &movers{w: ecs.NewWorld(), es: make([]ecs.Entity, n)}
	must(ecs.Register[position](m.w, positionOptions...))
	ecs.SpawnBatch2(m.w, m.es, position{}, velocity{1, 2})
	m.q = ecs.NewQuery2(m.w, ecs.Write[position](), ecs.Read[velocity]())
	return m
}

//go:noinline
func (m *movers) move() {
	m.q.Each(m.w, func(_ ecs.Entity, p *position, v *velocity) {
		p.X += v.X
		p.Y += v.Y
	})
}

func eachStore(b *testing.B, bench func(b *testing.B, store ...ecs.ComponentOption)) {
	b.Run("store=table", func(b *testing.B) { bench(b) })
	b.Run("store=sparse", func(b *testing.B) { bench(b, ecs.Sparse()) })
}

var sink float64

//go:noinline
func sumPositions(w *ecs.World, q *ecs.Query1[position]) {
	sum := 0.0
	q.Each(w, func(_ ecs.Entity, p *position) { sum += p.X })
	sink = sum
}

// One in a thousand of a million entities has changed, in four places.
func BenchmarkChangedAgainstFullPass(b *testing.B) {
	eachStore(b, func(b *testing.B, store ...ecs.ComponentOption) {
		const n = 1_000_000
		m := newMovers(n, append(store, ecs.Tracked())...)
		all := ecs.NewQuery1(m.w, ecs.Read[position]())
		changed := ecs.NewQuery1(m.w, ecs.Read[position](), ecs.Changed[position]())
		touch := func() {
			for i := range n / 1000 {
				ecs.Mut[position](m.w, m.es[i%4*(n/4)+i/4]).X++
			}
		}
		compare(b, 1, side{"changed", touch, func() { sumPositions(m.w, changed) }}, side{"full", nil, func() { sumPositions(m.w, all) }})
	})
}

func BenchmarkTrackedWrites(b *testing.B) {
	const n = 100_000
	compare(b, n, side{"tracked", nil, newMovers(n, ecs.Tracked()).move}, side{"plain", nil, newMovers(n).move})
}

func BenchmarkFlipAgainstAddAndRemove(b *testing.B) {
	const n = 100_000
	plain := newMovers(n)
	moving := side{"add+remove", nil, func() {
		for _, e := range plain.es {
			must(ecs.Add(plain.w, e, health{}))
		}
		for _, e := range plain.es {
			must(ecs.Remove[health](plain.w, e))
		}
	}}
	eachStore(b, func(b *testing.B, store ...ecs.ComponentOption) {
		m, on := newMovers(n, append(store, ecs.Toggled())...), true
		compare(b, n, side{"flip", func() { on = !on }, func() {
			for _, e := range m.es {
				must(ecs.SetEnabled[position](m.w, e, on))
			}
		}}, moving)
	})
	b.Run("entity", func(b *testing.B) {
		m, on := newMovers(n), true
		compare(b, n, side{"flip", func() { on = !on }, func() {
			for _, e := range m.es {
				must(m.w.SetEntityEnabled(e, on))
			}
		}}, moving)
	})
}

func BenchmarkQueryWithFlags(b *testing.B) {
	const n = 100_000
	for _, percent := range []int{0, 1, 50} {
		disable := func(es []ecs.Entity, off func(ecs.Entity) error) {
			random := rand.New(rand.NewPCG(1, 2))
			for _, e := range es {
				if random.IntN(100) < percent {
					must(off(e))
				}
			}
		}
		b.Run(fmt.Sprintf("component/disabled=%d%%", percent), func(b *testing.B) {
			m := newMovers(n, ecs.Toggled())
			for _, e := range m.es { // all have been off before
				must(errors.Join(ecs.SetEnabled[position](m.w, e, false), ecs.SetEnabled[position](m.w, e, true)))
			}
			disable(m.es, func(e ecs.Entity) error { return ecs.SetEnabled[position](m.w, e, false) })
			compare(b, n, side{"toggled", nil, m.move}, side{"plain", nil, newMovers(n).move})
		})
		b.Run(fmt.Sprintf("entity/disabled=%d%%", percent), func(b *testing.B) {
			m := newMovers(n)
			disable(m.es, func(e ecs.Entity) error { return m.w.SetEntityEnabled(e, false) })
			compare(b, n, side{"toggled", nil, m.move}, side{"plain", nil, newMovers(n).move})
		})
	}
}

func BenchmarkOptionalTerm(b *testing.B) {
	eachStore(b, func(b *testing.B, store ...ecs.ComponentOption) {
		const n = 100_000
		m := newMovers(n)
		must(ecs.Register[health](m.w, store...))
		for i := 0; i < n; i += 2 {
			must(ecs.Add(m.w, m.es[i], health{1, 1}))
		}
		q := ecs.NewQuery3(m.w, ecs.Write[position](), ecs.Read[velocity](), ecs.Optional(ecs.Read[health]()))
		compare(b, n, side{"optional", nil, func() {
			q.Each(m.w, func(_ ecs.Entity, p *position, v *velocity, h *health) {
				if p.X += v.X; h != nil {
					p.Y += h.Y
				}
			})
		}}, side{"plain", nil, newMovers(n).move})
	})
}

func BenchmarkEachSorted(b *testing.B) {
	const n = 10_000
	m, random := newMovers(n), rand.New(rand.NewPCG(1, 2))
	m.q.Each(m.w, func(_ ecs.Entity, p *position, _ *velocity) { p.Y = random.Float64() })
	perEntity(b, n, nil, func() {
		m.q.EachSorted(m.w, func(x, y *position) int { return cmp.Compare(x.Y, y.Y) }, func(_ ecs.Entity, p *position, v *velocity) { p.X += v.X })
	})
}

// Asking for the ten sources of one target costs the same among a thousand links as among a million.
func BenchmarkSourcesAmongManyLinks(b *testing.B) {
	type targets struct{}
	asking := func(links int) func() {
		m := newMovers(links)
		for i, e := range m.es {
			must(ecs.Relate(m.w, e, m.es[i/10], targets{}))
		}
		return func() {
			m.q.EachOf(m.w, ecs.Sources[targets](m.w, m.es[7]), func(_ ecs.Entity, p *position, v *velocity) { p.X += v.X })
		}
	}
	compare(b, 1, side{"million", nil, asking(1_000_000)}, side{"thousand", nil, asking(1000)})
}

// The cost of commands follows their number, and not the size of the world.
func BenchmarkCommandCost(b *testing.B) {
	b.Run("ten-times-the-commands", func(b *testing.B) {
		adding := func(n int) side {
			m := newMovers(n)
			return side{fmt.Sprint(n), func() { must(ecs.RemoveBatch[health](m.w, m.es)) }, func() {
				var list commands.List
				for _, e := range m.es {
					commands.Add(&list, e, health{})
				}
				must(list.Apply(m.w))
			}}
		}
		many, few := adding(150_000), adding(15_000)
		compare(b, 1, many, few)
		b.ReportMetric(allocatedBy(many)/allocatedBy(few), "bytes-ratio")
	})
	b.Run("thousand-times-the-world", func(b *testing.B) {
		const lists = 10_000
		applying := func(n int) side {
			m, list := newMovers(n), new(commands.List)
			return side{fmt.Sprint(n), nil, func() {
				for i := range lists {
					if e := m.es[i/2%n]; i%2 == 0 {
						commands.Add(list, e, health{})
					} else {
						commands.Remove[health](list, e)
					}
					must(list.Apply(m.w))
				}
			}}
		}
		compare(b, lists, applying(1_000_000), applying(1000))
	})
}
