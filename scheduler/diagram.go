package scheduler

import (
	"slices"
	"strings"
	"time"

	"github.com/weft-ecs/weft/internal/diagram"
)

// DOT returns the graph for Graphviz, with each edge's reason. With measured times, it
// shows each system's mean and marks the critical path. Names are only ever text.
func (g *Graph) DOT() string { return diagram.DOT.Draw(g.clusters()) }

// Mermaid is like [Graph.DOT], as a Mermaid flowchart.
func (g *Graph) Mermaid() string { return diagram.Mermaid.Draw(g.clusters()) }

func (g *Graph) clusters() (all []diagram.Cluster) {
	for _, st := range g.Stages {
		cluster := diagram.Cluster{Label: st.Stage.String()}
		for _, sys := range st.Systems {
			critical := slices.Contains(st.CriticalPath, sys.Name)
			cluster.Nodes = append(cluster.Nodes, diagram.Node{Name: sys.Name, Lines: sys.caption(), Critical: critical})
		}
		for _, edge := range st.Edges {
			at := slices.Index(st.CriticalPath, edge.To)
			critical := at > 0 && st.CriticalPath[at-1] == edge.From
			cluster.Edges = append(cluster.Edges, diagram.Edge{From: edge.From, To: edge.To, Label: edge.Reason, Critical: critical})
		}
		all = append(all, cluster)
	}
	return all
}

func (sys *SystemInfo) caption() []string {
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(sys.Split, "split")
	note(sys.Exclusive, "exclusive")
	note(sys.Pinned, "pinned")
	note(!sys.Enabled, "disabled")
	note(sys.Runs > 0, (sys.Time / time.Duration(max(sys.Runs, 1))).String())
	if notes == nil {
		return []string{sys.Name}
	}
	return []string{sys.Name, strings.Join(notes, ", ")}
}
