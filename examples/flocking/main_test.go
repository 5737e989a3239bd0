package main

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type plainBird struct{ at, heading complex128 }

func (v version) between(from, to complex128) complex128 {
	x, y := real(to-from), imag(to-from)
	return complex(x-v.side*math.Round(x/v.side), y-v.side*math.Round(y/v.side))
}

// plainStep is the model without Weft. It looks at all pairs.
func (v version) plainStep(birds []plainBird, order []int) {
	kind := v.kind()
	for _, i := range order {
		b := &birds[i]
		var offsets, crowding, headings complex128
		n := 0.0
		for j, other := range birds {
			offset := v.between(b.at, other.at)
			if distance := cmplx.Abs(offset); j != i && distance <= kind.Sight {
				n, offsets, headings = n+1, offsets+offset, headings+other.heading
				if distance < kind.Separation {
					crowding += offset
				}
			}
		}
		mean := func(sum complex128, weight float64) complex128 { return sum * complex(weight/max(n, 1), 0) }
		b.heading += mean(offsets, kind.Cohere) - mean(crowding, kind.Separate) + mean(headings, kind.Match)
		b.heading /= complex(cmplx.Abs(b.heading), 0)
		b.at += b.heading * complex(kind.Speed, 0)
		b.at = complex(math.Mod(real(b.at)+v.side, v.side), math.Mod(imag(b.at)+v.side, v.side))
	}
}

func birdsOf(w *ecs.World) (birds []plainBird, entities []ecs.Entity) {
	ecs.NewQuery2(w, ecs.Read[position](), ecs.Read[heading]()).Each(w, func(e ecs.Entity, at *position, h *heading) {
		birds, entities = append(birds, plainBird{complex(at.X, at.Y), complex(h.X, h.Y)}), append(entities, e)
	})
	return birds, entities
}

// The two add in another order, and a flock magnifies the last bit. So each step starts from the model's state.
func TestEachStepIsThatOfThePlainVersion(t *testing.T) {
	for v, steps := range map[version]int{small: steps, large: 15} {
		w := ecs.NewWorld()
		s := scheduler.New(w, scheduler.Seed(3))
		defer s.Close()
		check(v.setup(w, s))
		want, entities := birdsOf(w)
		all := ecs.NewQuery0(w)
		var order []int
		check(s.Add(scheduler.System{Name: "note the order", Uses: []ecs.Access{all}, Run: func(job *scheduler.Job) error {
			order = nil
			for e := range ecs.Shuffled(job, all, job.Stream("order").For()) {
				order = append(order, slices.Index(entities, e))
			}
			return nil
		}}))
		for step := range steps {
			check(s.Run(scheduler.Frame{}))
			v.plainStep(want, order)
			got, _ := birdsOf(w)
			for i := range got {
				if !(cmplx.Abs(got[i].at-want[i].at)+cmplx.Abs(got[i].heading-want[i].heading) < 1e-9) {
					t.Fatalf("%+v, step %d: bird %d is %v, want %v", v, step, i, got[i], want[i])
				}
			}
			want = got
		}
	}
}

func TestTheModelHasOneResult(t *testing.T) {
	check(schedtest.Check(schedtest.Config{Setup: small.setup, Frames: 8, Shuffles: 1, Rollbacks: true}))
}
