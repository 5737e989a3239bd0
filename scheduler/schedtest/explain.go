package schedtest

import (
	"errors"
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// explain finds the systems behind a difference. It replays both runs with one system after
// another switched off in the frame that differs, and clears each that the difference survives.
func (c *Config) explain(v variant, frame int) error {
	var systems []string
	err := c.with(serial, func(r *run) error {
		graph, err := r.scheduler.Graph()
		if err != nil {
			return err
		}
		for _, stage := range graph.Stages {
			for _, system := range stage.Systems {
				if !slices.Contains(systems, system.Name) { // A group's condition is in each of its stages.
					systems = append(systems, system.Name)
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	d := &Divergence{Run: v.name, Frame: uint64(frame)}
	if d.Difference, err = c.compare(v, frame, nil); err != nil {
		return err
	}
	var cleared []string
	for _, name := range slices.Backward(systems) {
		difference, err := c.compare(v, frame, append(cleared, name))
		switch {
		case err != nil:
			return err
		case difference != nil:
			d.Difference, cleared = difference, append(cleared, name)
		default:
			d.Systems = append(d.Systems, name)
		}
	}
	slices.Reverse(d.Systems)
	return d
}

// compare returns the first difference after a frame in which some systems are off, or nil.
func (c *Config) compare(v variant, frame int, off []string) (*ecs.Difference, error) {
	for range v.tries {
		var worlds [2]*ecs.World
		for i, way := range []variant{serial, v} {
			if err := c.with(way, func(r *run) error {
				err := r.replay(frame, off)
				worlds[i] = r.world
				return err
			}); err != nil {
				return nil, err
			}
		}
		if difference, err := ecs.Diff(worlds[0], worlds[1]); difference != nil || err != nil {
			return difference, err
		}
	}
	return nil, nil
}

func (r *run) replay(last int, off []string) error {
	for frame := range last {
		if err := r.advance(frame); err != nil {
			return err
		}
	}
	if err := r.disturb(r, last); err != nil {
		return err
	}
	for _, name := range off {
		// A system may have been removed by then.
		if err := r.scheduler.SetEnabled(name, false); err != nil && !errors.Is(err, scheduler.ErrUnknown) {
			return err
		}
	}
	_ = r.play(last) // A system may well fail for want of one that is off.
	return nil
}
