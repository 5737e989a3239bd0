package replica

import (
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
	// repeats is set if viewed has an entity twice.
	repeats bool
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
		viewed, same := s.lister.list(p.view, p.viewed)
		if p.recheck || !same && (p.repeats || !p.followEdits(viewed)) {
			p.followView(viewed)
		}
	}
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

// followEdits is followView for the usual view, which has gained and lost a few entities. It returns false for any other.
func (p *Peer) followEdits(viewed []entity.ID) bool {
	s := p.server
	if !s.edits.find(p.viewed, viewed) {
		return false
	}
	p.recheck = true
	for _, id := range s.edits.gone {
		if n, ok := p.slotOf(id); ok {
			p.leave(n)
		}
	}
	for _, id := range s.edits.come {
		if _, repeated := p.slotOf(id); repeated || !p.tryEnter(id) {
			return false
		}
	}
	p.viewed, p.recheck = append(p.viewed[:0], viewed...), false
	return true
}

// slotOf takes time for each peer that sees the entity.
func (p *Peer) slotOf(id entity.ID) (n uint32, ok bool) {
	if m := p.server.find(id); m != nil {
		for _, w := range m.watchers {
			if w.peer == p {
				return w.slot, true
			}
		}
	}
	return 0, false
}

// tryEnter gives an entity a slot, unless it is dead or has to wait for the next update.
func (p *Peer) tryEnter(id entity.ID) bool {
	if s := p.server; s.world.Store.Alive(id) {
		if m := s.load(id); m != nil {
			p.enter(m)
			return true
		}
	}
	return false
}

// followView gives just the living entities of a list their slots.
func (p *Peer) followView(viewed []entity.ID) {
	s := p.server
	p.viewed, p.recheck, p.repeats = append(p.viewed[:0], viewed...), true, false
	s.marks = mem.Extended(s.marks, s.world.Store.Slots())
	complete := true // Of several entities with one index, the living one gets the mark.
	for _, id := range viewed {
		switch i := id.Index(); {
		case uint(i) >= uint(len(s.marks)):
			complete = false
		case s.marks[i] == entity.None:
			s.marks[i] = id
		case s.marks[i] == id:
			p.repeats = true
		default:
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
	for _, id := range viewed {
		if id != entity.None && s.unmark(id) {
			complete = p.tryEnter(id) && complete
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
	if n, ok := p.slotOf(id); ok {
		p.slots[n].owned = owned
		p.renew(n)
	}
}
