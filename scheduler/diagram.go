package scheduler

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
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
	quote:        quoter(`\n`, strings.NewReplacer(`"`, `\"`, `\`, `\\`, "&", "&amp;").Replace),
}

var mermaid = notation{
	begin:        "flowchart LR\n  classDef critical stroke:red,stroke-width:2px\n",
	beginStage:   "  subgraph stage%d [%s]\n",
	endStage:     "  end\n",
	node:         "    %s[%s]\n",
	criticalNode: "    %s[%s]:::critical\n",
	edge:         "    %s -->|%[3]s| %[2]s\n",
	criticalEdge: "    %s ==>|%[3]s| %[2]s\n",
	quote:        quoter("<br>", escapeMermaid),
}

// mermaidSyntax matches text whose last character Mermaid would act on, even inside quotes.
var mermaidSyntax = regexp.MustCompile(strings.Join([]string{
	`[^\pL\p{Nd} ,./-]`, // any other mark may be HTML, Markdown or a directive
	`(?i:direction) `,   // "direction TB" makes its whole line a statement
	`^[ -]`,             // a Markdown code block, list or rule
	`^\d+\.(?: |$)`,     // a numbered Markdown list
	`(?i:www)\.`,        // a Markdown link
}, "|"))

// escapeMermaid replaces the characters that Mermaid would act on by their codes.
func escapeMermaid(line string) string {
	return mermaidSyntax.ReplaceAllStringFunc(line, func(match string) string {
		last, size := utf8.DecodeLastRuneInString(match)
		return fmt.Sprintf("%s#%d;", match[:len(match)-size], last)
	})
}

// quoter returns a function that makes one quoted label of its lines.
func quoter(newline string, escape func(line string) string) func(...string) string {
	return func(lines ...string) string {
		escaped := make([]string, len(lines))
		for i, line := range lines {
			escaped[i] = escape(strings.Map(blankControl, cmp.Or(line, " "))) // Mermaid refuses an empty label
		}
		return `"` + strings.Join(escaped, newline) + `"`
	}
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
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
