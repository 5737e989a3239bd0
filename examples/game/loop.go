package main

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/weft-ecs/weft/scheduler"
)

// frame is the body of the main loop. A key is "" if none was pressed.
func (g *game) frame(elapsed time.Duration, key string) error {
	if err := g.press(key); err != nil {
		return err
	}
	// Not running the frame also holds Alpha still, so that paused sprites do not tremble.
	if !g.paused {
		if err := g.play.Run(scheduler.Frame{Delta: elapsed}); err != nil {
			return err
		}
	}
	return g.play.RunStage(draw, scheduler.Frame{Delta: elapsed})
}

// press is the pause menu. It acts between frames, as saving and loading must.
func (g *game) press(key string) error {
	switch {
	case key == "escape":
		g.paused = !g.paused
	case key == "save" && g.paused:
		return g.save()
	case key == "load" && g.paused:
		return g.load()
	}
	return nil
}

// save replaces the file only once the new one is complete.
func (g *game) save() error {
	file, err := os.CreateTemp(filepath.Dir(g.path), "save")
	if err != nil {
		return err
	}
	if err := errors.Join(g.world.Save(file), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), g.path)
}

func (g *game) load() error {
	file, err := os.Open(g.path)
	if err != nil {
		return err
	}
	return errors.Join(g.world.Load(file), file.Close())
}
