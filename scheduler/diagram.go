package scheduler

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A notation is a graph language, as formats for fmt. Labels are quoted by its quote.
type notation struct {
	begin, end         string
	beginStage         string // number, label
	endStage           string
	node, criticalNode string // id, label
	edge, criticalEdge string // from, to, label
	quote              func(lines ...string) string
}

var dot = notation{
	begin:        "digraph schedule {\n  rankdir=LR;\n  node [shape=box];\n",
	end:          "}\n",
	beginStage:   "  subgraph cluster_%d {\n    label=%s;\n",
	endStage:     "  }\n",
	node:         "    %s [label=%s];\n",
	criticalNode: "    %s [label=%s, color=red, penwidth=2];\n",
	edge:         "    %s -> %s [label=%s];\n",
	criticalEdge: "    %s -> %s [label=%s, color=red, penwidth=2];\n",
	quote: quoter(`\n`, func(r rune) string {
		switch r {
		case '"', '\\':
			return `\` + string(r)
		case '&':
			return "&amp;"
		}
		return string(r)
	}),
}

var mermaid = notation{
	begin:        "flowchart LR\n  classDef critical stroke:red,stroke-width:2px\n",
	beginStage:   "  subgraph stage%d [%s]\n",
	endStage:     "  end\n",
	node:         "    %s[%s]\n",
	criticalNode: "    %s[%s]:::critical\n",
	edge:         "    %s -->|%[3]s| %[2]s\n",
	criticalEdge: "    %s ==>|%[3]s| %[2]s\n",
	// Mermaid reads HTML, Markdown and more inside quotes, so all but harmless marks become codes.
	quote: quoter("<br>", func(r rune) string {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.-/", r) {
			return string(r)
		}
		return fmt.Sprintf("#%d;", r)
	}),
}

func quoter(newline string, escape func(rune) string) func(...string) string {
	return func(lines ...string) string {
		var b strings.Builder
		for i, line := range lines {
			if i > 0 {
				b.WriteString(newline)
			}
			for _, r := range line {
				if unicode.IsControl(r) {
					r = ' '
				}
				b.WriteString(escape(r))
			}
		}
		return `"` + b.String() + `"`
	}
}

// DOT returns the graph for Graphviz, with each edge's reason. With measured times, it
// shows each system's mean and marks the critical path. Names are only ever text.
func (g *Graph) DOT() string { return g.draw(&dot) }

// Mermaid is like [Graph.DOT], as a Mermaid flowchart.
func (g *Graph) Mermaid() string { return g.draw(&mermaid) }

func (g *Graph) draw(n *notation) string {
	var b strings.Builder
	b.WriteString(n.begin)
	ids := map[string]string{}
	for i, st := range g.Stages {
		fmt.Fprintf(&b, n.beginStage, i, n.quote(st.Stage.String()))
		for _, sys := range st.Systems {
			ids[sys.Name] = fmt.Sprint("s", len(ids))
			format := n.node
			if slices.Contains(st.CriticalPath, sys.Name) {
				format = n.criticalNode
			}
			fmt.Fprintf(&b, format, ids[sys.Name], n.quote(sys.caption()...))
		}
		for _, edge := range st.Edges {
			format := n.edge
			if at := slices.Index(st.CriticalPath, edge.To); at > 0 && st.CriticalPath[at-1] == edge.From {
				format = n.criticalEdge
			}
			fmt.Fprintf(&b, format, ids[edge.From], ids[edge.To], n.quote(edge.Reason))
		}
		b.WriteString(n.endStage)
	}
	b.WriteString(n.end)
	return b.String()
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
