package memory

import (
	"bytes"
	"slices"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/engine"
)

// queueLength is the most messages that wait for a subscriber.
const queueLength = 4096

type subscription struct {
	conn  *Conn
	queue chan []byte
}

func (s *subscription) put(data []byte) {
	select {
	case s.queue <- bytes.Clone(data):
	default:
	}
}

// Publish is that of an [engine.Driver].
func (c *Conn) Publish(topic engine.Topic, data []byte) error {
	b := c.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.closed {
		return engine.ErrClosed
	}
	if err := b.checkSize(data); err != nil || c.cut || c.thawed != nil {
		return err
	}
	data = bytes.Clone(data)
	for _, s := range b.topics[topic] {
		for again := !s.conn.cut && !b.chance(b.faults.LostMessage); again; again = b.chance(b.faults.RepeatedMessage) {
			if latency := b.latency(); latency > 0 {
				time.AfterFunc(latency, func() { s.put(data) })
			} else {
				s.put(data)
			}
		}
	}
	return nil
}

// Subscribe is that of an [engine.Driver].
func (c *Conn) Subscribe(topic engine.Topic, receive func(data []byte)) (cancel func(), err error) {
	b := c.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.closed {
		return nil, engine.ErrClosed
	}
	s, done := &subscription{c, make(chan []byte, queueLength)}, make(chan struct{})
	b.topics[topic] = append(b.topics[topic], s)
	go func() {
		for {
			select {
			case <-done:
				return
			case data := <-s.queue:
				c.lock()
				closed := c.closed
				b.mu.Unlock()
				if !closed {
					receive(data)
				}
			}
		}
	}()
	return sync.OnceFunc(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.topics[topic] = slices.DeleteFunc(b.topics[topic], func(other *subscription) bool { return other == s })
		close(done)
	}), nil
}
