package core

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/storage"
	"github.com/weft-ecs/weft/internal/structure"
)

// Query is a selector with what scopes need to check and time its walks.
type Query struct {
	world     *World
	selector  *storage.Selector
	mentions  mentions // The terms come first.
	writes    bool
	hasCursor bool      // It filters by ticks.
	timed     bool      // It has a cursor, or writes a tracked component.
	locates   bool      // Locate can find its matches.
	site      querySite // This is zero unless the query has a cursor and was made between frames.

	probe *Query // This is nil until a condition asks for it.

	// These are the cursor for walks on the world, and the world's timeline when it was set.
	cursor   storage.Tick
	timeline uint64
}

// NewQuery compiles a query.
func NewQuery(w *World, terms []Term, filters []Filter) *Query {
	w.CheckOutsideStage("NewQuery")
	q := &Query{world: w}
	compiled := make([]storage.Term, len(terms))
	for i, term := range terms {
		compiled[i] = q.addTerm(term)
	}

	var conditions []storage.Condition
	includeDisabled := false
	for _, f := range filters {
		if f.kind == IncludeDisabled {
			includeDisabled = true
		} else {
			conditions = append(conditions, f.conditions(w, &q.mentions)...)
		}
	}
	for i, term := range terms {
		// A WithDisabled filter on a term's own component asks for the rows that the term would leave out.
		wantsDisabled := func(f Filter) bool { return f.kind == WithDisabled && f.ref(&w.World) == q.mentions[i].t }
		if slices.ContainsFunc(filters, wantsDisabled) {
			compiled[i].Optional = false
		} else if !term.optional {
			conditions = append(conditions, NewFilter(With, term.ref).conditions(w, new(mentions))...)
		}
	}
	for _, m := range q.mentions {
		q.hasCursor = q.hasCursor || m.ticked
		q.timed = q.timed || m.ticked || m.write && m.t.Options.Tracked
		q.writes = q.writes || m.write
	}
	if q.hasCursor && !w.InFrame.Load() {
		q.site = w.queries.next(q.changes())
	}
	q.selector = w.Store.NewSelector(compiled, conditions, includeDisabled)
	q.locates = !q.timed && q.selector.TermsDecide()
	return q
}

func (q *Query) addTerm(term Term) storage.Term {
	if term.ref == nil {
		panic(misuse.Mistake("a query's term is a zero value: make it with ecs.Read or ecs.Write"))
	}
	t := term.ref(&q.world.World)
	if slices.ContainsFunc(q.mentions, func(m mention) bool { return m.t == t }) {
		panic(misuse.Mistake("a query has two terms of type %v: keep one; a Write term can be read too", t))
	}
	q.mentions = append(q.mentions, mention{t: t, read: true, write: term.write})
	return storage.Term{Component: q.world.ComponentOf(t), Write: term.write, Optional: term.optional}
}

// Declaration returns the query as something that a system can declare.
func (q *Query) Declaration() Declaration { return Declaration{declare: q.declare, query: q} }

func (q *Query) declare(g *Grant) error {
	if err := g.checkWorld(q.world, "the query over "+q.String()); err != nil || g.use(q) != nil {
		return err
	}
	use := queryUse{query: q}
	if q.hasCursor {
		use.cursor = g.declareCursor(cursor{subject: q.changes(), query: q})
	}
	g.queries = append(g.queries, use)
	g.mention(q.mentions, q)
	return nil
}

// changes names the changes that the query asks for. Saves hold that name.
func (q *Query) changes() string {
	name := "changes"
	for _, m := range q.mentions {
		if m.ticked {
			name += "/" + m.t.Name
		}
	}
	return name
}

// String lists the types that the query names.
func (q *Query) String() string {
	var names []string
	for _, m := range q.mentions {
		names = append(names, m.t.String())
	}
	return fmt.Sprintf("(%s)", strings.Join(names, ", "))
}

// checkDeclared returns the scope's entry for q, which is nil if it needs none, and the rows
// that it may visit, which are nil for all.
func (q *Query) checkDeclared(s *Scope) (*queryUse, *storage.Range) {
	if g := s.grant; g != nil && (s.inJob() || s.forked() && !q.writes) {
		if use := g.use(q); use != nil {
			if q == g.split {
				return use, &s.part
			}
			if use.awaited {
				g.audit.grantQuery(use)
			}
			return use, nil
		}
	}
	if q.world != s.world || !s.unrestricted() || q.writes && s.forked() {
		q.refuse(s)
	}
	if q.writes && s.limitedToLocal() {
		q.checkLocalWrites(s)
	}
	return nil, nil
}

func (q *Query) refuse(s *Scope) {
	s.checkOpen()
	if q.world != s.world {
		panic(misuse.Mistake("the query over %v belongs to another world: make one with this world", q))
	}
	if q.writes {
		s.checkNotForked("iterates a query that writes " + q.String())
	}
	panic(misuse.Mistake("system %q iterates the query over %v without declaring it: add that query to its Uses", s.grant.name, q))
}

// pass is one use of a query: which rows, and what time it is.
type pass struct {
	scope      *Scope
	use        *queryUse
	rows       *storage.Range
	since, now storage.Tick
}

