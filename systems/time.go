package systems

import (
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/scheduler"
)

// Lifetime is how long an entity has left before [Expire] despawns it.
// For a whole number of steps, round it as for a [Timer].
type Lifetime struct{ Left time.Duration }

// Expire returns the system "systems.Expire", which takes the frame's delta from each [Lifetime]
// and despawns the entities that have none left. Later systems of its stage still see those, with a Left of 0 or less.
func Expire(w *ecs.World, filters ...ecs.Filter) scheduler.System {
	mortals := ecs.NewQuery1(w, ecs.Write[Lifetime](), filters...)
	// Where the jobs end can decide the order of rows after their despawns, so AutoGrain must not move that.
	return scheduler.System{Name: "systems.Expire", Split: mortals, Grain: scheduler.DefaultGrain, Run: func(job *scheduler.Job) error {
		delta := job.Frame.Delta
		mortals.Each(job, func(e ecs.Entity, life *Lifetime) {
			life.Left = max(life.Left, 0) - delta
			if life.Left <= 0 {
				job.Commands().Despawn(e)
			}
		})
		return nil
	}}
}

// A Timer is a component that makes [Countdown] send an [Alarm]. Kind is any type of yours that
// says what the timer is for, so an entity can have several. The zero Timer is stopped.
//
// Sixty steps of time.Second/60 fall 40 ns short of a second, so a timer of one second rings in the 61st.
// For a whole number of steps, round Left and Period to the step: time.Second.Round(step).
type Timer[Kind any] struct {
	// Left is the time until it rings. If it is 0 or less, a timer with a Period rings
	// after that period, and one without is stopped.
	Left time.Duration
	// Period, if above 0, is the time from each ring to the next. Rings do not drift.
	Period time.Duration
}

// An Alarm is the event that an entity's [Timer] has rung.
type Alarm[Kind any] struct {
	Entity ecs.Entity
	// Rings is above 1 if several periods ended in one frame.
	Rings int64
}

// Countdown returns the system "systems.Countdown[Kind]", which runs the timers of one kind.
func Countdown[Kind any](w *ecs.World, filters ...ecs.Filter) scheduler.System {
	timers := ecs.NewQuery1(w, ecs.Write[Timer[Kind]](), filters...)
	alarms := ecs.NewEventWriter[Alarm[Kind]](w)
	return scheduler.System{
		Name: readymade.Name[Kind]("systems.Countdown"), Split: timers, Uses: []ecs.Access{alarms},
		Run: func(job *scheduler.Job) error {
			delta := job.Frame.Delta
			timers.Each(job, func(e ecs.Entity, t *Timer[Kind]) {
				if t.Left > delta {
					t.Left -= delta
				} else if rings := t.advance(delta); rings > 0 {
					alarms.Send(job, Alarm[Kind]{e, rings})
				}
			})
			return nil
		},
	}
}

func (t *Timer[Kind]) advance(delta time.Duration) (rings int64) {
	if t.Left <= 0 {
		if t.Period <= 0 {
			return 0
		}
		t.Left = t.Period
	}
	overdue := delta - t.Left
	switch {
	case overdue < 0:
		t.Left -= delta
		return 0
	case t.Period <= 0:
		t.Left = 0
		return 1
	}
	t.Left = t.Period - overdue%t.Period
	return 1 + int64(overdue/t.Period)
}
