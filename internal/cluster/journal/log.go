// Package journal keeps a cluster's logs in an engine. All safety rests on one call: an append
// that succeeds only after a given sequence. It knows nothing of worlds.
//
//   - log.go: appending and reading, in spite of timeouts and stale replicas.
//   - journal.go: a shard's records, and checking that they form a chain.
//   - writer.go: the owner's one record in flight, which is also its lease.
//   - checkpoint.go: storing and finding checkpoints, and dropping what they replace.
//   - cluster.go: the settings, and the list of regions.
package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weft-ecs/weft/internal/engine"
)

var (
	// ErrLost means that another host has written to the log.
	ErrLost = errors.New("weft: another host has claimed the shard")
	// ErrBroken means that a journal or a checkpoint lacks something, or contradicts itself.
	ErrBroken = errors.New("weft: the shard's stored state is broken")
)

const (
	retryPause = 20 * time.Millisecond
	// maxRetryPause is short, so that after an election an owner writes long before its lease ends.
	maxRetryPause = 100 * time.Millisecond
	minTimeout    = 200 * time.Millisecond
	// maxTimeout is also how long replicas may lack an entry before it counts as missing.
	maxTimeout = 10 * time.Second
)

// A Cluster is the logs of one cluster.
type Cluster struct {
	Driver engine.Driver
	Name   string
	// Timeout is how long an append may take before it is sent again. Reads get longer.
	Timeout time.Duration
	// OnRetry, if set, is told of each failure after which a call is tried again.
	OnRetry func(error)
}

// A log is one list of entries.
type log struct {
	*Cluster
	name engine.Log
}

func (c *Cluster) log(store engine.Store, key string) log {
	return log{c, engine.Log{Cluster: c.Name, Store: store, Key: key}}
}

// ReadTimeout is the longest that [Journal.Head] takes.
func (c *Cluster) ReadTimeout() time.Duration { return 2 * max(c.Timeout, minTimeout) }

// Sleep waits for a time, and returns the cause if the context ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
	return context.Cause(ctx)
}

// retry calls attempt until it succeeds, the engine closes, the context ends, or it fails with an error that is final.
func (c *Cluster) retry(ctx context.Context, attempt func() error, final ...error) error {
	for pause := retryPause; ; pause = min(2*pause, maxRetryPause) {
		err := attempt()
		if err == nil || errors.Is(err, engine.ErrClosed) {
			return err
		}
		for _, candidate := range final {
			if errors.Is(err, candidate) {
				return err
			}
		}
		if c.OnRetry != nil && ctx.Err() == nil {
			c.OnRetry(err)
		}
		if cause := Sleep(ctx, pause); cause != nil {
			return fmt.Errorf("%w (the last attempt: %v)", cause, err) //nolint:errorlint // An attempt's timeout is not the caller's.
		}
	}
}

func (l log) last(ctx context.Context) (engine.Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, l.ReadTimeout())
	defer cancel()
	return l.Driver.Last(ctx, l.name)
}

// append stores data after a sequence, once. No other writer may have the same data.
// If another entry has come instead, it returns ErrLost and the log's last sequence.
func (l log) append(ctx context.Context, after uint64, data []byte, final ...error) (sequence uint64, err error) {
	err = l.retry(ctx, func() (err error) {
		sequence, err = l.tryAppend(ctx, after, data)
		return err
	}, append(final, ErrLost)...)
	return sequence, err
}

func (l log) tryAppend(ctx context.Context, after uint64, data []byte) (uint64, error) {
	attempt, cancel := context.WithTimeout(ctx, max(l.Timeout, minTimeout))
	defer cancel()
	sequence, err := l.Driver.Append(attempt, l.name, after, data)
	if !errors.Is(err, engine.ErrConflict) {
		return sequence, err
	}
	last, err := l.last(ctx)
	switch {
	case err != nil:
		return 0, err
	case last.Sequence <= after:
		return 0, errors.New("the log refuses an append, and shows no later entry")
	case bytes.Equal(last.Data, data):
		return last.Sequence, nil // An earlier attempt was stored after all.
	}
	return last.Sequence, ErrLost
}

// read returns at least one entry from a sequence on. The caller knows that there is one.
func (l log) read(ctx context.Context, from uint64) (entries []engine.Entry, err error) {
	timeout := l.ReadTimeout()
	for waited := time.Duration(0); waited < maxTimeout; waited += retryPause {
		err := l.retry(ctx, func() (err error) {
			attempt, cancel := context.WithTimeout(ctx, timeout)
			defer cancel()
			if entries, err = l.Driver.Read(attempt, l.name, from); err != nil {
				timeout = max(timeout, min(2*timeout, maxTimeout))
			}
			return err
		})
		if err != nil || len(entries) > 0 {
			return entries, err
		}
		if err := Sleep(ctx, retryPause); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%w: %s lacks its entries from sequence %d", ErrBroken, l.name.Key, from)
}
