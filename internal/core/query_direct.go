package core

import "github.com/weft-ecs/weft/internal/storage"

// The functions here are for a system that tests rows by itself. Their Access must be a query that it declares.

// SelectorOf returns the selector of a query.
func SelectorOf(query Access) *storage.Selector { return query.declaration().query.selector }

// TakeChanges moves a query's cursor as a walk would, and visits nothing. It returns the tick after which
// changes are new to the query, and the tick at which a write will not be new to it next time.
func TakeChanges(query Access, s *Scope) (since, now storage.Tick) {
	p := query.declaration().query.visit(s)
	return p.since, p.now
}
