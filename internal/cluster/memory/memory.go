// Package memory is a broker in memory that misbehaves on request, for tests. It uses only timers and channels, so it suits testing/synctest.
//
//   - memory.go: the broker, its faults, and its connections.
//   - logs.go: the logs.
//   - topics.go: the messages.
package memory

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/engine"
)

// Faults say how a broker misbehaves. Each float is the chance for one call or message.
type Faults struct {
	// Latency is the most time that a request, a reply or a message takes. Messages overtake each other.
	Latency time.Duration
	// These make a call time out. A late append is stored up to two seconds afterwards, if it still can be.
	LostRequest, LostReply, LateAppend float64
	// StaleRead has a read miss the newest entries.
	StaleRead                    float64
	LostMessage, RepeatedMessage float64
	// NoLeader fails all calls but reads, as in an election. Full fails the appends to some stores.
	NoLeader bool
	Full     map[engine.Store]bool
}

var (
	errNoLeader = errors.New("the broker has no leader")
	errFull     = errors.New("the broker's disk is full")
	errTooLong  = errors.New("the data is longer than engine.MaxData")
)

// A Broker is safe for concurrent use.
type Broker struct {
	mu       sync.Mutex
	random   *rand.Rand
	faults   Faults
	logs     map[engine.Log]*log
	sequence uint64
	topics   map[engine.Topic][]*subscription
	// tooLong counts the calls with more than engine.MaxData.
	tooLong int
}

// New returns a broker without faults.
func New(seed uint64) *Broker {
	return &Broker{random: rand.New(rand.NewPCG(seed, 0)), logs: map[engine.Log]*log{}, topics: map[engine.Topic][]*subscription{}}
}

// SetFaults replaces the faults.
func (b *Broker) SetFaults(f Faults) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = f
}

// TooLong returns the number of calls that were refused for having more than engine.MaxData.
func (b *Broker) TooLong() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tooLong
}

// The mutex is held for these three.

func (b *Broker) chance(p float64) bool { return p > 0 && b.random.Float64() < p }

func (b *Broker) latency() time.Duration {
	return time.Duration(b.random.Int64N(int64(b.faults.Latency) + 1))
}

func (b *Broker) checkSize(data []byte) error {
	if len(data) > engine.MaxData {
		b.tooLong++
		return errTooLong
	}
	return nil
}

// A Conn is one process's connection, and an [engine.Driver].
type Conn struct {
	broker *Broker
	// The broker's mutex guards these.
	cut, closed  bool
	thawed       chan struct{} // This is nil unless the connection is frozen.
	archive      bool
	beforeAppend func(engine.Log, []byte)
}

// Connect returns a new connection.
func (b *Broker) Connect() *Conn { return &Conn{broker: b} }

// Archive returns a connection that knows no faults, and that still reads what has been trimmed.
func (b *Broker) Archive() *Conn { return &Conn{broker: b, archive: true} }

// SetCut cuts the connection or mends it. While it is cut, calls time out and messages are lost.
func (c *Conn) SetCut(cut bool) {
	c.broker.mu.Lock()
	defer c.broker.mu.Unlock()
	c.cut = cut
}

// Freeze holds up all appends, reads and deliveries, whatever their deadlines, and loses what is published,
// until thaw is called. To the others it is a process that has been stopped, and whose requests arrive when it wakes.
func (c *Conn) Freeze() (thaw func()) {
	c.broker.mu.Lock()
	defer c.broker.mu.Unlock()
	thawed := make(chan struct{})
	c.thawed = thawed
	return func() {
		c.broker.mu.Lock()
		defer c.broker.mu.Unlock()
		c.thawed = nil
		close(thawed)
	}
}

// BeforeAppend has f called at the start of each append.
func (c *Conn) BeforeAppend(f func(log engine.Log, data []byte)) {
	c.broker.mu.Lock()
	defer c.broker.mu.Unlock()
	c.beforeAppend = f
}

// Close ends the connection at once, as the death of its process would.
func (c *Conn) Close() error {
	c.broker.mu.Lock()
	defer c.broker.mu.Unlock()
	c.closed = true
	return nil
}

// lock takes the broker's mutex once the connection is not frozen.
func (c *Conn) lock() {
	for c.broker.mu.Lock(); c.thawed != nil; c.broker.mu.Lock() {
		thawed := c.thawed
		c.broker.mu.Unlock()
		<-thawed
	}
}

// call has the broker do something, with its mutex held, between the journeys of a request and of its reply.
func (c *Conn) call(ctx context.Context, do func() error) error {
	if err := c.travel(ctx, func(f *Faults) float64 { return f.LostRequest }); err != nil {
		return err
	}
	c.lock()
	result := do()
	c.broker.mu.Unlock()
	if err := c.travel(ctx, func(f *Faults) float64 { return f.LostReply }); err != nil {
		return err
	}
	return result
}

func (c *Conn) travel(ctx context.Context, loss func(*Faults) float64) error {
	if c.archive {
		return nil
	}
	b := c.broker
	c.lock()
	closed, lost, latency := c.closed, c.cut || b.chance(loss(&b.faults)), b.latency()
	b.mu.Unlock()
	switch {
	case closed:
		return engine.ErrClosed
	case lost:
		<-ctx.Done()
		return ctx.Err()
	case latency == 0:
		return nil
	}
	timer := time.NewTimer(latency)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-timer.C:
		return nil
	}
}
