package core

import (
	"fmt"
	"math"

	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/structure"
)

// Reader reads a channel. It has a cursor for each system that uses it, and one for the world.
type Reader struct {
	world   *World
	t       *structure.Type
	channel *outlet
	readerIdentity

	cursor *uint64       // This is the world's.
	lease  *events.Lease // This is nil while events do not wait for the world's cursor.
	missed uint64        // This many were dropped before the last Read on the world.

	declared    bool // A system has declared it.
	direct      bool // It has been read on the world in this process.
	madeInFrame bool
	closed      bool
	adopters    []adopter
}

// An adopter is an exclusive system that uses a reader without declaring it.
type adopter struct {
	grant *Grant
	lease *events.Lease
}

// NewReader returns a reader of a type's events or, if removals is set, of the entities that lose it.
func NewReader(w *World, ref structure.TypeRef, removals bool) *Reader {
	w.CheckOutsideStage("making a reader")
	r := &Reader{world: w, t: ref(&w.World), madeInFrame: w.InFrame.Load()}
	if removals {
		r.channel = w.outletOf(w.RemovalsOf(r.t))
	} else {
		r.channel = w.outletOf(w.EventsOf(r.t))
	}
	w.readers.join(r, siteOfCaller())
	return r
}

// counter returns one of the reader's counters. Those of a local type belong to no state.
func (r *Reader) counter(name string) *uint64 {
	if r.t.Options.Local {
		return r.world.Counters.ClaimLocal(name)
	}
	return r.world.Counters.Claim(name, false)
}

// open finds the reader's cursors in the world, once it has its number.
func (r *Reader) open() {
	w := r.world
	r.cursor = r.counter(r.name())
	if *r.cursor == 0 {
		*r.cursor = events.CursorAt(r.channel.End())
	}
	if w.Counters.Unclaimed() > 0 {
		for _, g := range w.schedules.exclusive {
			g.adoptSavedReader(r)
		}
	}
	r.resubscribe()
}

// Close gives up the world's cursor, and those of exclusive systems that have adopted the reader.
func (r *Reader) Close() {
	r.world.CheckOutsideStage("closing a reader")
	if !r.closed {
		r.closed = true
		r.dropCursors()
		r.world.readers.leave(r)
		r.channel.Trim()
	}
}

func (r *Reader) dropCursors() {
	for _, a := range r.adopters {
		if !a.lease.Ended() {
			a.lease.End()
			a.grant.dropReader(r)
		}
	}
	r.adopters = nil
	r.unsubscribe()
	r.world.Counters.Delete(r.name())
}

// resubscribe has events wait for the world's cursor if that is in use, or if no system uses the reader.
func (r *Reader) resubscribe() {
	wanted := r.direct || r.noted(readOnWorld) || !r.declared && !r.noted(readByExclusive)
	switch {
	case !wanted || r.closed:
		r.unsubscribe()
	case r.lease == nil:
		r.lease = events.NewLease(nil)
		r.channel.Subscribe(events.Subscription{Cursor: r.cursor, Lease: r.lease})
	}
}

func (r *Reader) unsubscribe() {
	if r.lease != nil {
		r.lease.End()
		r.lease = nil
	}
}

// Declaration returns the reader as something that a system can declare.
func (r *Reader) Declaration() Declaration {
	return Declare(func(g *Grant) error {
		if err := g.checkWorld(r.world, "a reader of "+r.t.Label()); err != nil || g.cursorOf(r) >= 0 {
			return err
		}
		if r.closed {
			return fmt.Errorf("weft: system %q declares a reader of %s that is closed: make a new one", g.name, r.t.Label())
		}
		g.declareCursor(cursor{subject: r.channel.Name, reader: r})
		if r.channel.Channel == r.t.Events { // Removals happen between stages, and so conflict with nothing.
			g.claim(claim{t: r.t, use: asEvent})
		}
		return nil
	})
}

// start sets a system's cursor, if it is zero, to the first event that is kept and that the world's has not passed.
func (r *Reader) start(cursor *uint64) {
	if *cursor == 0 {
		*cursor = events.CursorAt(max(r.channel.Unread(*r.cursor), r.channel.First()))
	}
}

