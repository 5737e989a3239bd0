package schedtest

import (
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// explain finds the systems behind a difference. It replays both runs with one system after
// another switched off in the frame that differs, and clears each that the difference survives.
func (c *Config) explain(v variant, frame int) error {
	var systems []string
	err := c.with(serial, func(_ *ecs.World, s *scheduler.Scheduler) error {
		graph, err := s.Graph()
		if err != nil {
			return err
		}
		for _, stage := range graph.Stages {
			for _, system := range stage.Systems {
				systems = append(systems, system.Name)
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
			if err := c.with(way, func(w *ecs.World, s *scheduler.Scheduler) error {
				worlds[i] = w
				return c.replay(s, frame, off)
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

func (c *Config) replay(s *scheduler.Scheduler, last int, off []string) error {
	for range last {
		if err := s.Run(scheduler.Frame{Delta: c.Delta}); err != nil {
			return err
		}
	}
	for _, name := range off {
		if err := s.SetEnabled(name, false); err != nil {
			return err
		}
	}
	_ = s.Run(scheduler.Frame{Delta: c.Delta}) // a system may well fail for want of one that is off
	return nil
}
