// Package client talks to a cluster from outside. It only reads journals, and needs none of the kinds.
//
//   - client.go: dialing, closing, and what a client hears.
//   - session.go: messages to shards, each applied once.
//   - ask.go: where a world is, and which hosts and shards there are.
//   - order.go: moving, draining and adopting.
package client

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/link"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

var errClosed = fmt.Errorf("%w: the client or its engine has been closed; inputs that were not acknowledged may still be applied", wire.ErrClosed)

// A Client is safe for concurrent use.
type Client struct {
	ID       string
	Settings wire.Settings
	Cluster  *journal.Cluster
	regions  *journal.Regions

	open   context.Context
	close  context.CancelCauseFunc
	closed chan struct{} // This is closed once all receipts have their result.
	wake   chan struct{}

	mu sync.Mutex
	sessions
	listeners map[*listener]bool
}

// A listener is told of the answers that are no acknowledgements, while the client's mutex is held.
type listener struct {
	presence func(wire.Presence)
	location func(wire.Location)
}

// Dial waits until a host has made the cluster.
func Dial(ctx context.Context, driver engine.Driver, name string) (*Client, error) {
	cluster := &journal.Cluster{Driver: driver, Name: name, Timeout: time.Second}
	settings, err := cluster.Settings(ctx)
	if err != nil {
		return nil, fmt.Errorf("weft: dialing the cluster %q: %w", name, err)
	}
	c := &Client{
		ID: wire.NewID(), Settings: settings, Cluster: cluster, regions: cluster.Regions(),
		closed: make(chan struct{}), wake: make(chan struct{}, 1), sessions: newSessions(), listeners: map[*listener]bool{},
	}
	unsubscribe, err := driver.Subscribe(engine.Topic{Cluster: name, Group: engine.Clients, Key: c.ID}, c.hear)
	if err != nil {
		return nil, fmt.Errorf("weft: dialing the cluster %q: %w", name, err)
	}
	c.open, c.close = context.WithCancelCause(context.Background())
	go func() {
		defer close(c.closed)
		c.send()
		unsubscribe()
		c.failAll()
	}()
	return c, nil
}

// Close fails the receipts that are open. It may be called more than once.
func (c *Client) Close() {
	c.close(errClosed)
	<-c.closed
}

// send publishes what is due, until the client is closed.
func (c *Client) send() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-c.open.Done():
			return
		case <-c.wake:
		case <-timer.C:
		}
		due, waiting := c.flush()
		for _, d := range due {
			c.publish(engine.Shards, d.shard, wire.BatchFormat.Encode(d.batch))
		}
		if waiting {
			timer.Reset(link.ProbeInterval / 2)
		}
	}
}

// publish ignores a message's loss, since all are repeated until they are answered.
func (c *Client) publish(group engine.Group, key string, data []byte) {
	err := c.Cluster.Driver.Publish(engine.Topic{Cluster: c.Cluster.Name, Group: group, Key: key}, data)
	if errors.Is(err, engine.ErrClosed) {
		c.close(errClosed)
	}
}

// hear ignores what it cannot read.
func (c *Client) hear(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case wire.AckFormat.Is(data):
		if ack, err := wire.AckFormat.Decode(data); err == nil {
			c.hearAck(&ack)
		}
	case wire.PresenceFormat.Is(data):
		p, err := wire.PresenceFormat.Decode(data)
		for l := range c.listeners {
			if err == nil && l.presence != nil {
				l.presence(p)
			}
		}
	default:
		at, err := wire.LocationFormat.Decode(data)
		for l := range c.listeners {
			if err == nil && l.location != nil {
				l.location(at)
			}
		}
	}
}

func (c *Client) listen(l *listener) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listeners[l] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.listeners, l)
	}
}

// within returns a context that also ends when the client is closed.
func (c *Client) within(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if c.open.Err() != nil {
		cancel(errClosed)
	}
	stop := context.AfterFunc(c.open, func() { cancel(errClosed) })
	return ctx, func() { stop(); cancel(nil) }
}
