package core

import (
	"slices"
	"sync"

	"github.com/weft-ecs/weft/internal/registry"
)

// An outlet is a channel, and the systems whose events are on their way into it.
type outlet struct {
	*registry.Channel
	mu      sync.Mutex // This guards senders, and the channel while it takes their events.
	senders []sender
}

// outletOf returns the outlet of a channel, and makes it if need be.
func (w *World) outletOf(c *registry.Channel) *outlet {
	if i := slices.IndexFunc(w.outlets, func(o *outlet) bool { return o.Channel == c }); i >= 0 {
		return w.outlets[i]
	}
	o := &outlet{Channel: c}
	w.outlets = append(w.outlets, o)
	return o
}

// A sender is a system whose run has succeeded and whose events are not yet in the channel.
type sender struct {
	grant  *Grant
	outbox int
}

func (o *outlet) enqueue(s sender) {
	o.mu.Lock()
	o.senders = append(o.senders, s)
	o.mu.Unlock()
}

// publish appends the events of the systems that have ended, in canonical order.
// Readers conflict with senders, so when a reader starts these are exactly the senders before it,
// and if there are any, no other reader is running.
func (o *outlet) publish() {
	o.mu.Lock()
	defer o.mu.Unlock()
	slices.SortFunc(o.senders, func(a, b sender) int { return a.grant.rank - b.grant.rank })
	for _, from := range o.senders {
		for _, s := range from.grant.scopes[:from.grant.jobs] {
			if outbox := &s.outboxes[from.outbox]; outbox.Len() > 0 {
				o.Append(outbox.Values(), outbox.Len(), true)
				outbox.Truncate(0)
			}
		}
	}
	clear(o.senders)
	o.senders = o.senders[:0]
}
