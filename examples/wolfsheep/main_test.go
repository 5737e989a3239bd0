package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/schedtest"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func start(c settings, seed uint64) (*ecs.World, *scheduler.Scheduler) {
	w := ecs.NewWorld()
	s := scheduler.New(w, scheduler.Seed(seed), scheduler.AutoGrain())
	check(setup(w, s, c))
	return w, s
}

func animalsOf[Kind any](w *ecs.World) (animals []plainAnimal) {
	ecs.NewQuery2(w, ecs.Read[space.Cell](), ecs.Read[animal](), ecs.With[Kind]()).Each(w, func(e ecs.Entity, at *space.Cell, a *animal) {
		animals = append(animals, plainAnimal{at.X, at.Y, a.Energy, e})
	})
	return animals
}

func landOf(w *ecs.World, c settings) *plainLand {
	p := &plainLand{settings: c, sheep: animalsOf[sheep](w), wolves: animalsOf[wolf](w)}
	for _, left := range ecs.MutResource[space.Raster[regrowth]](w).Values() {
		p.countdowns = append(p.countdowns, int(left))
	}
	return p
}

// modelsLuck repeats the choices of the model's last step. Animals act in the order of their ranks.
type modelsLuck struct {
	t      *testing.T
	draws  map[ecs.Entity]*draw
	doomed map[space.Cell][]float64 // This has the energy of each cell's sheep, by rank.
}

type draw struct {
	to       space.Cell
	rank     int
	breeding float64
	used     bool
}

// watch adds the systems that fill l.
func (l *modelsLuck) watch(w *ecs.World, s *scheduler.Scheduler, land space.Lattice) error {
	grazers, hunters, hunted := systems.NewContest[sheep](w), systems.NewContest[wolf](w), systems.NewContest[prey](w)
	all := ecs.NewQuery1(w, ecs.Read[space.Cell]())
	return s.Add(scheduler.System{Name: "watch animals", Uses: []ecs.Access{all, grazers.Reader(), hunters.Reader()}, Run: func(job *scheduler.Job) error {
		breed := job.Stream("breed")
		l.draws = map[ecs.Entity]*draw{}
		all.Each(job, func(e ecs.Entity, at *space.Cell) {
			rank := min(grazers.Rank(job, land.Key(*at), e), hunters.Rank(job, land.Key(*at), e))
			l.draws[e] = &draw{to: *at, rank: rank, breeding: breed.For(e.Bits()).Float64()}
		})
		return nil
	}}, scheduler.System{Name: "watch prey", Stage: scheduler.PostUpdate, Uses: []ecs.Access{hunted.Reader(), ecs.Read[animal]()}, Run: func(job *scheduler.Job) error {
		l.doomed = map[space.Cell][]float64{}
		for at := range land.All() {
			for rank := range hunted.Count(job, land.Key(at)) {
				e, _ := hunted.Claimant(job, land.Key(at), rank)
				a, _ := ecs.Get[animal](job, e)
				l.doomed[at] = append(l.doomed[at], a.Energy)
			}
		}
		return nil
	}})
}

func (l *modelsLuck) shuffle(animals []plainAnimal) {
	slices.SortFunc(animals, func(a, b plainAnimal) int { return l.draws[a.entity].rank - l.draws[b.entity].rank })
}

func (l *modelsLuck) destination(a plainAnimal) (x, y int) {
	d := l.draws[a.entity]
	if d.used {
		l.t.Fatalf("%+v cannot walk to %v", a, d.to)
	}
	d.used = true
	return d.to.X, d.to.Y
}

func (l *modelsLuck) breeding(a plainAnimal) float64 { return l.draws[a.entity].breeding }

// Lambs have no entity yet, but two sheep in a cell differ only in their energy.
func (l *modelsLuck) victim(sheep []plainAnimal) int {
	at := space.Cell{X: sheep[0].x, Y: sheep[0].y}
	energy := l.doomed[at][0]
	l.doomed[at] = l.doomed[at][1:]
	return slices.IndexFunc(sheep, func(a plainAnimal) bool { return a.energy == energy })
}

func sameAnimals(a, b []plainAnimal) bool {
	compare := func(a, b plainAnimal) int { return cmp.Or(a.x-b.x, a.y-b.y, cmp.Compare(a.energy, b.energy)) }
	slices.SortFunc(a, compare)
	slices.SortFunc(b, compare)
	return slices.CompareFunc(a, b, compare) == 0
}

func TestEachStepIsThatOfThePlainVersion(t *testing.T) {
	for c, steps := range map[settings]int{small: steps, large: 15} {
		w, s := start(c, 3)
		defer s.Close()
		luck, want := &modelsLuck{t: t}, landOf(w, c)
		check(luck.watch(w, s, c.Land))
		for step := range steps {
			check(s.Run(scheduler.Frame{}))
			want.step(luck)
			got := landOf(w, c)
			if !sameAnimals(got.sheep, want.sheep) || !sameAnimals(got.wolves, want.wolves) || !slices.Equal(got.countdowns, want.countdowns) {
				t.Fatalf("step %d differs: %d sheep and %d wolves, want %d and %d", step, len(got.sheep), len(got.wolves), len(want.sheep), len(want.wolves))
			}
			want = got
		}
	}
}

func TestPopulationsAreThoseOfThePlainVersionWithItsOwnLuck(t *testing.T) {
	const seeds = 100
	c := large
	c.Land, c.Sheep, c.Wolves = space.Lattice{Width: 15, Height: 15}, 200, 30
	var sums, squares [2]float64
	for seed := range uint64(seeds) {
		w, s := start(c, seed)
		luck := ownLuck{rand.New(rand.NewPCG(seed, 0))}
		plain := luck.start(c)
		for range 12 {
			check(s.Run(scheduler.Frame{}))
			plain.step(luck)
		}
		s.Close()
		for i, difference := range []int{len(animalsOf[sheep](w)) - len(plain.sheep), len(animalsOf[wolf](w)) - len(plain.wolves)} {
			sums[i], squares[i] = sums[i]+float64(difference), squares[i]+float64(difference*difference)
		}
	}
	for i, kind := range []string{"sheep", "wolves"} {
		if math.Abs(sums[i]) > 3*math.Sqrt(squares[i]) {
			t.Errorf("the mean numbers of %s differ by %.2f, more than three standard errors", kind, sums[i]/seeds)
		}
	}
}

func TestTheModelHasOneResult(t *testing.T) {
	check(schedtest.Check(schedtest.Config{
		Setup:   func(w *ecs.World, s *scheduler.Scheduler) error { return setup(w, s, small) },
		Options: []scheduler.Option{scheduler.AutoGrain()}, Frames: 8, Shuffles: 2, Rollbacks: true,
	}))
}
