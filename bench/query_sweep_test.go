package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// BenchmarkQuerySweep looks for cliffs: a time per entity that jumps with the number of entities,
// with a component's size or shape, or with a feature that the query itself does not use.
func BenchmarkQuerySweep(b *testing.B) {
	for _, sweep := range querySweeps() {
		for _, n := range sweep.sizes {
			b.Run(fmt.Sprint(sweep.name, "/", n), func(b *testing.B) {
				run := sweep.build(n)
				for b.Loop() {
					run()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
			})
		}
	}
}

// A querySweep builds a world of each of some sizes, and returns one visit of it.
type querySweep struct {
	name  string
	sizes []int
	build func(n int) (run func())
}

type (
	spot            struct{ X, Y, Z float32 }
	pace            struct{ X, Y, Z float32 }
	trait[T any]    struct{}
	column16[T any] struct{ X, Y float64 }
	// sized is a counter and as many more bytes as T has.
	sized[T any] struct {
		Rest  T
		Count uint8
	}
	paddedRest struct {
		Flag  bool
		Value float64
	}
)

func querySweeps() []querySweep {
	const many = 16384
	counts, some, large := []int{1, 4, 16, 64, 256, 1025, many, 1 << 20}, []int{16, 1024, many}, []int{many}
	tracked, toggled, sparse := ecs.Tracked(), ecs.Toggled(), ecs.Sparse()
	sweeps := []querySweep{
		{"each", counts, buildMovers(moverWorld{})},
		{"chunks", some, buildMovers(moverWorld{visit: moveChunks})},
		{"each-while", some, buildMovers(moverWorld{visit: moveWhile})},
		{"each-of", some, buildMovers(moverWorld{visit: moveListed})},
		{"each-sorted", some, buildMovers(moverWorld{visit: moveSorted})},
		{"method-value", large, buildMovers(moverWorld{visit: moveByMethod})},
		{"mut", some, buildMovers(moverWorld{visit: mutListed})},
		{"has", some, buildMovers(moverWorld{visit: askListed})},
		{"split", counts[:7], buildMovers(moverWorld{visit: moveSplit})},
		{"count", []int{1024}, buildMovers(moverWorld{archetypes: 256, visit: countMovers})},
		{"first", []int{1024}, buildMovers(moverWorld{archetypes: 256, visit: firstMover})},
		{"both-sparse", []int{16, many, 1 << 18}, buildMovers(moverWorld{written: sparse, read: sparse})},
		{"both-sparse-shuffled", []int{16, many, 1 << 18}, buildMovers(moverWorld{written: sparse, read: sparse, visit: moveShuffled})},
		{"sparse-on-a-tenth", []int{1024, many}, buildMovers(moverWorld{read: sparse, visit: moveATenth})},
		{"8-terms", []int{16, 1024, many, 1 << 17}, eightTerms(true)},
		{"8-terms-one-absent", large, eightTerms(false)},
	}
	for _, archetypes := range []int{1, 256} {
		for _, f := range []struct {
			name  string
			world moverWorld
		}{
			{"plain", moverWorld{}},
			{"tracked", moverWorld{written: tracked}},
			{"tracked-read", moverWorld{read: tracked}},
			{"changed", moverWorld{read: tracked, visit: moveChanged}},
			{"toggled", moverWorld{read: toggled}},
			{"sparse", moverWorld{read: sparse}},
			{"optional", moverWorld{visit: moveOptional}},
			{"blinking", moverWorld{blinks: true}},
			{"1%-disabled", moverWorld{disabled: 1}},
			{"50%-disabled", moverWorld{disabled: 50}},
			{"99%-disabled", moverWorld{disabled: 99}},
			{"50%-disabled-tracked", moverWorld{disabled: 50, written: tracked}},
		} {
			f.world.archetypes = archetypes
			sweeps = append(sweeps, querySweep{fmt.Sprintf("%d-archetypes/%s", archetypes, f.name), []int{1024, many}, buildMovers(f.world)})
		}
	}
	for _, percent := range []int{0, 1, 50, 100} {
		name := func(shape string) string { return fmt.Sprintf("tracked-%s/%d%%-written", shape, percent) }
		sweeps = append(sweeps,
			querySweep{name("1-byte"), large, trackedWrites[struct{}](percent)},
			querySweep{name("7-bytes"), large, trackedWrites[[6]byte](percent)},
			querySweep{name("16-bytes"), large, trackedWrites[[15]byte](percent)},
			querySweep{name("31-bytes"), large, trackedWrites[[30]byte](percent)},
			querySweep{name("64-bytes"), large, trackedWrites[[63]byte](percent)},
			querySweep{name("1024-bytes"), []int{1024}, trackedWrites[[1023]byte](percent)},
			querySweep{name("padded"), large, trackedWrites[paddedRest](percent)},
			querySweep{name("string"), large, trackedWrites[string](percent)},
		)
	}
	return sweeps
}

// chosen picks a percentage of the numbers, as if at random.
func chosen(i, percent int) bool {
	x := uint32(i+1) * 0x9E3779B1
	x = (x ^ x>>15) * 0x85EBCA77
	return int((x^x>>13)%100) < percent
}

func mustSucceed(err error) {
	if err != nil {
		panic(err)
	}
}

// moverWorld describes a world whose entities have a spot and a pace.
type moverWorld struct {
	archetypes    int
	written, read any // These are options of spot and of pace, or nil.
	disabled      int // This is a percentage of the entities.
	// blinks has an entity with an archetype of its own come or go before each visit.
	blinks bool
	visit  func(w *ecs.World, es []ecs.Entity) (run func())
}

func addTrait[T any](w *ecs.World, e ecs.Entity) { mustSucceed(ecs.Add(w, e, trait[T]{})) }

func buildMovers(m moverWorld) func(n int) func() {
	traits := []func(*ecs.World, ecs.Entity){
		addTrait[int8], addTrait[int16], addTrait[int32], addTrait[int64], addTrait[uint8], addTrait[uint16], addTrait[uint32], addTrait[uint64],
	}
	if m.visit == nil {
		m.visit = moveEach
	}
	return func(n int) func() {
		w, es := ecs.NewWorld(), make([]ecs.Entity, n)
		if option, ok := m.written.(ecs.ComponentOption); ok {
			mustSucceed(ecs.Register[spot](w, option))
		}
		if option, ok := m.read.(ecs.ComponentOption); ok {
			mustSucceed(ecs.Register[pace](w, option))
		}
		for i := range es {
			es[i] = ecs.Spawn2(w, spot{}, pace{1, 1, 1})
			for bit, add := range traits {
				if i%max(m.archetypes, 1)>>bit&1 != 0 {
					add(w, es[i])
				}
			}
			mustSucceed(w.SetEntityEnabled(es[i], !chosen(i, m.disabled)))
		}
		run := m.visit(w, es)
		if !m.blinks {
			return run
		}
		var blinker ecs.Entity
		return func() {
			if !w.Despawn(blinker) {
				blinker = ecs.Spawn3(w, spot{}, pace{}, trait[string]{})
			}
			run()
		}
	}
}

func moverQuery(w *ecs.World, filters ...ecs.Filter) *ecs.Query2[spot, pace] {
	return ecs.NewQuery2(w, ecs.Write[spot](), ecs.Read[pace](), filters...)
}

//go:noinline
func moveAll(scope ecs.Scope, q *ecs.Query2[spot, pace]) {
	q.Each(scope, func(_ ecs.Entity, s *spot, p *pace) { s.X, s.Y, s.Z = s.X+p.X, s.Y+p.Y, s.Z+p.Z })
}

func moveEach(w *ecs.World, _ []ecs.Entity) func() {
	q := moverQuery(w)
	return func() { moveAll(w, q) }
}

// moveShuffled first puts the rows of a sparse pace into another order than those of the spots.
func moveShuffled(w *ecs.World, es []ecs.Entity) func() {
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(es), func(i, j int) { es[i], es[j] = es[j], es[i] })
	mustSucceed(ecs.RemoveBatch[pace](w, es))
	mustSucceed(ecs.AddBatch(w, es, pace{1, 1, 1}))
	return moveEach(w, es)
}

