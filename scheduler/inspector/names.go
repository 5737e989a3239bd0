package inspector

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/weft-ecs/weft/internal/registry"
	"github.com/weft-ecs/weft/scheduler"
)

// labels holds, by full name, what the page shows for each type or system. No two are the same, and a map never changes.
type labels map[string]string

// qualified matches a package's path, its dot and the first letter of a name.
var qualified = regexp.MustCompile(`[\pL\pN_./~%-]+\.[\pL_]`)

// abbreviate keeps the last few elements of each package's path in a name.
func abbreviate(name string, elements int) string {
	return qualified.ReplaceAllStringFunc(name, func(match string) string {
		if elements == 0 {
			return match[strings.LastIndexByte(match, '.')+1:]
		}
		path := strings.Split(match, "/")
		return strings.Join(path[max(len(path)-elements, 0):], "/")
	})
}

// newLabels leaves the names that users chose as they are, and abbreviates the others as far as keeps all apart.
func newLabels(chosen, others []string) labels {
	all := labels{}
	for _, name := range chosen {
		all[name] = name
	}
	for _, name := range others {
		all[name] = abbreviate(name, 0)
	}
	elements := map[string]int{}
	for {
		uses := map[string]int{}
		for _, label := range all {
			uses[label]++
		}
		settled := true
		for name, label := range all {
			if uses[label] > 1 && label != name {
				elements[name]++
				all[name], settled = abbreviate(name, elements[name]), false
			}
		}
		if settled {
			return all
		}
	}
}

func (l labels) of(name string) string { return cmp.Or(l[name], name) }

// typeLabels returns the labels of the world's types. Those of an earlier frame are among them.
func (in *Inspector) typeLabels() labels {
	types := in.present.core.Types.All()
	if len(types) != len(in.labels) {
		var chosen, others []string
		for _, t := range types {
			if t.Options.Name != "" && t.Role != registry.Hierarchy {
				chosen = append(chosen, t.Name)
			} else {
				others = append(others, t.Name)
			}
		}
		in.labels = newLabels(chosen, others)
	}
	return in.labels
}

// systemLabels abbreviates the names of the ready-made systems.
func systemLabels(graph *scheduler.Graph) labels {
	var chosen, others []string
	for _, stage := range graph.Stages {
		for _, sys := range stage.Systems {
			if strings.HasPrefix(sys.Name, "systems.") {
				others = append(others, sys.Name)
			} else {
				chosen = append(chosen, sys.Name)
			}
		}
	}
	return newLabels(chosen, others)
}

// reasonLabeller puts labels in place of the names in the reason of an edge.
func (in *Inspector) reasonLabeller(systems labels) *strings.Replacer {
	types, short := in.typeLabels(), labels{}
	for _, t := range in.present.core.Types.All() {
		if _, ambiguous := short[t.Label()]; ambiguous {
			short[t.Label()] = abbreviate(t.Label(), 1)
		} else {
			short[t.Label()] = types[t.Name]
		}
	}
	maps.Copy(short, systems)
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(short), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, name, short[name])
	}
	return strings.NewReplacer(pairs...)
}
