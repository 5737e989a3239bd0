// Package schedtest checks that a schedule gives one result, however it is run.
//
// The scheduler keeps that promise for all that systems declare. [Check] finds what they
// do behind its back: Go variables that systems or jobs share, writes through Read terms,
// and results that depend on the clock, map order or global random numbers.
// With Config.Rollbacks it also finds state that is kept outside the world, as in a closure.
// Run it with -race too.
package schedtest

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// Config says what to run. Only Setup is required.
type Config struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Setup fills a new world and adds the systems. It is called for each of many runs, one at
	// a time, and must start each from scratch: make the variables that systems use inside it.
	Setup func(w *ecs.World, s *scheduler.Scheduler) error
	// Options go to each run's scheduler, for example a Seed or a FixedStep.
	Options []scheduler.Option
	// Frames is the length of a run; 0 means 20.
	Frames int
	// Delta is that of each frame; 0 means 1/60 s.
	Delta time.Duration
	// Workers lists the worker counts to try; nil means 2 and 8.
	Workers []int
	// Shuffles is the number of random legal orders to try; 0 means 8.
	Shuffles int

	// Input, if set, is called before each frame, with its number from 0, and again before each replay of it.
	// What it does must depend only on that number and the world. The world is that of the latest Setup,
	// so Input may use what that has made, such as an event writer or an inbox.
	Input func(w *ecs.World, frame uint64) error
	// Rollbacks adds two runs, which find state that a snapshot or a save does not hold. Before each frame, one runs
	// up to three frames ahead and restores a snapshot. The other saves the world, and loads that after a new Setup.
	Rollbacks bool
}

// A Divergence is the first difference between the serial run and another.
type Divergence struct {
	// Run says which other, as in "scheduler.Shuffle(3)". That option repeats it.
	// Those of Config.Rollbacks are "the run with rollbacks" and "the run with loads".
	Run   string
	Frame uint64
	// Systems are those without any one of which the frame shows no difference.
	// If two share a variable, both are here.
	Systems []string
	// Difference is the first that they cause, with the serial run's value first.
	Difference *ecs.Difference
}

func (d *Divergence) Error() string {
	cause := fmt.Sprintf("because of systems %q", d.Systems)
	if len(d.Systems) == 0 {
		cause = "even without systems, so look at Setup, Input and the hooks"
	}
	cure := "keep what they share in a component, resource or event that they declare, and use no clock, map order or global random numbers"
	if d.Run == withRollbacks.name || d.Run == withLoads.name {
		cure = "keep all that outlasts a frame in a component or resource, and not in a Go variable, in SetEnabled, or in a Transient, Aliased or Local type"
	}
	return fmt.Sprintf("weft: in frame %d, %s differs from the serial run %s: %v; %s", d.Frame, d.Run, cause, d.Difference, cure)
}

// Check runs the schedule serially, and then serially again, in shuffled orders and on several
// workers, all in checked mode, and compares the worlds' checksums after each frame.
// It returns a [*Divergence] for the first run that differs, or else the first error
// of Setup, of Input, of a frame, or of a checksum, snapshot, save or load.
func Check(c Config) error {
	if c.Setup == nil {
		return errors.New("weft: schedtest.Check has nothing to run: set Config.Setup")
	}
	if c.Frames < 0 || c.Shuffles < 0 {
		return fmt.Errorf("weft: schedtest.Check was given %d frames and %d shuffles: pass 0 or more", c.Frames, c.Shuffles)
	}
	c.Frames, c.Delta = cmp.Or(c.Frames, 20), cmp.Or(c.Delta, time.Second/60)
	variants := c.variants()
	want, err := c.checksums(serial)
	if err != nil {
		return err
	}
	for _, v := range variants {
		got, err := c.checksums(v)
		for frame, sum := range got {
			if sum != want[frame] {
				return c.explain(v, frame)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A variant is one way to run the schedule.
type variant struct {
	name    string
	option  scheduler.Option
	tries   int                           // Seeing a difference again takes several tries, unless the order is fixed.
	disturb func(r *run, frame int) error // disturb comes before each frame, and must change nothing.
}

var (
	serial        = variant{"the serial run", scheduler.Workers(1), 1, (*run).leaveAlone}
	withRollbacks = variant{"the run with rollbacks", serial.option, 1, (*run).rollBack}
	withLoads     = variant{"the run with loads", serial.option, 1, (*run).reload}
)

// variants puts those first whose differences are easiest to explain.
func (c *Config) variants() []variant {
	all := []variant{{"a second serial run", serial.option, 5, serial.disturb}}
	for seed := range uint64(cmp.Or(c.Shuffles, 8)) {
		all = append(all, variant{fmt.Sprintf("scheduler.Shuffle(%d)", seed), scheduler.Shuffle(seed), 1, serial.disturb})
	}
	if c.Rollbacks {
		all = append(all, withRollbacks, withLoads)
	}
	workers := c.Workers
	if workers == nil {
		workers = []int{2, 8}
	}
	for _, n := range workers {
		all = append(all, variant{fmt.Sprintf("scheduler.Workers(%d)", n), scheduler.Workers(n), 5, serial.disturb})
	}
	return all
}

// checksums returns the checksum after each frame, up to the first error.
func (c *Config) checksums(v variant) (sums []uint64, err error) {
	err = c.with(v, func(r *run) error {
		for frame := range c.Frames {
			if err := r.advance(frame); err != nil {
				return err
			}
			sum, err := r.world.Checksum()
			if err != nil {
				return err
			}
			sums = append(sums, sum)
		}
		return nil
	})
	return sums, err
}
