package meadow

import (
	"bytes"
	"time"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

// menu acts on the keys that do not steer.
func menu(w *ecs.World, slot Slot) scheduler.System {
	saveGame := announced(w, "Saved", func() error { return save(w, slot) })
	loadGame := announced(w, "Loaded", func() error { return load(w, slot) })
	uses := []ecs.Access{ecs.ReadResource[Input](), ecs.ReadResource[scheduler.State[Screen]](), ecs.ReadResource[scheduler.State[Paused]]()}
	return scheduler.System{Name: "menu", Stage: scheduler.PreUpdate, Uses: uses, Run: func(job *scheduler.Job) error {
		input, _ := ecs.GetResource[Input](job)
		screen, _ := ecs.GetResource[scheduler.State[Screen]](job)
		paused, _ := ecs.GetResource[scheduler.State[Paused]](job)
		switch {
		case input.Start && screen.Current != Playing:
			scheduler.SetState(job, Playing)
		case input.Pause && screen.Current == Playing:
			scheduler.SetState(job, !paused.Current)
		case input.Save && paused.Current == Paused(true):
			job.AfterFrame(saveGame)
		case input.Load:
			job.AfterFrame(loadGame)
		}
		return nil
	}}
}

func save(w *ecs.World, slot Slot) error {
	var data bytes.Buffer
	if err := w.Save(&data); err != nil {
		return err
	}
	return slot.Write(data.Bytes())
}

func load(w *ecs.World, slot Slot) error {
	data, err := slot.Read()
	if err != nil {
		return err
	}
	return w.Load(bytes.NewReader(data))
}

// announced returns a function that tries a task, and tells the player how it went. The game goes on after a failure.
func announced(w *ecs.World, success string, task func() error) func() error {
	return func() error {
		notice := Notice{Text: success, Left: 3 * time.Second}
		if err := task(); err != nil {
			notice.Text = err.Error()
		}
		ecs.SetResource(w, notice)
		return nil
	}
}

func showTitle() scheduler.System {
	return scheduler.System{Name: "show title", Stage: scheduler.OnEnter(Title), Run: func(job *scheduler.Job) error {
		for i, image := range []string{"slime", "hero", "gem"} {
			at := systems.Position2{X: float64(Width/2 + 32*(i-1)), Y: 60}
			commands.Spawn4(job.Commands(), at, Previous(at), Sprite{Image: image}, scheduler.DespawnOnExit[Screen]{State: Title})
		}
		return nil
	}}
}
