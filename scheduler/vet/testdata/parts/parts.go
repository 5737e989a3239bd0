// Package parts holds types whose methods the other programs call.
package parts

import "sync"

type Armor struct {
	Points int
	Plates []int
}

func (a *Armor) Dent(n int)     { a.set(a.Points - n) }
func (a *Armor) set(n int)      { a.Points = n }
func (a *Armor) Mend(plate int) { a.Plates[plate]++ }
func (a *Armor) Broken() bool   { return a.Points <= 0 }

type Counter struct {
	mu sync.Mutex
	n  int
}

func (c *Counter) Add() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.n++
}
