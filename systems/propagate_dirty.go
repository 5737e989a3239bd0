package systems

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/scheduler"
)

// A span is some entities. If it has ticks, which are those of their T, only the changed ones count.
type span struct {
	ids   []entity.ID
	ticks []storage.Ticks
}

func ticksIn(c *storage.Component, chunk *storage.Chunk) []storage.Ticks {
	return mem.Slice[storage.Ticks](c.TicksIn(chunk), len(chunk.IDs()))
}

// findDirty notes what has happened since the last run. It leaves the rows with a changed T for the pieces to find.
//
// The order of the dirty entities decides the order in which missing Globals are added, and so must stay:
// those with a new T, with a new parent, without a Global, that have lost their T, and that have lost their parent.
func (p *propagator) findDirty(job *scheduler.Job) {
	p.touched, p.candidates = mem.Resized(p.touched, 0), mem.Resized(p.candidates, 0) // They point into chunks that may be gone.
	p.listed.reset()
	p.suspects.reset()
	p.missing.reset(p.globals.Kind())

	scope := core.ScopeOf(job)
	var lastRun storage.Tick
	p.since, _ = core.TakeChanges(p.changed, scope)
	lastRun, p.now = core.TakeChanges(p.reparented, scope)

	siblings := p.hierarchy.Siblings
	for chunk := siblings.Set().FirstChunk(); chunk != nil; chunk = chunk.Next() {
		if first, ids := chunk.Rows(); siblings.MayHaveChanged(first, lastRun) {
			p.addChanged(&p.listed, span{ids, ticksIn(siblings, chunk)}, lastRun)
		}
	}
	for _, chunk := range core.SelectorOf(p.everything).Archetypes() {
		p.findInArchetype(chunk, lastRun)
	}
	p.findLosses(job)
}

func (p *propagator) findInArchetype(chunk *storage.Chunk, lastRun storage.Tick) {
	locals, globals := p.locals, p.globals
	start, _ := chunk.Rows()
	complete := globals.Holds(start)
	for ; chunk != nil; chunk = chunk.Next() {
		first, ids := chunk.Rows()
		if locals.MayHaveChanged(first, p.since) {
			p.touched = append(p.touched, span{ids, ticksIn(locals, chunk)})
		}
		if !complete {
			p.missing.add(p.hierarchy, first, ids)
			p.list(ids...)
		} else if globals.MayHaveChanged(first, lastRun) {
			p.addChanged(&p.suspects, span{ids, ticksIn(globals, chunk)}, lastRun)
		}
	}
}

func (p *propagator) findLosses(job *scheduler.Job) {
	for _, losses := range p.losses {
		if losses.Missed(job) > 0 {
			p.listEverything()
		}
		for e := range losses.Read(job) {
			if id := entity.ID(e.Bits()); p.store.Alive(id) {
				p.list(id)
			}
		}
	}
}

func (p *propagator) listEverything() {
	for _, chunk := range core.SelectorOf(p.everything).Archetypes() {
		for ; chunk != nil; chunk = chunk.Next() {
			p.list(chunk.IDs()...)
		}
	}
}

// addChanged adds to a set the entities whose ticks are after since, unless their T has changed too.
func (p *propagator) addChanged(set *idSet, s span, since storage.Tick) {
	for i, ticks := range s.ticks {
		if ticks.Changed > since && !p.localChanged(s.ids[i]) {
			set.add(s.ids[i])
		}
	}
}

// list makes some live entities dirty.
func (p *propagator) list(ids ...entity.ID) {
	for _, id := range ids {
		if !p.localChanged(id) {
			p.listed.add(id)
		}
	}
}

func (p *propagator) localChanged(id entity.ID) bool {
	at := p.store.Locate(p.locals, id)
	return p.locals.Holds(at) && p.locals.Ticks(at).Changed > p.since
}

func (p *propagator) dirty(id entity.ID) bool { return p.localChanged(id) || p.listed.has(id) }
