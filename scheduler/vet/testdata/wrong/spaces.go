package wrong

import (
	"math/rand/v2"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

func contests(w *ecs.World) System {
	hunt, race := systems.NewContest[Hit](w), systems.NewContest[Score](w)
	return System{Name: "hunt", Uses: Uses{hunt.Reader(), race.Writer()}, Run: func(job *Job) error {
		hunt.Claim(job, 1, e, job.Rand(e)) // want `system "hunt" makes a claim in the contest hunt without declaring it: add hunt.Writer\(\) to its Uses`
		race.Rank(job, 1, e)               // want `asks for the result of the contest race without declaring it: add race.Reader\(\)`
		ecs.Get[Position](job, e)          // want `reads Position without declaring it`
		job.Parallel(1, 1, func(piece *Job, _, _ int) {
			race.Claim(piece, 1, e, piece.Rand(e)) // want `calls Claim inside a parallel loop`
			hunt.Count(job, 1)                     // want `uses its job inside a parallel loop`
		})
		return nil
	}}
}

func regrowth(w *ecs.World) System {
	var total Score
	return space.UpdateRaster(func(piece *Job, part space.Part[Score]) {
		ecs.GetResource[Target](w) // want `the raster's system uses the world as a scope`
		for _, grass := range part.All() {
			*grass += Score(rand.IntN(2)) // want `global random numbers`
			total += *grass               // want `race to write total`
			piece.Commands().Despawn(e)   // want `calls Commands inside a parallel loop`
		}
	})
}
