package client

import (
	"context"
	"fmt"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/link"
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

const (
	// maxOpenSize is the most bytes that may await acknowledgement.
	maxOpenSize = 256 << 20
	// idleLifetime is half the time after which a shard forgets a session. A client begins a new one after it.
	idleLifetime = 5 * time.Minute
)

var (
	errFull = fmt.Errorf("%w: the client has %d inputs, or %d MiB, that are not acknowledged; wait for their receipts",
		wire.ErrFull, wire.MaxOpen, maxOpenSize>>20)
	errExpired = fmt.Errorf("%w: the client was out of reach for too long, and the input may or may not have been applied", wire.ErrExpired)
)

// A Receipt is the result of a message, once it has one.
type Receipt struct {
	done  chan struct{} // This is nil if the message was never queued.
	world string
	frame uint64
	err   error
}

// Refuse returns the receipt of a message that is not sent.
func Refuse(err error) *Receipt { return &Receipt{err: err} }

// Wait returns the result, or the context's error if that ends first.
func (r *Receipt) Wait(ctx context.Context) (frame uint64, err error) {
	if r.done == nil {
		return 0, r.err
	}
	select {
	case <-r.done:
	case <-ctx.Done():
	}
	select {
	case <-r.done:
		return r.frame, r.err
	default:
		return 0, fmt.Errorf("weft: no host has answered for world %q yet, and the message is still on its way; %s: %w", r.world, seeStatus, ctx.Err())
	}
}

// sessions is a client's state for sending. Its mutex guards all of it.
type sessions struct {
	byShard map[string]*session
	busy    map[*session]bool
	begun   uint64
	// So many messages, of this size, await their result.
	count, size int

	// A message first goes to its id's home, which may send it on to a region. Later ones go there directly,
	// but are held until the home has answered all before them.
	isRegion map[string]bool
	atHome   map[string]int
	held     map[string][]letter
}

func newSessions() sessions {
	return sessions{
		byShard: map[string]*session{}, busy: map[*session]bool{},
		isRegion: map[string]bool{}, atHome: map[string]int{}, held: map[string][]letter{},
	}
}

// A letter is a message and its receipt.
type letter struct {
	message wire.Message
	receipt *Receipt
}

// A session is a numbered series of messages to one shard.
type session struct {
	link.Window
	shard        string
	acknowledged uint64
	queue        []wire.Message
	receipts     []*Receipt
	idleSince    time.Time
}

// Submit queues a message. It never waits for the network.
func (c *Client) Submit(m wire.Message) *Receipt {
	if err := wire.CheckID(m.To); err != nil {
		return Refuse(err)
	}
	if len(m.Data) > wire.MaxInput {
		return Refuse(fmt.Errorf("%w size: %d bytes for world %q are more than the limit of %d", wire.ErrInvalid, len(m.Data), m.To, wire.MaxInput))
	}
	home := c.Settings.Home(m.To)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.open.Err() != nil:
		return Refuse(errClosed)
	case c.count >= wire.MaxOpen || c.size+m.Size() > maxOpenSize:
		return Refuse(errFull)
	}
	c.count, c.size = c.count+1, c.size+m.Size()
	l := letter{m, &Receipt{done: make(chan struct{}), world: m.To}}
	switch {
	case !c.isRegion[m.To]:
		c.atHome[m.To]++
		c.enqueue(home, l)
	case c.atHome[m.To] > 0:
		c.held[m.To] = append(c.held[m.To], l)
	default:
		c.enqueue(wire.RegionKey(m.To), l)
	}
	return l.receipt
}

func (c *Client) enqueue(shard string, l letter) {
	s := c.byShard[shard]
	if s == nil || len(s.queue) == 0 && time.Since(s.idleSince) > idleLifetime {
		c.begun++
		s = &session{Window: link.Window{Sender: wire.SessionKey(c.ID, c.begun)}, shard: shard}
		c.byShard[shard] = s
	}
	s.queue, s.receipts, c.busy[s] = append(s.queue, l.message), append(s.receipts, l.receipt), true
	journal.Signal(c.wake)
}

// An addressed batch is due for a shard.
type addressed struct {
	shard string
	batch wire.Batch
}

func (c *Client) flush() (due []addressed, waiting bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	for s := range c.busy {
		for _, batch := range s.Flush(now, s.acknowledged, s.queue) {
			due = append(due, addressed{s.shard, batch})
		}
		if len(s.queue) == 0 {
			delete(c.busy, s)
		}
	}
	return due, len(c.busy) > 0
}

func (c *Client) hearAck(ack *wire.Ack) {
	s := c.byShard[ack.Shard]
	if s == nil || s.Sender != ack.Sender {
		return
	}
	journal.Signal(c.wake)
	s.Hear(ack)
	if ack.Expired {
		delete(c.byShard, s.shard)
		for len(s.queue) > 0 {
			c.settle(s, 0, errExpired, false)
		}
	}
	for _, result := range ack.Results {
		for s.acknowledged < result.Through && len(s.queue) > 0 {
			c.settle(s, result.Frame, result.Refusal.Err(), result.Refusal.Code == wire.Redirect)
		}
	}
}

// settle takes a session's oldest message out, and either gives it its result or sends it on to its region.
func (c *Client) settle(s *session, frame uint64, err error, redirect bool) {
	l := letter{s.queue[0], s.receipts[0]}
	s.queue[0], s.receipts[0] = wire.Message{}, nil
	s.queue, s.receipts = s.queue[1:], s.receipts[1:]
	if s.acknowledged++; len(s.queue) == 0 {
		s.idleSince = time.Now()
	}
	id, atHome := l.message.To, !wire.IsRegion(s.shard)
	if redirect && atHome {
		c.isRegion[id] = true
		c.enqueue(wire.RegionKey(id), l)
	} else {
		c.resolve(l, frame, err)
	}
	if !atHome {
		return
	}
	if c.atHome[id]--; c.atHome[id] == 0 {
		for _, l := range c.held[id] {
			c.enqueue(wire.RegionKey(id), l)
		}
		delete(c.atHome, id)
		delete(c.held, id)
	}
}

func (c *Client) resolve(l letter, frame uint64, err error) {
	c.count, c.size = c.count-1, c.size-l.message.Size()
	l.receipt.frame, l.receipt.err = frame, err
	close(l.receipt.done)
}

// failAll is called once the client is closed.
func (c *Client) failAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for s := range c.busy {
		for i, m := range s.queue {
			c.resolve(letter{m, s.receipts[i]}, 0, errClosed)
		}
	}
	for _, letters := range c.held {
		for _, l := range letters {
			c.resolve(l, 0, errClosed)
		}
	}
	c.sessions = newSessions()
}
