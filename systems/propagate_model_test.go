package systems_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

// A mix depends on all the values that were multiplied, and on their order. Multiplying by poison panics.
type mix uint64

const poison mix = 13

func (m mix) Mul(child mix) mix {
	if child == poison {
		panic("poison")
	}
	return m*0x9e3779b97f4a7c15 ^ child
}

// shapes gives the parent of each entity, or -1, in hierarchies that are cut in different ways.
var shapes = map[string]func(i int) int{
	"chain":       func(i int) int { return i - 1 },
	"rope":        func(i int) int { return (i+1)/2*2 - 2 },
	"family":      func(i int) int { return min(i-1, 0) },
	"in turns":    func(i int) int { return min(i-4, i%4) },
	"wide, twice": func(i int) int { return min(i-1, i/3000*300) },
	"binary":      func(i int) int { return (i+1)/2 - 1 },
	"small trees": func(i int) int { return []int{-1, i - 1, i - 2, i - 1}[i%4] },
}

func grow(w *ecs.World, n int, parentOf func(int) int) []ecs.Entity {
	es := make([]ecs.Entity, n)
	for i := range es {
		es[i] = ecs.Spawn1(w, mix(100+i))
		if parentOf(i) >= 0 {
			check(ecs.SetParent(w, es[i], es[parentOf(i)]))
		}
	}
	return es
}

// A plainPropagator does what Propagate should, one entity after another.
type plainPropagator struct {
	w      *ecs.World
	stale  []*ecs.Query0
	losses []*ecs.EventReader[ecs.Entity]
}

func newPlainPropagator(w *ecs.World) *plainPropagator {
	check(ecs.Register[mix](w, ecs.Tracked()))
	check(ecs.Register[systems.Global[mix]](w, ecs.Tracked()))
	return &plainPropagator{w, []*ecs.Query0{
		ecs.NewQuery0(w, ecs.Changed[mix]()), ecs.NewQuery0(w, ecs.Changed[ecs.ChildOf]()),
		ecs.NewQuery0(w, ecs.With[mix](), ecs.Without[systems.Global[mix]]()),
	}, []*ecs.EventReader[ecs.Entity]{ecs.NewRemovalReader[mix](w), ecs.NewRemovalReader[ecs.ChildOf](w)}}
}

func (p *plainPropagator) run() {
	var dirty []ecs.Entity
	for _, q := range p.stale {
		q.Each(p.w, func(e ecs.Entity) { dirty = append(dirty, e) })
	}
	for _, r := range p.losses {
		dirty = slices.AppendSeq(dirty, r.Read(p.w))
	}
	isDirty := map[ecs.Entity]bool{}
	for _, e := range dirty {
		isDirty[e] = p.w.Alive(e)
	}
	type inheritance struct {
		value        mix
		some, inside bool // Inside is set in the subtree of a dirty entity.
	}
	known := map[ecs.Entity]inheritance{{}: {}}
	var right func(e ecs.Entity) inheritance
	right = func(e ecs.Entity) inheritance {
		r, ok := known[e]
		if ok {
			return r
		}
		r = right(ecs.Parent(p.w, e))
		if local, has := ecs.Get[mix](p.w, e); has && r.some {
			r.value = r.value.Mul(local)
		} else if has {
			r.value, r.some = local, true
		}
		r.inside = r.inside || isDirty[e]
		known[e] = r
		return r
	}
	ecs.NewQuery1(p.w, ecs.Write[systems.Global[mix]](), ecs.With[mix]()).Each(p.w, func(e ecs.Entity, g *systems.Global[mix]) {
		g.Value = right(e).value
	})
	var list commands.List
	done := map[ecs.Entity]bool{}
	for _, root := range dirty {
		if !isDirty[root] || done[root] || right(ecs.Parent(p.w, root)).inside {
			continue
		}
		done[root] = true
		for _, e := range slices.AppendSeq([]ecs.Entity{root}, ecs.Descendants(p.w, root)) {
			if ecs.Has[mix](p.w, e) && ecs.Mut[systems.Global[mix]](p.w, e) == nil {
				commands.Add(&list, e, systems.Global[mix]{Value: right(e).value})
			}
		}
	}
	check(list.Apply(p.w))
}

