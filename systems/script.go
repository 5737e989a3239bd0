package systems

import (
	"fmt"

	"github.com/weft-ecs/weft/ecs"
	"github.com/weft-ecs/weft/scheduler"
)

// A Script is a component that gives its entity the [Behavior] of type T. It holds only data,
// so a script carries on after a restore or a load, without stopping or starting.
//
// A clone or an instance of a prefab starts on its own. To restart a script, remove it and add
// it again: replacing the component starts the new script without stopping the old.
type Script[T any] struct {
	State T

	// startedOn is the entity that Start ran for. It is in bits so that clones do not translate it.
	startedOn uint64
}

// A Behavior is the code of the scripts whose state is a T. Each function is optional, and
// must keep all that it remembers in that state or elsewhere in the world.
type Behavior[T any] struct {
	_ struct{} // fields may be added, so literals must name theirs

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
// and then updates all of them, one at a time, in the order of a query. The first error fails
// the system. Scripts of different types run in parallel, unless their Uses conflict.
//
// Call it once for a type and a world: it installs the hook for Stop at once.
func RunScripts[T any](w *ecs.World, behavior Behavior[T]) scheduler.System {
	scripts := ecs.NewQuery1(w, ecs.Write[Script[T]]())
	if behavior.Stop != nil {
		ecs.OnRemove(w, func(e ecs.Entity, s *Script[T]) {
			if s.startedOn == e.Bits() {
				behavior.Stop(w, e, &s.State)
			}
		})
	}
	return scheduler.System{
		Name: nameFor[T]("RunScripts"), Uses: append([]ecs.Access{scripts}, behavior.Uses...),
		Run: func(job *scheduler.Job) (err error) {
			scripts.EachWhile(job, func(e ecs.Entity, s *Script[T]) bool {
				if s.startedOn != e.Bits() {
					if err = s.call(behavior.Start, "start", job, e); err == nil {
						s.startedOn = e.Bits()
					}
				}
				return err == nil
			})
			if err != nil {
				return err
			}
			scripts.EachWhile(job, func(e ecs.Entity, s *Script[T]) bool {
				err = s.call(behavior.Update, "update", job, e)
				return err == nil
			})
			return err
		},
	}
}

func (s *Script[T]) call(fn func(*scheduler.Job, ecs.Entity, *T) error, phase string, job *scheduler.Job, e ecs.Entity) error {
	if fn == nil {
		return nil
	}
	if err := fn(job, e, &s.State); err != nil {
		return fmt.Errorf("%s of the script of entity %v: %w", phase, e, err)
	}
	return nil
}
