package right

import "github.com/weft-ecs/weft/ecs"

// Code that cannot be followed may silence a whole package. These mistakes show that it has not done so here.
func canary(w *ecs.World) []System {
	q, jobs, runs := ecs.NewQuery1(w, ecs.Read[Health]()), 0, 0
	count := func(*Job) error { runs++; return nil } // want `uses too`
	return []System{{Split: q, Run: func(job *Job) error {
		ecs.Get[Bag](job, e) // want `without declaring`
		jobs++               // want `race`
		return nil
	}}, {Name: "one", Run: count}, {Name: "two", Run: count}}
}
