package savetool

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weft-ecs/weft/internal/entity"
	"github.com/weft-ecs/weft/internal/persist"
	"github.com/weft-ecs/weft/internal/value"
)

// A place is where a comparison stands.
type place struct {
	id   entity.ID
	name string
	path []step
}

// A step leads to a field, to a map's element, to the link with a target, or else to an index.
type step struct {
	field  string
	key    value.Saved
	target entity.ID
	index  int
}

// These bound the steps of a path that are shown, and the bytes of a name, a key or a value.
const (
	mostSteps = 32
	mostShown = 200
)

func (p *place) enter(id entity.ID, name string) { p.id, p.name, p.path = id, name, p.path[:0] }

func (p *place) difference(a, b string) persist.Difference {
	var path strings.Builder
	for i, s := range p.path {
		switch {
		case i < mostSteps/2 || i >= len(p.path)-mostSteps/2:
			path.WriteString(s.text())
		case i == mostSteps/2:
			fmt.Fprintf(&path, "…(%d steps)", len(p.path)-mostSteps)
		}
	}
	return persist.Difference{Entity: p.id, Name: printable(p.name), Field: strings.TrimPrefix(path.String(), "."), A: a, B: b}
}

func (s step) text() string {
	switch {
	case s.field != "":
		return "." + printable(s.field)
	case s.key != value.Saved{}:
		return "[" + keyText(s.key) + "]"
	case s.target != entity.None:
		return "[" + s.target.String() + "]"
	default:
		return "[" + strconv.Itoa(s.index) + "]"
	}
}

// shortened cuts a text that is too long to show.
func shortened(text string) string {
	if len(text) <= mostShown {
		return text
	}
	return strings.ToValidUTF8(text[:mostShown], "") + "…"
}

// printable returns a name as it is, or in quotes if it could steer a terminal.
func printable(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		name = strconv.Quote(name)
	}
	return shortened(name)
}

// keyText returns a map's key, which is JSON if it has parts.
func keyText(key value.Saved) string {
	switch key.Kind() {
	case value.ShapeString:
		return shortened(strconv.Quote(string(key.Bytes())))
	case value.ShapeEntity:
		return string(appendLeaf(nil, key))
	}
	var text strings.Builder
	p := printer{dst: &text, room: mostShown, numbers: map[value.Saved]int{}}
	p.value(key)
	p.flush()
	return shortened(text.String())
}

// leafTexts returns texts that differ for two values without parts that do.
func leafTexts(a, b value.Saved) (textA, textB string) {
	bytesA, bytesB := a.Bytes(), b.Bytes()
	switch a.Kind() {
	case value.ShapeString:
		return excerpts("%q", bytesA, bytesB)
	case value.ShapeBinary:
		return excerpts("bytes %x", bytesA, bytesB)
	}
	textA, textB = string(appendLeaf(nil, a)), string(appendLeaf(nil, b))
	if textA == textB {
		return fmt.Sprintf("%s (bytes %x)", textA, bytesA), fmt.Sprintf("%s (bytes %x)", textB, bytesB)
	}
	return textA, textB
}

// excerpts formats two runs of bytes, or if they are long, the parts around their first difference.
func excerpts(format string, a, b []byte) (textA, textB string) {
	const most = mostShown / 2
	if max(len(a), len(b)) <= most {
		return fmt.Sprintf(format, a), fmt.Sprintf(format, b)
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	start := max(0, same-most/4)
	excerpt := func(all []byte) string {
		return fmt.Sprintf(format+" (from byte %d of %d)", all[start:min(len(all), start+most/2)], start, len(all))
	}
	return excerpt(a), excerpt(b)
}
