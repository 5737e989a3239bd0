package replica

import (
	"iter"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/mem"
)

// sight is what a peer's view and its list of owned entities gave when they were last asked.
type sight struct {
	begun         bool
	viewed, owner []entity.ID
	owns          map[entity.ID]bool
	// recheck is set if some of viewed have no slot, so that the same list may come to mean more.
	recheck bool
}

// look brings the slots up to date with the view.
func (p *Peer) look() {
	s := p.server
	if p.owned != nil || len(p.owner) > 0 {
		if owned, same := s.lister.list(p.owned, p.owner); !same {
			p.followOwned(owned)
		}
	}
	if !p.begun {
		p.begin()
	}
	if p.view != nil {
		if viewed, same := s.lister.list(p.view, p.viewed); p.recheck || !same {
			p.followView(viewed)
		}
	}
}

// A lister compares what a sequence yields with what it gave before, and copies nothing while they agree.
type lister struct {
	// agreed counts the entities of before that have come in their order. From the first that has not, all are in listed.
	before, listed []entity.ID
	agreed         int
	yield          func(ecs.Entity) bool
}

func newLister() *lister {
	l := new(lister)
	l.yield = func(e ecs.Entity) bool {
		if n := l.agreed; uint(n) < uint(len(l.before)) && l.before[n] == idOf(e) {
			l.agreed++
		} else {
			l.differ(idOf(e))
		}
		return true
	}
	return l
}

func (l *lister) differ(id entity.ID) {
	if len(l.listed) == 0 {
		l.listed, l.before = append(l.listed, l.before[:l.agreed]...), nil
	}
	l.listed = append(l.listed, id)
}

// list returns what a sequence yields, which is good until the next call. A nil one yields nothing.
func (l *lister) list(seq iter.Seq[ecs.Entity], before []entity.ID) (now []entity.ID, same bool) {
	l.before, l.listed, l.agreed = before, l.listed[:0], 0
	if seq != nil {
		seq(l.yield)
	}
	if l.before = nil; len(l.listed) > 0 {
		return l.listed, false
	}
	return before[:l.agreed], l.agreed == len(before)
}

// begin fills the slots that no view decides. From here on, updates keep those of a viewless peer current.
func (p *Peer) begin() {
	s := p.server
	if s.resourcesStale {
		s.refreshResources()
	}
	p.begun = true
	for _, m := range s.resources {
		p.enter(m)
	}
	if p.view != nil {
		return
	}
	if s.viewless = append(s.viewless, p); len(s.viewless) == 1 {
		s.loadPopulated()
		s.settle()
		return
	}
	for _, m := range s.mirrors {
		if m != nil && m.shared {
			p.enter(m)
		}
	}
}

func (p *Peer) followView(viewed []entity.ID) {
	s := p.server
	p.viewed, p.recheck = append(p.viewed[:0], viewed...), true
	s.marks = mem.Extended(s.marks, s.world.Store.Slots())
	complete := true // Of several entities with one index, the living one gets the mark.
	for _, id := range viewed {
		switch i := id.Index(); {
		case uint(i) >= uint(len(s.marks)):
			complete = false
		case s.marks[i] == entity.None:
			s.marks[i] = id
		case s.marks[i] != id:
			if complete = false; s.world.Store.Alive(id) {
				s.marks[i] = id
			}
		}
	}
	for n, id := range p.ids {
		switch {
		case id == entity.None:
		case s.unmark(id):
		default:
			p.leave(uint32(n))
		}
	}
	// All marks are gone before a marshaler can panic, or they would count for the next peer.
	s.ids = s.ids[:0]
	for _, id := range viewed {
		if id != entity.None && s.unmark(id) {
			s.ids = append(s.ids, id)
		}
	}
	for _, id := range s.ids {
		if !s.world.Store.Alive(id) {
			complete = false
		} else if m := s.load(id); m != nil {
			p.enter(m)
		} else {
			complete = false
		}
	}
	p.recheck = !complete
}

// unmark reports whether an entity was marked.
func (s *Server) unmark(id entity.ID) bool {
	if i := id.Index(); uint(i) < uint(len(s.marks)) && s.marks[i] == id {
		s.marks[i] = entity.None
		return true
	}
	return false
}

func (p *Peer) followOwned(owned []entity.ID) {
	if p.owns == nil {
		p.owns = map[entity.ID]bool{}
	}
	// An entry that is false stands for an entity that was owned and has not been listed again.
	for _, id := range p.owner {
		p.owns[id] = false
	}
	for _, id := range owned {
		if _, before := p.owns[id]; !before {
			p.setOwned(id, true)
		}
		p.owns[id] = true
	}
	for _, id := range p.owner {
		if !p.owns[id] {
			delete(p.owns, id)
			p.setOwned(id, false)
		}
	}
	p.owner = append(p.owner[:0], owned...)
}

func (p *Peer) setOwned(id entity.ID, owned bool) {
	if m := p.server.find(id); m != nil {
		for _, w := range m.watchers {
			if w.peer == p {
				p.slots[w.slot].owned = owned
				p.renew(w.slot)
			}
		}
	}
}
