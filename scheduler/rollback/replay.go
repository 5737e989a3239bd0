package rollback

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/scan"
	"github.com/weft-ecs/weft/internal/stream"
	"github.com/weft-ecs/weft/scheduler"
)

// A Replay plays what [Session.Record] wrote. It never rolls back, so plain readers get each event once.
type Replay[Input any] struct {
	game[Input]
	records  records
	checksum uint64
	diverged bool
	running  bool
	// stopped is why no more frames run. It is io.EOF at the end of the file.
	stopped error
}

// OpenReplay loads the start of a recorded match into w. The world and s must be set up as the recorder's were.
// If it fails, the world is unchanged: the error wraps [ErrReplay], or is one of [ecs.World.Load].
// The fields of Input are found by name, as in a save.
func OpenReplay[Input any](w *ecs.World, s *scheduler.Scheduler, src io.Reader) (*Replay[Input], error) {
	if src == nil {
		return nil, fmt.Errorf("%w argument: OpenReplay was given a nil reader: pass a file or a buffer", scheduler.ErrInvalid)
	}
	codec, err := prepare[Input](w, s)
	if err != nil {
		return nil, err
	}
	r := &Replay[Input]{records: records{src: bufio.NewReader(src)}}
	match, err := r.records.open()
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%w: it is cut short before its first frame", ErrReplay)
	} else if err != nil {
		return nil, err
	}
	in := scan.New(match, ErrReplay)
	players, delta, first := in.Number(maxPlayers), in.Number(1<<63-1), in.Number(maxNumber)
	if in.Err != nil || players < 2 {
		return nil, fmt.Errorf("%w: it describes no possible match", ErrReplay)
	}
	inputs, err := codec.Reader(slices.Clone(in.Rest))
	if err != nil {
		return nil, fmt.Errorf("%w: the type of its inputs: %w", ErrReplay, err)
	}
	if err := w.Load(r.records.src); err != nil {
		return nil, fmt.Errorf("the start of the replay: %w", err)
	}
	r.game = newGame(w, s, int(players), time.Duration(delta), inputs.Decode)
	r.frames, r.origin = first, r.origin-first
	r.checksum, r.stopped = w.Checksum()
	return r, nil
}

// Advance runs the next frame. It returns false and no error at the end of the file, also if that cuts a frame in two.
//
// The first frame whose checksum is not the recorded one gives a [*DesyncError], and leaves the world as it is, for Save.
// The replay can go on after that, and after an error that wraps a [scheduler.SystemError].
func (r *Replay[Input]) Advance() (ran bool, err error) {
	if r.running {
		return false, fmt.Errorf("%w: call Advance between the replay's frames, not from a system, nor after it has panicked", scheduler.ErrBusy)
	}
	if err := r.checkUndisturbed(); err != nil && r.stopped == nil {
		return false, err
	}
	var there uint64
	if r.stopped == nil {
		r.running = true
		there, r.stopped = r.runNext()
		r.running = false
	}
	switch {
	case r.stopped == io.EOF: //nolint:errorlint // An error that only wraps it is not the end of the file.
		return false, nil
	case r.stopped != nil:
		return false, r.stopped
	case r.checksum != there && !r.diverged:
		r.diverged = true
		err = &DesyncError{Player: recorded, Frames: r.frames, Here: r.checksum, There: there}
	}
	return true, join(err, r.takeSystemErr())
}

// runNext returns the checksum that was recorded for the frame.
func (r *Replay[Input]) runNext() (there uint64, err error) {
	confirmed, err := r.records.next()
	if err != nil {
		return 0, err
	}
	if err := r.checkConfirmed(confirmed); err != nil {
		return 0, fmt.Errorf("%w: frame %d: %w", ErrReplay, r.frames, err)
	}
	row, there := cutChecksum(confirmed)
	here, err := r.run(row)
	if err == nil {
		r.checksum = here
	}
	return there, err
}

// Confirmed returns how many frames of the match have run, and the world's checksum, as [Session.Confirmed] did.
func (r *Replay[Input]) Confirmed() (frames, checksum uint64) { return r.frames, r.checksum }

// records reads those of a replay. Its methods return io.EOF wherever the file ends.
type records struct {
	src    *bufio.Reader
	hash   uint64
	count  int
	buffer []byte
}

// open reads the header, and returns the first record.
func (r *records) open() ([]byte, error) {
	header, err := r.read(len(replayMagic) + 4)
	if !strings.HasPrefix(replayMagic, string(header[:min(len(header), len(replayMagic))])) {
		return nil, fmt.Errorf("%w: %s", ErrReplay, stream.Foreign(header))
	}
	if err != nil {
		return nil, err
	}
	if version := le.Uint32(header[len(replayMagic):]); version > replayVersion {
		return nil, fmt.Errorf("%w: it has version %d and this program reads up to %d: upgrade Weft", ErrReplay, version, replayVersion)
	}
	r.hash = xxh3.Hash(header)
	return r.next()
}

// next returns the content of a record, which is good until the next call.
func (r *records) next() ([]byte, error) {
	lengths, err := r.read(2 * lengthSize)
	if err != nil {
		return nil, err
	}
	// Without the complement, a damaged length could pass for a file that was cut.
	length := le.Uint32(lengths)
	if length != ^le.Uint32(lengths[lengthSize:]) || length > maxRecord {
		return nil, r.damaged()
	}
	record, err := r.read(int(length) + hashSize)
	if err != nil {
		return nil, err
	}
	if r.hash = xxh3.HashSeed(record[:length], r.hash); r.hash != le.Uint64(record[length:]) {
		return nil, r.damaged()
	}
	r.count++
	return record[:length], nil
}

func (r *records) damaged() error {
	return fmt.Errorf("%w: it is damaged after %d frames", ErrReplay, max(r.count-1, 0))
}

// read returns n bytes, or as many as there were and an error.
func (r *records) read(n int) ([]byte, error) {
	r.buffer = slices.Grow(r.buffer[:0], n)[:n]
	n, err := io.ReadFull(r.src, r.buffer)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = io.EOF
	case err != nil:
		err = fmt.Errorf("weft: reading the replay: %w", err)
	}
	return r.buffer[:n], err
}
