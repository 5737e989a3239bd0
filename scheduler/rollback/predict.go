package rollback

import (
	"bytes"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/persist"
)

// A frame is what a player keeps of its latest run of one.
type frame struct {
	before   ecs.Snapshot
	row      []byte
	checksum uint64 // This is the world's checksum after the frame.
}

// becomePlayer makes what only a player needs. s.encoded holds the zero input.
func (s *Session[Input]) becomePlayer(inputSize, rowSize int) {
	c := s.config
	// A frame is kept until it is verified, so that a desync can be explained and saved.
	// This player is up to a Window past the others' inputs, and they are up to a Delay and a Window past their checksums.
	s.recent = make([]frame, 2*c.Window+c.Delay+2)
	for i := range s.recent {
		persist.SnapshotOf(&s.recent[i].before).Lends = true
	}
	s.rows = newTrack(c.History+len(s.recent), rowSize)
	s.checksums = newTrack(trackLength, checksumSize)
	s.spectators = map[int]*spectator{}
	s.inputs, s.peers = make([]track, c.Players), make([]peer, c.Players)
	for player := range s.peers {
		s.inputs[player] = newTrack(trackLength, inputSize)
		s.peers[player] = peer{player: player, leftAt: never}
		if player != c.Local {
			s.peers[player].checksums = newTrack(trackLength, checksumSize)
			s.others = append(s.others, &s.peers[player])
		}
	}
	s.zeroInput = bytes.Clone(s.encoded)
	for range c.Delay {
		s.inputs[c.Local].push(s.zeroInput)
	}
}

func (s *Session[Input]) frameAt(number uint64) *frame {
	return &s.recent[number%uint64(len(s.recent))]
}

// play is a player's step. The input of a new frame is in s.encoded.
func (s *Session[Input]) play(advance bool) (ran bool, err error) {
	if s.checksums.end == 0 {
		// The program may have gone on setting up the world since it made the session.
		if s.checksum, err = s.world.Checksum(); err != nil {
			return false, err
		}
		s.publishChecksum()
	}
	if err := s.rollBack(); err != nil {
		return false, err
	}
	s.confirm()
	if !advance || s.desync() != nil || s.mustWait() {
		return false, nil
	}
	s.inputs[s.config.Local].push(s.encoded)
	if err := s.world.Snapshot(&s.frameAt(s.frames).before); err != nil {
		return false, err
	}
	if err := s.runBestRow(); err != nil {
		return false, err
	}
	s.confirm()
	return true, nil
}

// mustWait decides whether this tick goes without a new frame.
func (s *Session[Input]) mustWait() bool {
	switch {
	case s.frames-s.confirmed >= uint64(s.config.Window), s.frames-s.verified() >= uint64(len(s.recent)):
		s.stats.Stalls++
	case s.pace.skips(s.others):
		s.stats.Skips++
	default:
		return false
	}
	return true
}

// appendBestRow appends a frame's real inputs, and for each that is missing the player's latest.
func (s *Session[Input]) appendBestRow(row []byte, number uint64) []byte {
	for player := range s.inputs {
		switch inputs := &s.inputs[player]; {
		case number >= s.peers[player].leftAt:
			row = appendInput(row, nil)
		case inputs.end == 0:
			row = appendInput(row, s.zeroInput)
		default:
			row = appendInput(row, inputs.at(min(number, inputs.end-1)))
		}
	}
	return row
}

// runBestRow runs the next frame, whose snapshot has been taken.
func (s *Session[Input]) runBestRow() (err error) {
	f := s.frameAt(s.frames)
	f.row = s.appendBestRow(f.row[:0], s.frames)
	f.checksum, err = s.runWithEffects(f.row)
	return err
}

// rollBack runs the frames again from the first whose row would now be another.
func (s *Session[Input]) rollBack() error {
	from, present := s.confirmed, s.frames
	for ; from < present; from++ {
		if s.row = s.appendBestRow(s.row[:0], from); !bytes.Equal(s.row, s.frameAt(from).row) {
			break
		}
	}
	if from == present {
		return nil
	}
	if err := s.world.Restore(&s.frameAt(from).before); err != nil {
		return err
	}
	s.frames = from
	s.stats.Rollbacks++
	s.stats.Rerun += present - from
	for _, log := range s.effects {
		log.undo(from)
	}
	for {
		if err := s.runBestRow(); err != nil || s.frames == present {
			return err
		}
		if err := s.world.Snapshot(&s.frameAt(s.frames).before); err != nil {
			return err
		}
	}
}

// confirm must follow rollBack with no packet in between, since it takes each frame's row to be the best.
func (s *Session[Input]) confirm() {
	complete := s.frames
	for player := range s.inputs {
		if s.peers[player].leftAt == never {
			complete = min(complete, s.inputs[player].end)
		}
	}
	for s.confirmed < complete {
		f := s.frameAt(s.confirmed)
		s.confirmed++
		s.checksum = f.checksum
		s.row = le.AppendUint64(append(s.row[:0], f.row...), f.checksum)
		s.rows.push(s.row)
		s.recorder.add(s.row)
		s.publishChecksum()
	}
	// All players have the inputs of the verified frames. The last of those may still serve as a guess.
	for player := range s.inputs {
		s.inputs[player].forget(max(s.verified(), 1) - 1)
	}
}
