// Package right holds legal programs in many styles. Nothing may be reported but the canary.
package right

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Health   struct{ Points int }
	Target   struct{ Entity ecs.Entity }
	Player   struct{}
	Bag      struct {
		Items  []int
		Counts map[string]int
		Slots  [4]int
		Owner  *Health
	}
	Score int
	Board struct{ Cells []int }
	Hit   struct{ Victim ecs.Entity }

	Job    = scheduler.Job
	System = scheduler.System
	Uses   = []ecs.Access
)

func (p *Position) Shift(dx float64) { p.X += dx }
func (p *Position) Sum() float64     { return p.X + p.Y }
func (p Position) Shifted(dx float64) Position {
	p.X += dx
	return p
}

func (b Bag) Put(i, item int) { b.Items[i] = item }
func (b *Bag) Detach()        { b.Items = append([]int(nil), b.Items...) }

var e ecs.Entity
