package host

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/journal"
	"github.com/weft-ecs/weft/internal/cluster/link"
	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

const (
	mailboxSize  = 16 << 20
	mailOverhead = 64 // Each message counts as this much longer.
)

// A mailbox holds a shard's messages while its owner is busy. It drops those for which it has no room, and senders repeat them.
type mailbox struct {
	arrived chan struct{}

	mu      sync.Mutex
	waiting [][]byte
	size    int
}

// open returns the function that puts a message in.
func (b *mailbox) open() func(data []byte) {
	b.arrived = make(chan struct{}, 1)
	return func(data []byte) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.size < mailboxSize {
			b.waiting, b.size = append(b.waiting, data), b.size+len(data)+mailOverhead
			journal.Signal(b.arrived)
		}
	}
}

func (b *mailbox) take() [][]byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	waiting := b.waiting
	b.waiting, b.size = nil, 0
	return waiting
}

func (o *owner) readMail() {
	for _, data := range o.mailbox.take() {
		var err error
		switch {
		case wire.AckFormat.Is(data):
			err = o.hearAck(data)
		case wire.OrderFormat.Is(data):
			err = o.hearOrder(data)
		default:
			err = o.hearBatch(data)
		}
		if err != nil {
			o.problems.log(o.logger, slog.LevelWarn, "ignored a message to the shard", "error", err)
		}
	}
}

func (o *owner) hearBatch(data []byte) error {
	batch, err := wire.BatchFormat.Decode(data)
	if err == nil && !o.leaving {
		if ack := o.intake.Take(&batch, o.progress.Head.Sequence); ack != nil {
			o.sendAck(ack)
		}
	}
	return err
}

func (o *owner) hearAck(data []byte) error {
	ack, err := wire.AckFormat.Decode(data)
	if window := o.windows[ack.Shard]; err == nil && window != nil && ack.Sender == o.key {
		window.Hear(&ack)
		o.state.Acknowledge(ack.Shard, ack.Durable)
	}
	return err
}

func (o *owner) hearOrder(data []byte) error {
	order, err := wire.OrderFormat.Decode(data)
	switch {
	case err != nil:
		return err
	case order.Verb == wire.Move && order.Host == o.id:
		o.mu.Lock()
		o.held.Fixed = true
		o.mu.Unlock()
	case order.Verb == wire.Move:
		o.leave(handover{next: order.Host, epoch: order.Epoch, pinned: true})
	// Once its lease may have ended, the owner cannot know where the world is.
	case order.Verb == wire.Locate && !o.leaving && time.Since(o.progress.At) < o.Lease:
		o.publish(engine.Clients, order.Client, wire.LocationFormat.Encode(wire.Location{
			Question: order.Question, Shard: o.key, Code: o.state.Locate(order.World), Host: o.id, Address: o.Address, Epoch: o.claim.Epoch,
		}))
	}
	return nil
}

// takeProgress acts on the commits since its last call.
func (o *owner) takeProgress() {
	o.progress = o.writer.Take()
	for _, ack := range o.intake.Commit(o.progress.Entries) {
		o.sendAck(ack)
	}
	o.progress.Entries = nil
	o.trim()
}

func (o *owner) sendAck(ack *wire.Ack) {
	if wire.IsSession(ack.Sender) {
		o.publish(engine.Clients, wire.ClientOf(ack.Sender), wire.AckFormat.Encode(*ack))
	} else {
		o.publish(engine.Shards, ack.Sender, wire.AckFormat.Encode(*ack))
	}
}

func (o *owner) sendOutboxes() {
	now := time.Now()
	for outbox, sendable := range o.state.Sendable(&o.progress.Head.Record) {
		window := o.windows[outbox.To]
		if window == nil {
			window = &link.Window{Sender: o.key}
			o.windows[outbox.To] = window
		}
		for _, batch := range window.Flush(now, outbox.Acknowledged, sendable) {
			o.publish(engine.Shards, outbox.To, wire.BatchFormat.Encode(batch))
		}
	}
}

// Failed reports the failure of a world's code.
func (o *owner) Failed(world string, err error) {
	o.Meter.update(func(m *Metrics) { m.SystemErrors++ })
	o.problems.log(o.logger, slog.LevelError, "a world's code has failed", "world", world, "error", err)
}

// Refused reports a message that did not reach its world.
func (o *owner) Refused(m *wire.Message, err error) {
	o.Meter.update(func(m *Metrics) { m.Refused++ })
	// Programs create their worlds at each start, and expect that error.
	if !errors.Is(err, wire.ErrExists) {
		o.refusals.log(o.logger, slog.LevelWarn, "refused a message", "from", m.From, "error", err)
	}
}