func disturb(w *ecs.World, es []ecs.Entity, random *rand.Rand) {
	e, other := es[random.IntN(len(es))>>random.IntN(12)], es[random.IntN(len(es))]
	switch random.IntN(8) {
	case 0:
		check(ecs.Remove[mix](w, e))
	case 1:
		check(ecs.Remove[systems.Global[mix]](w, e))
	case 2:
		check(ecs.Add(w, other, systems.Global[mix]{Value: mix(random.IntN(2))}))
	case 3:
		_ = ecs.SetParent(w, other, e) // A cycle is refused.
	case 4:
		check(ecs.SetParent(w, other, ecs.Entity{}))
	default:
		check(ecs.Add(w, e, mix(100+random.Uint32())))
	}
}

// globalsOf lists all Globals in the order of their rows, and then the entities of a query.
func globalsOf(w *ecs.World, changed *ecs.Query0) (all []uint64) {
	ecs.NewQuery1(w, ecs.Read[systems.Global[mix]]()).Each(w, func(e ecs.Entity, g *systems.Global[mix]) {
		all = append(all, e.Bits(), uint64(g.Value))
	})
	changed.Each(w, func(e ecs.Entity) { all = append(all, e.Bits()) })
	return all
}

func TestPropagateMatchesAPlainLoop(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			worlds := [2]*ecs.World{ecs.NewWorld(), ecs.NewWorld()}
			step, plain := schedule(t, worlds[0], must(systems.Propagate[mix](worlds[0]))), newPlainPropagator(worlds[1])
			var es []ecs.Entity
			var changed [2]*ecs.Query0
			for i, w := range worlds {
				es, changed[i] = grow(w, 4000, shape), ecs.NewQuery0(w, ecs.Changed[systems.Global[mix]]())
			}
			for frame, changes := range []int{0, 0, 1, 3, 0, 2, 20, 0, 3, 500, 0, 5, 3000, 0, 4} {
				var got [2][]uint64
				for i, run := range []func(){func() { step(0) }, plain.run} {
					random := rand.New(rand.NewPCG(uint64(frame), uint64(len(name))))
					for range changes {
						disturb(worlds[i], es, random)
					}
					changed[i].Each(worlds[i], func(ecs.Entity) {})
					run()
					got[i] = globalsOf(worlds[i], changed[i])
				}
				if !slices.Equal(got[0], got[1]) {
					t.Fatalf("frame %d: the values, the order or the changes differ", frame)
				}
			}
		})
	}
}

func TestPanicInMulHasOneResultAndIsMadeUpFor(t *testing.T) {
	for name, shape := range shapes {
		var results [][]uint64
		for _, option := range []scheduler.Option{scheduler.Workers(1), scheduler.Workers(8), scheduler.Shuffle(3)} {
			w := ecs.NewWorld()
			s := scheduler.New(w, option, scheduler.Checked())
			check(s.Add(must(systems.Propagate[mix](w))))
			es, changed := grow(w, 3000, shape), ecs.NewQuery0(w, ecs.Changed[systems.Global[mix]]())
			check(s.Run(scheduler.Frame{}))
			before := globalsOf(w, changed)
			setAll := func(value func(i int) mix) {
				for i, e := range es {
					*ecs.Mut[mix](w, e) = value(i)
				}
			}
			setAll(func(i int) mix { return poison + mix((i+1)%1002) })
			if s.Run(scheduler.Frame{}) == nil {
				t.Fatalf("%s: no error", name)
			}
			results = append(results, globalsOf(w, changed))
			setAll(func(i int) mix { return mix(100 + i) })
			check(s.Run(scheduler.Frame{}))
			if !slices.Equal(globalsOf(w, changed), before) || !slices.Equal(results[0], results[len(results)-1]) {
				t.Errorf("%s: run %d differs", name, len(results))
			}
			s.Close()
		}
	}
}

