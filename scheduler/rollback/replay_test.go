package rollback_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/lossy"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/scheduler/rollback"
)

// playReplay returns the checksums by the number of frames, and the error that ended it.
func playReplay(t testing.TB, g *game, src io.Reader) (map[uint64]uint64, error) {
	before := checksumOf(t, g.world)
	replay, err := rollback.OpenReplay[input](g.world, g.scheduler, src)
	if err != nil {
		expect(t, "the checksum after a failure", checksumOf(t, g.world), before)
		return nil, err
	}
	checksums := map[uint64]uint64{}
	for ran := true; ran && err == nil; ran, err = replay.Advance() {
		frames, checksum := replay.Confirmed()
		checksums[frames] = checksum
	}
	return checksums, err
}

// frozen is a match of three, of whom one leaves. It was recorded in version 1, and is never recorded again.
func frozen(t testing.TB) []byte {
	file, err := os.ReadFile("testdata/version1.replay")
	must(t, err)
	return file
}

func TestAReplayPlaysToTheSameChecksums(t *testing.T) {
	for seed := range seeds(8) {
		m := randomMatch(t, seed, 3)
		spectator := m.addSpectator(1)
		var files [3]bytes.Buffer
		must(t, m.nodes[0].Record(&files[0]))
		m.run(40)
		late, _ := m.nodes[1].Confirmed()
		watched, _ := spectator.Confirmed()
		must(t, errors.Join(m.nodes[1].Record(&files[1]), spectator.Record(&files[2]), m.nodes[0].Drop(2)))
		m.nodes[2].off = true
		m.run(100)
		want := m.check(late + 1)

		for i, n := range []*node{m.nodes[0], m.nodes[1], spectator} {
			checksums, err := playReplay(t, newGame(t, 3), &files[i])
			must(t, err)
			last, _ := n.Confirmed()
			expect(t, "the number of frames", uint64(len(checksums)-1), last-[]uint64{0, late, watched}[i])
			for frames, checksum := range checksums {
				expect(t, "a checksum", checksum, want.checksums[frames])
			}
		}
	}
}

func TestAReplayOfVersion1Plays(t *testing.T) {
	g := newGame(t, 3)
	checksums, err := playReplay(t, g, iotest.OneByteReader(bytes.NewReader(frozen(t))))
	must(t, err)
	expect(t, "the number of frames", len(checksums)-1, 45)
	expect(t, "the last checksum", checksums[45], 0xc895156704472694)
	left, _ := ecs.GetResource[rollback.Left](g.world)
	expect(t, "who has left", [3]bool(left), [3]bool{false, false, true})
}

// A writeLog notes where each Write has ended.
type writeLog struct {
	bytes.Buffer
	ends []int
}

func (l *writeLog) Write(data []byte) (int, error) {
	l.ends = append(l.ends, l.Len()+len(data))
	return l.Buffer.Write(data)
}

func TestAReplayPlaysUpToACutAndNoticesAllDamage(t *testing.T) {
	m := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 2, Delay: 1})
	var log writeLog
	must(t, m.nodes[1].Record(&log))
	m.run(5)
	expect(t, "the number of writes", len(log.ends), 6)
	g, file := newGame(t, 2), log.Bytes()
	for size := range file {
		whole, _ := slices.BinarySearch(log.ends, size+1)
		checksums, err := playReplay(t, g, bytes.NewReader(file[:size]))
		if len(checksums) != whole || (err == nil) != (whole > 0) {
			t.Fatalf("cut at %d: %d checksums and %v, want %d", size, len(checksums), err, whole)
		}

		flipped := slices.Clone(file)
		flipped[size] ^= 1 << (size % 8)
		if checksums, err = playReplay(t, g, bytes.NewReader(flipped)); len(checksums) != whole || err == nil || isDesync(err) {
			t.Fatalf("damaged at %d: %d checksums and %v, want %d", size, len(checksums), err, whole)
		}
	}
}

