package structure

import (
	"slices"

	"github.com/weft-ecs/weft/internal/misuse"
)

// A cascade is what hooks do because of one entity's change. Past these limits it counts as endless.
// What the first hooks queue is free, and all else counts as soon as it is queued, because it takes memory from then on.
const (
	maxCascadeDepth = 1 << 18 // This many hooks may wait for the calls of other hooks.
	maxCascadeCalls = 1 << 21 // This many calls may follow those of the first hooks.
	maxCascadeItems = 1 << 23 // The lists and prefabs of those calls may hold this many commands, descendants and links.
	cascadePerLife  = 16      // The last two grow by this much for each entity alive at the start.
)

// cascade is the structural calls that hooks have made and that wait for their turn.
type cascade struct {
	queued  *Buffer   // These are the calls of the hooks that have just run, or nil.
	waiting []*Buffer // These are the calls of the hooks before them.
	spare   []*Buffer
	report  *Buffer // The list being applied, if there is one, is told of refused calls.
	filled  ID      // This is the last entity of a hook's spawn that has got its components.

	draining             bool
	callsLeft, itemsLeft int64 // These hold while draining. The calls in queued are not yet taken off.
}

// queue returns the buffer for the structural calls of the running hook.
func (c *cascade) queue() *Buffer {
	switch n := len(c.spare) - 1; {
	case c.queued != nil:
		c.checkQueued()
	case n >= 0:
		c.queued, c.spare = c.spare[n], c.spare[:n]
	default:
		c.queued = new(Buffer)
	}
	return c.queued
}

func (c *cascade) checkQueued() {
	if c.draining && int64(c.queued.Len()) > c.callsLeft {
		panic(endlessMistake(c.queued.describeNext()))
	}
}

// countItems counts what a call brings along beyond itself.
func (c *cascade) countItems(call string, n int) {
	if c.draining {
		c.itemsLeft -= int64(n)
		if c.itemsLeft < 0 {
			panic(endlessMistake(call))
		}
	}
}

func endlessMistake(call string) error {
	return misuse.Mistake("hooks keep causing each other without end, most recently with %s: "+
		"give them a condition that stops the cascade", call)
}

// shrink frees the memory of past cascades.
func (c *cascade) shrink() { c.spare, c.waiting = nil, slices.Clone(c.waiting) }

// drain does the queued calls one by one, each followed by those that its own hooks queue.
func (w *World) drain() {
	const sparesKept = 16
	c := &w.hooks.cascade
	forLives := cascadePerLife * int64(w.Store.Len())
	c.draining, c.callsLeft, c.itemsLeft = true, maxCascadeCalls+forLives+int64(c.queued.Len()), maxCascadeItems+forLives
	for c.queued != nil || len(c.waiting) > 0 {
		if c.queued != nil {
			c.checkQueued()
			c.callsLeft -= int64(c.queued.Len())
			c.queued.bind(w)
			c.waiting, c.queued = append(c.waiting, c.queued), nil
		}
		top := len(c.waiting) - 1
		b := c.waiting[top]
		if top >= maxCascadeDepth {
			panic(endlessMistake(b.describeNext()))
		}
		if !b.done() {
			b.step(w, 1)
		}
		if b.done() {
			if c.report != nil {
				c.report.refused = append(c.report.refused, b.refused...)
			}
			c.waiting[top], c.waiting = nil, c.waiting[:top]
			b.Discard()
			if len(c.spare) < sparesKept {
				c.spare = append(c.spare, b)
			}
		}
	}
	c.draining, c.filled = false, 0
}

// unfilled yields the entities of a queue's spawns that have not been applied in full.
func (b *Buffer) unfilled(yield func(ID) bool) {
	for i := b.run; i < len(b.runs); i++ {
		end := b.endOf(i)
		for at := max(b.runs[i].start, b.command); ops[b.runs[i].op].fills && at < end; at++ {
			if !yield(b.targets[at]) {
				return
			}
		}
	}
}
