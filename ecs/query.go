package ecs

import (
	"iter"
	"math/rand/v2"

	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/storage"
)

// Query is any of [Query0] to [Query8], or a [TypeQuery]. A system that declares one may iterate it, and systems may share one.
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

// Shuffled yields a query's matches in an order that it draws from random, all orders being equally likely.
// Pass it to EachOf to activate agents one after another in random order. It moves no cursor.
//
// Each loop over it finds the matches and draws all its numbers before it yields the first. So the loop may change the world,
// and may take over the generator, as a job's Rand does. Of a job's Split query it yields only that job's rows.
func Shuffled(scope Scope, q Query, random *rand.Rand) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { core.Shuffled(scope, q, random, yield) }
}

// query is what the queries of all arities share.
type query struct {
	declaration
	core *core.Query
}

// A program compiles all methods of each of its query types, promoted ones too.
// So what the arities share is in functions, and stays out of line.

//go:noinline
func newQuery(w *World, filters []Filter, terms ...core.Term) query {
	q := core.NewQuery(&w.core, terms, coreFilters(filters))
	return query{q.Declaration(), q}
}

// Count returns the number of matches. It moves no cursor.
//
//go:noinline
func (q *query) Count(scope Scope) int { return q.core.Count(scope) }

func (*query) isQuery() {}

//go:noinline
func begin(q *core.Query, scope Scope) *storage.Walk { return q.Begin(scopeOf(scope)) }

//go:noinline
func beginOver(q *core.Query, scope Scope, entities iter.Seq[Entity]) *storage.Walk {
	return core.BeginOver(q, scopeOf(scope), entities)
}

//go:noinline
func beginSorted[A any](q *core.Query, scope Scope, compare func(x, y *A) int) *storage.Walk {
	if compare == nil {
		return q.BeginSorted(scopeOf(scope), nil)
	}
	return q.BeginSorted(scopeOf(scope), func(x, y core.Ranked) int {
		return core.Stable(compare(mem.As[A](x.Key), mem.As[A](y.Key)), &x, &y)
	})
}

//go:noinline
func single(q *core.Query, scope Scope, cells []mem.Cell) (Entity, error) {
	id, err := q.Single(scopeOf(scope), cells)
	return Entity{id}, err
}

// entitiesOf returns the entities of a span of a walk's batch.
func entitiesOf(walk *storage.Walk, span storage.Span) []Entity {
	return storage.Rows[Entity](walk, span)
}
