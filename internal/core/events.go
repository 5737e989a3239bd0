package core

import (
	"fmt"
	"math"
	"slices"

	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/misuse"
)

// Writer sends events of one type.
type Writer struct {
	world   *World
	t       *Type
	channel *Channel
}

// NewWriter returns a writer of a type's events.
func (w *World) NewWriter(ref TypeRef) *Writer {
	w.CheckOutsideStage("NewEventWriter")
	t := ref(w)
	return &Writer{w, t, w.EventsOf(t)}
}

// Declaration returns the writer as something that a system can declare.
func (wr *Writer) Declaration() Declaration {
	return Declare(func(g *Grant) error {
		if err := g.CheckWorld(wr.world, "a writer of "+wr.t.Label()); err != nil || slices.Contains(g.sends, wr.channel) {
			return err
		}
		g.sends = append(g.sends, wr.channel)
		g.claim(claim{t: wr.t, role: asEvent, write: true})
		return nil
	})
}

// Send sends an event: from a job when its system succeeds, and from the world at once.
func Send[T any](wr *Writer, scoped Scoped, v T) {
	s := ScopeOf(scoped)
	if s.mask == allRights {
		if i := slices.Index(s.grant.sends, wr.channel); i >= 0 {
			mem.Push(&s.outboxes[i], v)
			return
		}
	}
	s.checkNotForked("sends events")
	s.checkUndeclared(wr.world, "sends", "writer", wr.t)
	if s.exclusive {
		mem.Push(s.adoptChannel(wr.channel), v)
		return
	}
	mem.Push(&wr.channel.Items, v)
	wr.channel.sent(1)
}

// checkUndeclared panics unless the scope may use a reader or writer without declaring it.
func (s *Scope) checkUndeclared(owner *World, verb, tool string, t *Type) {
	s.CheckOpen()
	if owner != s.world {
		panic(misuse.Mistake("this %s of %v belongs to another world: make one with this world", tool, t.Kind.Type))
	}
	if s.free == 0 {
		panic(misuse.Mistake("system %q %s %v without declaring it: add the %s to its Uses", s.grant.name, verb, t.Kind.Type, tool))
	}
}

// Reader reads a channel. It has a cursor for each system that declares it, and one for the world.
type Reader struct {
	world   *World
	t       *Type
	channel *Channel
	cursor  *uint64
	name    string // of that cursor, if the reader was made between frames
	direct  bool   // it has been read with the world as its scope
	missed  uint64 // before that last happened
}

// NewReader returns a reader of a type's events or, if removals is set, of the entities that lose it.
func (w *World) NewReader(ref TypeRef, removals bool) *Reader {
	w.CheckOutsideStage("making a reader")
	r := &Reader{world: w, t: ref(w)}
	if removals {
		r.channel = w.RemovalsOf(r.t)
	} else {
		r.channel = w.EventsOf(r.t)
	}
	c := r.channel
	c.readers++
	name := fmt.Sprintf("reader/%d/%s", c.readers, c.Name)
	r.cursor = w.Counter(name, false)
	if *r.cursor == 0 {
		*r.cursor = c.end() + 1
	}
	if !w.inFrame.Load() {
		r.name = name
	}
	c.cursors = append(c.cursors, r.cursor)
	return r
}

// Declaration returns the reader as something that a system can declare.
func (r *Reader) Declaration() Declaration {
	return Declare(func(g *Grant) error {
		if err := g.CheckWorld(r.world, "a reader of "+r.t.Label()); err != nil || g.cursorOf(r) >= 0 {
			return err
		}
		g.readers = append(g.readers, readerUse{r, g.newCursor(r.channel.Name)})
		if r.channel == r.t.Events { // removals happen between stages, and so conflict with nothing
			g.claim(claim{t: r.t, role: asEvent})
		}
		return nil
	})
}

func (g *Grant) cursorOf(r *Reader) int {
	for _, use := range g.readers {
		if use.reader == r {
			return use.cursor
		}
	}
	return -1
}

// bind has events wait for a system's cursor.
func (r *Reader) bind(cursor *uint64) {
	c := r.channel
	if *cursor == 0 {
		*cursor = max(c.unread(*r.cursor), c.First) + 1
	}
	c.cursors = append(c.cursors, cursor)
}

// admit returns where a scope starts reading, and where it notes how far it has come.
func (r *Reader) admit(s *Scope) (from uint64, reached *uint64) {
	if s.mask != 0 {
		if i := s.grant.cursorOf(r); i >= 0 {
			if !s.forked() {
				reached = &s.moved[i]
			}
			return r.channel.unread(*s.grant.cursors[i].at), reached
		}
	}
	s.checkUndeclared(r.world, "reads", "reader", r.t)
	if s.exclusive && r.name != "" {
		s.adoptReader(r)
		return r.admit(s)
	}
	if !s.forked() {
		reached = r.cursor
	}
	return r.channel.unread(*r.cursor), reached
}

// Read yields the events that the scope has not seen. Those that it does not reach stay unread.
func Read[T any](r *Reader, scoped Scoped, yield func(T) bool) {
	s, c := ScopeOf(scoped), r.channel
	from, reached := r.admit(s)
	if s.forked() {
		panic(s.cursorInLoop("reads events of " + r.t.Label()))
	}
	if reached == r.cursor {
		if !r.direct && !slices.Contains(c.cursors, r.cursor) {
			c.cursors = append(c.cursors, r.cursor)
		}
		r.direct, r.missed = true, max(c.First, from)-from
		defer c.trim() // there may be no frame whose end would free what has been read
	}
	// On a world, yield may send, and so move or drop items.
	for next, end := max(from, c.First), c.end(); next < min(end, c.end()); next = max(next+1, c.First) {
		if s.exclusive {
			_, reached = r.admit(s) // yield may have added a cursor, and so moved this one
		}
		*reached = max(*reached, next+2)
		if !yield(*mem.As[T](c.Items.At(c.Head + int(next-c.First)))) {
			return
		}
	}
}

// Missed returns how many events were dropped before the scope could read them.
func (r *Reader) Missed(scoped Scoped) int {
	from, reached := r.admit(ScopeOf(scoped))
	missed := max(r.channel.First, from) - from
	if missed == 0 && reached == r.cursor {
		missed = r.missed
	}
	return int(min(missed, math.MaxInt))
}
