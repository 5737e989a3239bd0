package scheduler

import "github.com/weft-ecs/weft/internal/misuse"

// An arena is a workspace's memory for one element type.
type arena[T any] struct {
	memory []T
	used   int
	call   uint64 // call is the job for which used counts.
}

// Scratch returns n zero values that are the job's own until its function returns.
// Each call returns fresh ones. The memory is reused by later jobs, so in steady state
// Scratch does not allocate.
func Scratch[T any](job *Job, n int) []T {
	job.mustRun("Scratch")
	if n < 0 {
		panic(misuse.Mistake("system %q asks Scratch for %d values: pass 0 or more", job.sys.Name, n))
	}
	a := arenaOf[T](job.space)
	if a.call != job.space.calls {
		a.call, a.used = job.space.calls, 0
	}
	if n > len(a.memory)-a.used {
		a.memory = make([]T, max(a.used+n, 2*len(a.memory)))
	}
	a.used += n
	values := a.memory[a.used-n : a.used : a.used]
	clear(values)
	return values
}

func arenaOf[T any](space *workspace) *arena[T] {
	for _, candidate := range space.arenas {
		if a, ok := candidate.(*arena[T]); ok {
			return a
		}
	}
	a := new(arena[T])
	space.arenas = append(space.arenas, a)
	return a
}
