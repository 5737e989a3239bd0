package meadow

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/weft-ecs/weft/commands"
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/ecs/ecsjson"
	"github.com/weft-ecs/weft/scheduler"
	"github.com/weft-ecs/weft/systems"
)

//go:embed level.json
var level string

// startLevel spawns the level's file, and adds what follows from it.
// The world knows the types in the file, since the game's systems name them.
func startLevel(w *ecs.World) scheduler.System {
	placed, gems := ecs.NewQuery1(w, ecs.Read[systems.Position2]()), ecs.NewQuery0(w, ecs.With[Gem]())
	return scheduler.System{Name: "start level", Stage: scheduler.OnEnter(Playing), Exclusive: true, Run: func(job *scheduler.Job) error {
		if _, err := ecsjson.Spawn(w, strings.NewReader(level)); err != nil {
			return fmt.Errorf("level.json: %w", err)
		}
		placed.Each(job, func(e ecs.Entity, at *systems.Position2) {
			commands.Add(job.Commands(), e, Previous(*at))
			commands.Add(job.Commands(), e, scheduler.DespawnOnExit[Screen]{State: Playing})
		})
		score, _ := ecs.GetResource[Score](job)
		ecs.SetResource(job, Score{Goal: gems.Count(job), Lives: score.Lives})
		return nil
	}}
}
