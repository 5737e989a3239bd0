package systems

import (
	"sync/atomic"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
)

const (
	// noteSpacing is the distance between the ancestors at which a search leaves its answer.
	noteSpacing  = 8
	notesPerPage = 1024
)

// An ancestorSearch finds the nearest ancestor that has an answer. A long search leaves notes
// on its way, so all searches of a pass take linear time together, however deep the hierarchy.
// Goroutines share the notes. Which are there depends on timing, but what they say does not.
type ancestorSearch struct {
	answerAt func(entity.ID) uint32 // Zero is no answer.
	pass     uint32
	pages    []atomic.Pointer[notePage]
}

// A notePage has the pass and the answer of a note in each word, by the entity's index.
type notePage [notesPerPage]atomic.Uint64

// reset makes all notes void, in a world with so many entity slots.
func (s *ancestorSearch) reset(slots int) {
	s.pass++
	if s.pass == 0 {
		s.pass, s.pages = 1, nil
	}
	s.pages = mem.Extended(s.pages, slots/notesPerPage+1)
}

// from returns the first answer from id upwards, or zero. It uses path as spare memory.
func (s *ancestorSearch) from(h *links.Hierarchy, id entity.ID, path *[]entity.ID) (answer uint32) {
	*path = (*path)[:0]
	for steps := 1; id != entity.None; id, steps = h.Parent(id), steps+1 {
		answer = s.answerAt(id)
		if answer != 0 {
			break
		}
		if note := s.note(id); uint32(note>>32) == s.pass {
			answer = uint32(note)
			break
		}
		if steps%noteSpacing == 0 {
			*path = append(*path, id)
		}
	}
	for _, id := range *path {
		page := &s.pages[id.Index()/notesPerPage]
		if page.Load() == nil {
			page.CompareAndSwap(nil, new(notePage))
		}
		page.Load()[id.Index()%notesPerPage].Store(uint64(s.pass)<<32 | uint64(answer))
	}
	return answer
}

func (s *ancestorSearch) note(id entity.ID) uint64 {
	if page := s.pages[id.Index()/notesPerPage].Load(); page != nil {
		return page[id.Index()%notesPerPage].Load()
	}
	return 0
}

// coverAt is not zero for an entity whose descendants cannot be roots of the pass.
func (p *propagator) coverAt(id entity.ID) uint32 {
	if p.dirty(id) || p.repairing && p.suspects.has(id) {
		return 1
	}
	return 0
}

// placeOfLocal returns the place of an entity that has a T, and zero for any other.
func (p *propagator) placeOfLocal(id entity.ID) uint32 { return uint32(p.store.PlaceOf(p.locals, id)) }
