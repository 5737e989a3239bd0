package journal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/internal/cluster/wire"
)

const (
	chunkSize = 256 << 10
	// maxReserved is the most memory that is taken on the word of a pointer.
	maxReserved = 64 << 20
	// chunkPatience is how long one chunk is tried before the checkpoint is given up.
	chunkPatience = 5 * time.Second
)

// Upload stores a checkpoint that holds all of the record at the sequence after. It counts once a committed record points to it.
func (j Journal) Upload(ctx context.Context, data []byte, after uint64) (wire.Pointer, error) {
	pointer := wire.Pointer{Attempt: wire.NewToken(), Length: uint64(len(data)), Hash: xxh3.Hash(data), After: after}
	sequence := uint64(0) // The first conflict corrects this.
	for offset := 0; offset < len(data); offset += chunkSize {
		chunk := wire.Chunk{Attempt: pointer.Attempt, Offset: uint64(offset), Data: data[offset:min(offset+chunkSize, len(data))]}
		var err error
		if sequence, err = j.appendChunk(ctx, sequence, wire.ChunkFormat.Encode(chunk)); err != nil {
			return wire.Pointer{}, err
		}
		if offset == 0 {
			pointer.First = sequence
		}
	}
	return pointer, nil
}

// appendChunk goes on after the chunks of a former owner. Those may hide one of its own, which is then stored twice.
func (j Journal) appendChunk(ctx context.Context, after uint64, data []byte) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, chunkPatience)
	defer cancel()
	for {
		sequence, err := j.chunks.append(ctx, after, data)
		if !errors.Is(err, ErrLost) || ctx.Err() != nil { // The loss of the shard may be what has ended the context.
			return sequence, err
		}
		after = sequence
	}
}

// Download returns the checkpoint that a pointer other than zero finds.
func (j Journal) Download(ctx context.Context, pointer wire.Pointer) ([]byte, error) {
	data := make([]byte, 0, min(pointer.Length, maxReserved))
	for from := pointer.First; uint64(len(data)) < pointer.Length; {
		entries, err := j.chunks.read(ctx, from)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			chunk, err := wire.ChunkFormat.Decode(entry.Data)
			ours := err == nil && chunk.Attempt == pointer.Attempt
			if from == pointer.First && !ours {
				return nil, errors.Join(fmt.Errorf("%w: its checkpoint is not at sequence %d", ErrBroken, pointer.First), err)
			}
			if ours && chunk.Offset == uint64(len(data)) {
				data = append(data, chunk.Data...)
			}
			from = entry.Sequence + 1
		}
	}
	if uint64(len(data)) != pointer.Length || xxh3.Hash(data) != pointer.Hash {
		return nil, fmt.Errorf("%w: its checkpoint has the wrong length or hash", ErrBroken)
	}
	return data, nil
}

// Trim makes one attempt to drop what a committed checkpoint replaces. The record that points to it comes later, and so stays.
func (j Journal) Trim(ctx context.Context, pointer wire.Pointer) error {
	ctx, cancel := context.WithTimeout(ctx, maxTimeout)
	defer cancel()
	driver := j.records.Driver
	return errors.Join(driver.Trim(ctx, j.records.name, pointer.After+1), driver.Trim(ctx, j.chunks.name, pointer.First))
}
