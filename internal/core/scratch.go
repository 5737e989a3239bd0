package core

import (
	"github.com/weft-ecs/weft/internal/history"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// Scratch is the memory that scopes borrow, for one goroutine at a time. The zero value is ready.
type Scratch struct {
	walks   storage.Walks
	lists   []*idList // There is one for each level of walks.
	ids     mem.Spare[ID]
	ranked  mem.Spare[ranked]
	groups  []*grouping
	deduper history.Deduper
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
