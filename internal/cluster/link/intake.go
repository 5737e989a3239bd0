package link

import (
	"github.com/weft-ecs/weft/internal/cluster/wire"
)

const (
	queueSize   = 16 << 20
	resultsSize = 512 << 10
)

// A Ledger is the part of a shard's state that is about its senders.
type Ledger interface {
	// Sender returns nil for a sender of which no message has been applied, or that has expired.
	Sender(name string) *wire.Sender
	// Floor returns the latest era of a session that has expired.
	Floor() uint64
}

// A Queue holds messages that have been taken and not yet applied.
type Queue struct {
	entries []wire.Entry
	size    int
}

// Peek returns the oldest, or nil.
func (q *Queue) Peek() *wire.Entry {
	if len(q.entries) == 0 {
		return nil
	}
	return &q.entries[0]
}

// Pop removes and returns the oldest.
func (q *Queue) Pop() wire.Entry {
	e := q.entries[0]
	q.entries[0] = wire.Entry{}
	q.entries, q.size = q.entries[1:], q.size-e.Size()
	return e
}

// An Intake is a shard's side of the links from all its senders. It lasts as long as one claim.
type Intake struct {
	// Borders are the messages of a region's neighbors. Deletions are those that follow nothing uncommitted of their sender's,
	// and so need not wait behind inputs. They must be applied before Inputs, which are all others.
	Borders, Deletions, Inputs Queue

	shard  string
	epoch  uint64
	ledger Ledger
	peers  map[string]*peer
	// maxPeers is the number of them at which a new session waits.
	maxPeers int
}

// A peer has the numbers of a sender's last message that was taken, that is committed, and that it knows to be.
type peer struct{ received, durable, settled uint64 }

// NewIntake returns the intake of a shard that has just been recovered, so that all which its senders have marked is committed.
func NewIntake(shard string, epoch uint64, ledger Ledger, senders []*wire.Sender, maxPeers int) *Intake {
	in := &Intake{shard: shard, epoch: epoch, ledger: ledger, peers: map[string]*peer{}, maxPeers: maxPeers}
	for _, s := range senders {
		in.peers[s.Name] = &peer{received: s.Mark, durable: s.Mark}
	}
	return in
}

// Take queues the messages of a batch that come next, as far as there is room, and returns an answer if one is due at once.
// The sequence is that of the shard's last commit.
func (in *Intake) Take(b *wire.Batch, sequence uint64) *wire.Ack {
	p := in.peers[b.Sender]
	if wire.IsSession(b.Sender) {
		switch {
		case b.Era == 0:
			return &wire.Ack{Shard: in.shard, Sender: b.Sender, Epoch: in.epoch, Era: sequence}
		case p == nil && b.Era <= in.ledger.Floor():
			return &wire.Ack{Shard: in.shard, Sender: b.Sender, Epoch: in.epoch, Expired: true}
		case p == nil && (b.Era > sequence || len(in.peers) >= in.maxPeers):
			return nil
		}
	}
	if p == nil {
		p = new(peer)
	}
	p.settled = max(p.settled, min(b.Settled, p.durable))
	gap, fresh := b.First > p.received+1, b.First == p.received+1 && len(b.Messages) > 0
	if !gap {
		in.enqueue(b, p)
	}
	if fresh {
		return nil // The commit answers it.
	}
	ack := in.ack(b.Sender, p)
	ack.Gap, ack.Round, ack.Received = gap, b.Round, p.received
	return ack
}

func (in *Intake) enqueue(b *wire.Batch, p *peer) {
	borders := wire.IsRegion(in.shard) && wire.IsRegion(b.Sender)
	for i, m := range b.Messages {
		if b.First+uint64(i) != p.received+1 {
			continue
		}
		queue := &in.Inputs
		if borders {
			queue = &in.Borders
		} else if m.Op == wire.Delete && p.received == p.durable {
			queue = &in.Deletions
		}
		if queue.size >= queueSize || borders != (m.Op == wire.Exchange) {
			return
		}
		p.received++
		e := wire.Entry{Event: wire.Received, Name: b.Sender, Number: p.received, Era: b.Era, Message: m}
		queue.entries, queue.size = append(queue.entries, e), queue.size+e.Size()
		in.peers[b.Sender] = p
	}
}

// Commit returns the acknowledgements for entries that have been committed.
func (in *Intake) Commit(entries []wire.Entry) (acks []*wire.Ack) {
	if len(entries) == 0 {
		return nil
	}
	advanced := map[string]*peer{}
	for i := range entries {
		if e := &entries[i]; e.Event == wire.Received {
			p := in.peers[e.Name]
			p.durable, advanced[e.Name] = e.Number, p
		}
	}
	for name, p := range advanced {
		acks = append(acks, in.ack(name, p))
	}
	return acks
}

// ack also drops the results that a session has heard of.
func (in *Intake) ack(name string, p *peer) *wire.Ack {
	ack := &wire.Ack{Shard: in.shard, Sender: name, Epoch: in.epoch, Durable: p.durable}
	sender := in.ledger.Sender(name)
	if sender == nil || !wire.IsSession(name) {
		return ack
	}
	for len(sender.Results) > 0 && sender.Results[0].Through <= p.settled {
		sender.Results = sender.Results[1:]
	}
	ack.Durable = p.settled
	size := 0
	for _, result := range sender.Results {
		if size += 24 + len(result.Refusal.Text); size > resultsSize || ack.Durable == p.durable {
			break
		}
		result.Through = min(result.Through, p.durable)
		ack.Results, ack.Durable = append(ack.Results, result), result.Through
	}
	return ack
}

// Forget forgets a session and returns true, unless some of its messages are yet to be committed.
func (in *Intake) Forget(session string) bool {
	if p := in.peers[session]; p != nil && p.received != p.durable {
		return false
	}
	delete(in.peers, session)
	return true
}
