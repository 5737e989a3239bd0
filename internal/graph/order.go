// Package graph orders tasks, links those that must not overlap, and estimates
// how long they take on many cores. It runs nothing and knows nothing of entities.
//
// Nodes are numbered from 0. A graph is given as preds, where preds[n] lists the
// nodes that must end before n starts.
package graph

import "slices"

// Order returns the canonical order: again and again, the lowest node whose
// predecessors are all placed. If there is none, it returns a cycle instead,
// lowest node first, in which each node must precede the next.
func Order(preds [][]int) (order, cycle []int) {
	succs := Successors(preds)
	waits := make([]int, len(preds))
	var ready []int // These descend, so that the lowest is cheap to take.
	for n := len(preds) - 1; n >= 0; n-- {
		waits[n] = len(preds[n])
		if waits[n] == 0 {
			ready = append(ready, n)
		}
	}
	for len(ready) > 0 {
		n := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		order = append(order, n)
		for _, s := range succs[n] {
			waits[s]--
			if waits[s] == 0 {
				at, _ := slices.BinarySearchFunc(ready, s, descending)
				ready = slices.Insert(ready, at, s)
			}
		}
	}
	if len(order) < len(preds) {
		return nil, findCycle(preds, waits)
	}
	return order, nil
}

func descending(a, b int) int { return b - a }

// findCycle walks backwards among the nodes that still wait, each of which waits for another.
func findCycle(preds [][]int, waits []int) []int {
	var path []int
	seenAt := map[int]int{}
	n := slices.IndexFunc(waits, func(w int) bool { return w > 0 })
	for {
		if at, seen := seenAt[n]; seen {
			path = path[at:]
			break
		}
		seenAt[n] = len(path)
		path = append(path, n)
		n = preds[n][slices.IndexFunc(preds[n], func(p int) bool { return waits[p] > 0 })]
	}
	slices.Reverse(path)
	lowest := slices.Index(path, slices.Min(path))
	return slices.Concat(path[lowest:], path[:lowest])
}

// Successors inverts preds. Each list is ascending.
func Successors(preds [][]int) [][]int {
	succs := make([][]int, len(preds))
	for n, ps := range preds {
		for _, p := range ps {
			succs[p] = append(succs[p], n)
		}
	}
	return succs
}
