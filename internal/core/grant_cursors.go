package core

import (
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/internal/events"
)

// A cursor is how far a system has seen the changes of a query, or the events of a reader.
// It lives in a counter of the world, whose name stays the same when unrelated declarations come or go.
type cursor struct {
	subject string
	at      *uint64
	query   *Query
	reader  *Reader
	adopted bool // An exclusive system uses it without declaring it.
}

// cursorMove is how far one job has come with a cursor. Zero means that it has not moved.
type cursorMove struct {
	reached uint64 // This counts if the system succeeds.
	taken   uint64 // This counts even if it fails.
}

func (g *Grant) counterName(subject string) string { return "system/" + g.key + "/" + subject }

// bind finds a cursor's counter in the world.
func (g *Grant) bind(c *cursor) {
	name := g.counterName(c.subject)
	if !g.isLocal(c) {
		c.at = g.world.Counters.Claim(name, false)
		return
	}
	c.at = g.world.Counters.ClaimLocal(name)
	if c.query != nil || g.observes(c.reader) {
		g.world.schedules.keepLocalCursor(name, *c)
	}
}

// unbind deletes a cursor's counter.
func (g *Grant) unbind(c cursor) {
	name := g.counterName(c.subject)
	g.world.Counters.Delete(name)
	delete(g.world.schedules.localCursors, name)
}

func (g *Grant) runCounter() *uint64 { return g.schedule.Counter(g.counterName("runs"), false) }

// declareCursor adds a cursor and returns its index. Those with one subject are numbered in the order of Uses.
func (g *Grant) declareCursor(c cursor) int {
	subject := c.subject
	for n := 2; slices.ContainsFunc(g.cursors, func(other cursor) bool { return other.subject == c.subject }); n++ {
		c.subject = fmt.Sprintf("%s#%d", subject, n)
	}
	g.cursors = append(g.cursors, c)
	return len(g.cursors) - 1
}

// cursorOf returns the index of the grant's cursor for a reader, or -1.
func (g *Grant) cursorOf(r *Reader) int {
	for i := range g.cursors {
		if g.cursors[i].reader == r {
			return i
		}
	}
	return -1
}

// Activate says that the system has been added. It finds its cursors in the world, and events begin to wait for them.
// If lasting is set, they no longer wait for the world's cursors of its readers, unless those are in use.
func (g *Grant) Activate(lasting bool) {
	w := g.world
	var inherited []inheritedCursor
	if previous := w.schedules.removed[g.key]; previous != nil {
		delete(w.schedules.removed, g.key)
		inherited = previous.bequeath(g)
	}
	g.runs = g.runCounter()
	for i := range g.cursors {
		g.bind(&g.cursors[i])
	}
	for _, c := range inherited {
		g.inherit(c)
	}
	for _, c := range g.cursors {
		if r := c.reader; r != nil && !c.adopted {
			r.start(c.at)
			r.channel.Subscribe(events.Subscription{Cursor: c.at, Lease: g.lease, Observes: g.observes(r)})
			r.declared = r.declared || lasting
			r.resubscribe()
		}
	}
	if g.exclusive {
		w.schedules.dropEnded()
		w.schedules.exclusive = append(w.schedules.exclusive, g)
		g.adoptSavedReaders(&w.readers)
	}
}

// Remove says that the system has been removed. The world forgets it when its schedule's next frame begins.
func (g *Grant) Remove() {
	all := &g.world.schedules
	if all.removed == nil {
		all.removed = map[string]*Grant{}
	}
	all.removed[g.key] = g
}

// forget deletes the system's counters, and events no longer wait for it.
func (g *Grant) forget() {
	g.lease.End()
	g.world.Counters.Delete(g.counterName("runs"))
	for _, c := range g.cursors {
		g.unbind(c)
	}
}

// inheritedCursor is a cursor of a removed system, with its value.
type inheritedCursor struct {
	cursor
	value uint64
}

// bequeath forgets a removed system in favor of its successor, and returns its cursors.
func (g *Grant) bequeath(successor *Grant) (cursors []inheritedCursor) {
	for _, c := range g.cursors {
		cursors = append(cursors, inheritedCursor{c, *c.at})
	}
	runs := *g.runs
	g.forget()
	*successor.runCounter() = runs
	return cursors
}

// inherit takes over a predecessor's cursor, if the system has the very same query or reader.
func (g *Grant) inherit(old inheritedCursor) {
	i := slices.IndexFunc(g.cursors, func(c cursor) bool { return c.query == old.query && c.reader == old.reader })
	switch {
	case i >= 0:
	case !g.exclusive || !old.adopted:
		return
	case old.query != nil:
		i = g.adoptQuery(old.query).cursor
	default:
		i = g.adoptReader(old.reader)
	}
	*g.cursors[i].at = old.value
}
