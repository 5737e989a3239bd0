package core

import (
	"github.com/weft-ecs/weft/internal/history"
	"github.com/weft-ecs/weft/internal/links"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// Scratch is the memory that scopes borrow, for one goroutine at a time. The zero value is ready.
type Scratch struct {
	walks   storage.Walks
	lists   []*idList // There is one for each level of walks.
	listing listing
	ids     mem.Spare[ID]
	ranked  mem.Spare[Ranked]
	groups  []*grouping
	loops   []*links.Loop
	deduper history.Deduper
	columns any // This is what SpareOf returns.
}

// yieldAll calls yield for ids that came from the scratch, and gives them back.
// Iterators collect first, so that their users may change the world as they go.
func yieldAll[E any](scratch *Scratch, ids []ID, yield func(E) bool) {
	for _, e := range mem.Wrapped[E](ids) {
		if !yield(e) {
			break
		}
	}
	scratch.ids.Give(ids)
}

func (s *Scratch) takeLoop() *links.Loop {
	last := len(s.loops) - 1
	if last < 0 {
		return new(links.Loop)
	}
	loop := s.loops[last]
	s.loops = s.loops[:last]
	return loop
}

func (s *Scratch) endLoop(loop *links.Loop) {
	loop.End()
	s.loops = append(s.loops, loop)
}

// yieldLoop runs a loop that came from the scratch and has begun, and gives it back. E must have the layout of an ID.
func yieldLoop[E any](scratch *Scratch, loop *links.Loop, yield func(E) bool) {
	defer scratch.endLoop(loop)
	for id := loop.Next(); id != 0; id = loop.Next() {
		if !yield(*mem.As[E](mem.CellOf(&id))) {
			return
		}
	}
}
