package journal

import (
	"context"
	"fmt"

	"github.com/weft-ecs/weft/internal/cluster/wire"
	"github.com/weft-ecs/weft/internal/engine"
)

// A Journal is the records and the checkpoints of one shard.
type Journal struct{ records, chunks log }

// Journal returns the journal of the shard with a key.
func (c *Cluster) Journal(key string) Journal {
	return Journal{c.log(engine.Journals, key), c.log(engine.Checkpoints, key)}
}

// A Stored is a record and its sequence.
type Stored struct {
	Sequence uint64
	wire.Record
}

func decodeRecord(entry engine.Entry) (Stored, error) {
	record, err := wire.RecordFormat.Decode(entry.Data)
	return Stored{entry.Sequence, record}, err
}

// Head makes one attempt to read the last record. That of an empty journal is zero.
func (j Journal) Head(ctx context.Context) (Stored, error) {
	entry, err := j.records.last(ctx)
	if err != nil || entry.Sequence == 0 {
		return Stored{}, err
	}
	return decodeRecord(entry)
}

// AwaitHead is Head, tried again for as long as that may help.
func (j Journal) AwaitHead(ctx context.Context) (head Stored, err error) {
	err = j.records.retry(ctx, func() (err error) {
		head, err = j.Head(ctx)
		return err
	}, engine.ErrRefused, wire.ErrFormat)
	return head, err
}

// Whole reports whether a journal that is not empty still has its first record.
func (j Journal) Whole(ctx context.Context) (bool, error) {
	entries, err := j.records.read(ctx, 1)
	if err != nil {
		return false, err
	}
	first, err := decodeRecord(entries[0])
	return first.Previous == 0, err
}

// Each calls visit with the records that follow the sequence after, up to the sequence through.
// It fails if one does not name the one before, or could not have followed it.
func (j Journal) Each(ctx context.Context, after, through uint64, visit func(*Stored) error) error {
	var before *Stored
	for after < through {
		entries, err := j.records.read(ctx, after+1)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if after >= through {
				break
			}
			next, err := decodeRecord(entry)
			if err != nil {
				return err
			}
			if problem := breach(before, after, &next); problem != "" {
				return fmt.Errorf("%w: record %d %s", ErrBroken, next.Sequence, problem)
			}
			if err := visit(&next); err != nil {
				return err
			}
			before, after = &next, next.Sequence
		}
	}
	return nil
}

// breach says why a record cannot follow the one at a sequence, which is nil if it has not been read.
func breach(before *Stored, sequence uint64, next *Stored) string {
	switch {
	case next.Previous != sequence:
		return fmt.Sprintf("follows record %d, but was written after record %d", sequence, next.Previous)
	case before == nil:
		return ""
	case next.Position != before.End() || next.Frame < before.Frame:
		return "does not go on where the one before ended"
	case next.Token == before.Token && next.Epoch == before.Epoch && before.Phase != wire.Released:
		return ""
	case next.Token != before.Token && next.Epoch == before.Epoch+1 && next.Phase == wire.Loading && len(next.Entries) == 0:
		return ""
	}
	return "is neither the owner's nor a claim"
}
