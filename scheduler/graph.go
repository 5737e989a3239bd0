package scheduler

import (
	"fmt"
	"slices"
	"time"

	"github.com/weft-ecs/weft/internal/graph"
)

// A Graph is a copy of a scheduler's schedule, with the times that [Profiling] has measured.
// All times and counts are totals since SetProfiling.
type Graph struct {
	Workers int
	Stages  []StageInfo // Stages are those that have systems, in running order.

	outsideStages time.Duration // Frames spent this time in no stage.
}

// StageInfo describes a stage.
type StageInfo struct {
	Stage   Stage
	Cadence Cadence
	Systems []SystemInfo // Systems are in canonical order.
	// Edges are what systems wait for. An edge that others imply is left out.
	Edges []Edge

	Runs  int
	Time  time.Duration // Time is by the clock, and includes Apply.
	Apply time.Duration // Apply was spent applying commands.
	// CriticalPath names the chain of systems that would set the stage's time on unlimited
	// cores, where a split system takes as long as one job. It is empty without measured times.
	CriticalPath []string

	overhead   time.Duration // This part of Time went to no system and not to Apply.
	applyLoops graph.Loops
}

// SystemInfo describes a system.
type SystemInfo struct {
	Name                              string
	Groups                            []string
	Enabled, Split, Exclusive, Pinned bool

	Runs, Jobs int
	Time       time.Duration // Time is that of its jobs, added up over all workers.
	// Pieces counts the pieces of its parallel loops, and PieceTime is the part of Time that they took.
	Pieces    int
	PieceTime time.Duration

	loops    graph.Loops   // These are its calls of Parallel.
	overhead time.Duration // This time was spent before and after its jobs.
	ownLoops graph.Loops   // These loops lie within overhead.
}

// An Edge says that the system To starts only when From has ended.
type Edge struct {
	From, To string
	Reason   string // Reason reads like "move writes Position, which draw reads".
}

// Graph returns the schedule. It fails as Run does if there is an unknown name or an impossible order.
func (s *Scheduler) Graph() (*Graph, error) {
	if err := s.enter("Graph"); err != nil {
		return nil, err
	}
	defer s.leave()
	if err := s.build(); err != nil {
		return nil, err
	}
	g := &Graph{Workers: len(s.spaces)}
	if s.profiler != nil {
		g.outsideStages = s.profiler.outsideStages
	}
	for _, st := range s.stages {
		if len(st.order) > 0 {
			g.Stages = append(g.Stages, st.describe())
		}
	}
	return g, nil
}

func (st *stage) describe() StageInfo {
	info := StageInfo{Stage: st.name, Cadence: st.cadence, Runs: st.times.runs, Time: st.times.total, Apply: st.times.apply, applyLoops: st.times.applyLoops}
	var inSystems time.Duration
	for rank, sys := range st.order {
		described := sys.describe()
		info.Systems = append(info.Systems, described)
		inSystems += described.overhead + described.Time - described.loops.Work + described.loops.Wall
		for _, p := range st.preds[rank] {
			info.Edges = append(info.Edges, Edge{From: st.order[p].Name, To: sys.Name, Reason: reason(st.order[p], sys)})
		}
	}
	// Where systems overlapped, the executor's own time cannot be told from waiting, and is left out.
	inExecutor := max(st.times.inPlans-inSystems, 0)
	info.overhead = st.times.total - st.times.inPlans - st.times.apply + inExecutor
	info.CriticalPath = info.criticalPath()
	return info
}

func (sys *system) describe() SystemInfo {
	info := SystemInfo{
		Name: sys.Name, Groups: slices.Clone(sys.Groups),
		Enabled: !sys.disabled, Split: sys.Split != nil, Exclusive: sys.Exclusive, Pinned: sys.Pinned,
		Runs: sys.times.runs, Jobs: sys.times.jobs,
		overhead: sys.times.overhead, ownLoops: sys.times.ownLoops,
	}
	if sys.gate != nil {
		info.Enabled = slices.ContainsFunc(sys.gate.members, func(member *system) bool { return !member.disabled })
	}
	for _, job := range sys.jobs {
		info.Time += job.times.total
		info.loops.Merge(job.times.loops)
	}
	info.Time += info.loops.Work - info.loops.Wall
	info.Pieces, info.PieceTime = info.loops.Pieces, info.loops.Work
	return info
}

// reason says why second waits for first.
func reason(first, second *system) string {
	if slices.Contains(second.gates, first.gate) {
		return second.Name + " waits for the condition of its group " + first.Name
	}
	for _, sys := range []*system{first, second} {
		if sys.Exclusive {
			return sys.Name + " is exclusive"
		}
	}
	if clash, found := conflict(first, second); found {
		return fmt.Sprintf("%s %s %s, which %s %s", first.Name, clash.First, clash.Name, second.Name, clash.Second)
	}
	for _, name := range second.After {
		if name == first.Name || slices.Contains(first.Groups, name) {
			return second.Name + " is declared after " + name
		}
	}
	for _, name := range first.Before {
		if slices.Contains(second.Groups, name) {
			return first.Name + " is declared before " + name
		}
	}
	return first.Name + " is declared before " + second.Name
}
