// Package link gets numbered messages from a sender to a shard, in order and once, over a network that loses,
// repeats and reorders. It does no I/O and reads no clock.
//
//   - window.go: what a sender sends, and when it asks or goes back.
//   - intake.go: what a shard takes, and what it answers.
package link

import (
	"slices"
	"time"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

const (
	// ProbeInterval is the silence after which a sender first asks what has arrived.
	ProbeInterval    = 50 * time.Millisecond
	maxProbeInterval = 200 * time.Millisecond

	batchSize = 768 << 10
	// So many messages, of so many bytes, may be on their way.
	windowCount = 8192
	windowSize  = 4 << 20
)

// A Window is a sender's side of its link to one shard. The sender keeps the messages until they are acknowledged.
// A timeout only makes it ask, so a shard that is slow to commit is not sent everything again.
type Window struct {
	Sender string
	// Era is that of a session, once the shard has given it one.
	Era uint64

	sent    uint64 // This is the number of the last message that was sent.
	round   uint64
	epoch   uint64
	probeAt time.Time
	probes  int // So many have been sent since the last progress.
}

// Flush returns the batches that are due. The queue holds the messages that follow those which are acknowledged.
func (w *Window) Flush(now time.Time, acknowledged uint64, queue []wire.Message) (batches []wire.Batch) {
	if len(queue) == 0 {
		w.probes = 0
		return nil
	}
	w.sent = min(max(w.sent, acknowledged), acknowledged+uint64(len(queue)))
	if w.Era != 0 || !wire.IsSession(w.Sender) {
		batches = w.unsent(acknowledged, queue)
	}
	switch {
	case len(batches) > 0:
		w.probeAt, w.probes = now.Add(ProbeInterval), 0
	case !now.Before(w.probeAt):
		batches = append(batches, w.batch(acknowledged, nil))
		w.probes++
		w.probeAt = now.Add(min(ProbeInterval*time.Duration(1+w.probes/8), maxProbeInterval))
	}
	return batches
}

func (w *Window) unsent(acknowledged uint64, queue []wire.Message) (batches []wire.Batch) {
	next := int(w.sent - acknowledged)
	queue = queue[:min(len(queue), windowCount)]
	if next >= len(queue) {
		return nil
	}
	flying := 0
	for i := range next {
		flying += queue[i].Size()
	}
	for next < len(queue) && flying < windowSize {
		end, size := next, 0
		for ; end < len(queue) && (end == next || size+queue[end].Size() <= batchSize); end++ {
			size += queue[end].Size()
		}
		batches = append(batches, w.batch(acknowledged, slices.Clone(queue[next:end])))
		w.sent += uint64(end - next)
		next, flying = end, flying+size
	}
	return batches
}

func (w *Window) batch(acknowledged uint64, messages []wire.Message) wire.Batch {
	return wire.Batch{Sender: w.Sender, Era: w.Era, Round: w.round, Settled: acknowledged, First: w.sent + 1, Messages: messages}
}

// Hear takes a shard's answer. It is for the sender to drop the messages that are durable.
func (w *Window) Hear(ack *wire.Ack) {
	if w.Era == 0 {
		w.Era = ack.Era
	}
	if ack.Epoch < w.epoch {
		return
	}
	w.epoch = ack.Epoch
	if ack.Gap && ack.Round == w.round && ack.Received < w.sent {
		w.sent, w.probes = ack.Received, 0
		w.round++
	}
}
