package jetstream

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"github.com/weft-ecs/weft/internal/engine"
	"github.com/weft-ecs/weft/scheduler/cluster"
)

const (
	maxReplicas = 5           // This is JetStream's limit.
	headerRoom  = 1 << 10     // The headers of an append fit in this.
	closeWait   = time.Second // The connection has this long to take the last messages.
)

// New returns an engine that uses the connection, which is best made by
// [Connect]. The first host makes the cluster's streams with so many replicas:
// 1 for a lone server, 3 to survive the loss of one, or 5 of two. A host
// refuses streams that have fewer. For a client the number has no effect.
//
// A server that is cut off from the others still answers pings. So if the
// connection knows several servers, and the journals seem to stand still for 10
// to 14 seconds, the engine makes it reconnect to the next. Other requests that
// are under way on the connection then fail, as at any reconnection.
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
	return (*cluster.Engine)(engine.Wrap(newDriver(nc, replicas, probeInterval))), nil
}

func newDriver(nc *nats.Conn, replicas int, probeInterval time.Duration) *driver {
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
	go d.watchServer(probeInterval)
	return d
}

// A driver is an [engine.Driver] on a NATS connection.
type driver struct {
	nc       *nats.Conn
	replicas int
	reads    *semaphore.Weighted    // This counts the reads under way.
	outbox   chan *nats.Msg         // These are published, but not yet handed to the connection.
	room     *semaphore.Weighted    // This counts the bytes in outbox.
	sent     chan struct{}          // This is closed when nothing more will be taken from outbox.
	watched  atomic.Pointer[string] // This is the name of the cluster whose journals are probed.
	open     context.Context        // This is done after Close.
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
