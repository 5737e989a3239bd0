package core

import "github.com/weft-ecs/weft/internal/misuse"

// A public type embeds one of the types here under an unexported name. The other public packages
// can then reach what it holds, and users cannot.

// Scoped is a world or a job. Only types that embed a Handle have its method.
type Scoped interface{ scope() *Scope }

// Handle makes the type that embeds it Scoped.
type Handle struct{ s *Scope }

// NewHandle returns the handle of a scope.
func NewHandle(s *Scope) Handle { return Handle{s} }

func (h Handle) scope() *Scope {
	if h.s == nil {
		panic(noScopeMistake())
	}
	return h.s
}

// ScopeOf returns the scope of a world or a job.
func ScopeOf(scoped Scoped) *Scope {
	if scoped == nil {
		scoped = noScope
	}
	return scoped.scope()
}

// noScope stands in for a nil scope, so that ScopeOf has one call and can be inlined.
var noScope Scoped = Handle{}

func noScopeMistake() error {
	return misuse.Mistake("the scope is nil or a zero value: pass a world from ecs.NewWorld, or the job that Run was given")
}

// ScheduleHandle lets [ScheduleOf] reach the schedule of the scheduler that embeds it.
type ScheduleHandle struct{ s *Schedule }

// NewScheduleHandle returns the handle of a schedule.
func NewScheduleHandle(s *Schedule) ScheduleHandle { return ScheduleHandle{s} }

func (h ScheduleHandle) held() *Schedule { return h.s }

// ScheduleOf returns a scheduler's schedule, which is nil for a zero value.
func ScheduleOf(scheduler interface{ held() *Schedule }) *Schedule { return scheduler.held() }
