package ecs

import (
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/storage"
)

// Query is any of [Query0] to [Query8]. A system that declares one may iterate it, and systems may share one.
//
// The order of visits depends only on what has been done to the world, and is the same in every process.
// Structure is frozen during a visit. Queries may be nested, also in themselves.
//
// A query with [Added] or [Changed] has a cursor for each system that declares it, which moves when that
// system succeeds, and one for the world, which moves with each visit. Stopping early moves it all the same.
type Query interface {
	Access
	// Count returns the number of matches. It moves no cursor.
	Count(scope Scope) int
	isQuery()
}

// query is what the queries of all arities share.
type query struct {
	declaration
	core *core.Query
}

func newQuery(w *World, filters []Filter, terms ...core.Term) query {
	q := core.NewQuery(&w.core, terms, coreFilters(filters))
	return query{q.Declaration(), q}
}

// Count returns the number of matches. It moves no cursor.
func (q *query) Count(scope Scope) int { return q.core.Count(scope) }

func (*query) isQuery() {}

// begin stays out of line, because the loops that call it have no inlining budget to spare.
//
//go:noinline
func (q *query) begin(scope Scope) *storage.Walk { return q.core.Begin(scopeOf(scope)) }

// entitiesOf returns the entities of span j of a walk's batch.
func entitiesOf(walk *storage.Walk, j int) []Entity { return storage.Rows[Entity](walk, *walk.Span(j)) }
