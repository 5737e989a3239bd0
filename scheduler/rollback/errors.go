package rollback

import (
	"errors"
	"fmt"
	"strings"
)

// The errors of sessions and replays wrap these, for [errors.Is]. A wrong argument gives the scheduler's ErrInvalid.
var (
	// ErrPacket means that a packet is damaged, or belongs to another match or peer. The session is unchanged.
	ErrPacket = errors.New("weft: the packet is refused")
	// ErrDropped means that another player has dropped this one.
	ErrDropped = errors.New("weft: this player has been dropped")
	// ErrBehind means that a spectator needs a frame that is older than its host's [Config.History].
	ErrBehind = errors.New("weft: the spectator is too far behind")
	// ErrReplay means that a file is no replay, is damaged, or has a newer format.
	ErrReplay = errors.New("weft: the replay cannot be read")
)

// A DesyncError says that the same inputs have given another world elsewhere.
type DesyncError struct {
	// Player is the one whose world differs from this one, or -1 for that of a replay's recorder.
	Player int
	// Frames is how many frames had run when the worlds first differed. At 0 they differed from the start.
	Frames uint64
	// Here and There are the checksums after those frames.
	Here, There uint64

	changedBetweenFrames bool // The program changed this world just before the frame that differs.
}

const recorded = -1

func (e *DesyncError) Error() string {
	other, cure := fmt.Sprintf("player %d's", e.Player), "call Session.Save on both peers, and compare the files with weft diff"
	switch {
	case e.Player == recorded:
		other, cure = "the recorded one", "play the replay with the program that recorded it"
	case e.changedBetweenFrames:
		cure = "this program changed the world outside the session, just before that frame: " +
			"make the change in a system, from an input; what only this peer has belongs in an ecs.Local type, or in a second world"
	}
	when := "before the first frame"
	if e.Frames > 0 {
		when = fmt.Sprintf("in frame %d, that is after %d frames", e.Frames-1, e.Frames)
	}
	return fmt.Sprintf("weft: desync: the world first differs from %s %s (checksum %016x here, %016x there): %s", other, when, e.Here, e.There, cure)
}

func refused(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrPacket, fmt.Errorf(format, args...))
}

// join is errors.Join, but leaves a single error as it is.
func join(a, b error) error {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return errors.Join(a, b)
}

// unprefixed is an error without the "weft: " that a mistake adds by itself.
type unprefixed struct{ error }

func (e unprefixed) Error() string { return strings.TrimPrefix(e.error.Error(), "weft: ") }
func (e unprefixed) Unwrap() error { return e.error }

// A peerCode stands for a peer in a packet.
type peerCode byte

func (c peerCode) String() string {
	if c == spectatorCode {
		return "a spectator"
	}
	return fmt.Sprintf("player %d", byte(c))
}
