package scheduler_test

import (
	"fmt"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

func ExampleJob_Stream() {
	var cell, wolf, sheep uint64 = 12, 7, 3
	meet := scheduler.System{Name: "meet", Run: func(job *scheduler.Job) error {
		fights := job.Stream("fight")
		weather := job.Stream("weather").For(cell)
		fight := fights.For(min(wolf, sheep), max(wolf, sheep)) // the same for both of a pair
		fmt.Println(weather.IntN(100), fight.IntN(100), weather.IntN(100))
		return nil
	}}
	check(scheduler.RunOnce(ecs.NewWorld(), meet, scheduler.Frame{}))
	// Output: 52 77 4
}
