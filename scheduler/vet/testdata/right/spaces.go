package right

import (
	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/systems"
	"github.com/weft-ecs/weft/systems/space"
)

func sharesClaims(w *ecs.World) []System {
	hunt, same := systems.NewContest[Hit](w), systems.NewContest[Hit](w)
	claims, results := hunt.Writer(), Uses{same.Reader()}
	pounces := 0 // The contest orders the two systems that use it.
	return []System{
		{Name: "pounce", Uses: Uses{claims}, Run: func(job *Job) error {
			same.Claim(job, 1, e, job.Rand(e))
			pounces++
			return nil
		}},
		{Name: "eat", Uses: results, Run: func(job *Job) error {
			hunt.Claimant(job, 1, pounces)
			return nil
		}},
		{Name: "referee", Exclusive: true, Run: func(job *Job) error {
			hunt.Count(job, 1)
			return nil
		}},
	}
}

func ranksAnyKind[Kind any](contest *systems.Contest[Kind]) System {
	return System{Uses: Uses{contest.Reader()}, Run: func(job *Job) error {
		contest.Rank(job, 1, e)
		return nil
	}}
}

func grazes(w *ecs.World, field space.Lattice) System {
	meals, before := systems.NewContest[Score](w), make([]Score, field.Len())
	sys := space.UpdateRaster(func(piece *Job, part space.Part[Score]) {
		var eaten Score
		for at, grass := range part.All() {
			before[field.Key(at)] = part.Before.At(at)
			eaten += Score(meals.Count(piece, field.Key(at)))
			*grass -= eaten
		}
	})
	sys.Uses = append(sys.Uses, meals.Reader())
	return sys
}
