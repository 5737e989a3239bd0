package core

import (
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/mem"
)

// An exclusive system declares nothing, yet its cursors must be its own and its events must wait for
// its success. So it adopts what it uses through its job, which is safe because it runs alone.
// Having adopted something must decide nothing, since a rollback does not undo it and a load does not repeat it.
// An adopted cursor that is zero therefore counts as none.
//
// A query or reader that was made during a frame keeps to the world's cursor: there may be a new one each frame.

// adoptQuery gives an exclusive system a cursor for a query.
func (g *Grant) adoptQuery(q *Query) *queryUse {
	i := g.adoptCursor(cursor{subject: q.site.subject(), query: q})
	g.queries = append(g.queries, queryUse{query: q, cursor: i})
	return g.use(q)
}

// findSavedCursor gives the cursor of an adopted query, which is zero, the value that
// a save holds for that query under another name, if it is clear which one that is.
func (g *Grant) findSavedCursor(c *cursor) {
	counters, site := &g.world.Counters, &c.query.site
	if name := g.counterName(site.subjectInVersion1()); counters.IsUnclaimed(name) {
		*c.at = counters.Delete(name)
		return
	}
	prefix := g.counterName(site.family())
	moved := slices.DeleteFunc(counters.UnclaimedUnder(prefix), func(name string) bool {
		return g.world.queries.has(site.family(), strings.TrimPrefix(name, prefix))
	})
	if len(moved) == 1 {
		*c.at = counters.Delete(moved[0])
	}
}

// adoptReader gives an exclusive system a cursor for a reader, and returns its index.
func (g *Grant) adoptReader(r *Reader) int {
	i := g.adoptCursor(cursor{subject: r.name(), reader: r})
	lease := events.NewLease(g.lease)
	r.channel.Subscribe(events.Subscription{Cursor: g.cursors[i].at, Lease: lease, Dormant: true, Observes: g.observes(r)})
	r.adopters = slices.DeleteFunc(r.adopters, func(a adopter) bool { return a.lease.Ended() })
	r.adopters = append(r.adopters, adopter{g, lease})
	return i
}

// dropReader undoes adoptReader. The index is left free, because a run may be under way.
func (g *Grant) dropReader(r *Reader) {
	i := g.cursorOf(r)
	g.unbind(g.cursors[i])
	g.cursors[i] = cursor{at: new(uint64)}
	for _, s := range g.scopes {
		s.moves[i] = cursorMove{}
	}
}

// adoptSavedReaders adopts the readers for which a state has brought the exclusive systems cursors.
func (all *schedules) adoptSavedReaders(readers *readerRosters) {
	all.dropEnded()
	for _, g := range all.exclusive {
		g.adoptSavedReaders(readers)
	}
}

// adoptSavedReaders adopts the readers for which the world has cursors of the system: from a state, or from a scheduler that was closed.
func (g *Grant) adoptSavedReaders(readers *readerRosters) {
	for _, roster := range readers.byChannel {
		for _, r := range roster.open {
			g.adoptSavedReader(r)
		}
	}
}

func (g *Grant) adoptSavedReader(r *Reader) {
	if g.lease.Ended() || !g.world.Counters.Has(g.counterName(r.name())) {
		return
	}
	i := g.cursorOf(r)
	if i < 0 {
		i = g.adoptReader(r)
	}
	if *g.cursors[i].at != 0 && !g.observes(r) {
		r.note(readByExclusive) // The saves of the first release have no marks.
	}
}

func (g *Grant) adoptCursor(c cursor) int {
	c.adopted = true
	g.bind(&c)
	i := slices.IndexFunc(g.cursors, func(free cursor) bool { return free.subject == "" })
	if i < 0 {
		i = len(g.cursors)
		g.cursors = append(g.cursors, cursor{})
		for _, s := range g.scopes {
			s.moves = append(s.moves, cursorMove{})
		}
	}
	g.cursors[i] = c
	return i
}

// adoptChannel gives an exclusive system an outbox, and returns it.
func (s *Scope) adoptChannel(c *outlet) *mem.Vector {
	s.grant.sends = append(s.grant.sends, c)
	s.outboxes = append(s.outboxes, mem.Vector{Kind: c.Kind()})
	return &s.outboxes[len(s.outboxes)-1]
}
