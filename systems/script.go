package systems

import (
	"fmt"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/internal/core"
	"github.com/weft-ecs/weft/internal/readymade"
	"github.com/weft-ecs/weft/internal/structure"
	"github.com/weft-ecs/weft/scheduler"
)

// A Script is a component that gives its entity the [Behavior] of type T. It holds only data,
// so a script carries on after a restore or a load, without stopping or starting.
//
// A script starts whenever an entity that had none gets one, also if the value is a copy of one that has started:
// a clone, an instance of a prefab, or one that was removed and is put back. To restart a script, remove it and add
// it again. Replacing the component does not stop the old script: with a changed copy of it the script carries on,
// and with any other value a new one starts.
type Script[T any] struct {
	State T

	// startedOn is the entity that Start ran for. It is in bits so that clones do not translate it.
	// It means nothing in a script that has arrived since RunScripts last ran.
	startedOn uint64
}

// A Behavior is the code of the scripts whose state is a T. Each function is optional, and
// must keep all that it remembers in that state or elsewhere in the world.
type Behavior[T any] struct {
	_ struct{} // Fields may be added, so literals must name theirs.

	// Uses lists what Start and Update touch, beyond their state.
	Uses []ecs.Access
	// Start is called once, before the script's first Update. If it fails, the next run tries again.
	Start func(job *scheduler.Job, e ecs.Entity, state *T) error
	// Update is called in each run of the system.
	Update func(job *scheduler.Job, e ecs.Entity, state *T) error
	// Stop is called when a script that has started is removed, or its entity is despawned.
	// It is an [ecs.OnRemove] hook: the entity is still whole, and it may use the world.
	Stop func(w *ecs.World, e ecs.Entity, state *T)
}

// RunScripts returns the system "systems.RunScripts[T]", which starts the new scripts of type T
// and then updates all of them, one at a time, in the order of a query. Scripts of different
// types run in parallel, unless their Uses conflict.
//
// The first call that returns an error or panics ends the run and fails the system. Its own commands, events and mail
// are dropped. Those of the calls before it are kept. As for any system that fails, what it has read stays unread.
//
// Call it once for a type and a world: it installs the hook for Stop at once.
func RunScripts[T any](w *ecs.World, behavior Behavior[T]) scheduler.System {
	r := &scriptRunner[T]{behavior: behavior, scripts: ecs.NewQuery1(w, ecs.Write[Script[T]]())}
	r.arrivals = core.NewArrivals[Script[T]](core.ScopeOf(w).World())
	if behavior.Stop != nil {
		ecs.OnRemove(w, func(e ecs.Entity, s *Script[T]) {
			if s.startedOn == e.Bits() && !r.arrivals.Pending(core.ID(e.Bits())) {
				behavior.Stop(w, e, &s.State)
			}
		})
	}
	return scheduler.System{Name: readymade.Name[T]("systems.RunScripts"), Uses: append([]ecs.Access{r.scripts}, behavior.Uses...), Run: r.run}
}

type scriptRunner[T any] struct {
	behavior Behavior[T]
	scripts  *ecs.Query1[Script[T]]
	arrivals *core.Arrivals[Script[T]]
}

func (r *scriptRunner[T]) run(job *scheduler.Job) (err error) {
	scope, commands := core.ScopeOf(job), structure.BufferOf(job.Commands())
	r.arrivals.Take(scope, func(id core.ID, s *Script[T]) {
		if s.startedOn == uint64(id) {
			s.startedOn = 0
		}
	})
	// Most calls record nothing, and then there is nothing new to keep.
	recorded, maySend := commands.Len(), scope.MaySend()
	keep := func() {
		if maySend || commands.Len() != recorded {
			scope.Savepoint(commands)
			recorded = commands.Len()
		}
	}
	start, update := r.behavior.Start, r.behavior.Update
	r.scripts.EachWhile(job, func(e ecs.Entity, s *Script[T]) bool {
		if s.startedOn == e.Bits() {
			return true
		}
		if start != nil {
			if failure := start(job, e, &s.State); failure != nil {
				err = scriptError("start", e, failure)
				return false
			}
			keep()
		}
		s.startedOn = e.Bits()
		return true
	})
	if err != nil || update == nil {
		return err
	}
	r.scripts.EachWhile(job, func(e ecs.Entity, s *Script[T]) bool {
		if failure := update(job, e, &s.State); failure != nil {
			err = scriptError("update", e, failure)
			return false
		}
		keep()
		return true
	})
	return err
}

func scriptError(phase string, e ecs.Entity, err error) error {
	return fmt.Errorf("%s of the script of entity %v: %w", phase, e, err)
}
