package core

import "github.com/weft-ecs/weft/internal/storage"

// The functions here are for code that tests or reads rows by itself. Their Access must be a query, which a system declares.

// SelectorOf returns the selector of a query.
func SelectorOf(query Access) *storage.Selector { return query.declaration().query.selector }

// TakeChanges moves a query's cursor as a walk would, and visits nothing. It returns the tick after which
// changes are new to the query, and the tick at which a write will not be new to it next time.
func TakeChanges(query Access, s *Scope) (since, now storage.Tick) {
	p := query.declaration().query.visit(s)
	return p.since, p.now
}

// Look starts a walk that moves the query's cursor, and marks no value as changed. The caller writes none.
func Look(query Access, s *Scope) *storage.Walk {
	q := query.declaration().query
	p := q.visit(s)
	return q.look(&p)
}
