package jetstream

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

const (
	maxReplicas = 5           // JetStream's limit
	headerRoom  = 1 << 10     // for the headers of an append
	closeWait   = time.Second // for the connection to take the last messages
)

// New returns an engine that uses the connection, which is best made by
// [Connect]. The first host makes the cluster's streams with so many replicas:
// 1 for a lone server, 3 to survive the loss of one, or 5 of two. A host
// refuses streams that have fewer. For a client the number has no effect.
//
// Closing the engine leaves the connection open.
func New(nc *nats.Conn, replicas int) (*cluster.Engine, error) {
	switch {
	case nc == nil || nc.IsClosed():
		return nil, errors.New("weft: the NATS connection is nil or closed")
	case replicas < 1 || replicas > maxReplicas:
		return nil, fmt.Errorf("weft: %d replicas were asked for, but JetStream keeps 1 to %d", replicas, maxReplicas)
	case nc.Opts.NoEcho:
		return nil, errors.New("weft: the NATS connection has NoEcho, so shards of one host would not hear each other; leave that option out")
	case nc.IsConnected() && nc.MaxPayload() < engine.MaxData+headerRoom:
		return nil, fmt.Errorf("weft: the NATS server takes messages of only %d bytes; set its max_payload to 1MB or more", nc.MaxPayload())
	}
	d := &driver{
		nc:       nc,
		replicas: replicas,
		reads:    semaphore.NewWeighted(maxReads),
		outbox:   make(chan *nats.Msg, outboxMessages),
		room:     semaphore.NewWeighted(outboxBytes),
		sent:     make(chan struct{}),
	}
	d.open, d.stop = context.WithCancel(context.Background())
	go d.sendOutbox()
	return (*cluster.Engine)(engine.Wrap(d)), nil
}

// A driver is an [engine.Driver] on a NATS connection.
type driver struct {
	nc       *nats.Conn
	replicas int
	reads    *semaphore.Weighted // counts the reads under way
	outbox   chan *nats.Msg      // published, but not yet handed to the connection
	room     *semaphore.Weighted // counts the bytes in outbox
	sent     chan struct{}       // is closed when nothing more will be taken from outbox
	open     context.Context     // is done after Close
	stop     context.CancelFunc
}

func (d *driver) Close() error {
	d.stop()
	select {
	case <-d.sent:
	case <-time.After(closeWait):
	}
	return nil
}
