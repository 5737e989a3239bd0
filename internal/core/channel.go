package core

import (
	"slices"
	"sync"

	"github.com/weft-ecs/weft/internal/events"
	"github.com/weft-ecs/weft/internal/mem"
)

// A Channel is a log of events, and the systems whose events are on their way into it.
type Channel struct {
	events.Log
	name string // This is unique in the world, and part of the names of cursors.

	mu      sync.Mutex // This guards senders, and the log while it takes their events.
	senders []sender
}

// A sender is a system whose run has succeeded and whose events are not yet in the log.
type sender struct {
	grant  *Grant
	outbox int
}

// EventsOf returns the channel of events of a type, and makes it if need be.
func (w *World) EventsOf(t *Type) *Channel {
	if t.Events == nil {
		t.checkNotHierarchy()
		t.Events = w.newChannel("events/" + t.Name)
		var digest *uint64
		if !t.Transient() {
			digest = w.Counters.Claim(t.Events.name, true)
		}
		t.Events.Init(t.Kind, t.Options.EventLimit, digest)
	}
	return t.Events
}

// RemovalsOf returns the channel of the entities that lose a type, and makes it if need be.
func (w *World) RemovalsOf(t *Type) *Channel {
	if t.Removals == nil {
		w.presenceOf(t)
		t.Removals = w.newChannel("removals/" + t.Name)
		t.Removals.Init(mem.KindOf[ID](), t.Options.EventLimit, nil)
		w.watchRemovals(t)
	}
	return t.Removals
}

func (w *World) newChannel(name string) *Channel {
	c := &Channel{name: name}
	w.channels = append(w.channels, c)
	return c
}

// watchRemovals has the store report the removals of t, if a reader or a version wants to know them.
func (w *World) watchRemovals(t *Type) {
	versioned := t.past != nil && w.History.Latest() > 0
	if t.Presence == nil || t.Removals == nil && !versioned {
		return
	}
	w.Store.WatchRemovals(t.Presence, func(ids []ID) {
		if t.Removals != nil {
			removed := mem.VectorOf(t.Removals.Kind(), ids)
			t.Removals.Append(removed.Values(), len(ids), w.inFrame.Load())
		}
		if versioned {
			for _, id := range ids {
				t.past.Removed.Add(id, w.Store.Clock)
			}
		}
	})
}

func (c *Channel) enqueue(s sender) {
	c.mu.Lock()
	c.senders = append(c.senders, s)
	c.mu.Unlock()
}

// publish appends the events of the systems that have ended, in canonical order.
// Readers conflict with senders, so when a reader starts these are exactly the senders before it,
// and if there are any, no other reader is running.
func (c *Channel) publish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	slices.SortFunc(c.senders, func(a, b sender) int { return a.grant.rank - b.grant.rank })
	for _, from := range c.senders {
		for _, s := range from.grant.scopes[:from.grant.jobs] {
			if outbox := &s.outboxes[from.outbox]; outbox.Len() > 0 {
				c.Append(outbox.Values(), outbox.Len(), true)
				outbox.Truncate(0)
			}
		}
	}
	clear(c.senders)
	c.senders = c.senders[:0]
}
