package bench

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/weft-ecs/weft/ecs"
)

// namedMovers is movers with types that are defined at run time.
type namedMovers struct {
	w    *ecs.World
	q    *ecs.TypeQuery
	x, y ecs.Field[float64]
}

func mustHave[T any](v T, err error) T {
	must(err)
	return v
}

type pair = struct{ X, Y float64 }

func newNamedMovers(n int, positionOptions ...ecs.ComponentOption) *namedMovers {
	w := ecs.NewWorld()
	at := mustHave(ecs.Define(w, "position", reflect.TypeFor[pair](), positionOptions...))
	speed := mustHave(ecs.Define(w, "velocity", reflect.TypeFor[pair]()))
	for range n {
		e := w.Spawn()
		must(at.Add(e, pair{}))
		must(speed.Add(e, pair{1, 2}))
	}
	q := mustHave(ecs.NewTypeQuery(w, []ecs.TypeTerm{at.Write(), speed.Read()}))
	return &namedMovers{w, q, mustHave(ecs.NewField[float64](at, "X")), mustHave(ecs.NewField[float64](at, "Y"))}
}

//go:noinline
func (m *namedMovers) moveBySlices() {
	m.q.Chunks(m.w, func(_ []ecs.Entity, columns []ecs.Column) {
		ps, vs := ecs.Slice[pair](columns[0]), ecs.Slice[pair](columns[1])
		for i := range ps {
			ps[i].X += vs[i].X
			ps[i].Y += vs[i].Y
		}
	})
}

//go:noinline
func (m *namedMovers) moveByFields() {
	m.q.Chunks(m.w, func(es []ecs.Entity, columns []ecs.Column) {
		ps, vs := columns[0], columns[1]
		px, py, vx, vy := m.x.In(ps), m.y.In(ps), m.x.In(vs), m.y.In(vs)
		for i := range es {
			*px.At(i) += *vx.At(i)
			*py.At(i) += *vy.At(i)
		}
	})
}

//go:noinline
func (m *movers) moveByChunks() {
	m.q.Chunks(m.w, func(_ []ecs.Entity, ps []position, vs []velocity) {
		for i := range ps {
			ps[i].X += vs[i].X
			ps[i].Y += vs[i].Y
		}
	})
}

func compareWithTyped(b *testing.B, rows int, named *namedMovers, m *movers) {
	typed := side{name: "typed", run: m.moveByChunks}
	b.Run("by=Slice", func(b *testing.B) { compare(b, rows, side{name: "named", run: named.moveBySlices}, typed) })
	b.Run("by=Field", func(b *testing.B) { compare(b, rows, side{name: "named", run: named.moveByFields}, typed) })
}

func BenchmarkTypeQueryAgainstTypedChunks(b *testing.B) {
	eachStore(b, func(b *testing.B, store ...ecs.ComponentOption) {
		for _, n := range []int{10, 1000, 100_000} {
			b.Run(fmt.Sprint("n=", n), func(b *testing.B) { compareWithTyped(b, n, newNamedMovers(n, store...), newMovers(n, store...)) })
		}
		// With every other entity disabled, each run has one row.
		b.Run("scattered", func(b *testing.B) {
			const n = 10_000
			named, typed := newNamedMovers(n, store...), newMovers(n, store...)
			for i := 0; i < n; i += 2 {
				must(named.w.SetEntityEnabled(typed.es[i], false))
				must(typed.w.SetEntityEnabled(typed.es[i], false))
			}
			compareWithTyped(b, n/2, named, typed)
		})
	})
}