func moveATenth(w *ecs.World, es []ecs.Entity) func() {
	for i, e := range es {
		if !chosen(i, 10) {
			mustSucceed(ecs.Remove[pace](w, e))
		}
	}
	return moveEach(w, es)
}

func moveChanged(w *ecs.World, es []ecs.Entity) func() {
	q := moverQuery(w, ecs.Changed[pace]())
	return func() {
		ecs.Mut[pace](w, es[len(es)/2]).X++
		moveAll(w, q)
	}
}

func moveSplit(w *ecs.World, _ []ecs.Entity) func() {
	q, s := moverQuery(w), scheduler.New(w, scheduler.Workers(1))
	mustSucceed(s.Add(scheduler.System{Name: "move", Split: q, Run: func(job *scheduler.Job) error {
		moveAll(job, q)
		return nil
	}}))
	return func() { mustSucceed(s.Run(scheduler.Frame{})) }
}

func moveChunks(w *ecs.World, _ []ecs.Entity) func() {
	q := moverQuery(w)
	return func() {
		q.Chunks(w, func(_ []ecs.Entity, spots []spot, paces []pace) {
			for i := range spots {
				spots[i].X += paces[i].X
			}
		})
	}
}

func moveWhile(w *ecs.World, _ []ecs.Entity) func() {
	q := moverQuery(w)
	return func() {
		q.EachWhile(w, func(e ecs.Entity, s *spot, p *pace) bool {
			s.X += p.X
			return e != ecs.Entity{}
		})
	}
}

