// Package meadow is the game without its window: a hero gathers gems and keeps away from slimes.
// All that it knows is in the world, so it can be tested, saved and rolled back.
package meadow

import (
	"errors"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

// The size of the meadow, in pixels.
const (
	Width  = 320
	Height = 240
)

// Screen is the state that says what the player sees.
type Screen string

// The screens.
const (
	Title   Screen = "title"
	Playing Screen = "playing"
	Won     Screen = "won"
	Lost    Screen = "lost"
)

// Paused is a second state, so that a pause does not leave Playing and end its entities.
type Paused bool

// Sprite says how an entity looks. It holds a name and not an image, so that it can be copied and saved.
type Sprite struct {
	Image string
	Depth int
}

// Previous is where an entity was one step ago.
type Previous systems.Position2

// Hero marks the entity that the player steers.
type Hero struct{ Safe time.Duration }

// A Slime wanders, and goes for a hero who is within its sight.
type Slime struct{ Speed, Sight float64 }

// A Gem is there to be gathered.
type Gem struct{}

// Score is a resource. It outlasts the level, for the last screen to show.
type Score struct{ Gems, Goal, Lives int }

// Input is the resource through which the player reaches the systems. The flags are set for one frame.
type Input struct {
	Move                     systems.Vec2
	Start, Pause, Save, Load bool
}

// Notice is a resource that says how saving or loading went. It is local, so a save does not hold it.
type Notice struct {
	Text string
	Left time.Duration
}

// A Slot keeps one saved game.
type Slot interface {
	Write(save []byte) error
	Read() ([]byte, error)
}

// Options returns those that the game's scheduler needs.
func Options() []scheduler.Option {
	return []scheduler.Option{scheduler.FixedStep(20 * time.Millisecond), scheduler.AutoGrain()}
}

// Setup adds the game to a new world and its scheduler.
func Setup(w *ecs.World, s *scheduler.Scheduler, slot Slot) error {
	err := errors.Join(
		ecs.Register[Sprite](w, ecs.Tracked()), ecs.Register[Notice](w, ecs.Local()),
		scheduler.AddState(s, Title), scheduler.AddState(s, Paused(false)))
	if err != nil {
		return err
	}
	play := []scheduler.System{
		steer(w), hunt(w), systems.Move2(w), fence(w), bite(w),
		systems.BuildGrid[systems.Collider](w, 16), systems.DetectOverlaps(w), gather(w), systems.Expire(w),
	}
	for i := range play {
		play[i].Stage, play[i].Groups = scheduler.Fixed, []string{"play"}
	}
	return errors.Join(
		s.Add(menu(w, slot), showTitle(), startLevel(w), remember(w)), s.Add(play...),
		s.SetCondition("play", scheduler.And(scheduler.InState(Playing), scheduler.InState(Paused(false)))))
}
