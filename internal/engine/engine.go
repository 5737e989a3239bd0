// Package engine is what package cluster needs from a message broker: logs
// with a fenced append, and messages that may be lost.
//
// A cluster.Engine is a [Handle] under another name, so a package of this
// module makes one from its [Driver] like this:
//
//	return (*cluster.Engine)(engine.Wrap(driver)), nil
package engine

import (
	"context"
	"errors"
)

// MaxData is the most bytes that are appended or published at once. It leaves
// room for headers within the 1 MiB of a NATS message.
const MaxData = 960 << 10

var (
	// ErrConflict means that the log's last entry is not the expected one.
	// This call stored nothing, though an earlier one with the same data may have.
	ErrConflict = errors.New("the log has another last entry")

	// ErrClosed means that the driver or its connection is closed for good.
	// Callers do not try again after it.
	ErrClosed = errors.New("the engine is closed")

	// ErrRefused means that only an operator can help, as when a permission is
	// missing. A host or a client that is starting reports it and gives up.
	ErrRefused = errors.New("refused")
)

// A Store is a group of logs of one cluster. In JetStream it is a stream.
type Store uint8

const (
	// Journals holds the cluster's settings, its list of regions, and a journal for each shard.
	Journals Store = iota
	// Checkpoints holds the chunks of each shard's checkpoints.
	Checkpoints
)

// A Log names a list of entries. In JetStream it is a literal subject.
// Cluster and Key are 1 to 64 of the characters A-Z, a-z, 0-9, '-' and '_'.
type Log struct {
	Cluster string
	Store   Store
	Key     string
}

// An Entry is what one append stored. Sequences start above 0 and rise within
// a log, with gaps. Data belongs to the caller.
type Entry struct {
	Sequence uint64
	Data     []byte
}

// A Topic names where messages go. Cluster and Key are as in a [Log].
type Topic struct {
	Cluster string
	Group   Group
	Key     string
}

// A Group says who listens to a topic, so that permissions can tell them apart.
type Group string

const (
	// Shards is where hosts listen, and hosts and clients publish.
	Shards Group = "shard"
	// Hosts is where hosts listen and publish. Clients publish there to ask for a status, a move or a drain.
	Hosts Group = "host"
	// Clients is where clients listen, and hosts publish.
	Clients Group = "client"
)

// A Driver is safe for concurrent use. A method with a context makes one
// attempt, and returns soon after the context is done: the caller sets the
// deadlines and tries again. No method keeps or changes the data it is given.
type Driver interface {
	// Prepare makes the cluster's stores, if they do not exist. Only hosts
	// call it, and many may at once.
	Prepare(ctx context.Context, cluster string) error

	// Append adds an entry if the sequence of the log's last one is after,
	// which is 0 for an empty log. It returns once the entry is durable.
	//
	// It returns ErrConflict only if the comparison was made with a stored
	// entry and failed (JetStream's 10071). After any other error, such as a
	// timeout, a write in flight (10164) or a full disk, the entry may have
	// been stored, or may yet be.
	Append(ctx context.Context, log Log, after uint64, data []byte) (sequence uint64, err error)

	// Last returns the log's last entry, or the zero Entry if the log is empty
	// or its store does not exist. It asks the leader, and so fails while
	// appends cannot succeed for want of one: watchers rely on that to tell an
	// election from a dead host. A stale answer costs time, never correctness.
	Last(ctx context.Context, log Log) (Entry, error)

	// Read returns the first entries whose sequence is at least from, in order
	// and leaving none out between them. The driver chooses how many, up to a
	// few MiB. Any replica may answer, so the newest entries may be missing:
	// no entries and no error mean that this replica has none yet.
	Read(ctx context.Context, log Log, from uint64) ([]Entry, error)

	// Trim removes the entries whose sequence is below before. With a before
	// of 0 or 1 it removes nothing. Callers never trim a log's last entry.
	Trim(ctx context.Context, log Log, before uint64) error

	// Publish sends data to those who subscribe to the topic at this moment,
	// also through this driver. It does not wait for the network, and buffers
	// a bounded amount. Messages may be lost, repeated and reordered.
	Publish(topic Topic, data []byte) error

	// Subscribe calls receive with each message, one at a time, until cancel
	// is first called; a call may still be under way then. It works while the
	// broker is away, and lasts across reconnections. The data belongs to
	// receive, which does not block.
	Subscribe(topic Topic, receive func(data []byte)) (cancel func(), err error)

	// Close releases what the driver owns. It may be called more than once.
	Close() error
}

// A Handle hides a driver from programs outside this module.
type Handle struct{ driver Driver }

// Wrap returns a handle that holds the driver.
func Wrap(driver Driver) *Handle { return &Handle{driver} }

// Unwrap returns the handle's driver, which is nil for a nil or zero handle.
func Unwrap(handle *Handle) Driver {
	if handle == nil {
		return nil
	}
	return handle.driver
}
