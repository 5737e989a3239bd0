package memory

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/weft-ecs/weft/internal/engine"
)

// readCount is the most entries that a read returns.
const readCount = 64

// A log keeps its trimmed entries, for the archive.
type log struct {
	entries []engine.Entry
	trimmed int
}

func (b *Broker) log(name engine.Log) *log {
	if b.logs[name] == nil {
		b.logs[name] = new(log)
	}
	return b.logs[name]
}

func (l *log) search(sequence uint64) int {
	i, _ := slices.BinarySearchFunc(l.entries, sequence, func(e engine.Entry, s uint64) int { return cmp.Compare(e.Sequence, s) })
	return i
}

// visible returns the entries that a read through the connection finds.
func (c *Conn) visible(name engine.Log, from uint64) []engine.Entry {
	b := c.broker
	l := b.log(name)
	if c.archive {
		return l.entries[l.search(from):]
	}
	entries := l.entries[max(l.trimmed, l.search(from)):]
	if b.chance(b.faults.StaleRead) {
		entries = entries[:max(len(entries)-1-b.random.IntN(3), 0)]
	}
	return entries
}

// Size returns the number of entries that have not been trimmed, and their bytes.
func (b *Broker) Size() (entries, size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, l := range b.logs {
		for _, e := range l.entries[l.trimmed:] {
			entries, size = entries+1, size+len(e.Data)
		}
	}
	return entries, size
}

// Rewrite replaces all entries of a log, the trimmed ones too, by what edit returns.
func (b *Broker) Rewrite(name engine.Log, edit func([]engine.Entry) []engine.Entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.log(name)
	l.entries = edit(l.entries)
	if n := len(l.entries); n > 0 {
		b.sequence = max(b.sequence, l.entries[n-1].Sequence)
	}
}

// Prepare has nothing to make.
func (c *Conn) Prepare(ctx context.Context, _ string) error { return c.call(ctx, c.checkLeader) }

func (c *Conn) checkLeader() error {
	if c.broker.faults.NoLeader && !c.archive {
		return errNoLeader
	}
	return nil
}

// Append is that of an [engine.Driver].
func (c *Conn) Append(ctx context.Context, name engine.Log, after uint64, data []byte) (sequence uint64, err error) {
	b := c.broker
	data = bytes.Clone(data)
	b.mu.Lock()
	hook, late := c.beforeAppend, !c.cut && !c.closed && b.chance(b.faults.LateAppend)
	delay := time.Duration(b.random.Int64N(int64(2 * time.Second)))
	b.mu.Unlock()
	if hook != nil {
		hook(name, data)
	}
	if late {
		time.AfterFunc(delay, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			_, _ = c.store(name, after, data)
		})
		<-ctx.Done()
		return 0, ctx.Err()
	}
	err = c.call(ctx, func() (err error) {
		sequence, err = c.store(name, after, data)
		return err
	})
	if err != nil {
		return 0, err
	}
	return sequence, nil
}

func (c *Conn) store(name engine.Log, after uint64, data []byte) (uint64, error) {
	b := c.broker
	if err := cmp.Or(c.checkLeader(), b.checkSize(data)); err != nil {
		return 0, err
	}
	l, last := b.log(name), uint64(0)
	if n := len(l.entries); n > l.trimmed {
		last = l.entries[n-1].Sequence
	}
	switch {
	case last != after:
		return 0, engine.ErrConflict
	case b.faults.Full[name.Store]:
		return 0, errFull
	}
	b.sequence++
	l.entries = append(l.entries, engine.Entry{Sequence: b.sequence, Data: data})
	return b.sequence, nil
}

// Last is that of an [engine.Driver].
func (c *Conn) Last(ctx context.Context, name engine.Log) (last engine.Entry, err error) {
	err = c.call(ctx, func() error {
		if entries := c.visible(name, 0); len(entries) > 0 {
			last = entries[len(entries)-1]
		}
		return c.checkLeader()
	})
	if err != nil {
		return engine.Entry{}, err
	}
	return engine.Entry{Sequence: last.Sequence, Data: bytes.Clone(last.Data)}, nil
}

// Read is that of an [engine.Driver].
func (c *Conn) Read(ctx context.Context, name engine.Log, from uint64) (entries []engine.Entry, err error) {
	err = c.call(ctx, func() error {
		all := c.visible(name, from)
		for _, e := range all[:min(len(all), readCount)] {
			entries = append(entries, engine.Entry{Sequence: e.Sequence, Data: bytes.Clone(e.Data)})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// Trim is that of an [engine.Driver]. Like JetStream's, a log that it empties takes an append after 0 again.
func (c *Conn) Trim(ctx context.Context, name engine.Log, before uint64) error {
	return c.call(ctx, func() error {
		err := c.checkLeader()
		if l := c.broker.log(name); err == nil {
			l.trimmed = max(l.trimmed, l.search(before))
		}
		return err
	})
}
