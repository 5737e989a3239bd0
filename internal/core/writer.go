package core

import (
	"slices"

	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/mem"
	"github.com/weft-ecs/weft/internal/structure"
)

// Writer sends events of one type.
type Writer struct {
	world   *World
	t       *structure.Type
	channel *outlet
}

// NewWriter returns a writer of a type's events.
func NewWriter(w *World, ref structure.TypeRef) *Writer {
	w.CheckOutsideStage("NewEventWriter")
	t := ref(&w.World)
	return &Writer{w, t, w.outletOf(w.EventsOf(t))}
}

// Declaration returns the writer as something that a system can declare.
func (wr *Writer) Declaration() Declaration {
	return Declare(func(g *Grant) error {
		if err := g.checkWorld(wr.world, "a writer of "+wr.t.Label()); err != nil || slices.Contains(g.sends, wr.channel) {
			return err
		}
		g.sends = append(g.sends, wr.channel)
		g.claim(claim{t: wr.t, use: asEvent, write: true})
		return nil
	})
}

// Send sends an event: from a job when its system succeeds, and from the world at once.
func Send[T any](wr *Writer, scoped Scoped, v T) {
	s := ScopeOf(scoped)
	if s.inJob() {
		if i := slices.Index(s.grant.sends, wr.channel); i >= 0 {
			mem.Push(&s.outboxes[i], v)
			return
		}
	}
	if outbox := wr.undeclaredOutbox(s); outbox != nil {
		mem.Push(outbox, v)
		return
	}
	events.Send(&wr.channel.Log, v, wr.world.InFrame.Load())
}

// undeclaredOutbox returns a new outbox for an exclusive system, and nil for the world. For other scopes it panics.
func (wr *Writer) undeclaredOutbox(s *Scope) *mem.Vector {
	s.checkNotForked("sends events")
	s.checkUndeclared(wr.world, "sends", "writer", wr.t)
	s.checkLocal(wr.t, "sends", wr.t.Kind.Type.String())
	if s.exclusive {
		return s.adoptChannel(wr.channel)
	}
	return nil
}
