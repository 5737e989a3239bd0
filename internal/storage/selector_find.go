package storage

import (
	"unsafe"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// Find reports whether an entity matches, and if so sets a cell for each term that it has. The cells must be zero.
// Added and Changed conditions compare with since. It needs no cache, so it never waits for another goroutine.
func (sel *Selector) Find(id entity.ID, since Tick, cells []mem.Cell) bool {
	inArchetype := sel.Filter(id, since)
	if inArchetype == 0 {
		return false
	}
	for i := range cells {
		t, at := &sel.terms[i], inArchetype
		if t.Component.set != nil {
			at = t.Component.indexed(id)
		}
		value := sel.Value(i, at)
		if value == nil && !t.Optional {
			clear(cells)
			return false
		}
		if value != nil && (!t.Optional || t.Component.Enabled(at)) {
			cells[i].Ptr = value
		}
	}
	return true
}

// TermsDecide reports whether an entity that passes Filter matches just if each term has a Value at its place.
func (sel *Selector) TermsDecide() bool { return sel.termsDecide }

// Filters reports whether Filter tests more than Visible.
func (sel *Selector) Filters() bool { return len(sel.findTests) > 0 }

// Visible returns an entity's place in its archetype, or 0 if it is dead or left out for being disabled.
func (sel *Selector) Visible(id entity.ID) Place {
	if sel.store.disabled.has(id) && !sel.includeDisabled {
		return 0
	}
	return sel.store.archetypePlace(id)
}

// Filter is Visible, but also returns 0 if the entity fails a condition that finding its terms' values would not test.
func (sel *Selector) Filter(id entity.ID, since Tick) Place {
	at := sel.Visible(id)
	for i := 0; i < len(sel.findTests) && at != 0; i++ {
		c := &sel.findTests[i]
		if c.Test.asksPresence() && c.Component.set == nil {
			if has := c.Component.values.base(at) != nil; has != (c.Test == Has) {
				return 0
			}
		} else if !sel.store.holds(c, id, since) {
			return 0
		}
	}
	return at
}

// Value returns the address of a term's value at a place of its table, or nil if there is none.
func (sel *Selector) Value(term int, at Place) unsafe.Pointer {
	c := sel.columns[term]
	if chunk := uint(at >> rowBits); chunk < uint(len(c.byChunk)) && c.byChunk[chunk] != nil {
		return unsafe.Add(c.byChunk[chunk], uintptr(at&(MaxRows-1))*c.Size) // SAFETY: An entity's row is within its chunk.
	}
	return nil
}
