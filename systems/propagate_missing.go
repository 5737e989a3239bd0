package systems

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/scheduler"
)

// missingGlobals holds the Globals of the entities that lack one, until they become commands.
type missingGlobals struct {
	values mem.Vector
	starts []int // This has the index in values of each chunk's first row, by the chunk's number.
	paths  idSet // These are the entities that lack a Global, and their ancestors.
}

func (m *missingGlobals) reset(kind *mem.Kind) {
	m.values.Reset(kind)
	m.paths.reset()
}

// add makes room for the Globals of a chunk.
func (m *missingGlobals) add(h *links.Hierarchy, first storage.Place, ids []entity.ID) {
	number := int(first / storage.MaxRows)
	m.starts = mem.Extended(m.starts, number+1)
	m.starts[number] = m.values.Len()
	for _, id := range ids {
		m.values.Extend()
		for ; id != entity.None && !m.paths.has(id); id = h.Parent(id) {
			m.paths.add(id)
		}
	}
}

// cell returns the Global for a row of one of those chunks.
func (m *missingGlobals) cell(at storage.Place) mem.Cell {
	return m.values.At(m.starts[at/storage.MaxRows] + int(at%storage.MaxRows))
}

// appendMissing appends the entities of a subtree that lack a Global, each parent just before its children.
func (p *propagator) appendMissing(ids []entity.ID, root entity.ID) []entity.ID {
	h := p.hierarchy
	for id := root; ; {
		if p.missing.paths.has(id) {
			if at := p.store.Locate(p.locals, id); p.locals.Holds(at) && !p.globals.Holds(at) {
				ids = append(ids, id)
			}
			if child := h.FirstChild(id); child != entity.None {
				id = child
				continue
			}
		}
		for id != root && h.NextSibling(id) == entity.None {
			id = h.Parent(id)
		}
		if id == root {
			return ids
		}
		id = h.NextSibling(id)
	}
}

// addMissing records the commands that add the missing Globals, in the order of their roots.
func (p *propagator) addMissing(job *scheduler.Job) {
	if p.missing.values.Len() == 0 {
		return
	}
	for _, w := range p.walkers {
		for _, id := range w.lacking {
			p.addGlobal(job.Commands(), ecs.EntityFromBits(uint64(id)), p.missing.cell(p.store.Locate(p.locals, id)))
		}
	}
}
