package jsonvalue

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Choice is a name for one of some numbered things. One thing may have several.
type Choice struct {
	Name   string
	Number int
}

// Choices returns one choice for each name, numbered in their order.
func Choices(names ...string) (all []Choice) {
	for i, name := range names {
		all = append(all, Choice{name, i})
	}
	return all
}

// Choose returns the number of the choice that the node names: exactly, or else in another letter case if only one fits.
// The noun says what they are, as in "field".
func (n Node) Choose(noun string, choices []Choice) (int, error) {
	name := n.content()
	for _, c := range choices {
		if c.Name == string(name) {
			return c.Number, nil
		}
	}
	var found Choice
	for _, c := range choices {
		switch {
		case !bytes.EqualFold([]byte(c.Name), name):
		case found.Name == "":
			found = c
		case found.Number != c.Number:
			return 0, n.Errorf("the %s %s could be %q or %q: write one of those", noun, n, found.Name, c.Name)
		}
	}
	if found.Name != "" {
		return found.Number, nil
	}
	return 0, n.Unknown(noun, func(yield func(string) bool) {
		for _, c := range choices {
			if !yield(c.Name) {
				return
			}
		}
	})
}

// Fields calls visit for each member of an object, with the number of the choice that its key names. Each may be named once.
func (n Node) Fields(noun string, choices []Choice, visit func(number int, value Node) error) error {
	if n.IsNull() {
		return n.mismatch("an object in { }")
	}
	var few [16]int
	seen := few[:0]
	return n.Members(func(key, value Node) error {
		number, err := key.Choose(noun, choices)
		if err != nil {
			return err
		}
		if slices.Contains(seen, number) {
			return key.Repeated()
		}
		seen = append(seen, number)
		return visit(number, value)
	})
}

// Repeated returns the error for a key that means the same as an earlier one.
func (n Node) Repeated() error {
	return n.Errorf("the key %s is repeated, in another spelling: keep one", n)
}

// Unknown returns the error for a node that is none of some names. It gives the nearest.
func (n Node) Unknown(noun string, names iter.Seq[string]) error {
	return n.Errorf("unknown %s %s: %s", noun, n, n.Nearest(names))
}

// Nearest says, for a message, which of some names is nearest to the node's.
func (n Node) Nearest(names iter.Seq[string]) string {
	written := folded(n.Text())
	nearest, least := "", -1
	for name := range names {
		d := distance(written, folded(name))
		if least < 0 || d < least || d == least && name < nearest {
			nearest, least = name, d
		}
	}
	if least < 0 {
		return "none is known"
	}
	return "the nearest is " + strconv.Quote(shortened(nearest))
}

// comparedBytes bounds the time that the search for the nearest name takes for each.
const comparedBytes = 48

// folded returns the end of a name in lower case. Long names differ at their ends, after a package's path.
func folded(name string) string {
	name = strings.ToLower(name)
	return name[max(len(name)-comparedBytes, 0):]
}

// distance counts the bytes to insert, delete, replace or swap that turn one folded name into another.
func distance(a, b string) int {
	var rows [3][comparedBytes + 1]uint8
	older, old, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		old[j] = uint8(j)
	}
	for i := range len(a) {
		row[0] = uint8(i + 1)
		for j := range len(b) {
			replaced := old[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, old, row = old, row, older
	}
	return int(old[len(b)])
}