func moveListed(w *ecs.World, es []ecs.Entity) func() {
	q, list := moverQuery(w), slices.Clone(es)
	slices.Reverse(list)
	values := slices.Values(list)
	return func() { q.EachOf(w, values, func(_ ecs.Entity, s *spot, p *pace) { s.X += p.X }) }
}

func moveSorted(w *ecs.World, _ []ecs.Entity) func() {
	q, step := moverQuery(w), 0
	return func() {
		q.EachSorted(w, func(a, b *spot) int { return cmp.Compare(a.Y, b.Y) }, func(_ ecs.Entity, s *spot, _ *pace) {
			step = (step*31 + 7) % 1000003
			s.Y = float32(step)
		})
	}
}

func (p *pace) push(_ ecs.Entity, s *spot, own *pace) { s.X += p.X * own.X }

func moveByMethod(w *ecs.World, _ []ecs.Entity) func() {
	q, wind := moverQuery(w), &pace{X: 1}
	return func() { q.Each(w, wind.push) }
}

func mutListed(w *ecs.World, es []ecs.Entity) func() {
	return func() {
		for _, e := range es {
			ecs.Mut[spot](w, e).X++
		}
	}
}

func askListed(w *ecs.World, es []ecs.Entity) func() {
	return func() {
		for _, e := range es {
			if !ecs.Has[spot](w, e) {
				panic("an entity has lost its spot")
			}
		}
	}
}

func moveOptional(w *ecs.World, _ []ecs.Entity) func() {
	q := ecs.NewQuery2(w, ecs.Write[spot](), ecs.Optional(ecs.Read[trait[uint8]]()))
	return func() {
		q.Each(w, func(_ ecs.Entity, s *spot, t *trait[uint8]) {
			if t == nil {
				s.X++
			}
		})
	}
}

func countMovers(w *ecs.World, _ []ecs.Entity) func() {
	q := moverQuery(w)
	return func() { q.Count(w) }
}

func firstMover(w *ecs.World, _ []ecs.Entity) func() {
	q := moverQuery(w)
	return func() { q.EachWhile(w, func(ecs.Entity, *spot, *pace) bool { return false }) }
}

// eightTerms reads seven columns of one size to write an eighth. The last is optional, and present or not.
//
//go:noinline
func eightTerms(present bool) func(n int) func() {
	type (
		a = column16[int8]
		b = column16[int16]
		c = column16[int32]
		d = column16[int64]
		e = column16[uint8]
		f = column16[uint16]
		g = column16[uint32]
		h = column16[uint64]
	)
	return func(n int) func() {
		w, es := ecs.NewWorld(), make([]ecs.Entity, n)
		ecs.SpawnBatch7(w, es, a{}, b{}, c{}, d{}, e{}, f{}, g{})
		if present {
			mustSucceed(ecs.AddBatch(w, es, h{}))
		}
		q := ecs.NewQuery8(w, ecs.Write[a](), ecs.Read[b](), ecs.Read[c](), ecs.Read[d](),
			ecs.Read[e](), ecs.Read[f](), ecs.Read[g](), ecs.Optional(ecs.Read[h]()))
		return func() {
			q.Each(w, func(_ ecs.Entity, a *a, b *b, c *c, d *d, e *e, f *f, g *g, h *h) {
				a.X += b.X + c.X + d.X + e.X + f.X + g.X
				if h != nil {
					a.Y += h.Y
				}
			})
		}
	}
}

// trackedWrites changes the last byte of a percentage of some tracked values.
//
//go:noinline
func trackedWrites[T any](percent int) func(n int) func() {
	type step struct{ By uint8 }
	return func(n int) func() {
		w := ecs.NewWorld()
		mustSucceed(ecs.Register[sized[T]](w, ecs.Tracked()))
		for i := range n {
			var s step
			if chosen(i, percent) {
				s.By = 1
			}
			ecs.Spawn2(w, sized[T]{}, s)
		}
		q := ecs.NewQuery2(w, ecs.Write[sized[T]](), ecs.Read[step]())
		return func() { q.Each(w, func(_ ecs.Entity, v *sized[T], s *step) { v.Count += s.By }) }
	}
}
