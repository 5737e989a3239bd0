package core

import (
	"cmp"
	"slices"
	"sync"

	"github.com/weft-ecs/weft/internal/mem"
)

// defaultEventLimit is the number of events of one type that wait for slow readers.
const defaultEventLimit = 1 << 20

// Channel is a numbered sequence of events, of which it keeps those that a reader has yet to see.
//
// A cursor is a counter that holds the number of the next event to read, plus one.
// At zero it starts with the oldest event kept.
type Channel struct {
	// Name is unique in the world.
	Name string
	// Items from Head on are the events kept, and First is the number of the one at Head.
	Items mem.Vector
	Head  int
	First uint64

	limit   int
	digest  *uint64 // of all events ever sent, for the checksum; nil for removals and transient events
	cursors []*uint64
	readers int // ever made

	mu      sync.Mutex // for senders, and for publishing during a stage
	senders []sender
}

// sender is a system whose run has succeeded and whose events are not yet in the channel.
type sender struct {
	grant  *Grant
	outbox int
}

func (w *World) newChannel(name string, kind *mem.Kind, limit int) *Channel {
	c := &Channel{Name: name, Items: mem.Vector{Kind: kind}, limit: cmp.Or(limit, defaultEventLimit)}
	w.channels = append(w.channels, c)
	return c
}

// EventsOf returns the channel of events of a type, and makes it if need be.
func (w *World) EventsOf(t *Type) *Channel {
	if t.Events == nil {
		t.checkNotHierarchy()
		t.Events = w.newChannel("events/"+t.Name, t.Kind, t.Options.EventLimit)
		if !t.Options.Transient {
			t.Events.digest = w.Counter(t.Events.Name, true)
		}
	}
	return t.Events
}

// RemovalsOf returns the channel of the entities that lose a type, and makes it if need be.
func (w *World) RemovalsOf(t *Type) *Channel {
	if t.Removals == nil {
		w.presenceOf(t)
		t.Removals = w.newChannel("removals/"+t.Name, mem.KindOf[ID](), t.Options.EventLimit)
		w.watchRemovals(t)
	}
	return t.Removals
}

// end returns the number of the next event to be sent.
func (c *Channel) end() uint64 { return c.First + uint64(c.Items.Len()-c.Head) }

// unread returns the number of the first event that a cursor has not seen, whether or not it is kept.
func (c *Channel) unread(cursor uint64) uint64 {
	if cursor == 0 {
		return c.First
	}
	return min(cursor-1, c.end())
}

func (c *Channel) unsubscribe(cursor *uint64) {
	c.mu.Lock() // a system may close another scheduler of its world
	defer c.mu.Unlock()
	if i := slices.Index(c.cursors, cursor); i >= 0 {
		c.cursors = slices.Delete(c.cursors, i, i+1)
	}
}

// sent accounts for the last n items, which have just been appended.
func (c *Channel) sent(n int) {
	if c.digest != nil {
		digest := *c.digest
		for i := c.Items.Len() - n; i < c.Items.Len(); i++ {
			digest = c.Items.Kind.Digest(digest+1, c.Items.At(i))
		}
		*c.digest = digest
	}
	c.trim()
}

// trim drops the events that every reader has seen, and the oldest ones beyond the limit.
func (c *Channel) trim() {
	kept := c.Items.Len() - c.Head
	if kept == 0 {
		return
	}
	wanted := c.end()
	for _, cursor := range c.cursors {
		wanted = min(wanted, max(c.unread(*cursor), c.First))
	}
	drop := max(int(wanted-c.First), kept-c.limit)
	c.Items.Release(c.Head, drop)
	c.Head, c.First = c.Head+drop, c.First+uint64(drop)
	if c.Head >= kept-drop {
		c.compact()
	}
}

func (c *Channel) compact() {
	c.Items.DropFront(c.Head)
	c.Head = 0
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
				c.Items.Append(outbox.Values(), outbox.Len())
				c.sent(outbox.Len())
				outbox.Truncate(0)
			}
		}
	}
	clear(c.senders)
	c.senders = c.senders[:0]
}
