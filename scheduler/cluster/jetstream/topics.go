package jetstream

import (
	"bytes"
	"context"
	"errors"

	"github.com/nats-io/nats.go"

	"github.com/weft-ecs/weft/internal/engine"
)

// These limit what waits for the connection.
const (
	outboxMessages = 16 << 10
	outboxBytes    = 32 << 20
)

var errOutboxFull = errors.New("the connection to NATS takes no more messages at present")

// Publish only queues the message, since the client's own Publish blocks while a server does not read.
func (d *driver) Publish(topic engine.Topic, data []byte) error {
	subject, err := topicSubject(topic)
	if err != nil {
		return err
	}
	if err := checkSize(data); err != nil {
		return err
	}
	if d.open.Err() != nil {
		return engine.ErrClosed
	}
	if !d.room.TryAcquire(int64(len(data))) {
		return errOutboxFull
	}
	select {
	case d.outbox <- &nats.Msg{Subject: subject, Data: bytes.Clone(data)}:
		return nil
	default:
		d.room.Release(int64(len(data)))
		return errOutboxFull
	}
}

// sendOutbox hands queued messages to the connection, until the driver or the connection is closed.
func (d *driver) sendOutbox() {
	defer close(d.sent)
	for {
		select {
		case message := <-d.outbox:
			d.send(message)
		case <-d.open.Done():
			// A host's last words tell its successor that the shards are free.
			for range len(d.outbox) {
				d.send(<-d.outbox)
			}
			return
		}
	}
}

// send drops a message that cannot go now. Its sender repeats it if it still matters.
func (d *driver) send(message *nats.Msg) {
	switch d.nc.Status() {
	case nats.CONNECTED:
		_ = d.nc.PublishMsg(message)
	case nats.CLOSED:
		d.stop()
	}
	d.room.Release(int64(len(message.Data)))
}

func (d *driver) Subscribe(topic engine.Topic, receive func([]byte)) (func(), error) {
	subject, err := topicSubject(topic)
	if err != nil {
		return nil, err
	}
	if d.open.Err() != nil {
		return nil, engine.ErrClosed
	}
	subscription, err := d.nc.Subscribe(subject, func(message *nats.Msg) { receive(message.Data) })
	if err != nil {
		return nil, explain(subject, err)
	}
	// Unsubscribe fails only if the subscription has ended already.
	cancel := func() { _ = subscription.Unsubscribe() }
	detach := context.AfterFunc(d.open, cancel)
	return func() {
		detach()
		cancel()
	}, nil
}
