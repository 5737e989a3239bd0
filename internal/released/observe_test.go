package released

import "github.com/weft-ecs/weft/ecs"

// readers are the event and removal readers of the world, or of one system.
type readers struct {
	signals  *ecs.EventReader[signal]
	removals []*ecs.EventReader[ecs.Entity]
}

func (p *program) newReaders(r *random) (rs readers) {
	if p.has(events) {
		rs.signals = ecs.NewEventReader[signal](p.world)
	}
	if p.has(removals) {
		for range 2 {
			rs.removals = append(rs.removals, pick(r, p.components...).newRemovalReader(p.world))
		}
		if p.has(hierarchy) {
			rs.removals = append(rs.removals, ecs.NewRemovalReader[ecs.ChildOf](p.world))
		}
		if p.has(links) {
			rs.removals = append(rs.removals, ecs.NewRemovalReader[likes](p.world))
		}
	}
	return rs
}

func (rs readers) uses() (uses []ecs.Access) {
	if rs.signals != nil {
		uses = append(uses, rs.signals)
	}
	for _, reader := range rs.removals {
		uses = append(uses, reader)
	}
	return uses
}

func (rs readers) read(scope ecs.Scope, d *digest) {
	if rs.signals != nil {
		for s := range rs.signals.Read(scope) {
			d.entity(s.From)
			d.word(s.Value)
		}
	}
	for i, reader := range rs.removals {
		d.count(i)
		for e := range reader.Read(scope) {
			d.entity(e)
		}
	}
}

// observe follows each step. It leaves some cursors where they are, so that they come to span several steps.
func (p *program) observe() {
	p.survey()
	r := &p.random
	p.visit(pick(r, p.visits...))
	if r.oneIn(2) {
		p.readers.read(p.world, &p.results.events)
	}
	if p.has(versions) && r.oneIn(2) {
		p.observeChanges(p.version - min(p.version, ecs.Version(r.below(6))))
		p.version = p.world.NextVersion()
		p.results.changes.word(uint64(p.version))
	}
}

func (p *program) visit(v visit) {
	p.results.rows.count(v.query.Count(p.world))
	v.walk(p.world, &p.results.rows, &p.random)
}

func (p *program) observeChanges(since ecs.Version) {
	w, d := p.world, &p.results.changes
	note := func(e ecs.Entity, change ecs.Change) {
		d.entity(e)
		d.word(uint64(change))
	}
	for _, c := range p.components {
		if c.about().tracked {
			d.outcome(c.changesSince(w, since, note))
		}
	}
	if p.has(hierarchy) {
		d.outcome(ecs.ChangesSince[ecs.ChildOf](w, since, note))
	}
	if p.has(links) {
		d.outcome(ecs.ChangesSince[likes](w, since, note))
	}
	if p.has(transforms) {
		d.outcome(ecs.ChangesSince[global](w, since, note))
	}
	d.outcome(ecs.DespawnedSince(w, since, d.entity))
}

// observeThoroughly comes before each checkpoint.
func (p *program) observeThoroughly() {
	w, d := p.world, &p.results.links
	p.results.checksums.word(must(w.Checksum()))
	for _, v := range p.visits {
		p.visit(v)
	}
	p.readers.read(w, &p.results.events)
	if p.has(pointers) {
		for value, holders := range ecs.Groups[uint32](w) {
			p.results.rows.word(uint64(value))
			p.results.rows.entities(holders)
		}
	}
	if p.has(hierarchy) {
		for _, e := range p.known {
			d.entity(ecs.Parent(w, e))
			ecs.Children(w, e)(d.yield)
		}
	}
	if p.has(links) {
		for _, e := range p.known {
			d.entity(e)
			ecs.Targets[likes](w, e)(d.yield)
			ecs.Sources[likes](w, e)(d.yield)
			ecs.Sources[dockedAt](w, e)(d.yield)
		}
	}
}

func (d *digest) yield(e ecs.Entity) bool {
	d.entity(e)
	return true
}
