// Package schedtest checks that a schedule gives one result, however it is run.
//
// The scheduler keeps that promise for all that systems declare. [Check] finds what they
// do behind its back: Go variables that systems or jobs share, writes through Read terms,
// and results that depend on the clock, map order or global random numbers.
// Run it with -race too.
package schedtest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// Config says what to run. Only Setup is required.
type Config struct {
	_ struct{} // fields may be added, so literals must name theirs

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
}

// A Divergence is the first difference between the serial run and another.
type Divergence struct {
	// Run says which other, as in "scheduler.Shuffle(3)". That option repeats it.
	Run   string
	Frame uint64
	// Systems are those without any one of which the frame shows no difference.
	// If two share a variable, both are here.
	Systems []string
	// Difference is the first that they cause, with the serial run's value first.
	Difference *ecs.Difference
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("weft: in frame %d, %s differs from the serial run because of systems %q: %v; "+
		"keep what they share in a component, resource or event that they declare, and use no clock, map order or global random numbers",
		d.Frame, d.Run, d.Systems, d.Difference)
}

// Check runs the schedule serially, and then serially again, in shuffled orders and on several
// workers, all in checked mode, and compares the worlds' checksums after each frame.
// It returns a [*Divergence] for the first run that differs, or else the first error
// of Setup, of a frame or of a checksum.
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
	name   string
	option scheduler.Option
	tries  int // to see a difference again, which takes luck unless the order is fixed
}

var serial = variant{"the serial run", scheduler.Workers(1), 1}

// variants puts those first whose differences are easiest to explain.
func (c *Config) variants() []variant {
	all := []variant{{"a second serial run", serial.option, 5}}
	for seed := range uint64(cmp.Or(c.Shuffles, 8)) {
		all = append(all, variant{fmt.Sprintf("scheduler.Shuffle(%d)", seed), scheduler.Shuffle(seed), 1})
	}
	workers := c.Workers
	if workers == nil {
		workers = []int{2, 8}
	}
	for _, n := range workers {
		all = append(all, variant{fmt.Sprintf("scheduler.Workers(%d)", n), scheduler.Workers(n), 5})
	}
	return all
}

// with sets up a run and hands it to use.
func (c *Config) with(v variant, use func(*ecs.World, *scheduler.Scheduler) error) error {
	w := ecs.NewWorld()
	s := scheduler.New(w, append(slices.Clone(c.Options), scheduler.Checked(), v.option)...)
	defer s.Close()
	if err := c.Setup(w, s); err != nil {
		return fmt.Errorf("weft: setting up %s: %w", v.name, err)
	}
	return use(w, s)
}

// checksums returns the checksum after each frame, up to the first error.
func (c *Config) checksums(v variant) (sums []uint64, err error) {
	err = c.with(v, func(w *ecs.World, s *scheduler.Scheduler) error {
		for frame := range c.Frames {
			if err := s.Run(scheduler.Frame{Delta: c.Delta}); err != nil {
				return fmt.Errorf("weft: in frame %d of %s: %w", frame, v.name, err)
			}
			sum, err := w.Checksum()
			if err != nil {
				return err
			}
			sums = append(sums, sum)
		}
		return nil
	})
	return sums, err
}