// cursorFor returns the index of the cursor with which a scope reads, or -1 for the world's.
func (r *Reader) cursorFor(s *Scope) int {
	i := -1
	if s.grant != nil && !s.closed() {
		i = s.grant.cursorOf(r)
	}
	if i >= 0 && !s.grant.cursors[i].adopted {
		return i
	}
	s.checkUndeclared(r.world, "reads", "reader", r.t)
	if r.closed {
		panic(misuse.Mistake("this reader of %v is closed: make a new one", r.t))
	}
	if !s.exclusive || r.madeInFrame {
		return i
	}
	if i < 0 {
		i = s.grant.adoptReader(r)
	}
	r.start(s.grant.cursors[i].at)
	if s.grant.observes(r) {
		r.declared = true
		r.resubscribe()
	} else {
		r.note(readByExclusive)
	}
	return i
}

// unread returns the number of the first event that a scope has not seen with the cursor that cursorFor gave.
func (r *Reader) unread(s *Scope, cursor int) uint64 {
	if cursor < 0 {
		return r.channel.Unread(*r.cursor)
	}
	return r.channel.Unread(*s.grant.cursors[cursor].at)
}

// first returns the number of the oldest event that is kept for the cursor that cursorFor gave.
func (r *Reader) first(s *Scope, cursor int) uint64 {
	if cursor >= 0 && s.grant.observes(r) {
		return r.channel.FirstObserved()
	}
	return r.channel.First()
}

// A reading is one loop over a reader's events.
type reading struct {
	reader    *Reader
	scope     *Scope
	cursor    int
	take      bool
	next, end uint64
}

func (r *Reader) beginReading(s *Scope, take bool) reading {
	c, cursor := r.channel, r.cursorFor(s)
	if s.forked() {
		panic(s.cursorInLoop("reads events of " + r.t.Label()))
	}
	from := r.unread(s, cursor)
	if cursor < 0 {
		r.direct, r.missed = true, max(c.First(), from)-from
		r.note(readOnWorld)
	}
	return reading{r, s, cursor, take, from, c.End()}
}

// advance returns the next event and counts it as read, or returns the zero Cell.
// Between two calls the user's code may have sent events, and so dropped others, or closed the reader.
func (g *reading) advance() mem.Cell {
	r := g.reader
	number := max(g.next, r.first(g.scope, g.cursor))
	if number >= min(g.end, r.channel.End()) {
		return mem.Cell{}
	}
	g.next = number + 1
	passed := events.CursorAt(g.next)
	switch {
	case g.cursor < 0 && !r.closed:
		*r.cursor = max(*r.cursor, passed)
	case g.cursor < 0 || r.closed && g.scope.grant.cursors[g.cursor].reader != r:
		return mem.Cell{}
	default:
		move := &g.scope.moves[g.cursor]
		move.reached = max(move.reached, passed)
		if g.take {
			move.taken = max(move.taken, passed)
		}
	}
	return r.channel.At(number)
}

// Read yields the events that the scope has not seen. Those that it does not reach stay unread.
// If take is set, the others count as read even if the scope's system fails.
func Read[T any](r *Reader, scoped Scoped, take bool, yield func(T) bool) {
	loop := r.beginReading(ScopeOf(scoped), take)
	if loop.cursor < 0 {
		defer r.channel.Trim() // There may be no frame whose end would free what has been read.
	}
	for event := loop.advance(); !event.IsZero(); event = loop.advance() {
		if !yield(*mem.As[T](event)) {
			return
		}
	}
}

// Missed returns how many events were dropped before the scope could read them.
func (r *Reader) Missed(scoped Scoped) int {
	s := ScopeOf(scoped)
	cursor := r.cursorFor(s)
	from := r.unread(s, cursor)
	missed := max(r.first(s, cursor), from) - from
	if missed == 0 && cursor < 0 && !s.forked() {
		missed = r.missed
	}
	return int(min(missed, math.MaxInt))
}
