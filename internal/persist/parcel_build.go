package persist

import (
	"encoding/binary"
	"slices"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/storage"
)

// translate makes the references to members lead to their copies, which do not exist yet, and all others zero.
func (u *unpacker) translate() {
	u.copies = u.world.AppendNextIDs(u.copies[:0], len(u.members))
	if u.copyOf == nil {
		u.copyOf = u.findCopy
	}
	for _, list := range [...][]*inlet{u.components, u.relations} {
		for _, c := range list {
			if c.kind != nil {
				c.values.Translate(u.copyOf)
			}
		}
	}
}

func (u *unpacker) original(n int) entity.ID {
	return entity.ID(binary.LittleEndian.Uint64(u.originals[n*idSize:]))
}

// findCopy returns the copy of the last member that had an id, or None. Only a forged parcel has several.
func (u *unpacker) findCopy(id entity.ID) entity.ID {
	const few = 32
	switch {
	case id == entity.None:
		return entity.None
	case len(u.copies) <= few:
		for n, copied := range slices.Backward(u.copies) {
			if u.original(n) == id {
				return copied
			}
		}
		return entity.None
	case u.copiesByID == nil:
		u.copiesByID = make(map[entity.ID]entity.ID, len(u.copies))
		for n, copied := range u.copies {
			u.copiesByID[u.original(n)] = copied
		}
	}
	return u.copiesByID[id]
}

// build spawns the copies, and returns those of the roots. It cannot fail, and runs no code of the user's.
func (u *unpacker) build(w *core.World) (roots []entity.ID) {
	var table *storage.Table
	var before []uint32
	rest := u.held
	for i, m := range u.members {
		held := rest[:m.components]
		if table == nil || !slices.Equal(held, before) {
			table = u.archetype(w, held)
		}
		before, rest = held, rest[m.components:]
		id, at := w.Store.Spawn(table)
		for _, position := range held {
			u.components[position].give(w, id, at)
		}
		if m.up > 0 {
			w.ChildOf()
			w.Hierarchy.Attach(id, u.copies[i-m.up])
		}
		if m.disabled {
			w.Store.SetDisabled(id, true)
		}
	}
	for _, r := range u.relations {
		if r.t != nil {
			u.link(r)
		}
	}
	roots = make([]entity.ID, len(u.roots))
	for i, n := range u.roots {
		roots[i] = u.copies[n]
	}
	return roots
}

func (u *unpacker) archetype(w *core.World, held []uint32) *storage.Table {
	u.scratch = u.scratch[:0]
	for _, position := range held {
		if c := u.components[position].component; c != nil {
			u.scratch = append(u.scratch, c)
		}
	}
	return w.Store.Archetype(u.scratch)
}

// give moves the next value to a new entity, which is at a place in its archetype.
func (c *inlet) give(w *core.World, id entity.ID, at storage.Place) {
	if c.component == nil {
		return
	}
	if c.component.Set() == nil {
		c.kind.Assign(c.component.Cell(at), c.values.At(c.taken))
	} else {
		cell, _ := w.Store.Insert(c.component, id)
		c.kind.Assign(cell, c.values.At(c.taken))
	}
	if c.flipped < len(c.disabled) && c.disabled[c.flipped] == uint64(c.taken) {
		w.Store.SetEnabled(c.component, id, false, w.Store.Clock)
		c.flipped++
	}
	c.taken++
}

func (u *unpacker) link(r *inlet) {
	for i, link := range r.links {
		cell, _ := r.t.Links.Insert(u.copies[link.source], u.copies[link.target])
		r.kind.Assign(cell, r.values.At(i))
	}
	for _, move := range r.moves {
		if n := r.t.Links.Find(u.copies[move.source], u.copies[move.target]); n != 0 {
			r.t.Links.MoveLast(links.Incoming, n)
		}
	}
}
