package main

import (
	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

// These two are tags, and also the kinds of the contests for grass and for prey.
type sheep struct{}
type wolf struct{}

// prey is the kind of the contest that says which sheep are eaten first.
type prey struct{}

// Fertility is the chance to breed in a step, and Meal is the energy that eating gives. An animal dies below Least.
type animal struct{ Energy, Fertility, Meal, Least float64 }

// regrowth is the number of steps until a cell has grass.
type regrowth int

type settings struct {
	Land                    space.Lattice
	Sheep, Wolves, Regrowth int
	EachSheep, EachWolf     animal
}

// setup makes the model. The order in which animals act decides only who eats and who is eaten,
// so contests stand in for it, and every system runs in parallel. Wolves hunt in a later stage, and so meet the new lambs.
func setup(w *ecs.World, s *scheduler.Scheduler, c settings) error {
	populate[sheep](w, s.Stream("sheep"), c.Land, c.Sheep, c.EachSheep)
	populate[wolf](w, s.Stream("wolves"), c.Land, c.Wolves, c.EachWolf)
	field, random := space.NewRaster[regrowth](c.Land), s.Stream("grass").For()
	for _, bare := range c.Land.Sample(c.Land.Len()/2, random) {
		field.Set(bare, regrowth(1+random.IntN(c.Regrowth)))
	}
	ecs.SetResource(w, field)

	grazers, hunters, hunted := systems.NewContest[sheep](w), systems.NewContest[wolf](w), systems.NewContest[prey](w)
	graze := feed("graze", w, c.Land, grazers, ecs.ReadResource[space.Raster[regrowth]](), func(job *scheduler.Job, cell uint64, rank int) bool {
		grass, _ := ecs.GetResource[space.Raster[regrowth]](job)
		return rank == 0 && grass.Values()[cell] == 0
	})
	grow := space.UpdateRaster(func(piece *scheduler.Job, part space.Part[regrowth]) {
		for at, left := range part.All() {
			if *left == 0 && grazers.Count(piece, c.Land.Key(at)) > 0 {
				*left = regrowth(c.Regrowth)
			}
			*left = max(*left-1, 0)
		}
	}, grazers.Reader())

	flock := ecs.NewQuery1(w, ecs.Read[space.Cell](), ecs.With[sheep]())
	huddle := scheduler.System{Name: "huddle", Split: flock, Uses: []ecs.Access{hunted.Writer()}, Run: func(job *scheduler.Job) error {
		flock.Each(job, func(e ecs.Entity, at *space.Cell) { hunted.Claim(job, c.Land.Key(*at), e, job.Rand(e)) })
		return nil
	}}
	hunt := feed("hunt", w, c.Land, hunters, hunted.Reader(), func(job *scheduler.Job, cell uint64, rank int) bool {
		victim, ok := hunted.Claimant(job, cell, rank)
		if ok {
			job.Commands().Despawn(victim)
		}
		return ok
	})
	huddle.Stage, hunt.Stage = scheduler.PostUpdate, scheduler.PostUpdate
	return s.Add(walk("roam", w, c.Land, grazers), graze, grow, walk("prowl", w, c.Land, hunters), huddle, hunt)
}

func populate[Kind any](w *ecs.World, stream *scheduler.Stream, land space.Lattice, n int, a animal) {
	random := stream.For()
	for range n {
		a.Energy = float64(1 + random.IntN(int(2*a.Meal)))
		ecs.Spawn3(w, land.Random(random), a, *new(Kind))
	}
}

// walk moves each animal of a kind, and has it claim the food in its new cell.
func walk[Kind any](name string, w *ecs.World, land space.Lattice, rivals *systems.Contest[Kind]) scheduler.System {
	animals := ecs.NewQuery2(w, ecs.Write[space.Cell](), ecs.Write[animal](), ecs.With[Kind]())
	return scheduler.System{Name: name, Split: animals, Uses: []ecs.Access{rivals.Writer()}, Run: func(job *scheduler.Job) error {
		animals.Each(job, func(e ecs.Entity, at *space.Cell, a *animal) {
			*at = land.RandomAround(*at, job.Rand(e))
			a.Energy--
			rivals.Claim(job, land.Key(*at), e, job.Rand(e))
		})
		return nil
	}}
}

// An eater reports whether a cell has a meal for the animal of some rank there.
type eater func(job *scheduler.Job, cell uint64, rank int) bool

// feed lets each animal of a kind eat, and then die or breed. food declares what eat reads.
func feed[Kind any](name string, w *ecs.World, land space.Lattice, rivals *systems.Contest[Kind], food ecs.Access, eat eater) scheduler.System {
	animals := ecs.NewQuery2(w, ecs.Read[space.Cell](), ecs.Write[animal](), ecs.With[Kind]())
	return scheduler.System{Name: name, Split: animals, Uses: []ecs.Access{rivals.Reader(), food}, Run: func(job *scheduler.Job) error {
		luck := job.Stream("breed")
		animals.Each(job, func(e ecs.Entity, at *space.Cell, a *animal) {
			if cell := land.Key(*at); eat(job, cell, rivals.Rank(job, cell, e)) {
				a.Energy += a.Meal
			}
			if a.Energy < a.Least {
				job.Commands().Despawn(e)
			} else if luck.For(e.Bits()).Float64() < a.Fertility {
				a.Energy /= 2
				commands.Spawn3(job.Commands(), *at, *a, *new(Kind))
			}
		})
		return nil
	}}
}
