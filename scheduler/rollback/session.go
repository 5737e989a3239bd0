package rollback

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/message"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/scheduler"
)

// A Session is one peer's part in a match. It alone runs its scheduler and restores its world. It is for one goroutine at a time.
//
// Once it has advanced, the program may change only [ecs.Local] state between its calls. Any other change is not refused,
// since finding it would take a second checksum in each tick. Either a rollback undoes it, or it leads to a [*DesyncError].
// For the player who made the change, that error's message gives it as the cause.
type Session[Input any] struct {
	game[Input]
	config Config
	codec  *message.Codec[Input]
	schema uint32 // This is a hash of the codec's schema.

	// confirmed counts the frames that have run with real inputs, and checksum is the world's after them.
	confirmed, checksum uint64
	// rows are those of confirmed frames. A spectator's go on with the frames that it has yet to run.
	rows track

	// Only a player has these.
	inputs     []track // The index is the player.
	checksums  track   // Entry n is the checksum after n confirmed frames.
	zeroInput  []byte
	recent     []frame // This is a ring, which frameAt indexes.
	peers      []peer  // The index is the player. The local player's is unused.
	others     []*peer // These are the peers that have not been dropped.
	dropped    playerSet
	spectators map[int]*spectator

	// Only a spectator has this.
	watching watching

	pace     pace
	effects  []effectLog
	recorder recorder
	stats    Stats

	phase  phase
	failed error // This has left the world in a state from which no frame can follow.

	// These are working memory.
	encoded, row []byte
	received     packet
}

// A phase says whose code a session is calling.
type phase uint8

const (
	idle phase = iota
	runningFrames
	tellingEffects
)

// NewSession returns a session whose frame 0 is the next of s, which must be a scheduler of w.
// All peers must start from equal worlds and have the same systems.
// It registers [Inputs] and [Left]: a world that is loaded or sealed beforehand must do that itself.
//
// Input is encoded as in a save, so it holds no pointers, and takes at most 1,000 bytes.
// A rollback uses the memory of the slices in resources again: copy one to keep it past the next call of the session.
func NewSession[Input any](w *ecs.World, s *scheduler.Scheduler, config Config) (*Session[Input], error) {
	config, err := config.checked()
	if err != nil {
		return nil, err
	}
	codec, err := prepare[Input](w, s)
	if err != nil {
		return nil, err
	}
	session := &Session[Input]{
		game: newGame(w, s, config.Players, config.Delta, codec.Decode), config: config,
		codec: codec, schema: uint32(xxh3.Hash(codec.Schema())),
	}
	var zero Input
	if err := session.encode(zero); err != nil {
		return nil, err
	}
	if session.checksum, err = w.Checksum(); err != nil {
		return nil, err
	}
	inputSize := len(session.encoded)
	rowSize := config.Players*len(appendInput(nil, session.encoded)) + checksumSize
	if session.spectating() {
		session.rows = newTrack(trackLength, rowSize)
	} else {
		session.becomePlayer(inputSize, rowSize)
	}
	return session, nil
}

func (s *Session[Input]) spectating() bool { return s.config.Local == Spectator }

// encode fills s.encoded.
func (s *Session[Input]) encode(input Input) (err error) {
	if s.encoded, err = s.codec.Append(s.encoded[:0], input); err != nil {
		return fmt.Errorf("weft: encoding an input: %w", err)
	}
	if len(s.encoded) > maxInput {
		return fmt.Errorf("%w input: it takes %d bytes, and may take %d: spread it over frames", scheduler.ErrInvalid, len(s.encoded), maxInput)
	}
	return nil
}

// Advance does what [Session.Correct] does, and then runs one new frame. The input of the k-th call that runs one, from 0,
// counts in frame k + Delay. For inputs that have not arrived, it guesses that each player carries on as last heard.
//
// If ran is false, the input was not taken: this peer is a whole Window ahead of what it has heard,
// or lets a tick pass for a slower one. A spectator ignores input, and runs a frame if one has arrived.
//
// An error that wraps a [scheduler.SystemError] is from a frame that counts all the same, perhaps on a wrong guess,
// and the session can go on. A [*DesyncError] or [ErrDropped] is returned until the player that it names is dropped.
func (s *Session[Input]) Advance(input Input) (ran bool, err error) {
	if !s.spectating() {
		if err := s.checkIdle("Advance"); err != nil {
			return false, err
		}
		if err := s.encode(input); err != nil {
			return false, err
		}
	}
	return s.step("Advance", true)
}

// Correct rolls back and runs again the frames whose inputs were guessed wrongly, and confirms those whose inputs
// have all arrived. Call it in place of [Session.Advance] to run no new frame, as after the last of a match.
func (s *Session[Input]) Correct() error {
	_, err := s.step("Correct", false)
	return err
}