func TestLateGlobalIsFilledInAfterARollbackOrALoad(t *testing.T) {
	setUp := func() (*ecs.World, func()) {
		w := ecs.NewWorld()
		step := schedule(t, w, must(systems.Propagate[mix](w)))
		return w, func() { step(0) }
	}
	w, step := setUp()
	es := grow(w, 3, shapes["chain"])
	step()
	want := get[systems.Global[mix]](w, es[1])
	check(ecs.Add(w, es[1], systems.Global[mix]{}))
	var saved bytes.Buffer
	var snapshot ecs.Snapshot
	check(w.Save(&saved))
	check(w.Snapshot(&snapshot))
	verify := func(w *ecs.World, step func()) {
		t.Helper()
		changed := ecs.NewQuery0(w, ecs.Changed[systems.Global[mix]]())
		changed.Each(w, func(ecs.Entity) {})
		step()
		if e, err := changed.Single(w); err != nil || e != es[1] || get[systems.Global[mix]](w, e) != want {
			t.Errorf("%v has changed (%v), want only %v", e, err, es[1])
		}
	}
	verify(w, step)
	check(w.Restore(&snapshot))
	verify(w, step)
	w, step = setUp()
	check(w.Load(&saved))
	verify(w, step)
}

type (
	listOf     []float64
	pointerTo  struct{ N *int }
	notANumber float64
	sizeless   struct{}
)

func (l listOf) Mul(child listOf) listOf             { return listOf{l[0] * child[0]} }
func (p pointerTo) Mul(child pointerTo) pointerTo    { return pointerTo{new(*p.N * *child.N)} }
func (n notANumber) Mul(child notANumber) notANumber { return n * child }

func (sizeless) Mul(sizeless) sizeless { return sizeless{} }

func TestGlobalsOfAnyTypeAreMarkedOnce(t *testing.T) {
	markedOnce(t, sizeless{}, 0)
	markedOnce(t, listOf{2}, 2)
	markedOnce(t, pointerTo{new(2)}, 2)
	markedOnce(t, notANumber(math.NaN()), 2)
}

func markedOnce[T systems.Composable[T]](t *testing.T, value T, repairs int) {
	w := ecs.NewWorld()
	step := schedule(t, w, must(systems.Propagate[T](w)))
	parent, child := ecs.Spawn1(w, value), ecs.Spawn1(w, value)
	check(ecs.SetParent(w, child, parent))
	changed := ecs.NewQuery0(w, ecs.Changed[systems.Global[T]]())
	marks := func() (n int) {
		changed.Each(w, func(ecs.Entity) {})
		step(0)
		return changed.Count(w)
	}
	got := []int{marks(), marks()}
	check(ecs.AddBatch(w, []ecs.Entity{child, parent}, systems.Global[T]{}))
	if got = append(got, marks(), marks()); !slices.Equal(got, []int{2, 0, repairs, 0}) {
		t.Errorf("%T: marked %v", value, got)
	}
}

// BenchmarkPropagateShapes reports the time for each entity, which must not grow with their number.
func BenchmarkPropagateShapes(b *testing.B) {
	for name, shape := range shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				w := ecs.NewWorld()
				s := scheduler.New(w)
				defer s.Close()
				check(s.Add(must(systems.Propagate[mix](w))))
				es := grow(w, n, shape)
				if name == "rope" { // Only its loose ends move, and its links pass nothing on.
					for i := 2; i < n; i += 2 {
						check(ecs.Remove[mix](w, es[i]))
					}
					es = es[1:]
				}
				for b.Loop() {
					for _, e := range es {
						ecs.Mut[mix](w, e)
					}
					check(s.Run(scheduler.Frame{}))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
			})
		}
	}
}
