package main

import (
	"math/rand/v2"
	"slices"

	"github.com/weft-ecs/weft/ecs"
)

type plainAnimal struct {
	x, y   int
	energy float64
	entity ecs.Entity // Only a modelsLuck looks at this.
}

// A plainLand is the model without Weft: one animal acts after another.
type plainLand struct {
	settings
	sheep, wolves []plainAnimal
	countdowns    []int // A cell's grass is grown at 0.
}

// luck makes the random choices of a step.
type luck interface {
	shuffle(animals []plainAnimal)
	destination(a plainAnimal) (x, y int)
	breeding(a plainAnimal) float64
	victim(sheep []plainAnimal) int
}

func (p *plainLand) cell(a plainAnimal) int { return a.y*p.Land.Width + a.x }

func (p *plainLand) step(l luck) {
	p.sheep = p.activate(l, p.sheep, p.EachSheep, func(cell int) bool {
		grown := p.countdowns[cell] == 0
		if grown {
			p.countdowns[cell] = p.Regrowth
		}
		return grown
	})
	byCell := make([][]plainAnimal, len(p.countdowns))
	for _, a := range p.sheep {
		byCell[p.cell(a)] = append(byCell[p.cell(a)], a)
	}
	p.wolves = p.activate(l, p.wolves, p.EachWolf, func(cell int) bool {
		if len(byCell[cell]) == 0 {
			return false
		}
		i := l.victim(byCell[cell])
		byCell[cell] = slices.Delete(byCell[cell], i, i+1)
		return true
	})
	p.sheep = slices.Concat(byCell...)
	for cell, left := range p.countdowns {
		p.countdowns[cell] = max(left-1, 0)
	}
}

func (p *plainLand) activate(l luck, animals []plainAnimal, kind animal, eat func(cell int) bool) (next []plainAnimal) {
	l.shuffle(animals)
	for _, a := range animals {
		x, y := l.destination(a)
		for max(x-a.x, a.x-x, y-a.y, a.y-y) != 1 || min(x, y) < 0 || x >= p.Land.Width || y >= p.Land.Height {
			x, y = l.destination(a)
		}
		a.x, a.y, a.energy = x, y, a.energy-1
		if eat(p.cell(a)) {
			a.energy += kind.Meal
		}
		if a.energy < kind.Least {
			continue
		}
		if l.breeding(a) < kind.Fertility {
			a.energy /= 2
			next = append(next, a)
		}
		next = append(next, a)
	}
	return next
}

// ownLuck draws its own numbers.
type ownLuck struct{ *rand.Rand }

func (l ownLuck) shuffle(animals []plainAnimal) {
	l.Shuffle(len(animals), func(i, j int) { animals[i], animals[j] = animals[j], animals[i] })
}
func (l ownLuck) destination(a plainAnimal) (x, y int) {
	return a.x + l.IntN(3) - 1, a.y + l.IntN(3) - 1
}
func (l ownLuck) breeding(plainAnimal) float64   { return l.Float64() }
func (l ownLuck) victim(sheep []plainAnimal) int { return l.IntN(len(sheep)) }

func (l ownLuck) start(c settings) *plainLand {
	scatter := func(n int, kind animal) (animals []plainAnimal) {
		for range n {
			animals = append(animals, plainAnimal{x: l.IntN(c.Land.Width), y: l.IntN(c.Land.Height), energy: float64(1 + l.IntN(2*int(kind.Meal)))})
		}
		return animals
	}
	p := &plainLand{c, scatter(c.Sheep, c.EachSheep), scatter(c.Wolves, c.EachWolf), make([]int, c.Land.Len())}
	for _, cell := range l.Perm(len(p.countdowns))[:len(p.countdowns)/2] {
		p.countdowns[cell] = 1 + l.IntN(c.Regrowth)
	}
	return p
}