// peek checks a use of the query that leaves its cursor alone.
func (q *Query) peek(s *Scope) pass {
	p := pass{scope: s}
	p.use, p.rows = q.checkDeclared(p.scope)
	if s.exclusive && p.use == nil && q.site.ordinal != 0 {
		p.use = s.grant.adoptQuery(q)
	}
	p.now = p.scope.now()
	switch {
	case !q.hasCursor:
	case p.use != nil:
		c := &s.grant.cursors[p.use.cursor]
		if *c.at == 0 && c.adopted && !s.forked() {
			s.grant.findSavedCursor(c)
		}
		p.since = storage.Tick(*c.at)
	case q.timeline == q.world.timeline:
		p.since = q.cursor
	}
	return p
}

// visit checks a use of the query that sees the changes so far.
func (q *Query) visit(s *Scope) pass {
	p := q.peek(s)
	q.moveCursor(&p)
	return p
}

// moveCursor counts the changes so far as seen, so it must follow all checks of the call.
// What the pass itself writes has the cursor's tick, so the query does not see it later.
func (q *Query) moveCursor(p *pass) {
	switch s := p.scope; {
	case !q.hasCursor:
	case s.forked():
		panic(s.cursorInLoop("iterates a query for changes to " + q.String()))
	case s.outOfTicks():
		// Later writes share this tick. Seeing some changes twice is better than missing those.
		s.moves[p.use.cursor].reached = uint64(p.now - 1)
	case p.use != nil:
		s.moves[p.use.cursor].reached = uint64(p.now)
		s.advance()
	default:
		q.cursor, q.timeline = p.now, q.world.timeline
		s.advance()
	}
}

// look starts a walk whose values nobody writes.
func (q *Query) look(p *pass) *storage.Walk {
	return p.scope.walks.Begin(q.selector, p.rows, p.since)
}

// walk starts a walk for a user's callback.
func (q *Query) walk(p *pass) *storage.Walk {
	walk := q.look(p)
	walk.Watch(p.now)
	if q.world.checked && p.use != nil && p.use.guarded != 0 {
		walk.Guard(p.use.guarded, p.scope.grant.name)
	}
	return walk
}

// Begin starts a walk over the matches that a scope may visit.
func (q *Query) Begin(s *Scope) *storage.Walk {
	if q.timed || q.world.checked {
		p := q.visit(s)
		return q.walk(&p)
	}
	_, rows := q.checkDeclared(s)
	return s.walks.Begin(q.selector, rows, 0)
}

// Count returns the number of matches that a scope may visit.
func (q *Query) Count(scoped Scoped) int {
	p := q.peek(ScopeOf(scoped))
	return q.look(&p).Count()
}

// Locate is the quick way to what Get finds. If it is open to the query and the scope, an entity matches
// if the selector has a Value for each term at the place.
func (q *Query) Locate(s *Scope, id ID) (at storage.Place, open bool) {
	if !q.locates {
		return 0, false
	}
	if s.world != q.world || s.free != allRights {
		if mayUse := s.inJob() || s.forked() && !q.writes; !mayUse || q == s.grant.split {
			return 0, false
		}
		if use := s.grant.use(q); use == nil || use.awaited {
			return 0, false
		}
	}
	if q.selector.Filters() {
		return q.selector.Filter(id, 0), true
	}
	return q.selector.Visible(id), true
}

// Selector returns the query's selector.
func (q *Query) Selector() *storage.Selector { return q.selector }

// Get reports whether an entity matches, and if so sets a cell for each term that it has. The cells must be zero.
// The caller keeps the values, so the written ones count as changed.
func (q *Query) Get(s *Scope, id ID, cells []mem.Cell) bool {
	p := q.peek(s)
	if p.rows != nil {
		panic(q.splitMistake(s, "Get"))
	}
	found := q.selector.Find(id, p.since, cells)
	if found && q.timed {
		q.markWritten(id, cells, p.now)
	}
	return found
}

func (q *Query) splitMistake(s *Scope, call string) error {
	return misuse.Mistake("system %q calls %s on its Split query over %v, which could reach the rows of other jobs: "+
		"use Each, or a second query that only reads", s.grant.name, call, q)
}

// markWritten marks an entity's values of the Write terms as changed, as far as they have a cell.
func (q *Query) markWritten(id ID, cells []mem.Cell, now storage.Tick) {
	for i, term := range q.selector.Terms() {
		if c := term.Component; term.Write && !cells[i].IsZero() {
			c.MarkChanged(q.world.Store.Locate(c, id), now)
		}
	}
}

// Single returns the only match, and sets its cells as Get does.
func (q *Query) Single(s *Scope, cells []mem.Cell) (only ID, err error) {
	p := q.visit(s)
	for walk := q.look(&p); walk.Next(); {
		span := walk.Spans[0]
		if only != 0 || len(walk.Spans) > 1 || span.Hi-span.Lo > 1 {
			walk.Stop(0)
			clear(cells)
			return 0, structure.ErrManyMatches
		}
		only = storage.Rows[ID](walk, span)[0]
		for i := range cells {
			cells[i] = walk.Values(i, 0).At(0)
		}
	}
	if only == 0 {
		return 0, structure.ErrNoMatch
	}
	q.markWritten(only, cells, p.now)
	return only, nil
}
