package rollback

import (
	"cmp"
	"fmt"
	"time"

	"github.com/weft-ecs/weft/scheduler"
)

// Spectator is the [Config.Local] of a session that only watches.
const Spectator = -1

const (
	maxPlayers = 8
	maxDelay   = 128
	maxWindow  = 128
	maxHistory = 1 << 20
	// maxInput is the longest encoding of an input. One such still fits a packet.
	maxInput = 1000

	defaultWindow  = 8
	defaultHistory = 4096
)

// Config describes a session. All peers must have the same Players and Delta; the rest may differ.
type Config struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Players is their number, from 2 to 8. They are addressed from 0, and spectators from Players up.
	Players int
	// Local is the player whose inputs this session takes, or [Spectator].
	Local int
	// Delta is the time that each frame simulates.
	Delta time.Duration
	// Delay is how many frames later a local input counts, up to 128. Each one hides a frame of latency without a rollback.
	Delay int
	// Window is how many frames may run on guesses, and so the deepest rollback, up to 128. 0 means 8.
	Window int
	// History is how many frames a player keeps for spectators that start late or fall behind, up to 1,048,576. 0 means 4,096.
	History int
}

// Inputs is the resource that holds each player's input for the running frame, by player.
// The session uses the slice again after the next frame, so a system that keeps inputs for longer must copy them.
// A system that asks for those of another type than the session's fails, with a message that names both.
type Inputs[Input any] []Input

// Left is the resource that says, by player, who has left. It is absent until someone has. It is lent as [Inputs] is.
type Left []bool

// checked returns the configuration with its defaults.
func (c Config) checked() (Config, error) {
	c.Window, c.History = cmp.Or(c.Window, defaultWindow), cmp.Or(c.History, defaultHistory)
	if c.Delta < 0 {
		return c, fmt.Errorf("%w session: Delta is %v, and time cannot run backwards", scheduler.ErrInvalid, c.Delta)
	}
	return c, cmp.Or(
		checkRange("Players", c.Players, 2, maxPlayers),
		checkRange("Local", c.Local, Spectator, c.Players-1),
		checkRange("Delay", c.Delay, 0, maxDelay),
		checkRange("Window", c.Window, 0, maxWindow),
		checkRange("History", c.History, 0, maxHistory),
	)
}

func checkRange(field string, v, least, most int) error {
	if v < least || v > most {
		return fmt.Errorf("%w session: %s is %d, and must be from %d to %d", scheduler.ErrInvalid, field, v, least, most)
	}
	return nil
}
