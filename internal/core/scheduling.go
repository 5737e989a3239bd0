package core

import (
	"slices"
	"strconv"
	"sync"

	"github.com/weft-ecs/weft/internal/misuse"
)

// schedulerNames are the names of a world's open schedulers.
type schedulerNames struct {
	mu    sync.Mutex // a scheduler may be closed from any goroutine
	taken []string
}

// ClaimSchedulerName reserves a name for a scheduler: the one given or, for none, the first free number.
func (w *World) ClaimSchedulerName(name string) string {
	w.CheckOutsideStage("scheduler.New")
	names := &w.schedulers
	names.mu.Lock()
	defer names.mu.Unlock()
	if slices.Contains(names.taken, name) {
		panic(misuse.Mistake("the world already has an open scheduler named %q: close that one, or choose another scheduler.Name", name))
	}
	for n := 1; name == "" || slices.Contains(names.taken, name); n++ {
		name = "#" + strconv.Itoa(n)
	}
	names.taken = append(names.taken, name)
	return name
}

// ReleaseSchedulerName undoes ClaimSchedulerName.
func (w *World) ReleaseSchedulerName(name string) {
	names := &w.schedulers
	names.mu.Lock()
	defer names.mu.Unlock()
	names.taken = slices.DeleteFunc(names.taken, func(taken string) bool { return taken == name })
}

// InStage reports whether systems are running, other than an exclusive one.
func (w *World) InStage() bool { return w.staged() }

// Result is the resource that a reducer writes when its system's jobs have ended.
type Result[T any] struct {
	world *World
	t     *Type
}

// NewResult returns the result of type T.
func NewResult[T any](w *World) Result[T] {
	w.CheckOutsideStage("making a reducer")
	return Result[T]{w, TypeFor[T](w)}
}

// Declaration returns a claim to write the resource that gives jobs no right to it, so a split system may make it.
func (r Result[T]) Declaration() Declaration {
	return Declare(func(g *Grant) error {
		if err := g.CheckWorld(r.world, "a reducer of "+r.t.Label()); err != nil {
			return err
		}
		g.claim(claim{t: r.t, role: asResource, write: true, reduced: true})
		return nil
	})
}

// Set adds or replaces the resource.
func (r Result[T]) Set(v T) { *ResourceSlot[T](r.t) = v }

// Remove removes the resource.
func (r Result[T]) Remove() { r.t.Resource.Truncate(0) }

// PlainScope returns the only scope of a grant whose runs need neither Prepare nor Finish, having
// no split, ticks, cursors or events; otherwise nil. Prepare must still precede Buffer.Own.
func (g *Grant) PlainScope() *Scope {
	if g.split != nil || g.exclusive || g.timed || len(g.cursors) > 0 || len(g.sends) > 0 {
		return nil
	}
	if len(g.scopes) == 0 {
		g.scopes = append(g.scopes, g.newScope())
	}
	return g.scopes[0]
}
