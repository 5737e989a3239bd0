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
	if owned := s.list(p.owned); !mem.SameIDs(owned, p.owner) {
		p.followOwned(owned)
	}
	if !p.begun {
		p.begin()
	}
	if p.view != nil {
		if viewed := s.list(p.view); p.recheck || !mem.SameIDs(viewed, p.viewed) {
			p.followView(viewed)
		}
	}
}

// list returns what a sequence yields, which is good until the next call.
func (s *Server) list(seq iter.Seq[ecs.Entity]) []entity.ID {
	if s.listed = s.listed[:0]; seq != nil {
		seq(s.collect)
	}
	return mem.IDs(s.listed)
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
	complete := true
	for _, id := range viewed {
		if s.world.Store.Alive(id) {
			s.marks[id.Index()] = id
		} else {
			complete = false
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
	s.entering = s.entering[:0]
	for _, id := range viewed {
		if id != entity.None && s.unmark(id) {
			s.entering = append(s.entering, id)
		}
	}
	for _, id := range s.entering {
		if m := s.load(id); m != nil {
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
