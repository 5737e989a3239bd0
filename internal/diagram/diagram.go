// Package diagram writes directed graphs in the languages of Graphviz and Mermaid. A label is only ever text.
package diagram

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Cluster is a box with nodes and the edges between them.
type Cluster struct {
	Label string
	Nodes []Node
	Edges []Edge
}

// A Node is known by its name within its cluster, and shows its lines.
type Node struct {
	Name     string
	Lines    []string
	Critical bool
}

// An Edge leads from one named node to another.
type Edge struct {
	From, To, Label string
	Critical        bool
}

// A Notation is a graph language, as formats for fmt. Labels are quoted by its quote.
type Notation struct {
	begin, end         string
	beginCluster       string // This takes a number and a label.
	endCluster         string
	node, criticalNode string // These take an id and a label.
	edge, criticalEdge string // These take two ids and a label.
	quote              func(lines ...string) string
}

// DOT is the language of Graphviz.
var DOT = &Notation{
	begin:        "digraph schedule {\n  rankdir=LR;\n  node [shape=box];\n",
	end:          "}\n",
	beginCluster: "  subgraph cluster_%d {\n    label=%s;\n",
	endCluster:   "  }\n",
	node:         "    %s [label=%s];\n",
	criticalNode: "    %s [label=%s, color=red, penwidth=2];\n",
	edge:         "    %s -> %s [label=%s];\n",
	criticalEdge: "    %s -> %s [label=%s, color=red, penwidth=2];\n",
	quote:        quoter(`\n`, strings.NewReplacer(`"`, `\"`, `\`, `\\`, "&", "&amp;").Replace),
}

// Mermaid is that of Mermaid's flowcharts.
var Mermaid = &Notation{
	begin:        "flowchart LR\n  classDef critical stroke:red,stroke-width:2px\n",
	beginCluster: "  subgraph stage%d [%s]\n",
	endCluster:   "  end\n",
	node:         "    %s[%s]\n",
	criticalNode: "    %s[%s]:::critical\n",
	edge:         "    %s -->|%[3]s| %[2]s\n",
	criticalEdge: "    %s ==>|%[3]s| %[2]s\n",
	quote:        quoter("<br>", escapeMermaid),
}

// Draw returns the text of a graph.
func (n *Notation) Draw(clusters []Cluster) string {
	var b strings.Builder
	b.WriteString(n.begin)
	ids, drawn := map[string]string{}, 0
	for i, cluster := range clusters {
		fmt.Fprintf(&b, n.beginCluster, i, n.quote(cluster.Label))
		for _, node := range cluster.Nodes {
			ids[node.Name] = fmt.Sprint("s", drawn)
			drawn++
			format := n.node
			if node.Critical {
				format = n.criticalNode
			}
			fmt.Fprintf(&b, format, ids[node.Name], n.quote(node.Lines...))
		}
		for _, edge := range cluster.Edges {
			format := n.edge
			if edge.Critical {
				format = n.criticalEdge
			}
			fmt.Fprintf(&b, format, ids[edge.From], ids[edge.To], n.quote(edge.Label))
		}
		b.WriteString(n.endCluster)
	}
	b.WriteString(n.end)
	return b.String()
}

// mermaidSyntax matches text whose last character Mermaid would act on, even inside quotes.
var mermaidSyntax = regexp.MustCompile(strings.Join([]string{
	`[^\pL\p{Nd} ,./-]`, // Any other mark may be HTML, Markdown or a directive.
	`(?i:direction) `,   // "direction TB" makes its whole line a statement.
	`^[ -]`,             // This starts a Markdown code block, list or rule.
	`^\d+\.(?: |$)`,     // This starts a numbered Markdown list.
	`(?i:www)\.`,        // This starts a Markdown link.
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
			escaped[i] = escape(strings.Map(blankControl, cmp.Or(line, " "))) // Mermaid refuses an empty label.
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
