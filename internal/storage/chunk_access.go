package storage

import "github.com/weft-ecs/weft/internal/entity"

// The functions here are for code that goes through chunks by itself, where a walk would cost too much.

// Archetypes returns the first chunk of each matching archetype, in the order of a walk.
// The result is good until the structure changes.
func (sel *Selector) Archetypes() []*Chunk {
	sel.all(new(cursor))
	return sel.matches.live
}

// Rows returns the place of the chunk's first row, and its entities.
func (c *Chunk) Rows() (Place, []entity.ID) { return c.first, c.ids }

// Holds reports whether the component has a value at a place.
func (c *Component) Holds(at Place) bool { return c.values.base(at) != nil }

// MayHaveChanged reports whether a row of at's chunk, which holds the tracked component, may have changed after a tick.
func (c *Component) MayHaveChanged(at Place, since Tick) bool { return c.touchedSince(at, since) }
