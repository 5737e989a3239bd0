package core

import (
	"reflect"
	"slices"
)

// Probe returns a query with the matches of the one given, which writes nothing and has cursors of its own.
// It serves only for Any. Each query has one probe, and what is no query has nil.
func Probe(access Access) *Query {
	v := reflect.ValueOf(access)
	if access == nil || v.Kind() == reflect.Pointer && v.IsNil() || access.declaration().query == nil {
		return nil
	}
	q := access.declaration().query
	if q.probe == nil {
		probe := &Query{world: q.world, selector: q.selector, mentions: slices.Clone(q.mentions), hasCursor: q.hasCursor, timed: q.hasCursor}
		for i := range probe.mentions {
			probe.mentions[i].write = false
		}
		q.probe = probe
	}
	return q.probe
}

// Any reports whether the query has a match, and counts the changes so far as seen.
func (q *Query) Any(scoped Scoped) bool {
	p := q.visit(ScopeOf(scoped))
	return q.look(&p).Any()
}

// CatchUp has a condition's probes pass what its system has seen or written through the queries that they stand for.
// Both runs must have been finished.
func (g *Grant) CatchUp(system *Grant) {
	for _, seen := range system.cursors {
		if seen.query == nil || seen.query.probe == nil {
			continue
		}
		if use := g.use(seen.query.probe); use != nil {
			at := g.cursors[use.cursor].at
			*at = max(*at, *seen.at)
		}
	}
}

// A Move is how far a job has come with one cursor, while that is set aside.
type Move struct{ reached uint64 }

// Cursors returns the number of a job's cursors.
func (s *Scope) Cursors() int { return len(s.moves) }

// SetMovesAside undoes the moves that the job has made with its cursors, and adds them to aside.
func (s *Scope) SetMovesAside(aside []Move) {
	for i := range aside {
		move := &s.moves[i]
		aside[i].reached = max(aside[i].reached, move.reached)
		move.reached = move.taken
	}
}

// RedoMoves makes the moves that were set aside count again.
func (s *Scope) RedoMoves(aside []Move) {
	for i, move := range aside {
		s.moves[i].reached = max(s.moves[i].reached, move.reached)
	}
}
