package scheduler

import (
	"time"

	"github.com/weft-ecs/weft/internal/graph"
	"github.com/weft-ecs/weft/internal/misuse"
)

// ProjectedSpeedup returns how many times faster than one core so many cores would run
// the frames that were measured, startup aside; 0 if there are no measured times.
//
// It is a projection, not a measurement. It plays the graph through with each system's mean
// number of jobs and mean job time, and applies commands on one core. It leaves out memory
// bandwidth, cache misses between cores and waking workers, so take it as the most to hope for.
func (g *Graph) ProjectedSpeedup(cores int) float64 {
	if cores < 1 {
		panic(misuse.Mistake("cannot project onto %d cores: pass 1 or more", cores))
	}
	var serial, parallel time.Duration
	for i := range g.Stages {
		if st := &g.Stages[i]; st.Cadence != AtStartup {
			preds, work := st.model()
			serial += graph.Makespan(preds, work, 1) + st.Apply
			parallel += graph.Makespan(preds, work, cores) + st.Apply
		}
	}
	if parallel == 0 {
		return 0
	}
	return float64(serial) / float64(parallel)
}

// model returns the stage as a graph with two nodes for each system: its jobs, then its loops' pieces.
func (st *StageInfo) model() (preds [][]int, work []graph.Work) {
	ranks := make(map[string]int, len(st.Systems))
	preds = make([][]int, 2*len(st.Systems))
	lastPinned := -1
	for rank, sys := range st.Systems {
		ranks[sys.Name] = rank
		perRun := func(n int) int { return max((n+sys.Runs/2)/max(sys.Runs, 1), min(n, 1)) }
		jobs := graph.Work{Time: sys.Time - sys.PieceTime, Jobs: perRun(sys.Jobs)}
		if sys.Pinned {
			jobs.Jobs = min(jobs.Jobs, 1)
			if lastPinned >= 0 {
				preds[2*rank] = []int{2*lastPinned + 1}
			}
			lastPinned = rank
		}
		work = append(work, jobs, graph.Work{Time: sys.PieceTime, Jobs: perRun(sys.Pieces)})
		preds[2*rank+1] = []int{2 * rank}
	}
	for _, edge := range st.Edges {
		to := 2 * ranks[edge.To]
		preds[to] = append(preds[to], 2*ranks[edge.From]+1)
	}
	return preds, work
}

func (st *StageInfo) criticalPath() (names []string) {
	preds, work := st.model()
	path, _ := graph.CriticalPath(preds, work)
	for _, node := range path {
		if node%2 == 0 {
			names = append(names, st.Systems[node/2].Name)
		}
	}
	return names
}
