package graph

import (
	"slices"
	"time"
)

// Work is a node's cost: Time in all, in Jobs equal parts that may run at once.
type Work struct {
	Time time.Duration
	Jobs int
}

func (w Work) perJob() time.Duration { return w.Time / time.Duration(max(w.Jobs, 1)) }

// CriticalPath returns the chain of nodes that takes longest on unlimited cores,
// and its time. Every node must come after its predecessors.
func CriticalPath(preds [][]int, work []Work) (path []int, length time.Duration) {
	ends := make([]time.Duration, len(preds))
	via := make([]int, len(preds))
	last := -1
	for n, ps := range preds {
		via[n] = -1
		for _, p := range ps {
			if ends[p] > ends[n] {
				ends[n], via[n] = ends[p], p
			}
		}
		ends[n] += work[n].perJob()
		if ends[n] > length {
			last, length = n, ends[n]
		}
	}
	for n := last; n >= 0; n = via[n] {
		path = append(path, n)
	}
	slices.Reverse(path)
	return path, length
}

// Makespan returns how long the graph takes on so many cores, if the node that
// is ready first goes first, each job goes to the core that is free first, and
// scheduling is free.
func Makespan(preds [][]int, work []Work, cores int) time.Duration {
	succs := Successors(preds)
	waits := make([]int, len(preds))
	readyAt := make([]time.Duration, len(preds))
	var ready []int // These are sorted by readyAt.
	jobs := 0
	for n := range preds {
		jobs += work[n].Jobs
		waits[n] = len(preds[n])
		if waits[n] == 0 {
			ready = append(ready, n)
		}
	}
	freeAt := make([]time.Duration, max(min(cores, jobs), 1)) // The times at which the cores are free ascend.
	for len(ready) > 0 {
		n := ready[0]
		ready = ready[1:]
		end := readyAt[n]
		for range work[n].Jobs {
			end = max(freeAt[0], readyAt[n]) + work[n].perJob()
			at, _ := slices.BinarySearch(freeAt[1:], end)
			copy(freeAt, freeAt[1:at+1])
			freeAt[at] = end
		}
		for _, s := range succs[n] {
			readyAt[s] = max(readyAt[s], end)
			waits[s]--
			if waits[s] == 0 {
				at := len(ready)
				for at > 0 && readyAt[ready[at-1]] > readyAt[s] {
					at--
				}
				ready = slices.Insert(ready, at, s)
			}
		}
	}
	return slices.Max(freeAt)
}