func (s *Session[Input]) step(call string, advance bool) (ran bool, err error) {
	if err := s.checkIdle(call); err != nil {
		return false, err
	}
	if s.failed != nil {
		return false, s.failed
	}
	if err := s.checkUndisturbed(); err != nil {
		return false, err
	}
	if err := s.obstacle(); err != nil {
		return false, err
	}

	// A panic leaves the phase as it is, since the work is then half done.
	s.phase = runningFrames
	if s.spectating() {
		ran, s.failed = s.watch(advance)
	} else {
		ran, s.failed = s.play(advance)
	}
	err = join(s.takeSystemErr(), s.recorder.flush())
	if s.failed == nil {
		s.phase = tellingEffects
		for _, log := range s.effects {
			log.tell(s.confirmed)
		}
	}
	s.phase = idle
	return ran, join(join(s.failed, s.obstacle()), err)
}

// obstacle returns what another peer has done that keeps this one from running frames.
func (s *Session[Input]) obstacle() error {
	if desync := s.desync(); desync != nil {
		return new(*desync)
	}
	for _, p := range s.others {
		if p.hasDroppedLocal {
			return fmt.Errorf("%w by player %d: end the match, or drop that player to go on apart", ErrDropped, p.player)
		}
	}
	if s.confirmed == s.rows.end && s.rows.end < s.watching.oldest {
		return fmt.Errorf("%w: it needs frame %d, and its host has those from %d: start it sooner, or give the host a longer History",
			ErrBehind, s.rows.end, s.watching.oldest)
	}
	return nil
}

func (s *Session[Input]) checkIdle(call string) error {
	if s.phase == tellingEffects {
		return fmt.Errorf("%w: %s cannot be called from the function of OnEffect, nor after that has panicked", scheduler.ErrBusy, call)
	}
	return s.checkBetweenFrames(call)
}

func (s *Session[Input]) checkBetweenFrames(call string) error {
	if s.phase == runningFrames {
		return fmt.Errorf("%w: call %s between the session's frames, not from a system or a hook, nor after Advance has panicked",
			scheduler.ErrBusy, call)
	}
	return nil
}

// Confirmed returns how many frames have run with everyone's real inputs, and the world's checksum after them.
// Those frames never run again. The world itself may be up to Window frames further.
func (s *Session[Input]) Confirmed() (frames, checksum uint64) { return s.confirmed, s.checksum }

// Stats say how a session is doing.
type Stats struct {
	// Frames counts those that have run, and Verified the confirmed ones for which all players have sent the same checksum.
	Frames, Verified uint64
	// Rollbacks counts the wrong guesses, and Rerun the frames that they made run again.
	Rollbacks, Rerun uint64
	// Stalls counts the calls of Advance that waited for others' packets, and Skips those that let a slower player catch up.
	Stalls, Skips uint64
	// Ready is how many frames a spectator could run now. To catch up, it calls Advance more than once in a tick.
	Ready int
}

// Stats returns the session's figures.
func (s *Session[Input]) Stats() Stats {
	stats := s.stats
	stats.Frames, stats.Verified, stats.Ready = s.frames, s.verified(), int(s.rows.end-s.confirmed)
	return stats
}

// Packet returns what to send to a peer now. Send one to each on every tick, also while Advance runs no frame or fails.
// A packet repeats all that the peer has not acknowledged, so the transport may lose, repeat and reorder them.
// A spectator exchanges packets with one player or more, who need no notice of it.
//
// The result is never empty, and is good until the next call for the same peer. It has at most 1,100 bytes,
// unless it is for a spectator and one frame's inputs alone take more.
func (s *Session[Input]) Packet(to int) []byte {
	if err := s.checkPeer("Packet", to); err != nil {
		panic(misuse.Mistake("%w", unprefixed{err}))
	}
	switch {
	case s.spectating():
		return s.packetOfSpectator(to)
	case to >= s.players:
		return s.packetForSpectator(to)
	}
	return s.packetForPlayer(&s.peers[to])
}

// Receive takes a packet from a peer, and keeps no reference to it. It runs no frame.
// A stale or repeated packet is no error, nor is one from a player that was dropped. After [ErrPacket] the session is unchanged.
func (s *Session[Input]) Receive(from int, packet []byte) error {
	if err := s.checkPeer("Receive", from); err != nil {
		return err
	}
	p := &s.received
	defer p.release()
	if err := p.parse(packet, s.header(from, s.config.Local)); err != nil {
		return err
	}
	switch {
	case from >= s.players:
		s.receiveFromSpectator(from, p)
		return nil
	case s.spectating():
		return s.receiveFromHost(from, p)
	}
	return s.receiveFromPlayer(&s.peers[from], p)
}

func (s *Session[Input]) checkPeer(call string, address int) error {
	if address < 0 || address == s.config.Local {
		return fmt.Errorf("%w peer: %s was given %d: pass another player's number, or a spectator's from %d up",
			scheduler.ErrInvalid, call, address, s.players)
	}
	return s.checkBetweenFrames(call)
}

// header returns the start of a packet between two addresses.
func (s *Session[Input]) header(from, to int) header {
	code := func(address int) byte {
		if address == Spectator || address >= s.players {
			return spectatorCode
		}
		return byte(address)
	}
	return header{players: byte(s.players), from: code(from), to: code(to), delta: s.delta, schema: s.schema}
}
