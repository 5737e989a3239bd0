package rollback

import (
	"io"

	"github.com/weft-ecs/weft/ecs"
)

// publishChecksum offers the others the checksum of the confirmed frames. No guessed frame's is ever sent or compared.
func (s *Session[Input]) publishChecksum() {
	s.row = le.AppendUint64(s.row[:0], s.checksum)
	s.checksums.push(s.row)
	for _, p := range s.others {
		s.compareChecksums(p)
	}
}

// compareChecksums goes through all in order, so the first that differs is that of the first frame that does.
func (s *Session[Input]) compareChecksums(p *peer) {
	for p.desync == nil && p.matched < min(p.checksums.end, s.checksums.end) {
		here, there := le.Uint64(s.checksums.at(p.matched)), le.Uint64(p.checksums.at(p.matched))
		if here != there {
			p.desync = &DesyncError{Player: p.player, Frames: p.matched, Here: here, There: there}
			p.desync.changedBetweenFrames = p.matched > 0 && s.changedBefore(p.matched-1)
			return
		}
		p.matched++
		p.checksums.forget(p.matched)
	}
}

// changedBefore reports whether a confirmed frame started from another world than the one before it had left.
// That takes a copy and a checksum, so it is asked only to explain a desync.
func (s *Session[Input]) changedBefore(number uint64) bool {
	past, err := s.worldBefore(number)
	if err != nil {
		return false
	}
	checksum, err := past.Checksum()
	return err == nil && checksum != le.Uint64(s.checksums.at(number))
}

// desync returns the earliest with a player that has not been dropped, or nil.
func (s *Session[Input]) desync() *DesyncError {
	first := s.watching.desync
	for _, p := range s.others {
		if p.desync != nil && (first == nil || p.desync.Frames < first.Frames) {
			first = p.desync
		}
	}
	return first
}

// verified returns how many frames all players have confirmed with the same result.
func (s *Session[Input]) verified() uint64 {
	if desync := s.watching.desync; desync != nil {
		return desync.Frames - 1
	}
	frames := s.confirmed
	for _, p := range s.others {
		frames = min(frames, max(p.matched, 1)-1)
	}
	return frames
}

// Save writes the world as it was after the confirmed frames, as [ecs.World.Save] does.
// While there is a [*DesyncError], it writes the world after that error's frames, so that the files
// of the two peers show the cause to weft diff. The world itself is not touched.
func (s *Session[Input]) Save(dst io.Writer) error {
	if err := s.checkBetweenFrames("Save"); err != nil {
		return err
	}
	if desync := s.desync(); desync != nil {
		return s.saveAfter(desync.Frames, dst)
	}
	return s.saveAfter(s.confirmed, dst)
}

func (s *Session[Input]) saveAfter(frames uint64, dst io.Writer) error {
	if frames == s.frames {
		if s.failed != nil {
			return s.failed
		}
		return s.world.Save(dst)
	}
	past, err := s.worldBefore(frames)
	if err != nil {
		return err
	}
	return past.Save(dst)
}

// worldBefore returns a copy of the world from which a frame started. The frame must have run, and not be verified.
// Going back in the world itself would call its OnRestore hooks, and take Local components from newer entities.
func (s *Session[Input]) worldBefore(number uint64) (*ecs.World, error) {
	past := ecs.NewWorld()
	return past, past.Restore(&s.frameAt(number).before)
}
