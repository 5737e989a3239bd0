package core

import (
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// Arrivals finds the scripts of one type that have been added to their entities since it last looked.
// Unlike a query's cursor, how far it has looked belongs to the type, and so outlives any system.
type Arrivals[T any] struct {
	world    *World
	t        *structure.Type
	selector *storage.Selector
}

// NewArrivals returns the arrivals of a systems.Script.
func NewArrivals[T any](w *World) *Arrivals[T] {
	t := structure.TypeFor[T](&w.World)
	c := w.ComponentOf(t)
	conditions := []storage.Condition{{Test: storage.Has, Component: c}, {Test: storage.Added, Component: c}}
	return &Arrivals[T]{w, t, w.Store.NewSelector([]storage.Term{{Component: c}}, conditions, true)}
}

// Take calls f for each script that has arrived, enabled or not. The scope must be that of a job that writes them all.
func (a *Arrivals[T]) Take(s *Scope, f func(ID, *T)) {
	for walk := s.walks.Begin(a.selector, nil, storage.Tick(*a.t.Unseen-1)); walk.Next(); {
		for j, span := range walk.Spans {
			for i, id := range storage.Rows[ID](walk, span) {
				f(id, mem.As[T](walk.Values(0, j).At(i)))
			}
		}
	}
	*a.t.Unseen = uint64(s.now()) + 1
	if s.unrestricted() {
		s.advance()
	}
}

// Pending reports whether an entity's script has arrived since the last Take. The entity must have one.
func (a *Arrivals[T]) Pending(id ID) bool {
	c := a.t.Component
	return uint64(c.Ticks(a.world.Store.PlaceOf(c, id)).Added) >= *a.t.Unseen
}
