package wire

import (
	"errors"
	"fmt"
)

// These are the formats of what is only sent.
var (
	BatchFormat    = Format[Batch]{'B', "batch", (*Batch).check}
	AckFormat      = Format[Ack]{'A', "acknowledgement", nil}
	PresenceFormat = Format[Presence]{'P', "host's announcement", (*Presence).check}
	OrderFormat    = Format[Order]{'O', "order", (*Order).check}
	LocationFormat = Format[Location]{'L', "location", nil}
)

// A Batch holds some of a sender's messages for a shard, numbered from First.
// One without messages asks for an [Ack], and says that all before First have been sent.
type Batch struct {
	Sender string
	// Era is the shard's sequence when a session began. With 0, a session asks for it. Shards have none.
	Era uint64
	// Round counts the times that the sender has gone back.
	Round uint64
	// Settled is the number of the last message whose acknowledgement the sender has.
	Settled  uint64
	First    uint64
	Messages []Message
}

func checkSender(name string) error {
	if !sessionPattern.MatchString(name) && !shardPattern.MatchString(name) {
		return fmt.Errorf("%.80q is no sender", name)
	}
	return nil
}

func (b *Batch) check() error {
	if err := checkSender(b.Sender); err != nil {
		return err
	}
	for i := range b.Messages {
		m := &b.Messages[i]
		if err := m.check(); err != nil {
			return err
		}
		allowed := m.Op == Input || m.Op == Exchange
		if IsSession(b.Sender) {
			allowed = m.Op != Exchange && !m.More && m.From == ""
		}
		if !allowed {
			return errors.New("it has a message that is not for its sender to send")
		}
	}
	return nil
}

// An Ack tells a sender how far a shard is.
type Ack struct {
	Shard, Sender string
	Epoch         uint64
	// Era is for a session that has asked for one, and Expired for one that has ended.
	Era     uint64
	Expired bool
	// Durable is the number of the last message that is committed. For a session, Results end there.
	Durable uint64
	Results []Result
	// Gap says that a batch of a Round did not follow Received, the last message that the shard has.
	Gap             bool
	Round, Received uint64
}

// A Presence is what a host says of itself, several times a second.
type Presence struct {
	Host, Address, Build string
	Started              int64 // This is in nanoseconds since 1970.
	Draining, Gone       bool
	// Regions is the sequence of the last region that it knows.
	Regions uint64
	Shards  []Holding
}

func (p *Presence) check() error {
	if !IsKey(p.Host) || len(p.Address) > MaxName || len(p.Build) > MaxName {
		return errors.New("it names no host")
	}
	return nil
}

// A Holding is a shard that a host has claimed.
type Holding struct {
	Key      string
	Sequence uint64
	Worlds   uint32
	Fixed    bool // Rebalancing leaves it alone.
}

// A Verb says what an order asks for.
type Verb uint8

// The first two go to a shard, and the others to all hosts.
const (
	Locate Verb = iota + 1 // The owner sends the World's [Location] to the Client.
	Move                   // The owner of the Epoch releases the shard to the Host.
	Report                 // Each host sends its [Presence] to the Client.
	Drain                  // The Host releases all its shards and ends.
	Adopt                  // The Host claims the Shard after its Epoch, whatever its build and its checksums.
	Look                   // The Shard has been released.
)

// An Order is a request that may be lost or repeated. Its verb says which fields count.
type Order struct {
	Verb               Verb
	Client             string
	Question           uint64 // The answer repeats it.
	Host, Shard, World string
	Epoch              uint64
}

func (o *Order) check() error {
	if (o.Verb == Locate || o.Verb == Report) && !IsKey(o.Client) || o.Host != "" && !IsKey(o.Host) {
		return errors.New("it names no client or no host")
	}
	return nil
}

// A Location is a shard's answer about a world.
type Location struct {
	Question      uint64
	Shard         string
	Code          Code // This is Accepted, NoWorld or Redirect.
	Host, Address string
	Epoch         uint64
}
