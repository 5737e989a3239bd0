package schedtest

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// A run is the schedule being run in one way.
type run struct {
	*Config
	variant
	world     *ecs.World
	scheduler *scheduler.Scheduler
}

// with sets up a run and hands it to use.
func (c *Config) with(v variant, use func(*run) error) error {
	r := &run{Config: c, variant: v}
	defer r.close()
	if err := r.setUp(); err != nil {
		return err
	}
	return use(r)
}

func (r *run) setUp() error {
	r.world = ecs.NewWorld()
	r.scheduler = scheduler.New(r.world, append(slices.Clone(r.Options), scheduler.Checked(), r.option)...)
	if err := r.Setup(r.world, r.scheduler); err != nil {
		return fmt.Errorf("weft: setting up %s: %w", r.name, err)
	}
	return nil
}

func (r *run) close() {
	if r.scheduler != nil {
		r.scheduler.Close()
	}
}

// advance runs a frame, after the variant's disturbance.
func (r *run) advance(frame int) error {
	err := r.disturb(r, frame)
	if err == nil {
		err = r.play(frame)
	}
	if err != nil {
		return fmt.Errorf("weft: in frame %d of %s: %w", frame, r.name, err)
	}
	return nil
}

func (r *run) play(frame int) error {
	if r.Input != nil {
		if err := r.Input(r.world, uint64(frame)); err != nil {
			return fmt.Errorf("feeding input: %w", err)
		}
	}
	return r.scheduler.Run(scheduler.Frame{Delta: r.Delta})
}

func (*run) leaveAlone(int) error { return nil }

// deepestRollback is the most frames that a rollback undoes. The depth varies, so that state with a period shows too.
const deepestRollback = 3

// rollBack runs ahead and comes back.
func (r *run) rollBack(frame int) error {
	var before ecs.Snapshot
	if err := r.world.Snapshot(&before); err != nil {
		return err
	}
	for ahead := frame; ahead <= frame+frame%deepestRollback && ahead < r.Frames; ahead++ {
		_ = r.play(ahead) // The serial run had no error here, so the difference behind one says more.
	}
	return r.world.Restore(&before)
}

// reload carries on in a new world, from a save.
func (r *run) reload(int) error {
	var file bytes.Buffer
	if err := r.world.Save(&file); err != nil {
		return err
	}
	r.close()
	if err := r.setUp(); err != nil {
		return err
	}
	return r.world.Load(&file)
}