func TestWhatIsNoReplayIsNamed(t *testing.T) {
	g := newGame(t, 3)
	var save bytes.Buffer
	must(t, g.world.Save(&save))
	newer := frozen(t)
	newer[8] = 2
	for words, file := range map[string][]byte{"cut short": nil, "which Load reads": save.Bytes(), "version 2": newer} {
		_, err := playReplay(t, g, bytes.NewReader(file))
		expectError(t, err, rollback.ErrReplay, words)
	}
	_, err := rollback.OpenReplay[struct{ Move string }](g.world, g.scheduler, bytes.NewReader(frozen(t)))
	expectError(t, err, ecs.ErrMismatch, "Move")

	failure := errors.New("the disk is gone")
	_, err = playReplay(t, g, io.MultiReader(bytes.NewReader(frozen(t)), iotest.ErrReader(failure)))
	expectError(t, err, failure, "reading the replay")
}

func TestAReplayOfAChangedGameNamesTheFirstFrameAndGoesOn(t *testing.T) {
	g := newGame(t, 3)
	g.during = func(job *scheduler.Job) error {
		ecs.MutResource[tally](job).Shots[0] += int32(job.FrameNumber() / 7)
		return nil
	}
	replay, err := rollback.OpenReplay[input](g.world, g.scheduler, bytes.NewReader(frozen(t)))
	must(t, err)
	for frame := range 12 {
		ran, err := replay.Advance()
		desync, is := errors.AsType[*rollback.DesyncError](err)
		if !ran || is != (frame == 7) || is && (desync.Frames != 8 || desync.Player != -1) {
			t.Fatalf("frame %d: %v, %v", frame, ran, err)
		}
	}
}

type fullDisk struct{ room int }

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.room--; d.room < 0 {
		return 0, io.ErrClosedPipe
	}
	return len(data), nil
}

func TestTheMatchOutlastsItsRecording(t *testing.T) {
	m, told := newMatch(t, 1, lossy.Faults{}, rollback.Config{Players: 2}), 0
	expectError(t, m.nodes[0].Record(&fullDisk{}), io.ErrClosedPipe, "writing the replay")
	must(t, errors.Join(m.nodes[0].Record(&fullDisk{5}), m.nodes[1].Record(&fullDisk{1}), m.nodes[1].Record(nil)))
	m.tolerate(func(err error) bool {
		told++
		return errors.Is(err, io.ErrClosedPipe)
	})
	m.run(20)
	m.check(19)
	expect(t, "the number of errors", told, 1)
}

// forge writes a replay as the manual describes it, with right hashes.
func forge(match, save []byte, rows ...[]byte) []byte {
	le := binary.LittleEndian
	file := le.AppendUint32([]byte("\x89WEFR\r\n\x1a"), 1)
	hash := xxh3.Hash(file)
	for i, content := range append([][]byte{match}, rows...) {
		hash = xxh3.HashSeed(content, hash)
		file = le.AppendUint32(le.AppendUint32(file, uint32(len(content))), ^uint32(len(content)))
		if file = le.AppendUint64(append(file, content...), hash); i == 0 {
			file = append(file, save...)
		}
	}
	return file
}

func FuzzReplay(f *testing.F) {
	m := newMatch(f, 1, lossy.Faults{}, rollback.Config{Players: 3, Delay: 1})
	var log writeLog
	must(f, m.nodes[2].Record(&log))
	m.run(1)
	file := log.Bytes()
	matchEnd := 20 + int(binary.LittleEndian.Uint32(file[12:]))
	match, save, row := file[20:matchEnd], file[matchEnd+8:log.ends[0]], file[log.ends[0]+8:len(file)-8]
	expect(f, "whether the manual describes the file", bytes.Equal(forge(match, save, row), file), true)

	f.Add(frozen(f), match, row)
	f.Fuzz(func(t *testing.T, file, match, row []byte) {
		for _, src := range [][]byte{file, forge(match, save, row, row)} {
			checksums, err := playReplay(t, newGame(t, 3), bytes.NewReader(src))
			if err == nil && len(checksums) == 0 || len(checksums) > len(src)/16 {
				t.Fatalf("%d bytes give %d checksums and %v", len(src), len(checksums), err)
			}
		}
	})
}

func TestAReplayIsNamedByTheReadersOfOtherFiles(t *testing.T) {
	g := newGame(t, 2)
	session, err := rollback.NewSession[input](g.world, g.scheduler, rollback.Config{Players: 2})
	must(t, err)
	var file bytes.Buffer
	must(t, session.Record(&file))
	_, err = ecs.Unpack(g.world, file.Bytes())
	expectError(t, err, ecs.ErrNotSave, "which rollback.OpenReplay plays")
	expectError(t, g.world.Load(&file), ecs.ErrNotSave, "which rollback.OpenReplay plays")
}
