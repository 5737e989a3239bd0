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
			return
		}
		p.matched++
		p.checksums.forget(p.matched)
	}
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

// oldestNeeded returns the first frame whose snapshot a rollback or Save may ask for.
func (s *Session[Input]) oldestNeeded() uint64 {
	oldest := s.confirmed
	for _, p := range s.others {
		oldest = min(oldest, p.matched)
	}
	return oldest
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
	// Going back in the world itself would call its OnRestore hooks, and take Local components from newer entities.
	past := ecs.NewWorld()
	if err := past.Restore(&s.frameAt(frames).before); err != nil {
		return err
	}
	return past.Save(dst)
}
