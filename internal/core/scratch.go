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
	ids     spare[ID]
	ranked  spare[ranked]
	groups  []*grouping
	deduper history.Deduper
}

// spare lends out slices. One that is not given back is only garbage.
type spare[T any] [][]T

func (s *spare[T]) take() []T {
	n := len(*s) - 1
	if n < 0 {
		return nil
	}
	taken := (*s)[n]
	(*s)[n], *s = nil, (*s)[:n]
	return taken[:0]
}

func (s *spare[T]) give(used []T) { *s = append(*s, used) }

// yieldAll calls yield for ids that came from the scratch, and gives them back.
// Iterators collect first, so that their users may change the world as they go.
func yieldAll[E any](scratch *Scratch, ids []ID, yield func(E) bool) {
	for _, e := range mem.Wrapped[E](ids) {
		if !yield(e) {
			break
		}
	}
	scratch.ids.give(ids)
}
