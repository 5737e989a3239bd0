package core

import "github.com/weft-ecs/weft/internal/mem"

// An exclusive system declares nothing, yet its cursors must be its own and its events must wait for
// its success. So what it uses through its job is declared for it then, which is safe because it runs alone.
// A query or reader that was made during a frame keeps to the world's cursor: there may be a new one each frame.

// adoptQuery gives an exclusive system a cursor for a query.
func (s *Scope) adoptQuery(q *Query) *queryUse {
	g := s.grant
	g.queries = append(g.queries, queryUse{query: q, cursor: s.adoptCursor(q.name)})
	return g.use(q)
}

// adoptReader gives an exclusive system a cursor for a reader.
func (s *Scope) adoptReader(r *Reader) {
	g := s.grant
	use := readerUse{r, s.adoptCursor(r.name)}
	g.readers = append(g.readers, use)
	r.bind(g.cursors[use.cursor].at)
	g.Confirm()
}

// adoptCursor adds a cursor. Its subject must not depend on what the system happens to use first.
func (s *Scope) adoptCursor(subject string) int {
	g := s.grant
	i := g.newCursor(subject)
	g.cursors[i].at, s.moved = g.counter(subject), append(s.moved, 0)
	return i
}

// adoptChannel gives an exclusive system an outbox, and returns it.
func (s *Scope) adoptChannel(c *Channel) *mem.Vector {
	s.grant.sends, s.outboxes = append(s.grant.sends, c), append(s.outboxes, mem.Vector{Kind: c.Items.Kind})
	return &s.outboxes[len(s.outboxes)-1]
}
