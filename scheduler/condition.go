package scheduler

import (
	"slices"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/misuse"
)

// A Condition decides, each time that a system is about to run, whether it does.
// A system that is skipped misses no change or event: its cursors wait.
// The zero value is always true.
//
// A condition has cursors of its own for each system or group that it is given to, so one value can serve several.
// They move when it has been tested, unless the system then fails.
type Condition struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Uses lists what Test reads. It may not write.
	Uses []ecs.Access
	// Test is called once per run, even for a split system, after the systems that precede it.
	Test func(*Job) bool
}

func (c Condition) holds(job *Job) bool { return c.Test == nil || c.Test(job) }

// HasEvents is true once for each batch of events, or of removals, that r has.
// It takes none from the system, which may declare r too.
func HasEvents[T any](r *ecs.EventReader[T]) Condition {
	if r == nil {
		panic(misuse.Mistake("HasEvents was given a nil reader: make the reader before the system"))
	}
	return Condition{Uses: []ecs.Access{r}, Test: func(job *Job) (found bool) {
		for range r.Read(job) {
			found = true
		}
		return found
	}}
}

// HasMatches is true if q has a match. With [ecs.Added] or [ecs.Changed] in q, it is true once for each batch of changes.
//
// It takes none from the system, which may declare q too, and it only reads whatever q's terms are.
// What a system writes is a change like any other, unless it writes through q itself and the condition is its If.
func HasMatches(q ecs.Query) Condition {
	probe := core.Probe(q)
	if probe == nil {
		panic(misuse.Mistake("HasMatches was given a nil query: make the query before the system"))
	}
	return Condition{Uses: []ecs.Access{probe.Declaration()}, Test: func(job *Job) bool { return probe.Any(job) }}
}

// Not is true when c is false.
func Not(c Condition) Condition {
	return Condition{Uses: usesOf("Not", c), Test: func(job *Job) bool { return !c.holds(job) }}
}

// Or is true when any of the conditions is. It tests them all each time, so batches that come together count as one.
func Or(conditions ...Condition) Condition {
	conditions = slices.Clone(conditions)
	return Condition{Uses: usesOf("Or", conditions...), Test: func(job *Job) (found bool) {
		for _, c := range conditions {
			if c.holds(job) {
				found = true
			}
		}
		return found
	}}
}

// And is true when all of the conditions are. It tests them all each time, and their order does not matter.
//
// While it is false, the cursors of the parts that are true wait. So And(InState(Playing), HasEvents(r))
// is true once when play goes on, if any events came during the pause.
func And(conditions ...Condition) Condition {
	conditions = slices.Clone(conditions)
	return Condition{Uses: usesOf("And", conditions...), Test: func(job *Job) bool {
		cursors := job.scope.Cursors()
		certain, waiting := Scratch[core.Move](job, cursors), Scratch[core.Move](job, cursors)
		job.scope.SetMovesAside(certain)
		all := true
		for _, c := range conditions {
			if c.holds(job) {
				job.scope.SetMovesAside(waiting)
			} else {
				all = false
				job.scope.SetMovesAside(certain)
			}
		}
		job.scope.RedoMoves(certain)
		if all {
			job.scope.RedoMoves(waiting)
		}
		return all
	}}
}

// usesOf returns all that the parts of a combination declare.
func usesOf(combination string, parts ...Condition) (all []ecs.Access) {
	for _, c := range parts {
		if c.Test == nil && len(c.Uses) > 0 {
			panic(misuse.Mistake("%s was given a condition that has Uses and no function: set its Test", combination))
		}
		all = append(all, c.Uses...)
	}
	return all
}
