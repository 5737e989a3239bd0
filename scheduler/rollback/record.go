package rollback

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/weft-ecs/weft/internal/stream"
	"github.com/zeebo/xxh3"
)

// A replay is a magic number and a version, a record that describes the match, a save of the world at its start,
// and a record with the confirmed row of each frame. It has no end mark. The manual's page on multiplayer has the details.

const (
	replayMagic   = stream.ReplayMagic
	replayVersion = 1

	// A record is its length, the length's complement, the content, and a hash of the content that the last one seeds.
	lengthSize = 4
	hashSize   = 8
	maxRecord  = 1 << 20
)

// A recorder writes confirmed frames to a replay, if there is one.
type recorder struct {
	dst     io.Writer
	hash    uint64
	pending []byte
}

// Record starts a replay on dst, with the world after the frames confirmed so far. From then on, Advance and Correct
// add the frames that they confirm, in one Write. The file needs no closing mark, and plays up to wherever it is cut.
//
// If a Write fails, that call returns the error, and the match goes on unrecorded.
// A further Record ends the earlier replay, and with nil starts no new one.
func (s *Session[Input]) Record(dst io.Writer) error {
	if err := s.checkBetweenFrames("Record"); err != nil {
		return err
	}
	if dst == nil {
		s.recorder = recorder{}
		return nil
	}
	var match []byte
	for _, number := range [...]uint64{uint64(s.players), uint64(s.delta), s.confirmed} {
		match = binary.AppendUvarint(match, number)
	}
	if match = append(match, s.codec.Schema()...); len(match) > maxRecord {
		return fmt.Errorf("weft: the type of the inputs has too many fields for a replay: its description takes %d bytes", len(match))
	}
	r := recorder{dst: dst, pending: le.AppendUint32([]byte(replayMagic), replayVersion)}
	r.hash = xxh3.Hash(r.pending)
	r.add(match)
	start := bytes.NewBuffer(r.pending)
	if err := s.saveAfter(s.confirmed, start); err != nil {
		return err
	}
	r.pending = start.Bytes()
	if err := r.flush(); err != nil {
		return err
	}
	r.pending = nil
	s.recorder = r
	return nil
}

func (r *recorder) add(content []byte) {
	if r.dst == nil {
		return
	}
	r.hash = xxh3.HashSeed(content, r.hash)
	length := uint32(len(content))
	r.pending = le.AppendUint32(le.AppendUint32(r.pending, length), ^length)
	r.pending = le.AppendUint64(append(r.pending, content...), r.hash)
}

// flush writes what has been added. After an error it records no more.
func (r *recorder) flush() error {
	if len(r.pending) == 0 {
		return nil
	}
	n, err := r.dst.Write(r.pending)
	if err == nil && n < len(r.pending) {
		err = io.ErrShortWrite
	}
	if r.pending = r.pending[:0]; err != nil {
		r.dst = nil
		return fmt.Errorf("weft: writing the replay, which ends here: %w", err)
	}
	return nil
}
