package scheduler

import (
	"iter"
	"slices"
	"time"

	"github.com/weft-ecs/weft/internal/graph"
	"github.com/weft-ecs/weft/internal/misuse"
)

// ProjectedSpeedup returns how many times faster than one core so many cores would run
// the frames that were measured, startup aside; 0 if there are no measured times.
//
// It is a projection, not a measurement. It plays the graph through with each system's mean
// number of jobs and mean job time, and runs the time between jobs on one core. It leaves out memory
// bandwidth, cache misses between cores and waking workers, so take it as the most to hope for.
// Measure with two workers or more: one alone may apply commands in a way that is wholly serial.
func (g *Graph) ProjectedSpeedup(cores int) float64 {
	if cores < 1 {
		panic(misuse.Mistake("cannot project onto %d cores: pass 1 or more", cores))
	}
	parallel := g.makespan(cores)
	if parallel == 0 {
		return 0
	}
	return float64(g.makespan(1)) / float64(parallel)
}

// SerialShare returns the part of the measured frames' work, startup aside, that more cores cannot
// shorten, from 0 to 1; 0 if there are no measured times. It is the time that the frames would take
// if all that is cut into several jobs or pieces took none, over the time that they would take on one core.
// Waiting counts in neither. As for [Graph.ProjectedSpeedup], measure with two workers or more.
//
// Conditions, cutting jobs, reducers, publishing events, hooks and the rest of Run are serial, and so is a system with one job
// or a pinned one, outside its parallel loops. Of systems that may overlap, only the longest chain of serial parts counts.
func (g *Graph) SerialShare() float64 {
	all := g.makespan(1)
	if all == 0 {
		return 0
	}
	serial := g.outsideStages
	for preds, work := range g.models() {
		for node := range work {
			if work[node].Jobs != 1 {
				work[node].Time = 0
			}
		}
		_, length := graph.CriticalPath(preds, work)
		serial += length
	}
	return float64(serial) / float64(all)
}

// makespan returns the time that the measured frames would take on so many cores.
func (g *Graph) makespan(cores int) time.Duration {
	total := g.outsideStages
	for preds, work := range g.models() {
		total += graph.Makespan(preds, work, cores)
	}
	return total
}

// models yields the model of each stage that is not for startup or a transition.
func (g *Graph) models() iter.Seq2[[][]int, []graph.Work] {
	return func(yield func([][]int, []graph.Work) bool) {
		for i := range g.Stages {
			if st := &g.Stages[i]; st.Cadence != AtStartup && st.Cadence != OnTransition && !yield(st.model()) {
				return
			}
		}
	}
}

// nodesPerSystem is the length of the chain of nodes that stands for a system in a stage's model.
const nodesPerSystem = 4

// model returns the stage as a graph: a chain for each system, and after them all two nodes
// for the serial and the parallel part of the rest, which is mostly applying commands.
func (st *StageInfo) model() (preds [][]int, work []graph.Work) {
	chain := func(after []int, nodes ...graph.Work) (last int) {
		for _, node := range nodes {
			preds, work = append(preds, after), append(work, node)
			after = []int{len(work) - 1}
		}
		return len(work) - 1
	}
	waitsFor := map[string][]string{}
	for _, edge := range st.Edges {
		waitsFor[edge.To] = append(waitsFor[edge.To], edge.From)
	}
	lastNodes := make(map[string]int, len(st.Systems))
	var all []int
	lastPinned := -1
	for i := range st.Systems {
		sys := &st.Systems[i]
		var after []int
		if sys.Pinned && lastPinned >= 0 {
			after = append(after, lastPinned)
		}
		for _, name := range waitsFor[sys.Name] {
			after = append(after, lastNodes[name])
		}
		nodes := sys.model()
		last := chain(after, nodes[:]...)
		lastNodes[sys.Name], all = last, append(all, last)
		if sys.Pinned {
			lastPinned = last
		}
	}
	rest, loops := st.applyLoops.Split(st.overhead + st.Apply)
	chain(all, rest, loops)
	return preds, work
}

// model returns the system's work: the serial and the parallel part of its overhead, its jobs, and their loops' pieces.
func (sys *SystemInfo) model() [nodesPerSystem]graph.Work {
	perRun := func(n int) int { return max((n+sys.Runs/2)/max(sys.Runs, 1), min(n, 1)) }
	pieces := graph.Work{Time: sys.PieceTime - sys.loops.Undivided, Jobs: perRun(sys.Pieces)}
	jobs := graph.Work{Time: sys.Time - pieces.Time, Jobs: perRun(sys.Jobs)}
	if sys.Pinned {
		jobs.Jobs = min(jobs.Jobs, 1)
	}
	if width := sys.loops.Width(); width > 0 {
		pieces.Jobs = min(pieces.Jobs, width*jobs.Jobs) // A job's loops follow each other.
	}
	overhead, ownLoops := sys.ownLoops.Split(sys.overhead)
	return [...]graph.Work{overhead, ownLoops, jobs, pieces}
}

func (st *StageInfo) criticalPath() (names []string) {
	preds, work := st.model()
	inSystems := nodesPerSystem * len(st.Systems)
	path, _ := graph.CriticalPath(preds[:inSystems], work[:inSystems])
	for _, node := range path {
		names = append(names, st.Systems[node/nodesPerSystem].Name)
	}
	return slices.Compact(names)
}
