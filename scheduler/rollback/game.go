package rollback

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/message"
	"github.com/weft-ecs/weft/internal/misuse"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/scheduler"
)

// A game runs frames from rows. Players, spectators and replays all go through it, so each input
// reaches the systems as it was decoded, also on the peer that gave it.
type game[Input any] struct {
	world     *ecs.World
	scheduler *scheduler.Scheduler
	players   int
	delta     time.Duration
	decode    func([]byte) (Input, error)
	// checkMissing is made once, so that a frame allocates nothing for it.
	checkMissing func(reflect.Type)

	// frames counts those that have run. origin is the scheduler's frame number before the first.
	frames, origin uint64
	// The two sets of resources take turns, so a system can keep one frame's to compare them with the next.
	lent [2]resources[Input]
	turn int

	// systemErr holds the first failure of systems that the caller has not been told. The game goes on after it.
	systemErr error
}

type resources[Input any] struct {
	inputs Inputs[Input]
	left   Left
}

// prepare checks the arguments that sessions and replays share, and makes the resources' types known to the world.
func prepare[Input any](w *ecs.World, s *scheduler.Scheduler) (_ *message.Codec[Input], err error) {
	if w == nil || s == nil {
		return nil, fmt.Errorf("%w argument: pass a world and its scheduler, not nil", scheduler.ErrInvalid)
	}
	codec, err := message.New[Input]()
	if err != nil {
		return nil, fmt.Errorf("weft: the type of the inputs cannot be sent: %w", err)
	}
	defer misuse.Catch(&err)
	world := core.ScopeOf(w).World()
	world.CheckOutsideStage("making a session or a replay")
	switch schedule := core.ScheduleOf(s); {
	case !schedule.Of(world):
		return nil, fmt.Errorf("%w scheduler: it is not of this world: pass the world that scheduler.New was given", scheduler.ErrInvalid)
	case schedule.Local():
		return nil, fmt.Errorf("%w scheduler: it is Local, so its frames cannot roll back: pass the one that all peers run", scheduler.ErrInvalid)
	}
	structure.TypeFor[Inputs[Input]](&world.World)
	structure.TypeFor[Left](&world.World)
	return codec, nil
}

func newGame[Input any](w *ecs.World, s *scheduler.Scheduler, players int, delta time.Duration, decode func([]byte) (Input, error)) game[Input] {
	g := game[Input]{world: w, scheduler: s, players: players, delta: delta, decode: decode, origin: s.FrameNumber()}
	g.checkMissing = refuseOtherInputs(reflect.TypeFor[Inputs[Input]]())
	for i := range g.lent {
		g.lent[i] = resources[Input]{make(Inputs[Input], players), make(Left, players)}
	}
	return g
}

// refuseOtherInputs returns a check of missing resources, which panics for [Inputs] of another type than the game's.
func refuseOtherInputs(own reflect.Type) func(reflect.Type) {
	return func(missing reflect.Type) {
		if missing != own && missing.PkgPath() == own.PkgPath() && strings.HasPrefix(missing.Name(), "Inputs[") {
			panic(misuse.Mistake("there is no rollback.Inputs[%v], because the inputs have the type %v: "+
				"read rollback.Inputs[%[2]v], or give NewSession or OpenReplay the type %[1]v", missing.Elem(), own.Elem()))
		}
	}
}

// checkUndisturbed fails if someone else has run a frame or put the world back.
func (g *game[Input]) checkUndisturbed() error {
	if now, want := g.scheduler.FrameNumber(), g.origin+g.frames; now != want {
		return fmt.Errorf("%w world: its scheduler is at frame %d, and should be at %d: "+
			"leave Run, Restore and Load to package rollback",
			scheduler.ErrInvalid, now, want)
	}
	return nil
}

// checkConfirmed fails unless bytes from outside are a confirmed row.
func (g *game[Input]) checkConfirmed(confirmed []byte) error {
	if len(confirmed) < checksumSize {
		return errRow
	}
	row, _ := cutChecksum(confirmed)
	_, err := g.unpack(row, nil)
	return err
}

// unpack decodes a row into resources, which may be nil.
func (g *game[Input]) unpack(row []byte, into *resources[Input]) (anyLeft bool, err error) {
	for player := range g.players {
		var encoded []byte
		if encoded, row, err = cutInput(row); err != nil {
			return false, err
		}
		var input Input
		if len(encoded) == 0 {
			anyLeft = true
		} else if input, err = g.decode(encoded); err != nil {
			return false, fmt.Errorf("player %d's input: %w", player, err)
		}
		if into != nil {
			into.inputs[player], into.left[player] = input, len(encoded) == 0
		}
	}
	if len(row) > 0 {
		return false, errRow
	}
	return anyLeft, nil
}

// run runs the next frame, and returns the checksum after it. A frame in which systems fail counts, as it does for the scheduler.
func (g *game[Input]) run(row []byte) (checksum uint64, err error) {
	g.turn = 1 - g.turn
	lent := &g.lent[g.turn]
	anyLeft, err := g.unpack(row, lent)
	if err != nil {
		return 0, fmt.Errorf("weft: frame %d: %w", g.frames, err)
	}
	ecs.SetResource(g.world, lent.inputs)
	if anyLeft {
		ecs.SetResource(g.world, lent.left)
	} else {
		ecs.RemoveResource[Left](g.world)
	}

	err = g.runSystems()
	if err != nil && g.scheduler.FrameNumber() == g.origin+g.frames {
		return 0, err
	}
	if err != nil && g.systemErr == nil {
		g.systemErr = fmt.Errorf("frame %d: %w", g.frames, err)
	}
	g.frames++
	if err := g.checkUndisturbed(); err != nil {
		return 0, err
	}
	return g.world.Checksum()
}

func (g *game[Input]) runSystems() error {
	world := core.ScopeOf(g.world).World()
	world.OnMissingResource = g.checkMissing
	defer func() { world.OnMissingResource = nil }()
	return g.scheduler.Run(scheduler.Frame{Delta: g.delta})
}

func (g *game[Input]) takeSystemErr() (err error) {
	err, g.systemErr = g.systemErr, nil
	return err
}
