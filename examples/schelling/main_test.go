package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
	"github.com/weft-ecs/weft/systems/space"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type plainAgent struct {
	x, y, group int
	happy       bool
}

// A plainTown is the model without Weft.
type plainTown struct {
	settings
	agents []plainAgent
}

// step activates the agents in an order, and asks choose for cells until it names one that is free.
// In a synchronous step, the first in the order to choose a cell gets it.
func (p *plainTown) step(order []int, synchronous bool, choose func(agent int) (x, y int)) {
	groups := make([]int, p.Side*p.Side) // Each is 0, or 1 more than its occupant's.
	for _, a := range p.agents {
		groups[a.y*p.Side+a.x] = a.group + 1
	}
	seen := groups
	if synchronous {
		seen = slices.Clone(groups)
	}
	for _, i := range order {
		a, alike := &p.agents[i], -1
		for y := max(a.y-p.Radius, 0); y <= min(a.y+p.Radius, p.Side-1); y++ {
			for x := max(a.x-p.Radius, 0); x <= min(a.x+p.Radius, p.Side-1); x++ {
				if seen[y*p.Side+x] == a.group+1 {
					alike++
				}
			}
		}
		if a.happy = alike >= p.Wanted; a.happy {
			continue
		}
		x, y := choose(i)
		for seen[y*p.Side+x] != 0 {
			x, y = choose(i)
		}
		if groups[y*p.Side+x] == 0 {
			groups[a.y*p.Side+a.x], groups[y*p.Side+x], a.x, a.y = 0, a.group+1, x, y
		}
	}
}

func agentsOf(w *ecs.World) (agents []plainAgent, indexes map[ecs.Entity]int) {
	indexes = map[ecs.Entity]int{}
	ecs.NewQuery3(w, ecs.Read[space.Cell](), ecs.Read[group](), ecs.Read[happy]()).Each(w, func(e ecs.Entity, at *space.Cell, g *group, h *happy) {
		indexes[e], agents = len(agents), append(agents, plainAgent{at.X, at.Y, int(*g), bool(*h)})
	})
	return agents, indexes
}

// The plain version is given the model's luck: its order, and the cells that it drew.
func TestEachStepIsThatOfThePlainVersion(t *testing.T) {
	for c, steps := range map[settings]int{small: steps, large: 5} {
		w := ecs.NewWorld()
		s := scheduler.New(w, scheduler.Seed(3))
		defer s.Close()
		check(setup(w, s, c))
		start, indexes := agentsOf(w)
		plain, all := plainTown{c, start}, ecs.NewQuery0(w)
		var order []int
		check(s.Add(scheduler.System{Name: "note the order", Uses: []ecs.Access{all}, Run: func(job *scheduler.Job) error {
			order = nil
			for e := range ecs.Shuffled(job, all, job.Stream("order").For()) {
				order = append(order, indexes[e])
			}
			return nil
		}}))
		for step := range steps {
			check(s.Run(scheduler.Frame{}))
			got, _ := agentsOf(w)
			asked := map[int]bool{}
			plain.step(order, false, func(i int) (int, int) {
				if asked[i] {
					t.Fatalf("step %d: agent %d should have moved to a free cell, and is %+v", step, i, got[i])
				}
				asked[i] = true
				return got[i].x, got[i].y
			})
			if !slices.Equal(got, plain.agents) {
				t.Fatalf("step %d of %+v differs, in which %v moved", step, c, slices.Sorted(maps.Keys(asked)))
			}
		}
	}
}

// Here the plain version draws its own numbers. The town is crowded, so that the two variants differ widely.
func TestBothVariantsLeaveAsManyUnhappyAsThePlainVersion(t *testing.T) {
	const seeds = 50
	c := settings{Side: 20, Agents: 360, Radius: 1, Wanted: 4}
	for synchronous, m := range map[bool]model{false: setup, true: setupSynchronous} {
		var sum, squares float64
		for seed := range uint64(seeds) {
			difference, err := run(m, c, seed)
			check(err)
			random, plain := rand.New(rand.NewPCG(seed, 0)), plainTown{settings: c}
			for i, cell := range random.Perm(c.Side * c.Side)[:c.Agents] {
				plain.agents = append(plain.agents, plainAgent{x: cell % c.Side, y: cell / c.Side, group: i % 2})
			}
			for range steps {
				plain.step(random.Perm(c.Agents), synchronous, func(int) (int, int) { return random.IntN(c.Side), random.IntN(c.Side) })
			}
			difference -= len(slices.DeleteFunc(plain.agents, func(a plainAgent) bool { return a.happy }))
			sum, squares = sum+float64(difference), squares+float64(difference*difference)
		}
		if math.Abs(sum) > 3*math.Sqrt(squares) {
			t.Errorf("synchronous %v: the means differ by %.2f, more than three standard errors", synchronous, sum/seeds)
		}
	}
}

func TestBothVariantsHaveOneResult(t *testing.T) {
	for _, m := range []model{setup, setupSynchronous} {
		check(schedtest.Check(schedtest.Config{
			Setup:   func(w *ecs.World, s *scheduler.Scheduler) error { return m(w, s, small) },
			Options: []scheduler.Option{scheduler.AutoGrain()}, Frames: 4, Shuffles: 1, Rollbacks: true,
		}))
	}
}
